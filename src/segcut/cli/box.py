"""`segcut box`"""

from pathlib import Path
from typing import Any

import click

from segcut.cli._options import BINS, JSON, OVERLAY, command, option
from segcut.cli._outputs import Outputs
from segcut.cli._terminal import print_result, remark

_PAD = option("--pad", "N", "Pixels to add around the box.", click.IntRange(0, 2**31))


@command("image", {"Options": (_PAD, BINS, OVERLAY, JSON)})
def box(
    image: Path,
    *,
    pad: int = 0,
    overlay: Path | None = None,
    as_json: bool = False,
    **settings: Any,
) -> None:
    """Suggest a box for `segcut cut`.

    It prints the box in IMAGE whose colours differ most from the rest, as X0,Y0,X1,Y1.
    """
    import segcut
    from segcut import io
    from segcut._prompts import as_window, mask_of, whole, widened
    from segcut.cli._jobs import Inputs, PictureJob

    job = PictureJob(Inputs(image))
    job.check(Outputs(overlay=overlay), [image])
    shape = job.pixels.shape[:2]
    tight = as_window(segcut.suggest_box(job.pixels, **settings), shape)
    rows, columns = widened(tight, pad, shape)
    found = columns.start, rows.start, columns.stop, rows.stop
    if overlay:
        io.write_image(overlay, io.Picture(io.overlay(job.pixels, mask_of((rows, columns), shape))))

    files = {"overlay": str(overlay)} if overlay else {}
    facts = {"image": str(image), "shape": shape, "box": found, "files": files}
    print_result(as_json, facts, ",".join(map(str, found)))
    if tight == whole(shape):
        remark("no part of the picture stands out by colour, so the box is all of it")
