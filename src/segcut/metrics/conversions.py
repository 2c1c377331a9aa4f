"""From labels and contour maps to the boundaries and regions that are scored."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut.metrics._checks import as_labels, as_number, as_numbers


def label_boundaries(labels: ArrayLike) -> NDArray[np.bool_]:
    """True where the 2 x 2 block that starts at a pixel holds more than one label.

    >>> label_boundaries([[1, 1, 2], [1, 1, 2]]).astype(int).tolist()
    [[0, 1, 0], [0, 1, 0]]
    """
    array = as_labels("labels", labels)
    if array.ndim != 2:
        raise ValueError(f"labels must be (H, W), not {array.shape}")
    wider = np.pad(array, (0, 1), mode="edge")
    return (array != wider[1:, :-1]) | (array != wider[:-1, 1:]) | (array != wider[1:, 1:])


def ucm_strength(ucm2: ArrayLike) -> NDArray[Any]:
    """The (H, W) boundary strength of a (2H + 1, 2W + 1) ultrametric contour map."""
    return _as_ucm(ucm2)[2::2, 2::2]


def ucm_regions(ucm2: ArrayLike, threshold: float) -> NDArray[np.int32]:
    """The (H, W) regions, from 1, that a contour map's boundaries above `threshold` enclose.

    >>> ucm_regions(np.tile([0, 0, 0.2, 0, 0.7, 0, 0], (3, 1)), 0.5).tolist()
    [[1, 1, 2]]
    """
    from scipy import ndimage

    with np.errstate(over="ignore"):  # The threshold is rounded as the map's own levels were.
        is_open = _as_ucm(ucm2) <= as_number("threshold", threshold)
    return ndimage.label(is_open, np.ones((3, 3)))[0][1::2, 1::2]


def _as_ucm(ucm2: ArrayLike) -> NDArray[Any]:
    array = as_numbers("ucm2", ucm2)
    if array.ndim != 2 or any(side < 3 or side % 2 == 0 for side in array.shape):
        raise ValueError(f"ucm2 must be (2H + 1, 2W + 1), not {array.shape}")
    return array
