"""A preview of a mask on its image."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array
from segcut._display import PALETTE
from segcut._prompts import MAX_LABEL, Box, as_seeds, as_window, bounding_window
from segcut.features.masks import grow
from segcut.matting._samples import real_type

_OUTLINE = (255, 214, 10)
_BOX = (64, 200, 255)


def overlay(
    pixels: ArrayLike, mask: ArrayLike, *, box: Box | None = None, seeds: ArrayLike | None = None
) -> NDArray[np.uint8]:
    """Dim the background, outline the object and draw the prompts.

    Parameters
    ----------
    pixels : (H, W) or (H, W, C) array
        Of any type. All but uint8 is stretched from its lowest to its highest value.
    mask : (H, W) bool array
        The outline lies just outside it, so that even thin parts stay visible.
    box : (x0, y0, x1, y1), optional
    seeds : (H, W) integer array, optional
        Background is drawn red, foreground green and further objects in other colours.

    Returns
    -------
    (H, W, 3) uint8 array

    Examples
    --------
    >>> overlay(np.full((1, 3), 200, np.uint8), np.array([[True, False, False]])).tolist()
    [[[200, 200, 200], [255, 214, 10], [80, 80, 80]]]
    """
    rgb = displayable(pixels)
    inside = _per_pixel("mask", mask, rgb, "buif").astype(bool, copy=False)
    width = max(1, round(inside.size**0.5 / 300))

    preview = rgb // np.uint8(5)
    preview *= 2
    window = bounding_window(inside, width)
    np.copyto(preview[window], rgb[window], where=inside[window][..., None])
    if box is not None:
        boxed = preview[as_window(box, inside.shape)]
        boxed[:width] = boxed[-width:] = boxed[:, :width] = boxed[:, -width:] = _BOX
    preview[window][grow(inside[window], width) > inside[window]] = _OUTLINE
    if seeds is not None:
        marks = as_seeds(seeds, inside.shape, MAX_LABEL)
        preview[marks > 0] = PALETTE[marks[marks > 0]]
    return preview


def overlay_labels(pixels: ArrayLike, labels: ArrayLike) -> NDArray[np.uint8]:
    """Tint each region with its label's colour, and draw the boundaries between them in white.

    >>> overlay_labels(np.zeros((1, 3), np.uint8), np.array([[1, 1, 2]])).tolist()
    [[[60, 12, 12], [255, 255, 255], [10, 55, 22]]]
    """
    rgb = displayable(pixels)
    labels = _per_pixel("labels", labels, rgb, "bui")
    preview = rgb - rgb // 4
    preview += (PALETTE // 4)[labels.astype(np.uint8)]  # The colours repeat after 256.
    outline = np.zeros(labels.shape, bool)
    outline[:-1] = labels[:-1] != labels[1:]
    outline[:, :-1] |= labels[:, :-1] != labels[:, 1:]
    preview[grow(outline, round(labels.size**0.5 / 1000))] = 255
    return preview


def displayable(pixels: ArrayLike) -> NDArray[np.uint8]:
    """The first three channels, or the first as grey if there are fewer, in 8 bits."""
    array = as_array("pixels", pixels)
    if array.ndim not in (2, 3) or not array.size or array.dtype.kind not in "buif":
        raise ValueError(f"pixels must be an image of numbers, not {array.shape} {array.dtype}")
    array = np.atleast_3d(array)
    array = array[..., : 3 if array.shape[2] >= 3 else 1]
    if array.dtype != np.uint8:
        values = np.divide(array, 2, dtype=real_type(array.dtype))  # No difference overflows.
        is_finite = np.isfinite(values)
        low = values.min(where=is_finite, initial=np.inf)
        high = values.max(where=is_finite, initial=-np.inf)
        if low >= high:
            return np.zeros((*array.shape[:2], 3), np.uint8)
        np.fmin(np.fmax(values, low, out=values), high, out=values)
        values -= low
        values /= high - low
        values *= 255
        array = np.rint(values, out=values).astype(np.uint8)
    return np.broadcast_to(array, (*array.shape[:2], 3))


def _per_pixel(name: str, values: ArrayLike, rgb: NDArray[np.uint8], kinds: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape != rgb.shape[:2]:
        raise ValueError(f"{name} must be {rgb.shape[:2]} like the image, not {array.shape}")
    if array.dtype.kind not in kinds:
        raise ValueError(f"{name} cannot be of type {array.dtype}")
    return array
