"""Checks that the scores share."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array, finite_array
from segcut._pixels import MAX_PIXELS

Score = TypeVar("Score")
People = ArrayLike | Sequence[ArrayLike]
"""One map, or one for each person."""


def as_mask(name: str, values: ArrayLike, advice: str = "") -> NDArray[np.bool_]:
    """Booleans, 0 and 1, or 0 and 255. Any other value might not mean the object."""
    array = as_array(name, values, MAX_PIXELS)
    if array.dtype == bool:
        return array
    if array.dtype.kind not in "uif":
        raise ValueError(f"{name} must be an array of booleans, not of {array.dtype}")
    mask = array != 0
    marked = array[mask]
    if not ((marked == 1).all() or (marked == 255).all()):
        raise ValueError(
            f"{name} must hold booleans, 0 and 1, or 0 and 255, but its values are "
            f"{np.unique(array)[:12].tolist()}{advice}"
        )
    return mask


def as_numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    if not (array := finite_array(name, values, most=MAX_PIXELS)).size:
        raise ValueError(f"{name} is empty")
    return array


def as_number(name: str, value: float) -> float:
    if (array := finite_array(name, value)).ndim:
        raise ValueError(f"{name} must be one number, not {value!r}")
    return float(array)


def as_labels(name: str, values: ArrayLike) -> NDArray[Any]:
    """Whole numbers, as an integer type."""
    array = as_array(name, values, MAX_PIXELS)
    if array.dtype.kind == "f" and np.all(
        (np.abs(array) < np.float64(2**63)) & (array == array.round())
    ):
        array = array.astype(np.int64)
    if array.dtype.kind not in "bui" or not array.ndim or not array.size:
        raise ValueError(
            f"{name} must be an array of whole numbers, not {array.shape} {array.dtype}"
        )
    return array


def as_people(name: str, maps: Any, shape: tuple[int, ...]) -> list[NDArray[Any]]:
    """One array of `shape` for each person."""
    people = list(maps) if np.iterable(maps) else []
    if not people:
        raise ValueError(f"{name} must hold a map for at least one person")
    is_one_map = as_array(name, people[0], MAX_PIXELS).ndim < len(shape)
    people = [as_array(name, each, MAX_PIXELS) for each in ([maps] if is_one_map else people)]
    for person in people:
        if person.shape != shape:
            raise ValueError(f"{name} has shape {person.shape}, but the result has shape {shape}")
    return people


def as_table(scores: Any, kind: type[Score]) -> list[list[Score]]:
    """Scores by image and then by setting. A lone score is that image's only setting."""
    rows = scores if np.iterable(scores) else [scores]
    table = [list(row) if np.iterable(row) else [row] for row in rows]
    if not all(isinstance(score, kind) for row in table for score in row):
        raise ValueError(f"scores must hold a {kind.__name__} or a list of them for each image")
    lengths = sorted({len(row) for row in table})
    if len(lengths) != 1 or not lengths[0]:
        raise ValueError(
            "scores must cover at least one image, each at the same number of settings; "
            f"the numbers are {lengths}"
        )
    return table
