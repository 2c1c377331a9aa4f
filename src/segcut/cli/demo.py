"""`segcut demo`"""

from pathlib import Path
from typing import Annotated

import typer

_BOX = (68, 10, 490, 396)
_OBJECT_STROKE = [(215, 150), (225, 85), (280, 60), (350, 100), (365, 150)]
_BACKGROUND_STROKE = [(70, 290), (115, 360), (190, 393), (360, 396), (440, 355), (488, 280)]


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="Write the picture here.")] = Path(
        "segcut-demo.png"
    ),
) -> None:
    """Cut a cup out of a sample photograph, and save the prompt beside the result."""
    import numpy as np
    from PIL import Image, ImageDraw
    from skimage import data

    import segcut
    from segcut import io
    from segcut._prompts import BACKGROUND, FOREGROUND

    io.check_outputs([output])
    io.check_format(output)
    photo = data.coffee()
    layer = Image.new("L", photo.shape[1::-1])
    for points, label in (_OBJECT_STROKE, FOREGROUND), (_BACKGROUND_STROKE, BACKGROUND):
        ImageDraw.Draw(layer).line(points, label, width=9, joint="curve")
    seeds = np.asarray(layer)

    mask = segcut.segment(photo, _BOX, seeds=seeds).mask

    prompt = io.overlay(photo, np.ones_like(mask), box=_BOX, seeds=seeds)
    result = segcut.cutout(photo, mask, background=(255, 255, 255))[..., :3]
    io.write_image(output, io.Picture(np.hstack([prompt, result])))
    print(f"Cut out {mask.sum():,} pixels. The prompt and the result are in {output}")
