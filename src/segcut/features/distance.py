"""Distances along paths through an image, by raster scans."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._jit import float32, kernel, uintp
from segcut._pixels import Pixels

_SCANS = 4  # Forward and back in turn. Each further one lets a path double back once more.


def changes(values: NDArray[Any]) -> list[NDArray[np.float32]]:
    """For each axis, how far each pixel of a (*shape, channels) array is from the next one."""
    steps = (np.diff(values.astype(np.float32), axis=axis) for axis in range(values.ndim - 1))
    return [np.sqrt(np.einsum("...c,...c->...", step, step)) for step in steps]


def geodesic_distance(start: ArrayLike, costs: Sequence[NDArray[Any]]) -> NDArray[np.float32]:
    """The least, over paths, of `start` where the path begins plus the costs of its steps.

    `costs` holds one array an axis, one shorter than `start` along that axis, like `changes`.
    The scans approximate it from above where the best path turns often.

    >>> geodesic_distance([[0, np.inf, 9]], [np.ones((0, 3)), np.array([[2, 3]])]).tolist()
    [[0.0, 2.0, 5.0]]
    """
    distance = np.array(start, np.float32, order="C")
    _scan_geodesic(distance.ravel(), *_flat_steps(distance.shape, costs))
    return distance


def barrier_distance(pixels: Pixels, start: NDArray[np.bool_]) -> NDArray[np.float32]:
    """The minimum barrier distance from `start`: the least range of colours on any path to it.

    Unlike a sum of changes, it does not grow across texture. The scans approximate it from above.
    """
    distance = np.full(pixels.shape, np.inf, np.float32)
    distance[start] = 0
    colors = pixels.rows.astype(np.float32)
    steps = _flat_steps(distance.shape, [0] * distance.ndim)
    _scan_barrier(distance.ravel(), colors, colors.copy(), colors.copy(), *steps)
    return distance


def _flat_steps(
    shape: tuple[int, ...], costs: Sequence[Any]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Each axis's stride, and the cost from each pixel to the next, infinite past the edge."""
    table = np.full((len(shape), *shape), np.inf, np.float32)
    for axis, cost in enumerate(costs):
        table[axis][(slice(None),) * axis + (slice(-1),)] = cost
    return np.array(table[0].strides) // table.itemsize, table.reshape(len(shape), -1)


@kernel
def _scan_geodesic(
    distance: NDArray[np.float32], strides: NDArray[np.int64], costs: NDArray[np.float32]
) -> None:
    for scan in range(_SCANS):
        for count in range(len(distance)):
            pixel = len(distance) - 1 - count if scan % 2 else count
            for axis in range(len(strides)):
                if strides[axis] <= count:
                    other = pixel + strides[axis] if scan % 2 else pixel - strides[axis]
                    through = distance[uintp(other)] + costs[axis, uintp(min(pixel, other))]
                    distance[uintp(pixel)] = min(distance[uintp(pixel)], through)


@kernel
def _scan_barrier(
    distance: NDArray[np.float32],
    colors: NDArray[np.float32],
    low: NDArray[np.float32],
    high: NDArray[np.float32],
    strides: NDArray[np.int64],
    costs: NDArray[np.float32],
) -> None:
    """`low` and `high` hold each channel's extremes on the best path to each pixel so far."""
    for scan in range(_SCANS):
        for count in range(len(distance)):
            pixel = uintp(len(distance) - 1 - count if scan % 2 else count)
            for axis in range(len(strides)):
                if strides[axis] > count:
                    continue
                other = uintp(pixel + uintp(strides[axis] if scan % 2 else -strides[axis]))
                if distance[other] + costs[axis, min(pixel, other)] >= distance[pixel]:
                    continue
                barrier = float32(0)
                for c in range(colors.shape[1]):
                    color = colors[pixel, c]
                    barrier += max(high[other, c], color) - min(low[other, c], color)
                if barrier < distance[pixel]:
                    distance[pixel] = barrier
                    for c in range(colors.shape[1]):
                        low[pixel, c] = min(low[other, c], colors[pixel, c])
                        high[pixel, c] = max(high[other, c], colors[pixel, c])
