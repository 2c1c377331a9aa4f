"""`segcut edit`"""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from segcut.cli._options import MODEL, command, flag, option
from segcut.cli._process import unwind_on_interrupt
from segcut.cli._terminal import remark

if TYPE_CHECKING:
    from segcut.editor import Item

_OPTIONS = (
    flag("--no-browser", "Only print the page's address."),
    option("--port", "N", "By default, a free one.", click.IntRange(0, 65535)),
    MODEL,
)


@command("[path]", {"Options": _OPTIONS})
def edit(
    path: Path | None = None, *, no_browser: bool = False, port: int = 0, model: str | None = None
) -> None:
    """Cut out objects in a browser, with a box and brushes.

    PATH is a photograph, a folder of them, or the output of a batch, to correct it.
    """
    import webbrowser

    from segcut import editor
    from segcut.batch.job import Job
    from segcut.batch.review import reviewing

    job = Job.saved_at(path) if path else None
    source = reviewing(job, remark, model) if job else contextlib.nullcontext(_items(path, model))
    with contextlib.suppress(KeyboardInterrupt), source as items:
        unwind_on_interrupt()  # So that corrections are written back, and uploads removed.
        # By now, a batch's own model has been found to be permitted.
        with editor.serving(items, port=port, model=(job and job.model) or model) as addresses:
            print(addresses.page, flush=True)
            remark("the editor is running at the address above; press Ctrl-C to stop it")
            if not no_browser:
                webbrowser.open(addresses.once)
            while True:
                time.sleep(60)


def _items(path: Path | None, model: str | None) -> list["Item"]:
    from segcut import editor

    items, strays = editor.items_in(path) if path else ([], [])
    if len(items) == 1:
        items[0].choose_model(model)  # A refusal is better reported here than on a page.
    for stray in strays:
        remark(f"left out {stray.name}, a link to a file outside the folder")
    return items
