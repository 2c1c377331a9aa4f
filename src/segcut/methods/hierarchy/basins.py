"""The smallest regions: a watershed's basins, fitted to the edges of the full-size image."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import inline, kernel
from segcut._pixels import Pixels
from segcut.features.scale import Cells
from segcut.flow import Progress
from segcut.mrf import Binning
from segcut.spectral._long_calls import interruptible

_NOISE = 30.0  # A squared difference of colours this small decides little.
_SMOOTHNESS = 0.15  # The pull of one neighbour; that of colour is at most 1.
_INERTIA = 0.5  # With nothing to enlarge, the watershed is right unless colour clearly objects.
_BAND = 1 << 20  # Pixels a kernel call.
# A pixel's eight neighbours in a circle. Those that share a side with it have even places.
_RING = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])


def pieces(values: NDArray[Any]) -> NDArray[np.int32]:
    """Number, from 0, the connected patches of equal whole numbers, none of them negative."""
    from skimage.measure import label

    number = partial(label, background=-1, connectivity=1)
    return Binning(interruptible(number, values.astype(np.int32, copy=False))).index


def basins(relief: NDArray[Any]) -> NDArray[np.int32]:
    """Number each pixel, from 0, by the minimum or level patch that it drains to.

    >>> basins(np.array([[1.0, 2, 5, 3, 0, 0]])).tolist()
    [[0, 0, 0, 1, 1, 1]]
    """
    padded, width = np.pad(relief, 1, constant_values=np.inf), relief.shape[1]
    around = relief, padded[:-2, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:], padded[2:, 1:-1]
    steps = np.array([0, -width, -1, 1, width])[np.argmin(around, axis=0)]
    downhill = np.arange(relief.size) + steps.ravel()
    while not np.array_equal(downhill, further := downhill[downhill]):
        downhill = further
    return Binning(pieces(steps == 0).ravel()[downhill].reshape(relief.shape)).index


def snapped(
    labels: NDArray[np.int32], cells: Cells, pixels: Pixels, *, progress: Progress | None = None
) -> NDArray[np.int32]:
    """Enlarge `labels` from one a cell to one a pixel. Each region stays in one piece.

    The size doubles at each step, and pixels on a boundary move to the region of their colour.
    """
    flat = labels.ravel()
    sums = [np.bincount(flat, channel) for channel in cells.shrink(pixels).rows.T]
    colors = (sums / np.bincount(flat)).T.astype(np.float32, order="C")
    inertia = _INERTIA if cells.size == 1 else 0.0
    while True:
        finer = Cells.of_size(pixels, cells.size // 2)
        for axis in 1, 0:
            holding = cells.holding(axis, finer)
            holding[-1] = cells.grid[axis] - 1  # A short last cell may hold no centre.
            labels = labels.take(holding, axis)
        cells, framed = finer, np.pad(labels, 1, constant_values=-1)
        values = cells.shrink(pixels).values
        rows = max(1, _BAND // labels.shape[1])
        for direction in 1, -1:
            for top in range(0, len(labels), rows)[::direction]:
                band = values[top : top + rows].astype(np.float32)
                _move_boundaries(framed[top : top + rows + 2], band, colors, direction, inertia)
        labels = framed[1:-1, 1:-1]
        if progress:
            progress(labels.size / len(pixels.rows))
        if cells.size == 1:
            return labels.copy()


@kernel
def _move_boundaries(
    framed: NDArray[np.int32],
    values: NDArray[np.float32],
    colors: NDArray[np.float32],
    direction: int,
    inertia: float,
) -> None:
    """One sweep, forwards or backwards. `framed` has a further label on each side of `values`."""
    height, width = values.shape[:2]
    for row in range(height):
        y = row + 1 if direction > 0 else height - row
        for column in range(width):
            x = column + 1 if direction > 0 else width - column
            own = framed[y, x]
            if own == framed[y, x - 1] == framed[y, x + 1] == framed[y - 1, x] == framed[y + 1, x]:
                continue
            friends = _neighbours_with(framed, y, x, own)
            if not _can_leave(friends):
                continue
            misfit, best = _misfit(values, y - 1, x - 1, colors, own), inertia
            for side in range(0, 8, 2):
                other = framed[y + _RING[side, 0], x + _RING[side, 1]]
                if other != own and other >= 0:
                    new = _misfit(values, y - 1, x - 1, colors, other)
                    pull = _count(_neighbours_with(framed, y, x, other)) - _count(friends)
                    gain = (misfit - new) / (misfit + new + _NOISE) + _SMOOTHNESS * pull
                    if gain > best:
                        framed[y, x], best = other, gain


@inline
def _neighbours_with(framed: NDArray[np.int32], y: int, x: int, label: int) -> int:
    """A bit for each place on the ring that has `label`."""
    bits = 0
    for place in range(8):
        bits |= (framed[y + _RING[place, 0], x + _RING[place, 1]] == label) << place
    return bits


@inline
def _can_leave(friends: int) -> bool:
    """Whether the friends at a pixel's sides are one group, joined by those at its corners."""
    sides = friends & 0b01010101
    twice = friends | friends << 8
    return _count(sides) - _count(sides & twice >> 1 & twice >> 2) == 1


@inline
def _count(bits: int) -> int:
    count = 0
    for place in range(8):
        count += bits >> place & 1
    return count


@inline
def _misfit(
    values: NDArray[np.float32], y: int, x: int, colors: NDArray[np.float32], label: int
) -> float:
    total = 0.0
    for channel in range(colors.shape[1]):
        total += (values[y, x, channel] - colors[label, channel]) ** 2
    return total
