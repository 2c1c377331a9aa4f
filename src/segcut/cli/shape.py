"""`segcut shape`"""

from pathlib import Path
from typing import Any

from segcut.cli import _options as shared
from segcut.cli._options import command, flag, option
from segcut.cli._outputs import Outputs

_ADVICE = {
    "empty": "found no object of that shape; try other --scales, or --separation 0",
    "fills box": "the object fills the picture; try smaller --scales",
}
_POSES = (
    option("--scales", "A,B,...", "Sizes of the template, such as 0.8,1,1.25."),
    option("--rotations", "A,B,...", "Degrees counter-clockwise, such as -10,0,10."),
    flag("--no-flip", "Do not try the mirror image."),
    option("--step", "N", "Search a copy shrunk this many times. By default, as its size needs."),
)


@command(
    "image template",
    {
        "Poses to search": _POSES,
        shared.WRITE: (*shared.OBJECT_FILES, shared.JSON),
        "Method": (shared.BINS, shared.SMOOTHNESS, shared.SEPARATION),
    },
)
def shape(image: Path, template: Path, *, no_flip: bool = False, **settings: Any) -> None:
    """Find and cut out the object that is shaped like a template.

    TEMPLATE is a picture of the shape: white on black, or opaque on transparent.
    """
    from segcut import io
    from segcut.cli._jobs import Inputs, PictureJob

    outputs, job = Outputs.taken_from(settings), PictureJob(Inputs(image))
    job.check(outputs, [image, template])
    settings |= {"template": io.read_mask(template), "flip": not no_flip}
    result = job.cut("match_shape", settings)
    job.write(outputs, result)

    pose = result.pose
    where = (
        f"; the template lies at x {pose.x}, y {pose.y}, {'' if pose.flipped else 'not '}flipped, "
        f"at scale {pose.scale:g} and rotation {pose.rotation:g}"
    )
    details = {"pose": pose._asdict(), "score": result.score, "step": result.step}
    outputs.report(image, result, _ADVICE, where, **details)
