"""Label images: one whole number a pixel."""

from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from segcut._arguments import as_array
from segcut._display import PALETTE
from segcut._pixels import is_grey
from segcut.io._arrays import packed
from segcut.io.outputs import atomic_write
from segcut.io.picture import Picture
from segcut.io.read import decode
from segcut.io.write import check_format, write_image


def write_labels(path: str | PathLike[str], labels: ArrayLike) -> None:
    """Write (H, W) labels exactly. Up to 255, a PNG gets a palette, so that people can see them."""
    array = as_array("labels", labels)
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
