"""Checks of plain arguments, so that every function refuses them in the same words."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_COST = 1e100  # Products and sums of such numbers stay finite.


def checked_count(name: str, count: int, most: float = np.inf) -> int:
    """Check a number of things, such as iterations."""
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or not 1 <= count <= most:
        allowed = ", 1 or more" if most == np.inf else f" from 1 to {most:,}"
        raise ValueError(f"{name} must be a whole number{allowed}, not {count!r}")
    return int(count)


def checked_weight(name: str, weight: float) -> float:
    """Check a term's weight. A negative one would reward cutting, which no cut can minimise."""
    if not (isinstance(weight, int | float | np.integer | np.floating) and 0 <= weight < np.inf):
        raise ValueError(f"{name} must be a finite number, 0 or more, not {weight!r}")
    if int(weight) > MAX_COST:  # Compared exactly, whatever its type.
        raise ValueError(f"{name} must be a finite number up to {MAX_COST:g}, not {weight!r}")
    return float(weight)


def checked_choice(name: str, choice: str, offered: Collection[str]) -> str:
    """Check the name of a method or the like."""
    if not (isinstance(choice, str) and choice in offered):
        raise ValueError(f"{name} must be one of {list(offered)}, not {choice!r}")
    return choice


def as_array(name: str, values: ArrayLike, most: float = math.inf) -> NDArray[Any]:
    """Convert without a copy, and refuse more than `most` values."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be an array, but its rows differ in length") from None
    if array.size > most:
        raise ValueError(f"{name} has {array.size:,} values; the limit is {most:,}")
    return array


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


def broadcast(name: str, values: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        return np.broadcast_to(values, shape)
    except ValueError:
        raise ValueError(f"{name} has shape {values.shape}, but {shape} is needed") from None
