"""Results on standard output; messages and progress on standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_BRIEF = 0.5  # Seconds. Shorter work gets no bar.


def print_result(as_json: bool, facts: dict[str, Any], sentence: str) -> None:
    print(json.dumps(facts) if as_json else printable(sentence))


def remark(message: str) -> None:
    if sys.stderr:
        print(f"segcut: {printable(message)}", file=sys.stderr)


def printable(text: str) -> str:
    """Names from files must not steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """A progress callback, which draws a bar if the work lasts and somebody is watching."""
    start, is_watched = time.monotonic(), sys.stderr and sys.stderr.isatty()
    bar = None

    def report(fraction: float) -> None:
        nonlocal bar
        if bar is None and is_watched and time.monotonic() - start > _BRIEF:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            bar.console.show_cursor()  # Ctrl-C would leave it hidden.
            bar.add_task(description, total=1)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=fraction)

    with ExitStack() as stack:
        yield report
