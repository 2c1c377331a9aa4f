"""Recognising a volume by its content and handing it to a reader."""

import re
import zlib
from os import PathLike
from pathlib import Path

import numpy as np

from segcut.io.read import TIFF_SIGNATURE, reading
from segcut.io.volumes.volume import SCANS, Format, Volume, codec

_SIGNATURES: dict[Format, bytes] = {
    "nrrd": rb"NRRD",
    "tiff": TIFF_SIGNATURE,
    "nifti": rb".{344}n\+1\0|.{4}n\+2\0",
}
_SUFFIXES: dict[str, Format] = {
    ".nii": "nifti",
    ".nii.gz": "nifti",
    ".nrrd": "nrrd",
    ".tif": "tiff",
    ".tiff": "tiff",
}


def is_volume(path: str | PathLike[str]) -> bool:
    """Whether `path` is for `read_volume` rather than `read_image`, which report any damage."""
    try:
        with reading(path):
            format = format_of(Path(path))
            return format != "tiff" or codec("tiff").is_stack(Path(path))
    except ValueError:
        return format_named(Path(path)) in SCANS


def read_volume(path: str | PathLike[str]) -> Volume:
    """Read a NIfTI or NRRD file or a TIFF stack, whatever its name, or a folder of frames.

    Raises
    ------
    ValueError
        If it is missing, damaged, no volume, or has more than `MAX_PIXELS` voxels.
    """
    with reading(path), np.errstate(all="ignore"):  # `Volume` refuses what overflows.
        return codec(format_of(Path(path))).read(Path(path))


def format_of(path: Path) -> Format:
    """The format of a path's content."""
    if path.is_dir():
        return "frames"
    if path.exists() and not path.is_file():  # Looking at a pipe would use up its start.
        raise ValueError("it is not a regular file")
    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith(b"\x1f\x8b"):
        start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, 4096)
    for format, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return format
    raise ValueError("not a whole NIfTI, NRRD or TIFF file, nor a folder of frames")


def format_named(path: Path) -> Format | None:
    """The format of a path's extension."""
    name = path.name.lower()
    return next((format for suffix, format in _SUFFIXES.items() if name.endswith(suffix)), None)
