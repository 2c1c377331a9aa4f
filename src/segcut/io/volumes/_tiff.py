"""TIFF stacks, with the calibration that ImageJ or OME gives them."""

from math import prod
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from tifffile import PHOTOMETRIC, TiffFile, TiffPageSeries, imwrite

from segcut.io._tiff import check_whole, count_planes, full_size_series, interpret
from segcut.io.outputs import atomic_write
from segcut.io.volumes.volume import MILLIMETRES, Volume, check_voxels, known_unit

_Step = tuple[float, str | None]  # a length and its unit


def is_stack(path: Path) -> bool:
    with TiffFile(path) as tiff:
        return count_planes(full_size_series(tiff)) > 1 or _lacks_pages(tiff)


def read(path: Path) -> Volume:
    with TiffFile(path) as tiff:
        stacks = full_size_series(tiff)
        page = stacks[0].keyframe
        if len({(_plane_shape(each), each.dtype) for each in stacks}) > 1:
            raise ValueError("its pages differ in size or type")
        shape = (count_planes(stacks), *_plane_shape(stacks[0]))
        check_voxels(shape)
        if _lacks_pages(tiff):
            raise ValueError("the file is truncated")
        samples = np.concatenate([_rows(each) for each in stacks])
        if page.photometric != PHOTOMETRIC.PALETTE:  # A stack's palette only tints its values.
            samples = interpret(samples, page).picture().pixels
        spacing, unit = _in_one_unit(_steps(tiff, stacks[0]))
    return Volume(samples.reshape(*shape[:3], -1), spacing, "tiff", path, unit)


def _lacks_pages(tiff: TiffFile) -> bool:
    """Whether the chain of pages breaks off, which tifffile only logs."""
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    link = tiff.filehandle.read(tiff.tiff.offsetsize)
    claimed = (tiff.imagej_metadata or {}).get("images", 1) * prod(tiff.pages.first.shape)
    return link != bytes(tiff.tiff.offsetsize) or claimed > tiff.series[0].size


def _plane_shape(series: TiffPageSeries) -> tuple[int, int, int]:
    sizes = dict(zip(series.axes, series.shape, strict=True))
    return sizes.get("Y", 1), sizes.get("X", 1), sizes.get("C", 1) * sizes.get("S", 1)


def _rows(series: TiffPageSeries) -> np.ndarray:
    """The planes one below another, as (rows, W, C)."""
    sizes = zip(series.axes, series.shape, strict=True)
    if sum(size > 1 for axis, size in sizes if axis not in "YXCS") > 1:
        raise ValueError(f"its axes are {series.axes}; save one stack on its own")
    for page in series:
        if page is None:
            raise ValueError("some of its planes are missing")
        check_whole(page, page.parent)
    order = np.argsort(["YXCS".find(axis) for axis in series.axes], kind="stable")
    return series.asarray().transpose(order).reshape(-1, *_plane_shape(series)[1:])


def _steps(tiff: TiffFile, series: TiffPageSeries) -> list[_Step]:
    """The steps between pages, rows and columns. Without a depth, a page is one column deep."""
    steps: dict[str, _Step] = {}
    if tiff.ome_metadata:
        pixels = ElementTree.fromstring(tiff.ome_metadata).find(".//{*}Pixels")
        facts = {} if pixels is None else pixels.attrib
        for axis in "ZYX":
            if size := facts.get(f"PhysicalSize{axis}"):
                steps[axis] = float(size), facts.get(f"PhysicalSize{axis}Unit", "um")
    elif imagej := tiff.imagej_metadata:
        unit, (across, down) = imagej.get("unit"), series.keyframe.resolution
        steps["X"] = 1 / (across or 1), unit
        steps["Y"] = 1 / (down or 1), imagej.get("yunit", unit)
        if "spacing" in imagej or ("Z" in series.axes and unit):  # ImageJ leaves out a depth of 1.
            steps["Z"] = abs(imagej.get("spacing", 1)) or 1, imagej.get("zunit", unit)
    return [steps.get(axis, steps.get("X", (1, None))) for axis in "ZYX"]


def _in_one_unit(steps: list[_Step]) -> tuple[tuple[float, ...], str | None]:
    """The lengths in the unit of the last, as far as their units are known."""
    unit = known_unit(steps[-1][1])
    scales = [
        MILLIMETRES[known_unit(name) or unit] / MILLIMETRES[unit] if unit else 1
        for _, name in steps
    ]
    return tuple(length * scale for (length, _), scale in zip(steps, scales, strict=True)), unit


def write(path: Path, mask: np.ndarray, like: Volume) -> None:
    depth, height, width = like.spacing
    metadata: dict[str, Any] = {"axes": "ZYX"}
    planes = mask * np.uint8(255) if mask.dtype == bool else mask
    if ome := path.stem.lower().endswith(".ome"):
        for axis, step in zip("ZYX", like.spacing, strict=True):
            metadata[f"PhysicalSize{axis}"] = step
            metadata[f"PhysicalSize{axis}Unit"] = (like.unit or "pixel").replace("u", "\u00b5")
    else:
        planes = planes[..., None]  # Else a width of 1 is taken for the axis of samples.
        metadata |= {"axes": "ZYXS", "spacing": depth, "unit": like.unit or "pixel"}
    with atomic_write(path) as file:
        imwrite(
            file,
            planes,
            ome=ome,
            imagej=not ome,
            metadata=metadata,
            resolution=(1 / width, 1 / height),
            resolutionunit="none",
            photometric="minisblack",
            compression="zlib",
        )
