"""Results as small pictures, for notebooks."""

import colorsys
import math
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LONGEST = 800
_FIRST_COLORS = [(0, 0, 0), (240, 50, 50), (40, 220, 90), (70, 120, 255), (230, 90, 240)]
_GOLDEN = 0.618034  # Hues this far apart never come round to the same place.

PALETTE = np.array(
    _FIRST_COLORS
    + [
        np.multiply(255, colorsys.hsv_to_rgb(k * _GOLDEN % 1, 0.9 - 0.2 * (k % 3), 1 - k % 4 / 10))
        for k in range(len(_FIRST_COLORS), 256)
    ]
).astype(np.uint8)
"""A colour for each label, as for seeds: 0 is black, the background red and the object green."""


def shown_part(labels: NDArray[Any]) -> tuple[Any, ...]:
    """An index that shrinks a picture. Of a volume, it takes the slice with the most object."""
    step = slice(None, None, math.ceil(max(labels.shape[-2:]) / _LONGEST))
    if labels.ndim == 2:
        return step, step
    return int(np.argmax(labels.sum(axis=(1, 2)))), step, step


def as_png(samples: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    Image.fromarray(samples).save(file := BytesIO(), "png")
    return file.getvalue()


def labels_as_png(labels: NDArray[Any]) -> bytes | None:
    """A mask in black and white, or labels in colours. A graph's labels have no picture."""
    if labels.ndim not in (2, 3) or not labels.size:
        return None
    shown = labels[shown_part(labels)].astype(np.uint8)
    return as_png(255 * shown if labels.dtype == bool else PALETTE[shown])
