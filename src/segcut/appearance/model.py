"""The interface that all appearance models share."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array

_BRIGHTEST = 255.99  # Anything more could round up into a bin that is not there.
_MAX_WEIGHT = 1e20  # Sums stay within float32.


class Appearance(ABC):
    """A probability density over colours, which are (n, channels) arrays on a scale of 0 to 255.

    A new model holds only its settings. Fitting returns another model and leaves this one as it is.
    """

    @abstractmethod
    def fit(self, colors: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Return the model of these samples. An iterative fit starts from this model's state."""

    @abstractmethod
    def cost(self, colors: ArrayLike) -> NDArray[np.float32]:
        """Minus the log density of each colour. It is finite, also for colours never seen."""


def as_colors(colors: ArrayLike) -> NDArray[Any]:
    """Check colours, and return them contiguous, as uint8 or float32."""
    array = as_array("colors", colors)
    if array.ndim != 2 or not array.shape[1] or array.dtype.kind not in "uif":
        raise ValueError(f"colors must be (n, channels) numbers, not {array.shape} {array.dtype}")
    if array.dtype == np.uint8:
        return np.ascontiguousarray(array)
    if array.size and not (array.min() >= 0 and array.max() < 256):
        raise ValueError(f"colors must lie from 0 to 255, not {array.min()} to {array.max()}")
    return np.minimum(array, _BRIGHTEST, dtype=np.float32, order="C")


def as_weights(weights: ArrayLike | None, count: int) -> NDArray[np.float64]:
    """Check the weights of so many samples. None gives each 1."""
    array = np.ones(count) if weights is None else as_array("weights", weights)
    is_real = array.shape == (count,) and array.dtype.kind in "buif"
    if not (is_real and array.min(initial=0) >= 0 and float(array.max(initial=0)) <= _MAX_WEIGHT):
        raise ValueError(f"weights must be {count} finite numbers, from 0 to {_MAX_WEIGHT:g}")
    return array.astype(float, copy=False)
