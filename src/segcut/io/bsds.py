"""The MATLAB files of the Berkeley segmentation benchmark."""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from segcut.io._matlab import read_variables
from segcut.io.read import reading


class HumanSegmentations(NamedTuple):
    """(H, W) `labels` and boolean `boundaries`: one of each for every person."""

    labels: list[np.ndarray]
    boundaries: list[np.ndarray]


def read_bsds_truth(path: str | PathLike[str]) -> HumanSegmentations:
    """Read the `groundTruth` of a .mat file."""
    with reading(path):
        cells = _variable(path, "groundTruth")[1]
        people = [cell[0] if isinstance(cell, list) else cell for cell in cells]
        if not all(
            isinstance(p, dict) and {"Segmentation", "Boundaries"} <= set(p) for p in people
        ):
            raise ValueError("groundTruth needs a Segmentation and Boundaries for each person")
        maps = _maps([person[key] for key in ("Segmentation", "Boundaries") for person in people])
        return HumanSegmentations(maps[: len(people)], [each != 0 for each in maps[len(people) :]])


def read_bsds_result(path: str | PathLike[str]) -> np.ndarray | list[np.ndarray]:
    """Read a .mat file's `ucm2`, as an array, or its `segs`, as a list of label images."""
    with reading(path):
        name, value = _variable(path, "ucm2", "segs")
        maps = _maps(value if isinstance(value, list) else [value])
        return maps[0] if name == "ucm2" else maps


def _variable(path: str | PathLike[str], *names: str) -> tuple[str, Any]:
    """The first of `names` that the file holds, and its value."""
    variables = read_variables(Path(path))
    for name in names:
        if name in variables:
            return name, variables[name]
    raise ValueError(f"it holds {', '.join(variables) or 'nothing'}, but no {' or '.join(names)}")


def _maps(arrays: list[Any]) -> list[np.ndarray]:
    if not all(isinstance(array, np.ndarray) and array.size for array in arrays):
        raise ValueError("it needs maps of real numbers")
    shapes = sorted({array.shape for array in arrays})
    if len(shapes) != 1 or len(shapes[0]) != 2:
        raise ValueError(f"it needs (H, W) maps of one shape, not {shapes}")
    return [array.copy(order="C") for array in arrays]
