"""Checks of the numbers that an energy is made of."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_weight
from segcut.flow._checks import as_array

MAX_COST = 1e100  # Products and sums of such numbers stay finite.


def finite_array(
    name: str, values: ArrayLike, *, or_infinite: bool = False, most: float = math.inf
) -> NDArray[Any]:
    """Check that there are at most `most` values, all real and at most `MAX_COST` in size."""
    array = as_array(name, values, most)
    if array.dtype.kind not in "buif":
        raise ValueError(f"{name} must hold finite numbers, not {array.dtype}")
    if array.dtype.kind == "f":
        low, high = float(array.min(initial=0)), float(array.max(initial=0))
        if or_infinite and high == math.inf:
            high = float(array.max(initial=0, where=array < np.inf))
        if not -MAX_COST <= low <= high <= MAX_COST:
            rule = f"finite numbers up to {MAX_COST:g} in size{', or +inf' * or_infinite}"
            wrong = high if low >= -MAX_COST else low
            raise ValueError(f"{name} must hold {rule}, but holds {wrong}")
    return array


def term_weight(name: str, weight: float) -> float:
    """Check a factor on a term."""
    return float(finite_array(name, checked_weight(name, weight)))
