"""Reading a true mask, some of whose pixels may not count."""

from os import PathLike
from typing import NamedTuple

import numpy as np

from segcut._pixels import is_grey
from segcut.io._arrays import list_values, to_uint8
from segcut.io.masks import read_mask
from segcut.io.read import decode

_GREY, _VOID = 128, 255


class Truth(NamedTuple):
    """(H, W) boolean arrays: the object, and the pixels that do not count."""

    mask: np.ndarray
    ignore: np.ndarray


def read_truth(path: str | PathLike[str]) -> Truth:
    """Read a mask as `read_mask` does, or one with ignored pixels.

    Those are grey 128 between black and white, or index 255 of a colour palette, as in Pascal VOC.
    A palette may have one index for the object, beside 0 for the background.

    Raises
    ------
    ValueError
        If the file holds several objects, or other values. The message lists them.
    """
    decoded = decode(path)
    picture = decoded.picture()
    pixels = np.atleast_3d(to_uint8(picture.pixels))
    if is_grey(pixels):
        level = pixels[..., 0]
        counts = np.bincount(level.ravel(), minlength=256)
        if counts[_GREY] and counts[255] and counts[[0, _GREY, 255]].sum() == level.size:
            return Truth(level == 255, level == _GREY)
        if _has_grey_band(counts):
            raise ValueError(
                f"cannot tell what grey means in {path}: it holds {list_values(level.ravel())}. "
                "Save the object as 255, the background as 0 and ignored pixels as 128, losslessly"
            )
    if decoded.indices is not None:
        indices = decoded.upright(decoded.indices)
        void = indices == _VOID
        mask = (indices != 0) & ~void
        # Index 255 is the object only where it is plain white, with no other index to be that.
        if void.any() and (mask.any() or (pixels[void] != 255).any()):
            if np.unique(indices[mask]).size > 1:
                raise ValueError(f"{path} holds several objects: {list_values(indices[mask])}")
            return Truth(mask, void)
    mask = read_mask(path)
    return Truth(mask, np.zeros_like(mask))


def _has_grey_band(counts: np.ndarray) -> bool:
    """Whether middle greys stand out, as a blurred "ignore" does and a soft edge does not."""
    darker, middle, lighter = counts[80:176].reshape(3, -1).sum(axis=1)
    return middle > 2 * (darker + lighter)
