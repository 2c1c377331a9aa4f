"""`segcut batch`"""

from pathlib import Path
from typing import Any

import click

from segcut.cli._options import FINISH, JSON, MODEL, WRITE, command, flag, option
from segcut.cli._terminal import print_result, progress_bar, remark

_FAILURES_SHOWN = 10
_OUTPUT = option("-o --output", "PATH", "A file for COCO and CSV; else a folder.", required=True)
_BOXES = (
    option("--images", "FOLDER", "Where the images are, if not in the format's usual place."),
    option("--format", "NAME", "If unclear: coco, voc, yolo, labelme, csv or photos.", str.lower),
    flag("--polygons", "Write polygons in place of exact masks."),
    flag("--replace", "Also cut the objects that have a mask."),
)
_PHOTOS = (
    option("--strokes", "FOLDER", "Strokes, named like the photographs."),
    option("--priors", "FOLDER", "Coarse masks to refine, likewise."),
    option("--selections", "FOLDER", "The editor's steps to replay, likewise."),
    flag("--masks", "Write masks in place of cut-outs."),
    *FINISH,
)
_RUN = (
    MODEL,
    option("--workers", "N", "Processes to use. By default, one a core."),
    option("--scheduler", "ADDRESS", "A Dask scheduler to use instead."),
)


@command(
    "source",
    {
        WRITE: (_OUTPUT, JSON),
        "A data set of boxes": _BOXES,
        "A folder of photographs": _PHOTOS,
        "How to run": _RUN,
    },
)
def batch(source: Path, output: Path, *, as_json: bool = False, **settings: Any) -> None:
    """Turn a data set's boxes into masks, or cut out a folder.

    SOURCE is COCO, VOC, YOLO, labelme or CSV boxes, or a folder of photographs. After an
    interruption, the same command resumes.
    """
    from segcut.batch import run

    with progress_bar("Cutting") as progress:
        summary = run(source, output, **settings, progress=progress)
    failures, sheet = summary.failures, summary.report / "index.html"
    for row in failures[:_FAILURES_SHOWN]:
        remark(f"skipped {row.title}: {row.note}")
    if (more := len(failures) - _FAILURES_SHOWN) > 0:
        remark(f"skipped {more:,} more, which the report lists")
    if summary.kept:
        advice = "" if "replace" in settings else "; --replace cuts those that have a mask again"
        remark(f"left {summary.kept:,} crowds or objects with masks as they came{advice}")
    facts = {
        "objects": summary.objects,
        "reused": summary.reused,
        "kept": summary.kept,
        "failures": [row._asdict() for row in failures],
        "files": {"output": str(output), "report": str(sheet)},
    }
    sentence = (
        f"Cut out {summary.objects - len(failures):,} of {summary.objects:,} objects"
        f"{f' ({summary.reused:,} from an earlier run)' * (summary.reused > 0)}. "
        f"The report is {sheet}"
    )
    print_result(as_json, facts, sentence)
    if failures:
        raise click.exceptions.Exit(1)
