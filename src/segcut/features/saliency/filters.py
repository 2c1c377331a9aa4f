"""SF: Perazzi, Krähenbühl, Pritch and Hornung, "Saliency filters", 2012."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from segcut._pixels import Pixels
from segcut.features.color import lab
from segcut.features.saliency._shared import enlarged, stretched
from segcut.features.scale import Cells
from segcut.features.superpixels import Superpixels

_ELEMENTS = 400
_POSITION_DEVIATION = 0.25  # As a share of the image's longest side.
_COLOR_DEVIATION = 20.0
_SPREAD_PENALTY = 6.0
_PIXEL_DEVIATION = 30**0.5  # Of the colours that a pixel takes its saliency from.
_LEAST_MEAN = 0.1  # A darker map is brightened, or a few elements would outshine the object.
_MOST_PIXELS = 250_000


def saliency_filters(pixels: Pixels) -> NDArray[np.float32]:
    """High for elements whose colour is unique near by, and is not spread over the image."""
    cells = Cells.at_most(pixels, _MOST_PIXELS)
    image = cells.shrink(pixels)
    image = Pixels(lab(image.values), image.spacing)
    elements = Superpixels.connected(image, _ELEMENTS)
    places = elements.centres * image.spacing / np.multiply(image.shape, image.spacing).max()

    color_gaps = cdist(elements.colors, elements.colors, "sqeuclidean")
    near = _gaussian_weights(cdist(places, places, "sqeuclidean"), _POSITION_DEVIATION)
    uniqueness = (near * color_gaps).sum(axis=1)
    alike = _gaussian_weights(color_gaps, _COLOR_DEVIATION)
    spread = (alike @ places**2 - (alike @ places) ** 2).sum(axis=1)
    saliency = stretched(uniqueness) * np.exp(-_SPREAD_PENALTY * stretched(spread))
    saliency = stretched(_at_pixels(saliency, elements, image))
    gain = max(_LEAST_MEAN / (saliency.mean() + 1e-6), 1)
    return enlarged(np.minimum(gain * saliency, 1), cells)


def _at_pixels(saliency: NDArray[Any], elements: Superpixels, image: Pixels) -> NDArray[Any]:
    """Give each pixel the mean saliency of the elements around it, by likeness of colour.

    The paper's Gaussian over position is here a window: the pixel's element and its neighbours.
    """
    result, members = np.empty(len(image.rows)), np.argsort(elements.labels, axis=None)
    ends = itertools.pairwise([0, *elements.sizes.cumsum()])
    for around, (start, stop) in zip(elements.touching(), ends, strict=True):
        own = members[start:stop]
        gaps = cdist(image.rows[own], elements.colors[around], "sqeuclidean")
        result[own] = _gaussian_weights(gaps, _PIXEL_DEVIATION) @ saliency[around]
    return result.reshape(image.shape)


def _gaussian_weights(squared_distances: NDArray[Any], deviation: float) -> NDArray[Any]:
    """Each row sums to 1, however far its nearest entry is."""
    beyond_nearest = squared_distances - squared_distances.min(axis=1, keepdims=True)
    weights = np.exp(-beyond_nearest / (2 * deviation**2))
    return weights / weights.sum(axis=1, keepdims=True)
