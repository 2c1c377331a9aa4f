"""A selection as a small picture, for notebooks."""

import math
from io import BytesIO

import numpy as np
import PIL.Image

from segcut._prompts import BACKGROUND, Window
from segcut.io import overlay
from segcut.selection._cuts import Canvas

_LONGEST = 800


def as_png(canvas: Canvas, box: Window | None) -> bytes:
    """Of a volume, the slice across the first axis that holds most of the objects."""
    step = math.ceil(max(canvas.labels.shape[-2:]) / _LONGEST)
    shown: tuple[int | slice, ...] = (slice(None, None, step),) * 2
    if canvas.labels.ndim == 3:
        shown = (int(np.argmax(canvas.labels.sum(axis=(1, 2)))), *shown)
    corners = (
        [end / step for end in (box[-1].start, box[-2].start, box[-1].stop, box[-2].stop)]
        if box
        else None
    )
    mask, seeds = canvas.labels[shown] > BACKGROUND, canvas.seeds[shown]
    picture = overlay(canvas.pixels.values[shown], mask, box=corners, seeds=seeds)
    PIL.Image.fromarray(picture).save(file := BytesIO(), "png")
    return file.getvalue()
