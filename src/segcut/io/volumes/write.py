"""Writing the mask of a volume with that volume's geometry."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np

from segcut._arguments import as_array
from segcut.io.folders import is_folder
from segcut.io.outputs import check_outputs
from segcut.io.volumes.read import format_named
from segcut.io.volumes.volume import RAS, SCANS, Format, Volume, codec


def check_volume_output(
    path: str | PathLike[str], like: Volume, inputs: Iterable[str | PathLike[str] | None] = ()
) -> None:
    """Raise `ValueError` unless a mask of `like` can go to `path`, sparing it and `inputs`."""
    format = _output_format(Path(path), like)
    check_outputs([path], [like.path, *inputs], folders=format == "frames")
    try:
        module = codec(format)
        if format == "frames":
            module.check_replaceable(Path(path), like)
    except ValueError as error:
        raise ValueError(f"cannot write {path}: {error}") from None


def write_volume_mask(path: str | PathLike[str], mask: np.ndarray, like: Volume) -> None:
    """Write an 8-bit mask with the shape and geometry of `like`, whole or not at all.

    Parameters
    ----------
    path : path
        For a NIfTI or NRRD volume, it ends in .nii, .nii.gz or .nrrd, and the object is 1.
        For a TIFF stack or frames, it ends in .tif or .tiff or names a folder for PNG files,
        and the object is 255.
    mask : array of `like.shape`
    like : Volume
    """
    _write(Path(path), np.asarray(mask, bool), like)


def write_volume_labels(path: str | PathLike[str], labels: np.ndarray, like: Volume) -> None:
    """Like `write_volume_mask`, for labels from 0 to 255, which are stored as they are."""
    array = as_array("labels", labels)
    is_small = array.size and array.dtype.kind in "buif" and 0 <= array.min() <= array.max() < 256
    if not (is_small and np.array_equal(small := array.astype(np.uint8), array)):
        raise ValueError("labels must be whole numbers from 0 to 255")
    _write(Path(path), small, like)


def _write(path: Path, mask: np.ndarray, like: Volume) -> None:
    check_volume_output(path, like)
    if mask.shape != like.shape:
        raise ValueError(f"mask has shape {mask.shape}, but the volume has shape {like.shape}")
    codec(_output_format(path, like)).write(path, mask, like)


def _output_format(path: Path, like: Volume) -> Format:
    format = "frames" if is_folder(path) or not path.suffix else format_named(path)
    allowed: tuple[Format, ...]
    if like.format not in SCANS:
        allowed, advice = ("tiff", "frames"), ".tif, .tiff or a folder with no extension"
    elif like.space == RAS:
        allowed, advice = ("nifti", "nrrd"), ".nii, .nii.gz or .nrrd"
    else:
        allowed, advice = ("nrrd",), ".nrrd"
    if format is None or format not in allowed:
        raise ValueError(f"cannot write {path}: to keep the geometry of {like.path}, use {advice}")
    return format
