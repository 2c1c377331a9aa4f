"""A volume in memory, and what its formats share."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from math import prod
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import numpy as np

from segcut._pixels import MAX_PIXELS

Format = Literal["nifti", "nrrd", "tiff", "frames"]
SCANS = ("nifti", "nrrd")  # These can place a volume in space, and index it x first.
RAS = "right-anterior-superior"
MILLIMETRES = {"m": 1e3, "cm": 10.0, "mm": 1.0, "um": 1e-3, "nm": 1e-6}


@dataclass(frozen=True, eq=False)
class Volume:
    """The voxels of a file, with its geometry.

    Attributes
    ----------
    voxels : array of three axes, and one more if there are channels
        (x, y, z) for NIfTI and NRRD; (page, row, column) for TIFF and frames.
    spacing : three floats
        The distance between neighbours along each axis.
    format : "nifti", "nrrd", "tiff" or "frames"
    path : Path
    unit : str or None
        That of `spacing`, if the file names one of m, cm, mm, um and nm.
    affine : (4, 4) array or None
        From indices to millimetres in `space`, if the file says where the volume lies.
    space : str
        Anatomical spaces are all converted to right-anterior-superior.
    header : object
        What a mask in the same format takes over.
    """

    voxels: np.ndarray
    spacing: tuple[float, ...]
    format: Format
    path: Path
    unit: str | None = None
    affine: np.ndarray | None = None
    space: str = RAS
    header: Any = None

    def __post_init__(self) -> None:
        voxels, spacing = self.voxels, tuple(map(float, self.spacing))
        if voxels.dtype.kind not in "uif":
            raise ValueError(f"its voxels are {voxels.dtype}, not real numbers")
        if not all(0 < step < np.inf for step in spacing):
            raise ValueError(f"its spacing is {spacing}")
        if self.affine is not None and not (
            np.isfinite(self.affine).all() and np.linalg.det(self.affine)
        ):
            raise ValueError("its axes do not span a volume")
        channels = (-1,) if prod(voxels.shape[3:]) > 1 else ()
        voxels = np.require(voxels, voxels.dtype.newbyteorder("="), ["C", "W", "E"])
        object.__setattr__(self, "voxels", voxels.reshape(self.shape + channels))
        object.__setattr__(self, "spacing", spacing)

    @property
    def shape(self) -> tuple[int, ...]:
        """The three spatial sizes."""
        return self.voxels.shape[:3]


def check_voxels(shape: Sequence[int]) -> None:
    """Refuse a header that claims too much. Every four channels count as another voxel."""
    sizes = [int(size) for size in shape]
    shown = " x ".join(map(str, sizes))
    if min(sizes) < 1:
        raise ValueError(f"it holds {shown} voxels")
    if max(prod(sizes[:3]), prod(sizes) // 4) > MAX_PIXELS:
        raise ValueError(f"{shown} voxels is over the limit of {MAX_PIXELS // 10**6} million")


def known_unit(name: str | None) -> str | None:
    """The key of `MILLIMETRES` for a unit as a file spells it."""
    micro = ("micron", "microns", "\u00b5m", "\u03bcm", "\\u00B5m")  # ImageJ escapes the last
    name = "um" if name in micro else "m" if name == "meter" else name
    return name if name in MILLIMETRES else None


def in_millimetres(unit: str | None) -> float:
    """The length of a unit. Scans that name none are taken to use millimetres."""
    return MILLIMETRES[unit or "mm"]


def codec(format: Format) -> ModuleType:
    """The module with `read(path)` and `write(path, mask, like)` for a format."""
    try:
        return import_module(f"segcut.io.volumes._{format}")
    except ModuleNotFoundError as error:
        if error.name not in ("nibabel", "nrrd"):
            raise
        raise ValueError(
            "NIfTI and NRRD files need nibabel and pynrrd; "
            'run pip install ".[volumes]" in the project\'s folder'
        ) from None
