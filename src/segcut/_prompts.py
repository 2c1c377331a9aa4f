"""Boxes and seeds: what a user says about the object."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array

UNMARKED, BACKGROUND, FOREGROUND = 0, 1, 2
MAX_LABEL = 63  # Of further objects. Larger values are more likely the shades of a mask.

Box = Sequence[float] | Sequence[slice] | NDArray[Any]
"""(x0, y0, x1, y1), zero-based and half-open; or one slice an axis."""

Window = tuple[slice, ...]


def as_window(box: Box, shape: tuple[int, ...]) -> Window:
    """Turn a box into slices: corners in order, fractions rounded outward, overhang clipped."""
    window = []
    for ends, size in zip(_ends(box, shape), shape, strict=True):
        start, stop = max(math.floor(min(ends)), 0), min(math.ceil(max(ends)), size)
        if start >= stop or ends[0] == ends[1]:
            sizes = " x ".join(map(str, shape[::-1] if len(shape) == 2 else shape))
            shown = tuple(box.tolist() if isinstance(box, np.ndarray) else box)
            raise ValueError(f"box {shown} holds no pixel of the {sizes} image")
        window.append(slice(start, stop))
    return tuple(window)


def _ends(box: Any, shape: tuple[int, ...]) -> list[list[float]]:
    """The box's two ends along each axis."""
    try:
        if all(isinstance(part, slice) and part.step in (None, 1) for part in box):
            ends = [
                [part.start or 0, size if part.stop is None else part.stop]
                for part, size in zip(box, shape, strict=True)
            ]
        else:
            x0, y0, x1, y1 = np.asarray(box, float)
            ends = [[y0, y1], [x0, x1]]
        if len(ends) == len(shape) and np.isfinite(ends).all():
            return ends
    except (TypeError, ValueError, OverflowError):
        pass
    corners = "four numbers (x0, y0, x1, y1) or " if len(shape) == 2 else ""
    raise ValueError(f"box must be {corners}{len(shape)} slices, not {box!r}")


def as_seeds(
    seeds: ArrayLike | None, shape: tuple[int, ...], most: int = FOREGROUND
) -> NDArray[np.uint8]:
    """Check seeds, whose labels go up to `most`. None marks nothing."""
    if seeds is None:
        return np.zeros(shape, np.uint8)
    array = as_array("seeds", seeds)
    if array.shape != shape:
        raise ValueError(f"seeds has shape {array.shape}, but the image has shape {shape}")
    rule = "seeds must be 0 (unmarked), 1 (background) or 2 (foreground)"
    if most > FOREGROUND:
        rule += f", or up to {most} for further objects"
    if array.dtype.kind not in "uif":
        raise ValueError(f"{rule}, not of type {array.dtype}")
    in_range = array.min() >= UNMARKED and array.max() <= most
    if not in_range or (array.dtype.kind == "f" and np.any(array % 1)):
        raise ValueError(f"{rule}, but the values are {np.unique(array)[:12].tolist()}")
    return np.require(array, np.uint8, ["C", "W"])


def seeds_for(seeds: NDArray[np.uint8], label: int) -> NDArray[np.uint8]:
    """Seeds of two classes: one object against all else, or for the background, all objects."""
    if label <= FOREGROUND and seeds.max() <= FOREGROUND:
        return seeds
    is_object = seeds > BACKGROUND if label == BACKGROUND else seeds == label
    return np.add(seeds > UNMARKED, is_object, dtype=np.uint8)


def as_prior(prior: ArrayLike, ndim: int) -> NDArray[np.float32]:
    """Check a mask or probabilities, and return them from 0 to 1 at their own resolution."""
    array = as_array("prior", prior)
    if array.ndim != ndim or not array.size or array.dtype.kind not in "buif":
        raise ValueError(
            f"prior must be a {ndim}-D array of numbers, not {array.shape} {array.dtype}"
        )
    low, high = array.min(), array.max()
    if low >= -1e-3 and high <= 1 + 1e-3:  # Filters overshoot by a rounding error.
        return array.astype(np.float32, order="C").clip(0, 1)
    if low >= 0 and np.all((array == 0) | (array == high)):
        return (array > 0).astype(np.float32, order="C")
    if array.dtype.kind == "u" and high > (full := np.iinfo(array.dtype).max) / 2:
        return np.divide(array, full, dtype=np.float32, order="C")
    raise ValueError(
        f"prior holds values from {low} to {high}; it must be a mask, or probabilities from 0 to 1 "
        "or over the range of an unsigned type"
    )


def box_for(box: Box | None, seeds: NDArray[np.uint8]) -> Window | None:
    """The box to work in. Seeds of both classes need none; with one class it is the whole image."""
    if box is None:
        if not seeds.any():
            raise ValueError("say where the object is, with a box or seeds that mark some pixels")
        if np.any(seeds == BACKGROUND) and np.any(seeds > BACKGROUND):
            return None
    return inside_frame(
        whole(seeds.shape) if box is None else as_window(box, seeds.shape), seeds.shape
    )


def whole(shape: tuple[int, ...]) -> Window:
    """The window that holds every pixel."""
    return tuple(slice(0, size) for size in shape)


def mask_of(window: Window, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """True inside the window."""
    mask = np.zeros(shape, bool)
    mask[window] = True
    return mask


def widened(window: Window, margin: ArrayLike, shape: tuple[int, ...]) -> Window:
    """The window with a margin, one for all axes or for each, clipped to the image."""
    margins = np.full(len(shape), np.ceil(margin), int).tolist()
    return tuple(
        slice(max(side.start - extra, 0), min(side.stop + extra, size))
        for side, extra, size in zip(window, margins, shape, strict=True)
    )


def within(window: Window, region: Window) -> Window:
    """The part of `window` that lies in `region`, in the region's own coordinates."""
    return tuple(
        slice(max(side.start - outer.start, 0), max(min(side.stop, outer.stop) - outer.start, 0))
        for side, outer in zip(window, region, strict=True)
    )


def placed_in(window: Window, region: Window) -> Window:
    """A window of `region`, in the coordinates of the whole image."""
    return tuple(
        slice(outer.start + side.start, outer.start + side.stop)
        for side, outer in zip(window, region, strict=True)
    )


def joined(first: Window, second: Window) -> Window:
    """The smallest window that holds both."""
    return tuple(
        slice(min(a.start, b.start), max(a.stop, b.stop))
        for a, b in zip(first, second, strict=True)
    )


def inside_frame(window: Window, shape: tuple[int, ...]) -> Window:
    """A box needs an outside. If it is the whole image, the image's frame stands in for that."""
    if window != whole(shape):
        return window
    return tuple(slice(1, size - 1) if size > 2 else slice(0, size) for size in shape)


def confined(seeds: NDArray[np.uint8], inside: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """`seeds`, with every unmarked pixel that is not `inside` as background."""
    return np.maximum(seeds, ~inside)  # BACKGROUND is 1.


def other_axes(array: NDArray[Any], axis: int) -> tuple[int, ...]:
    """The axes to reduce over, for one value at each place along `axis`."""
    return tuple(other for other in range(array.ndim) if other != axis)


def bounding_window(mask: NDArray[np.bool_], margin: int = 0) -> Window:
    """The smallest window that holds `mask` with a margin, clipped. It is empty if the mask is."""
    window = []
    for axis in range(mask.ndim):
        (held,) = np.nonzero(mask.any(axis=other_axes(mask, axis)))
        if not held.size:
            return (slice(0, 0),) * mask.ndim
        window.append(slice(int(held[0]), int(held[-1]) + 1))
    return widened(tuple(window), margin, mask.shape)
