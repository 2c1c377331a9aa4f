"""Small operations on masks of any dimension."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._prompts import inside_frame, mask_of, whole

Mask = NDArray[np.bool_]


def grow(mask: Mask, radius: int | Sequence[int] = 1) -> Mask:
    """Dilate by a box, with one radius for all axes or for each."""
    grown = mask.copy()
    for axis, reach in enumerate([radius] * mask.ndim if isinstance(radius, int) else radius):
        lines = grown.swapaxes(axis, 0)
        for _ in range(reach):
            lines[1:] |= lines[:-1]
            lines[:-1] |= lines[1:]
    return grown


def frame_of(shape: tuple[int, ...]) -> Mask:
    """True on the outermost pixels of an image."""
    return ~mask_of(inside_frame(whole(shape), shape), shape)


def parts(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Number the connected parts from 1, with diagonals, and give their sizes; that of 0 is 0."""
    labels, count = ndimage.label(mask, np.ones((3,) * mask.ndim))
    return labels, np.bincount(labels[mask], minlength=count + 1)


def parts_touching(mask: Mask, anchors: Mask, *, or_share: float = np.inf) -> Mask:
    """The parts of `mask` that hold an anchor, or have at least a share of the largest's size."""
    labels, sizes = parts(mask)
    kept = sizes >= or_share * max(sizes.max(), 1)
    kept[labels[anchors]] = True
    kept[0] = False
    found = np.zeros(mask.shape, bool)
    found[mask] = kept[labels[mask]]
    return found
