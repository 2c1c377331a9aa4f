"""Checks of plain arguments, so that every function refuses them in the same words."""

from collections.abc import Collection

import numpy as np


def checked_count(name: str, count: int, most: float = np.inf) -> int:
    """Check a number of things, such as iterations."""
    if not isinstance(count, int | np.integer) or not 1 <= count <= most:
        allowed = ", 1 or more" if most == np.inf else f" from 1 to {most:,}"
        raise ValueError(f"{name} must be a whole number{allowed}, not {count!r}")
    return int(count)


def checked_weight(name: str, weight: float) -> float:
    """Check a term's weight. A negative one would reward cutting, which no cut can minimise."""
    if not (isinstance(weight, int | float | np.integer | np.floating) and 0 <= weight < np.inf):
        raise ValueError(f"{name} must be a finite number, 0 or more, not {weight!r}")
    return float(weight)


def checked_choice(name: str, choice: str, offered: Collection[str]) -> str:
    """Check the name of a method or the like."""
    if not (isinstance(choice, str) and choice in offered):
        raise ValueError(f"{name} must be one of {list(offered)}, not {choice!r}")
    return choice
