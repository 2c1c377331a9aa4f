"""`segcut demo`"""

from pathlib import Path

from segcut.cli._options import command, option
from segcut.cli._terminal import printable

_BOX = (56, 4, 500, 400)
_OBJECT_STROKE = [(255, 60), (225, 130), (215, 230), (260, 345)]
_SHADOW_STROKES = [(72, 305), (110, 358), (175, 394)], [(375, 394), (435, 360), (474, 312)]


@command("", {"Options": (option("-o --output", "FILE", "By default, segcut-demo.png."),)})
def demo(output: Path = Path("segcut-demo.png")) -> None:
    """Cut a cup out of a sample photograph.

    The picture that it writes shows the prompt beside the result.
    """
    import numpy as np
    from PIL import Image, ImageDraw
    from skimage import data

    import segcut
    from segcut import io
    from segcut._prompts import BACKGROUND, FOREGROUND
    from segcut.io.outputs import check_outputs
    from segcut.io.write import check_format

    check_outputs([output])
    check_format(output)
    photo = data.coffee()
    layer = Image.new("L", photo.shape[1::-1])
    pen = ImageDraw.Draw(layer)
    pen.line(_OBJECT_STROKE, FOREGROUND, width=7, joint="curve")
    for points in _SHADOW_STROKES:
        pen.line(points, BACKGROUND, width=7, joint="curve")
    seeds = np.asarray(layer)

    mask = segcut.segment(photo, _BOX, seeds=seeds).mask

    prompt = io.overlay(photo, np.ones_like(mask), box=_BOX, seeds=seeds)
    result = segcut.cutout(photo, mask, background=(255, 255, 255))[..., :3]
    io.write_image(output, io.Picture(np.hstack([prompt, result])))
    print(
        f"Cut out {mask.sum():,} pixels. The prompt and the result are in {printable(str(output))}"
    )
