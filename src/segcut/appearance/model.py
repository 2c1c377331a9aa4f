"""The interface that all appearance models share."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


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
    array = np.asarray(colors)
    if array.ndim != 2 or not array.shape[1] or array.dtype.kind not in "uif":
        raise ValueError(f"colors must be (n, channels) numbers, not {array.shape} {array.dtype}")
    if array.dtype == np.uint8:
        return np.ascontiguousarray(array)
    if array.size and not (array.min() >= 0 and array.max() < 256):
        raise ValueError(f"colors must lie from 0 to 255, not {array.min()} to {array.max()}")
    return np.ascontiguousarray(array, np.float32)
