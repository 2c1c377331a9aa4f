"""Label images: one whole number a pixel."""

import colorsys
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from segcut.io._arrays import is_grey, packed
from segcut.io.outputs import atomic_write
from segcut.io.picture import Picture
from segcut.io.read import decode
from segcut.io.write import check_format, write_image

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


def write_labels(path: str | PathLike[str], labels: ArrayLike) -> None:
    """Write (H, W) labels exactly. Up to 255, a PNG gets a palette, so that people can see them."""
    array = np.asarray(labels)
    if array.ndim != 2 or not array.size or array.dtype.kind not in "bui" or array.min() < 0:
        raise ValueError(f"labels must be (H, W) integers from 0, not {array.shape} {array.dtype}")
    array = array.astype(np.min_scalar_type(int(array.max())))
    check_format(path, mask=True, pixels=array)
    if array.dtype != np.uint8 or Path(path).suffix.lower() != ".png":
        write_image(path, Picture(array))
        return
    from PIL import Image

    image = Image.fromarray(array)
    image.putpalette(PALETTE.tobytes())
    with atomic_write(path) as file:
        image.save(file, "PNG", compress_level=1)


def read_labels(path: str | PathLike[str]) -> np.ndarray:
    """Read palette indices or grey levels as they are. Colours are numbered from 1."""
    decoded = decode(path)
    if decoded.indices is not None:
        return decoded.upright(decoded.indices)
    pixels = np.atleast_3d(decoded.picture().pixels)
    if is_grey(pixels):
        return pixels[..., 0]
    if pixels.dtype == np.uint8 and pixels.shape[2] == 3:
        colours = packed(pixels)
    else:
        colours = pixels.view(f"V{pixels.shape[2] * pixels.itemsize}")[..., 0]
    return np.unique(colours, return_inverse=True)[1].reshape(colours.shape) + 1
