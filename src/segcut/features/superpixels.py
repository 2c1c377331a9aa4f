"""An image as a few hundred compact patches, so that every pair of them can be compared."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import Pixels
from segcut.flow.neighbours import lattice_steps, pair_slices

_COMPACTNESS = 0.12  # This share of the colours' range counts as much as one patch's width.
_ITERATIONS = 3


class Superpixels:
    """About `count` SLIC superpixels.

    Attributes
    ----------
    labels : array of int
        Each pixel's superpixel, from 0.
    sizes : (n,) array of int
    colors : (n, channels) array
        Their mean colours.
    centres : (n, axes) array
        Their mean indices.
    """

    def __init__(self, pixels: Pixels, count: int) -> None:
        from skimage.segmentation import slic

        self.labels = slic(
            pixels.values,
            count,
            compactness=_COMPACTNESS,
            max_num_iter=_ITERATIONS,
            spacing=pixels.spacing,
            convert2lab=False,
            start_label=0,
        )
        self.sizes = np.bincount(self.labels.ravel())
        self.colors = np.column_stack([self.mean(channel) for channel in pixels.rows.T])
        self.centres = np.column_stack([self.mean(index) for index in np.indices(pixels.shape)])

    def mean(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each superpixel's mean of one value a pixel."""
        return np.bincount(self.labels.ravel(), values.ravel()) / self.sizes

    def most(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each superpixel's greatest of one value a pixel, which is 0 or more."""
        greatest = np.zeros(len(self.sizes), values.dtype)
        np.maximum.at(greatest, self.labels.ravel(), values.ravel())
        return greatest

    def touching(self) -> NDArray[np.bool_]:
        """An (n, n) matrix that is True for neighbours, and on its diagonal."""
        touching = np.eye(len(self.sizes), dtype=bool)
        for here, there in map(pair_slices, lattice_steps(self.labels.ndim)):
            touching[self.labels[here], self.labels[there]] = True
        return touching | touching.T
