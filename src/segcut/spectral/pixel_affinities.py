"""Affinities between the pixels of an image or a volume, numbered as in `ravel`."""

import math
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from segcut._arguments import as_array, checked_weight
from segcut._pixels import Image, as_pixels
from segcut.flow.neighbours import Step, flat_offset, lattice_steps, pair_slices
from segcut.spectral._long_calls import interruptible
from segcut.spectral.graph import check_entries
from segcut.spectral.point_affinities import gaussian

FLOOR = 1e-4
MAX_RADIUS = 64  # Also of a blur.
_MAX_STRENGTH = 1e100  # Squares of it can still be added up.


def pixel_affinity(
    image: Image,
    *,
    radius: float = 1.5,
    scale: float | None = None,
    floor: float = FLOOR,
    spacing: Sequence[float] | None = None,
) -> sparse.csr_array:
    """``exp(-|I_p - I_q|**2 / (2 * scale**2)) + floor`` for pixels within `radius` of each other.

    Parameters
    ----------
    image : array
        Its channels may hold any features.
    radius : float
        In units of the smallest spacing. In an image, 1 gives 4 neighbours and 1.5 gives 8. The
        next pixel along each axis is always a neighbour.
    scale : float, optional
        On the image's scale from 0 to 255. By default, the root mean square of those distances.
    floor : float
        Keeps specks attached. Without it, each takes an eigenvector of its own.

    Examples
    --------
    >>> pixel_affinity([[0, 0, 200]], scale=10, floor=0.01).toarray().round(2).tolist()
    [[0.0, 1.01, 0.0], [1.01, 0.0, 0.01], [0.0, 0.01, 0.0]]
    """
    pixels = as_pixels(image, spacing)
    steps, values = _steps(pixels.shape, pixels.spacing, radius), pixels.values.astype(np.float32)
    changes = (values[_starts(step, step)] - values[_starts(step)] for step in steps)
    squares = [np.einsum("...c,...c->...", change, change) for change in changes]
    return _assemble(pixels.shape, steps, squares, scale, floor)


def contour_affinity(
    strength: ArrayLike,
    *,
    radius: float = 3.0,
    scale: float | None = None,
    floor: float = FLOOR,
    spacing: Sequence[float] | None = None,
) -> sparse.csr_array:
    """Intervening contours (Leung and Malik 1998): pixels are alike if no boundary parts them.

    The distance between two pixels is the greatest `strength` on the straight line that joins
    them, ends included. `strength` is one number a pixel, 0 or more, such as `boundary_strength`
    gives; `scale` is in its units. The rest is as in `pixel_affinity`.

    >>> affinity = contour_affinity([[0, 0, 9, 0]], scale=1, floor=0)
    >>> affinity.toarray()[0].round(2).tolist()
    [0.0, 1.0, 0.0, 0.0]
    """
    try:
        pixels = as_pixels(strength, spacing)
    except ValueError as error:
        raise ValueError(f"strength is unusable: {error}") from None
    steps, squares = _steps(pixels.shape, pixels.spacing, radius), []
    values = np.asarray(strength, float)
    if pixels.rows.shape[1] != 1 or not 0 <= values.min() <= values.max() <= _MAX_STRENGTH:
        raise ValueError(f"strength must hold one number a pixel, from 0 to {_MAX_STRENGTH:g}")
    squared = np.square(values).reshape(pixels.shape)
    for step in steps:
        line = np.rint(np.linspace(0, step, max(map(abs, step)) + 1)).astype(int)
        squares.append(reduce(np.maximum, (squared[_starts(step, offset)] for offset in line)))
    return _assemble(pixels.shape, steps, squares, scale, floor)


def boundary_strength(
    image: Image, *, blur: float = 1.5, spacing: Sequence[float] | None = None
) -> NDArray[np.float32]:
    """The length of the gradient over all channels, after a Gaussian blur of `blur` pixels.

    >>> int(boundary_strength([[0, 0, 0, 100, 200, 200, 200]]).argmax())
    3
    """
    from scipy.ndimage import gaussian_filter

    pixels = as_pixels(image, spacing)
    widths = _checked_length("blur", blur, 0) / np.array(pixels.spacing)
    total = np.zeros(pixels.shape, np.float32)
    for channel in np.moveaxis(pixels.values, -1, 0):
        smooth = interruptible(partial(gaussian_filter, sigma=widths, output=np.float32), channel)
        for axis, length in enumerate(pixels.spacing):
            if pixels.shape[axis] > 1:
                total += np.square(np.gradient(smooth, axis=axis) * (1 / length))
    return np.sqrt(total)


def superpixel_affinity(
    image: Image,
    labels: ArrayLike,
    *,
    scale: float | None = None,
    floor: float = FLOOR,
    spacing: Sequence[float] | None = None,
) -> sparse.csr_array:
    """The Gaussian affinity of mean colours, summed over the pairs of adjacent pixels.

    Node i is the pixels with label i, from 0. Pairs inside it count as a loop, so that a cut
    weighs regions by their area. By default, `scale` is the median distance across a border.

    >>> affinity = superpixel_affinity([[0, 0, 200]], [[0, 0, 1]], scale=10, floor=0)
    >>> affinity.toarray().round().tolist()
    [[2.0, 0.0], [0.0, 0.0]]
    """
    pixels, index = as_pixels(image, spacing), as_array("labels", labels)
    if index.shape != pixels.shape:
        raise ValueError(f"labels has shape {index.shape}, but the image has {pixels.shape}")
    if index.dtype.kind not in "ui" or index.min() < 0 or index.max() > index.size:
        raise ValueError(f"labels must hold whole numbers from 0 to {index.size:,}")
    index = index.astype(np.int32).ravel()
    sizes = np.bincount(index).clip(1)
    means = np.column_stack([np.bincount(index, channel) / sizes for channel in pixels.rows.T])
    pairs = _adjacency(index.reshape(pixels.shape), len(sizes)).tocoo()
    squares = np.square(means[pairs.row] - means[pairs.col]).sum(axis=1)
    if scale is None and squares.any():
        scale = float(np.median(squares[squares > 0])) ** 0.5
    pairs.data *= gaussian(squares, scale) + checked_weight("floor", floor)
    return pairs.tocsr()


def _adjacency(index: NDArray[np.int32], count: int) -> sparse.csr_array:
    """How many ordered pairs of adjacent pixels each two labels have."""
    pairs = sparse.csr_array((count, count))
    for here, there in map(pair_slices, lattice_steps(index.ndim)):
        first, second = index[here], index[there]
        same = first == second
        crossing = np.ones(same.size - np.count_nonzero(same)), (first[~same], second[~same])
        pairs += sparse.csr_array(crossing, shape=pairs.shape)
        pairs += sparse.diags_array(np.bincount(first[same], minlength=count).astype(float))
    return pairs + pairs.T


def _checked_length(name: str, length: float, least: int) -> float:
    if not least <= checked_weight(name, length) <= MAX_RADIUS:
        raise ValueError(f"{name} must be from {least} to {MAX_RADIUS}, not {length!r}")
    return float(length)


def _steps(shape: tuple[int, ...], spacing: tuple[float, ...], radius: float) -> list[Step]:
    """One of each opposite pair of steps that are no longer than `radius`."""
    radius = _checked_length("radius", radius, 1)
    reach = np.minimum(np.maximum(radius / np.array(spacing), 1), np.subtract(shape, 1)).astype(int)
    check_entries(f"radius {radius}", math.prod(shape) * (math.prod((2 * reach + 1).tolist()) - 1))
    steps = np.indices(2 * reach + 1).reshape(len(shape), -1).T - reach
    steps = steps[len(steps) // 2 + 1 :]
    near = (np.linalg.norm(steps * spacing, axis=1) <= radius) | (np.abs(steps).sum(axis=1) == 1)
    return list(map(tuple, steps[near].tolist()))


def _starts(step: Step, offset: Any = None) -> tuple[slice, ...]:
    """Index the pixels from which `step` stays in the image, each moved by `offset`."""
    moves = zip(step, [0] * len(step) if offset is None else offset, strict=True)
    return tuple(slice(max(-move, 0) + by, by - max(move, 0) or None) for move, by in moves)


def _assemble(
    shape: tuple[int, ...],
    steps: list[Step],
    squares: list[NDArray[Any]],
    scale: float | None,
    floor: float,
) -> sparse.csr_array:
    """The matrix of Gaussian weights, from each step's squared distances."""
    size, floor = math.prod(shape), checked_weight("floor", floor)
    if scale is None:
        total = sum(part.sum(dtype=float) for part in squares)
        scale = math.sqrt(total / sum(part.size for part in squares)) if total else None
    # On a narrow image, different steps can share a diagonal.
    offsets = sorted({sign * flat_offset(shape, step) for step in steps for sign in (1, -1)})
    diagonals = np.zeros((len(offsets), *shape))
    for step, part in zip(steps, squares, strict=True):
        weights, offset = gaussian(part, scale) + floor, flat_offset(shape, step)
        diagonals[offsets.index(offset)][_starts(step, step)] = weights
        diagonals[offsets.index(-offset)][_starts(step)] = weights
    banded = sparse.dia_array((diagonals.reshape(-1, size), offsets), shape=(size, size))
    return interruptible(sparse.dia_array.tocsr, banded)
