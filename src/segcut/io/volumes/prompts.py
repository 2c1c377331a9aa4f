"""Reading seeds, priors and masks, with their axes turned to match a volume's."""

from itertools import product
from os import PathLike
from pathlib import Path

import numpy as np

from segcut._pixels import is_grey
from segcut._prompts import MAX_LABEL, as_prior, as_seeds
from segcut.io._arrays import list_values
from segcut.io.folders import is_folder
from segcut.io.read import reading
from segcut.io.strokes import read_strokes
from segcut.io.volumes import _frames
from segcut.io.volumes.read import read_volume
from segcut.io.volumes.volume import SCANS, Volume

_ROUNDING = 0.1  # of a voxel: how far two headers of one grid may disagree


def read_volume_seeds(path: str | PathLike[str], like: Volume) -> np.ndarray:
    """Read seeds on the grid of `like`, as uint8: 0 unmarked, 1 background, 2 and up objects.

    Flipped or swapped axes are put right. The frames of a folder may be painted, as for
    `read_strokes`.

    Raises
    ------
    ValueError
        If the file has another shape or other values, or lies elsewhere in space.
    """
    if is_folder(path):
        with reading(path):
            volume = _frames.read(Path(path), read_strokes)
    else:
        volume = read_volume(path)
    with reading(path):
        seeds = as_seeds(_aligned(volume, like), like.shape, MAX_LABEL)
        _check_place(volume, like, _ROUNDING)
    return seeds


def read_volume_prior(path: str | PathLike[str], like: Volume) -> np.ndarray:
    """Read a mask or probabilities as float32 from 0 to 1, with the axes of `like`.

    The file may have any resolution, which the result keeps, but has to cover the same space.
    """
    volume = read_volume(path)
    with reading(path):
        values = _aligned(volume, like)
        # Resamplers differ on where a coarse grid starts, by less than one of its voxels.
        _check_place(volume, like, np.maximum(np.divide(like.shape, values.shape), 1) - _ROUNDING)
        return as_prior(values, 3)


def read_volume_mask(path: str | PathLike[str], like: Volume) -> np.ndarray:
    """Read zero and one other value as a boolean mask, on the grid of `like`."""
    volume = read_volume(path)
    with reading(path):
        values = _aligned(volume, like)
        if values.shape != like.shape:
            raise ValueError(f"its shape is {values.shape}, but {like.path} has {like.shape}")
        _check_place(volume, like, _ROUNDING)
        mask = values != 0
        if np.any(mask & (values != values.max())):
            raise ValueError(
                f"a mask holds 0 and one greater value, not {list_values(values.ravel())}"
            )
        return mask


def _aligned(volume: Volume, like: Volume) -> np.ndarray:
    """The one channel of `volume`, each axis running as the same axis of `like` does."""
    values = volume.voxels.reshape(*volume.shape, -1)
    if not is_grey(values):
        raise ValueError(f"it has {values.shape[3]} channels, not one")
    values = values[..., 0]
    if (mapping := _index_mapping(volume, like)) is not None:
        axes = np.abs(mapping[:, :3] * volume.shape).argmax(axis=1)
        if len(set(axes)) < 3:
            raise ValueError(f"its axes are at an angle to those of {like.path}")
        return np.flip(values.transpose(axes), tuple(np.flatnonzero(mapping[range(3), axes] < 0)))
    if (volume.format in SCANS) == (like.format in SCANS):
        return values
    # Programs disagree on whether the pages of a stack are a scan's first axis or its last.
    fitting = [each for each in (values, values.T) if each.shape == like.shape]
    if len(fitting) != 1:
        raise ValueError(
            f"its shape {volume.shape} does not show how it lies in the shape {like.shape} "
            f"of {like.path}; save it in that format"
        )
    return fitting[0]


def _index_mapping(volume: Volume, like: Volume) -> np.ndarray | None:
    """The (3, 4) affine map from indices of `volume` to those of `like`, if both have a place."""
    if volume.affine is None or like.affine is None:
        return None
    if volume.space != like.space:
        raise ValueError(f"its space is {volume.space}, but that of {like.path} is {like.space}")
    return np.linalg.solve(like.affine, volume.affine)[:3]


def _check_place(volume: Volume, like: Volume, tolerance: float | np.ndarray) -> None:
    """Refuse a volume whose corners are not those of `like`, within a tolerance in its voxels."""
    if (mapping := _index_mapping(volume, like)) is None:
        return
    corners = np.array(list(product(*[(-0.5, size - 0.5) for size in volume.shape], [1])))
    half = np.divide(like.shape, 2)
    offsets = corners @ mapping.T + 0.5 - half
    if np.any(abs(abs(offsets) - half) > tolerance) or len(np.unique(offsets > 0, axis=0)) < 8:
        raise ValueError(
            f"it does not cover the same space as {like.path}; "
            "save it with that volume's origin, directions and extent"
        )
