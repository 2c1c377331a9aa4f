"""The components of a Gaussian mixture, as soft bins for colour separation (thesis 6.1)."""

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import Image, as_pixels
from segcut.appearance.mixture import GaussianMixture
from segcut.features.color import palette_of

_SAMPLES = 4000  # The mixture is fitted to about this many pixels,
_BLOCK = 1000  # and then sorts this many colours at a time.


def mixture_components(
    image: Image, components: int = 256
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Fit one mixture to an image. Return each pixel's likeliest component, and its probability.

    Similar colours then hold together wherever a grid of bins would have parted them.

    >>> mixture_components([[10, 12, 200, 203]], 2)[0].tolist()
    [[0, 0, 1, 1]]
    """
    palette, colors = palette_of(as_pixels(image))
    sample = palette.index.ravel()[:: palette.index.size // _SAMPLES | 1]
    model = GaussianMixture(components).fit(colors[sample])
    labels, probability = np.empty(len(colors), np.intp), np.empty(len(colors))
    for start in range(0, len(colors), _BLOCK):
        block = slice(start, start + _BLOCK)
        shares = model.responsibilities(colors[block])
        labels[block], probability[block] = shares.argmax(axis=1), shares.max(axis=1)
    return palette.spread(labels), palette.spread(probability)
