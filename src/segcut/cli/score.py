"""`segcut score`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from segcut.cli._terminal import JsonFlag, numbers, panel_option, progress_bar, remark

_MASKS, _PEOPLE = "Against masks", "Against BSDS .mat files"
_THRESHOLDS = 99


class Kind(StrEnum):
    LABELS = "labels"
    BOUNDARIES = "boundaries"


def score(
    result: Annotated[
        Path,
        typer.Argument(help="A mask, labels, soft boundaries, or ucm2 or segs .mat; or a folder."),
    ],
    truth: Annotated[
        Path, typer.Argument(help="A mask or a BSDS .mat; or a folder, with the results' names.")
    ],
    box: Annotated[
        str | None, panel_option(_MASKS, "The box, for the box error.", metavar="X0,Y0,X1,Y1")
    ] = None,
    boxes: Annotated[
        Path | None, panel_option(_MASKS, "Each image's box: a CSV file of id,x0,y0,x1,y1.")
    ] = None,
    beta_squared: Annotated[
        float | None, panel_option(_MASKS, "The weight of recall in F: 1, or the thesis's 0.3.")
    ] = None,
    thresholds: Annotated[
        int | None, panel_option(_PEOPLE, f"How many to try on a soft map; {_THRESHOLDS} if unset.")
    ] = None,
    kind: Annotated[
        Kind | None,
        panel_option(_PEOPLE, "What the pictures hold, if that is unclear.", case_sensitive=False),
    ] = None,
    plot: Annotated[Path | None, panel_option(_PEOPLE, "Draw the precision-recall curve.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score masks, regions or boundaries against the truth."""
    from segcut import io, metrics
    from segcut._arguments import checked_weight
    from segcut.cli._scoring.masks import MaskSheet
    from segcut.cli._scoring.pairs import find_pairs, is_mat
    from segcut.cli._scoring.people import PeopleSheet

    pairs, skipped = find_pairs(result, truth)
    mats = {is_mat(pair.truth) for pair in pairs.values()}
    if len(mats) > 1:
        raise ValueError(f"{truth} holds both .mat files and masks; score them apart")
    if box and boxes:
        raise ValueError("give --box or --boxes, not both")
    sheet: MaskSheet | PeopleSheet
    if True in mats:
        _refuse("masks", {"box": box, "boxes": boxes, "beta-squared": beta_squared})
        steps = len(metrics.even_thresholds(_THRESHOLDS if thresholds is None else thresholds))
        sheet = PeopleSheet(steps, kind)
        if plot:
            io.check_plot(plot)
            io.check_outputs([plot], [result, truth])
    else:
        if pairs:
            _refuse("BSDS .mat files", {"thresholds": thresholds, "kind": kind, "plot": plot})
        known = dict.fromkeys(pairs, numbers("--box", box, "X0,Y0,X1,Y1")) if box else None
        weight = checked_weight("--beta-squared", 1 if beta_squared is None else beta_squared)
        sheet = MaskSheet(weight, io.read_boxes(boxes) if boxes else known)

    if skipped and not result.is_dir():
        raise ValueError(skipped[result.stem])
    with progress_bar("Scoring") as progress:
        for done, (name, pair) in enumerate(pairs.items(), 1):
            try:
                sheet.add(name, pair)
            except ValueError as error:
                if not result.is_dir():
                    raise
                skipped[name] = str(error)
            if progress:
                progress(done / len(pairs))

    if as_json:
        facts = sheet.facts() if sheet.images else {}
        print(json.dumps(facts | {"images": sheet.images, "skipped": skipped}))
    elif sheet.images:
        sheet.show()
    for name, cause in sorted(skipped.items()):
        remark(f"skipped {name}: {cause}")
    if plot and sheet.images and isinstance(sheet, PeopleSheet):
        io.write_precision_recall(plot, sheet.boundaries)
    if skipped:
        raise typer.Exit(1)


def _refuse(truths: str, options: dict[str, object]) -> None:
    for name, value in options.items():
        if value is not None:
            raise ValueError(f"--{name} is for scoring against {truths}")
