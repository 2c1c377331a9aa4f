"""`segcut stereo`"""

from pathlib import Path
from typing import Any

from segcut.cli import _options as shared
from segcut.cli._options import command, option
from segcut.cli._outputs import Outputs

_ADVICE = {
    "empty": "found nothing near; check that the views differ, or lower --near",
    "fills box": "everything is near; try a higher --near",
}
_RANGES = (
    option("--near", "LO,HI", "The foreground's, in pixels: the larger ones."),
    option("--far", "LO,HI", "The background's."),
)
_METHOD = (
    option("--cost", "NAME", "semi-global, or the thesis's pixelwise."),
    shared.BINS,
    shared.SMOOTHNESS,
    shared.SEPARATION,
    option("--refine", "NAME", "Go on by EM: gmm, gaussian, histogram, parzen or knn."),
)


@command(
    "left right",
    {
        "Disparities, estimated if left out": _RANGES,
        shared.WRITE: (*shared.OBJECT_FILES, shared.JSON),
        "Method": _METHOD,
    },
)
def stereo(left: Path, right: Path, **settings: Any) -> None:
    """Cut out what is near the camera, from a stereo pair.

    LEFT and RIGHT are rectified views. The left one is cut.
    """
    from segcut import io
    from segcut.cli._jobs import Inputs, PictureJob, run_method

    outputs, job = Outputs.taken_from(settings), PictureJob(Inputs(left))
    job.check(outputs, [left, right])
    found = run_method("stereo_foreground", job.pixels, io.read_image(right).pixels, **settings)
    result = job.picture.visible(found)
    job.write(outputs, result)

    ranges = ", with --near {},{} --far {},{}".format(*found.near, *found.far)
    outputs.report(left, result, _ADVICE, ranges, near=found.near, far=found.far)
