"""The whole units in which the solver counts costs."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut.mrf import _fold

_LEAST_BITS = 18  # 32 bits are used while the faintest term keeps this many.
_MAX_EXCESS = 2.0**60  # More than any node's edges hold, and far from overflow.
_MAX_SHIFT = 600  # Keeps any later cost finite. Costs below 2**-600 then count as nothing.


class Units:
    """Chosen from the heaviest edge, the largest cost of a node, and the faintest term's size.

    Attributes
    ----------
    scale : float
        The units in a cost of 1: a power of two.
    dtype : int32 or float64
        The type of capacities.
    """

    def __init__(self, heaviest: float, dearest: float, faintest: float) -> None:
        # Flow can gather both capacities of an edge on one of its arcs.
        self.scale, self._limit = _scale_to(30, 1.001 * heaviest), _MAX_EXCESS
        self.dtype: type = np.int32
        is_coarse = not heaviest or faintest * self.scale < 2**_LEAST_BITS
        if is_coarse or dearest * self.scale > _MAX_EXCESS / 2:
            self.scale = min(_scale_to(60, faintest), _scale_to(900, max(heaviest, dearest)))
            self._limit, self.dtype = math.inf, np.float64

    def of(self, costs: NDArray[np.float64], out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Flat costs as excesses."""
        out = np.empty(len(costs), np.result_type(self.dtype, np.int64)) if out is None else out
        _fold.to_units(costs, self.scale, self._limit, out)
        return out

    def of_one(self, cost: float) -> Any:
        return self.of(np.array([cost], float))[0]


def usual_size(*arrays: NDArray[Any]) -> float:
    """The usual size of a term's costs, from a sample, or 0. Outliers must not set it."""
    sample = np.concatenate([array[:: len(array) // 101 + 1] for array in arrays], dtype=float)
    if not sample.any():
        sample = np.concatenate([array[array != 0] for array in arrays], dtype=float)
    sizes = np.sort(np.abs(sample[sample != 0]))
    return float(sizes[(len(sizes) - 1) // 2]) if sizes.size else 0.0


def _scale_to(bits: int, cost: float) -> float:
    """The greatest power of two that keeps `cost` within so many bits."""
    return 2.0 ** min(bits - math.frexp(cost)[1], _MAX_SHIFT)
