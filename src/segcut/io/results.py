"""Reading a result with many regions, in whichever form a program saved it."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segcut._pixels import is_grey
from segcut.io._arrays import list_values
from segcut.io.bsds import read_bsds_result
from segcut.io.labels import read_labels
from segcut.io.read import read_image, reading
from segcut.matting._samples import full_scale
from segcut.metrics import label_boundaries, ucm_strength

_FAINTEST = 1 / 8  # Of full scale: a picture that is all darker is not taken for boundaries.


class Result(NamedTuple):
    """One map of "boundaries" or one "ucm2", or one or more maps of "labels"."""

    kind: str
    maps: list[np.ndarray]
    shape: tuple[int, ...]  # The image's.


def read_result(path: str | PathLike[str], kind: str | None = None) -> Result:
    """Read `ucm2` or `segs` from a .mat file, or a picture of "labels" or soft "boundaries".

    Without a `kind`, colours are labels. Grey levels are labels if they are consecutive numbers
    that fill areas, and boundaries if they are bright and mostly differ from their neighbours.
    """
    if Path(path).suffix.lower() == ".mat":
        found = read_bsds_result(path)
        if isinstance(found, list):
            return Result("labels", found, found[0].shape)
        with reading(path):
            return Result("ucm2", [found], ucm_strength(found).shape)
    pixels = np.atleast_3d(read_image(path).pixels)
    grey, has_colour = pixels[..., 0], not is_grey(pixels)
    with reading(path):
        kind = kind or ("labels" if has_colour else _kind_of(grey))
        if kind == "boundaries" and has_colour:
            raise ValueError("a boundary map must be grey")
    return Result(kind, [read_labels(path) if kind == "labels" else grey], grey.shape)


def _kind_of(grey: np.ndarray) -> str:
    if grey.dtype.kind == "f":
        return "boundaries"
    marked, values = grey != 0, np.unique(grey)
    fills_areas = 2 * label_boundaries(grey)[marked].sum() <= marked.sum()
    if fills_areas and values[0] <= 1 and (np.diff(values) == 1).all():
        return "labels"
    if not fills_areas and values[-1] >= _FAINTEST * full_scale(grey.dtype):
        return "boundaries"
    raise ValueError(
        f"its values ({list_values(grey.ravel())}) could be labels or boundaries; "
        "say which with --kind"
    )
