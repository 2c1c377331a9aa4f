"""Saliency maps: how much each pixel stands out, judged from the image alone (thesis 5.3)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array, checked_choice
from segcut._pixels import MAX_PIXELS, Image, Pixels, as_pixels
from segcut._prompts import whole
from segcut.features.color import principal_colors
from segcut.features.saliency._shared import stretched
from segcut.features.saliency.enclosure import enclosure
from segcut.features.saliency.filters import saliency_filters
from segcut.features.saliency.frequency_tuned import frequency_tuned
from segcut.features.saliency.histogram_contrast import histogram_contrast
from segcut.features.scale import resize

__all__ = ["saliency_map"]

METHODS: dict[str, Callable[[Pixels], NDArray[Any]]] = {
    "enclosure": enclosure,
    "sf": saliency_filters,
    "ft": frequency_tuned,
    "hc": histogram_contrast,
}


def saliency_map(
    image: Image, method: str = "enclosure", *, spacing: Sequence[float] | None = None
) -> NDArray[np.float32]:
    """How much each pixel stands out, from 0 to 1. A flat image gives zeros.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    method : {"enclosure", "sf", "ft", "hc"}
        Our own map, Saliency Filters, the frequency-tuned map, or histogram contrast.
    spacing : sequence of float, optional
        The distance between voxels along each axis.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> saliency_map(image)[[2, 15], 17].round().tolist()
    [0.0, 1.0]
    """
    checked_choice("method", method, METHODS)
    pixels = principal_colors(as_pixels(image, spacing))
    if np.array_equal(pixels.rows[1:], pixels.rows[:-1]):
        return np.zeros(pixels.shape, np.float32)
    return stretched(METHODS[method](pixels))


def as_saliency(saliency: ArrayLike | str, pixels: Pixels) -> NDArray[np.float32]:
    """The map of that name, or a given one stretched to the image's size and from 0 to 1."""
    if isinstance(saliency, str):
        return saliency_map(pixels, checked_choice("saliency", saliency, METHODS))
    array, ndim = as_array("saliency", saliency, MAX_PIXELS), len(pixels.shape)
    if array.ndim != ndim or not array.size or array.dtype.kind not in "buif":
        raise ValueError(
            f"saliency must be a {ndim}-D array of numbers or one of {list(METHODS)}, "
            f"not {array.shape} {array.dtype}"
        )
    if not np.isfinite(array).all():
        raise ValueError("saliency holds NaN or infinite values")
    return resize(stretched(array), pixels.shape, whole(pixels.shape))
