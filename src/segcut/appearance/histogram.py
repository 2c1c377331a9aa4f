"""Densities kept on a grid of colours: the histogram and the Parzen window (thesis 2.1, 2.2)."""

import copy
import math
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, checked_weight
from segcut._pixels import Pixels
from segcut.appearance.model import Appearance, as_colors, as_weights
from segcut.features.color import MAX_BINS, color_bins

# This share of the density is spread over all colours, so that an empty bin has a finite cost.
_UNSEEN_SHARE = 1e-3
_MAX_CELLS = 256**3


class Histogram(Appearance):
    """The share of the samples in each of `bins` equal steps a channel, for up to 3 channels.

    >>> model = Histogram(bins=2).fit([[10], [20], [30], [200]])
    >>> (128 * np.exp(-model.cost([[0], [255]]), dtype=float)).round(2).tolist()
    [0.75, 0.25]
    """

    def __init__(self, bins: int = 16) -> None:
        self.bins = checked_count("bins", bins, MAX_BINS)
        self._density: NDArray[np.float32] | None = None

    def fit(self, colors: ArrayLike, weights: ArrayLike | None = None) -> Self:
        colors = as_colors(colors)
        channels = colors.shape[1]
        if channels > 3 or self.bins**channels > _MAX_CELLS:
            raise ValueError(
                f"a histogram holds at most 3 channels of 256 bins, not {channels} of {self.bins}"
            )
        mass = as_weights(weights, len(colors))
        counts = np.bincount(self._cells(colors), mass, self.bins**channels).astype(
            float, copy=False
        )
        if 0 < (total := mass.sum()) < 1:  # Faint weights would vanish in float32.
            counts /= total
        shares = self._spread(counts.astype(np.float32).reshape((self.bins,) * channels))
        shares *= (1 - _UNSEEN_SHARE) / (shares.sum() or 1)
        fitted = copy.copy(self)
        fitted._density = (shares + _UNSEEN_SHARE / shares.size) * (self.bins / 256) ** channels
        return fitted

    def cost(self, colors: ArrayLike) -> NDArray[np.float32]:
        colors = as_colors(colors)
        if self._density is None or self._density.ndim != colors.shape[1]:
            raise ValueError(f"the model is not fitted to colors of shape {colors.shape}")
        return -np.log(self._density.take(self._cells(colors)))

    def _cells(self, colors: NDArray[Any]) -> NDArray[np.int32]:
        return color_bins(Pixels(colors[None], (1.0, 1.0)), self.bins)[0]

    def _spread(self, counts: NDArray[np.float32]) -> NDArray[np.float32]:
        return counts


class Parzen(Histogram):
    """A Gaussian window of standard deviation `bandwidth` around each sample.

    Samples are gathered on a grid about as fine as the window, so the time is linear in them.
    """

    def __init__(self, bandwidth: float = 8.0) -> None:
        if not (bandwidth := checked_weight("bandwidth", bandwidth)):
            raise ValueError("bandwidth must be a positive number, not 0")
        super().__init__(math.ceil(min(256 / bandwidth, 128)))
        self.bandwidth = bandwidth

    def _spread(self, counts: NDArray[np.float32]) -> NDArray[np.float32]:
        return blurred(counts, max(self.bandwidth * self.bins / 256, 0.1))


def blurred(counts: NDArray[np.float32], deviation: float) -> NDArray[np.float32]:
    """Spread each count over its neighbours, by a Gaussian whose deviation is in bins."""
    # Stacks of small products: for a large one BLAS starts threads, which stall on a busy machine.
    for axis, size in enumerate(counts.shape[:-1]):
        counts = (_window_matrix(size, deviation).T @ counts.swapaxes(axis, -2)).swapaxes(axis, -2)
    return np.ascontiguousarray(counts @ _window_matrix(counts.shape[-1], deviation))


@lru_cache
def _window_matrix(bins: int, deviation: float) -> NDArray[np.float32]:
    """Row i spreads the samples of bin i over its neighbours."""
    distance = np.abs(np.subtract.outer(np.arange(bins), np.arange(bins))) / deviation
    window = np.exp(-(distance**2) / 2) * (distance < 5)
    return (window / window.sum(axis=1, keepdims=True)).astype(np.float32)
