"""`segcut score`"""

import json
from pathlib import Path

import click

from segcut.cli._options import BOX, JSON, command, one_of, option
from segcut.cli._terminal import progress_bar, remark

_THRESHOLDS = 99
_MASKS = (
    option("--box", BOX, "The box, for the box error. In a volume: three starts, three stops."),
    option("--boxes", "FILE", "Each image's box: a CSV file of id,x0,y0,x1,y1."),
    option("--beta-squared", "X", "The weight of recall in F: 1, or the thesis's 0.3."),
)
_KINDS = one_of("labels", "boundaries")
_PEOPLE = (
    option("--thresholds", "N", f"How many to try on a soft map. By default, {_THRESHOLDS}."),
    option("--kind", "NAME", "What the pictures hold, if unclear: labels or boundaries.", _KINDS),
    option("--plot", "FILE", "Draw the precision-recall curve."),
)


@command(
    "result truth",
    {"Against masks": _MASKS, "Against BSDS .mat files": _PEOPLE, "Output": (JSON,)},
)
def score(
    result: Path,
    truth: Path,
    *,
    box: tuple[float, ...] | None = None,
    boxes: Path | None = None,
    beta_squared: float | None = None,
    thresholds: int | None = None,
    kind: str | None = None,
    plot: Path | None = None,
    as_json: bool = False,
) -> None:
    """Score masks, regions or boundaries against the truth.

    RESULT is the mask of a picture or a volume; or labels, soft boundaries, or a .mat file of ucm2
    or segs. TRUTH is a mask or a BSDS .mat file. Folders of them are paired by name.
    """
    from segcut import io, metrics
    from segcut._arguments import checked_weight
    from segcut.cli._scoring.masks import MaskSheet
    from segcut.cli._scoring.pairs import find_pairs, is_mat
    from segcut.cli._scoring.people import PeopleSheet
    from segcut.io.outputs import check_outputs
    from segcut.io.plot import check_plot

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
            check_plot(plot)
            check_outputs([plot], [result, truth])
    else:
        if pairs:
            _refuse("BSDS .mat files", {"thresholds": thresholds, "kind": kind, "plot": plot})
        known = dict.fromkeys(pairs, box) if box else None
        weight = checked_weight("--beta-squared", 1 if beta_squared is None else beta_squared)
        sheet = MaskSheet(weight, io.read_boxes(boxes) if boxes else known)

    if skipped and not result.is_dir():
        raise ValueError(next(iter(skipped.values())))
    with progress_bar("Scoring") as progress:
        for done, (name, pair) in enumerate(pairs.items(), 1):
            try:
                sheet.add(name, pair)
            except ValueError as error:
                if not result.is_dir():
                    raise
                skipped[name] = str(error)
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
        raise click.exceptions.Exit(1)


def _refuse(truths: str, options: dict[str, object]) -> None:
    for name, value in options.items():
        if value is not None:
            raise ValueError(f"--{name} is for scoring against {truths}")
