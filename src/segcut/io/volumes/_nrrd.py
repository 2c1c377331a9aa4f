"""NRRD."""

from pathlib import Path
from typing import Any

import nrrd
import numpy as np

from segcut.io.outputs import atomic_write
from segcut.io.read import MAX_BYTES, check_bytes
from segcut.io.volumes.volume import RAS, Volume, check_voxels, in_millimetres, known_unit

_MOST_LINES = 100_000
_LPS = "left-posterior-superior"
_TO_RAS = {
    **dict.fromkeys([RAS, "ras"], (1, 1, 1)),
    **dict.fromkeys(["left-anterior-superior", "las"], (-1, 1, 1)),
    **dict.fromkeys([_LPS, "lps"], (-1, -1, 1)),
}
_SPATIAL_KINDS = ("domain", "space", "time", "none", "???")
_WHOLE_FIELDS = ("space", "space dimension", "space units", "space origin")
_AXIS_FIELDS = ("space directions", "spacings", "units", "axis mins", "axis maxs", "centerings")


def read(path: Path) -> Volume:
    with path.open("rb") as file:
        header = nrrd.read_header(file)
        if "sizes" not in header:
            raise ValueError("its header gives no sizes")
        axes = _spatial_axes(header)
        order = axes + [axis for axis in range(len(header["sizes"])) if axis not in axes]
        check_voxels(header["sizes"][order])
        _check_data(header, path)
        voxels = nrrd.read_data(header, file, str(path)).transpose(order)

    geometry = {field: header[field] for field in _WHOLE_FIELDS if field in header}
    geometry |= {f: [header[f][axis] for axis in axes] for f in _AXIS_FIELDS if f in header}
    unit = known_unit(geometry.get("space units", geometry.get("units", [None]))[0])
    if "space directions" not in geometry:
        spacing = np.nan_to_num(np.abs(geometry.get("spacings", [1, 1, 1])), nan=1)
        return Volume(voxels, tuple(spacing), "nrrd", path, unit, header=geometry)

    directions = geometry["space directions"] = np.array(geometry["space directions"])
    if directions.shape != (3, 3):
        raise ValueError(f"its space has {directions.shape[1]} dimensions, not 3")
    space = header.get("space", "unnamed").lower()
    affine = np.eye(4)
    affine[:3] = np.column_stack([*directions, header.get("space origin", np.zeros(3))])
    affine[:3] *= np.c_[list(_TO_RAS.get(space, (1, 1, 1)))] * in_millimetres(unit)
    spacing, space = np.linalg.norm(directions, axis=1), RAS if space in _TO_RAS else space
    return Volume(voxels, tuple(spacing), "nrrd", path, unit, affine, space, geometry)


def _check_data(header: dict[str, Any], path: Path) -> None:
    """pynrrd would skip lines for ever, or read a device that never ends."""
    fields = {key.replace(" ", ""): value for key, value in header.items()}
    data = path.parent / fields.get("datafile", path.name)
    if not data.is_file():
        raise ValueError(f"its data file {data} is missing")
    check_bytes(data.stat().st_size, MAX_BYTES)
    if fields.get("lineskip", 0) > _MOST_LINES:
        raise ValueError(f"its line skip is over the limit of {_MOST_LINES:,}")


def _spatial_axes(header: dict[str, Any]) -> list[int]:
    """An axis of channels has no direction, or a kind such as "vector" or "RGB-color"."""
    if "space directions" in header:
        spatial = [np.isfinite(direction).all() for direction in header["space directions"]]
    else:
        kinds = header.get("kinds", ["none"] * len(header["sizes"]))
        spatial = [kind.lower() in _SPATIAL_KINDS for kind in kinds]
    if sum(spatial) != 3:
        raise ValueError(f"it has {sum(spatial)} spatial axes, not 3")
    return np.flatnonzero(spatial).tolist()


def write(path: Path, mask: np.ndarray, like: Volume) -> None:
    if like.format == "nrrd":
        geometry = like.header
    elif like.affine is None:
        geometry = {"spacings": np.multiply(like.spacing, in_millimetres(like.unit))}
    else:
        *directions, origin = like.affine[:3].T * _TO_RAS[_LPS]
        geometry = {"space": _LPS, "space directions": np.array(directions), "space origin": origin}
    header = {**geometry, "kinds": ["domain"] * 3}
    with atomic_write(path) as file:
        nrrd.write(file, mask.view(np.uint8), header, compression_level=1)
