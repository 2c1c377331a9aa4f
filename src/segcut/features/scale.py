"""Images and masks at coarser and finer sizes."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import kernel, uintp
from segcut._pixels import Pixels
from segcut._prompts import Window


@dataclass(frozen=True)
class Cells:
    """Blocks of whole pixels that tile an image. The last block of an axis may be shorter."""

    shape: tuple[int, ...]
    spacing: tuple[float, ...]
    factors: tuple[int, ...]

    @classmethod
    def of_size(cls, pixels: Pixels, size: float) -> "Cells":
        """Blocks about `size` long each way, in units of the smallest spacing."""
        factors = np.clip(np.rint(size / np.array(pixels.spacing)), 1, pixels.shape).astype(int)
        return cls(pixels.shape, pixels.spacing, tuple(factors.tolist()))

    @classmethod
    def at_most(cls, pixels: Pixels, count: float) -> "Cells":
        """The smallest blocks of which the image holds no more than `count`."""
        size = 1.0
        while math.prod((cells := cls.of_size(pixels, size)).grid) > max(count, 1):
            size = max(size + 1, size * 1.1)
        return cells

    @property
    def grid(self) -> tuple[int, ...]:
        """The number of blocks along each axis."""
        return tuple(-(-n // factor) for n, factor in zip(self.shape, self.factors, strict=True))

    @property
    def size(self) -> int:
        """The pixels along a block's longest side."""
        return max(self.factors)

    def mean(self, array: NDArray[Any]) -> NDArray[np.float32]:
        """Each block's mean of an array of bool, uint8 or float32, with or without channels."""
        lead = (1,) * (3 - len(self.shape))
        values = np.ascontiguousarray(array).reshape(*lead, *self.shape[:-1], -1)
        values = values.view(np.uint8) if array.dtype == bool else values.view()
        values.flags.writeable = False
        means = np.zeros((*lead, *self.grid, values.shape[-1] // self.shape[-1]), np.float32)
        _block_means(values, *lead, *self.factors, np.empty(values.shape[-1], np.float32), means)
        return means.reshape(self.grid + array.shape[len(self.shape) :])

    def reduce(self, operation: np.ufunc, array: NDArray[Any]) -> NDArray[Any]:
        """Combine the values of each block, as with `np.maximum`."""
        for axis, factor in reversed(list(enumerate(self.factors))):
            array = operation.reduceat(array, range(0, self.shape[axis], factor), axis)
        return array

    def part(self, blocks: Window) -> tuple[Window, "Cells"]:
        """The pixels of a window of blocks, and those blocks on their own."""
        sides = zip(blocks, self.factors, self.shape, strict=True)
        window = tuple(slice(b.start * f, min(b.stop * f, size)) for b, f, size in sides)
        return window, replace(self, shape=tuple(side.stop - side.start for side in window))

    def shrink(self, pixels: Pixels) -> Pixels:
        """The image with one pixel a block."""
        if self.size == 1:
            return pixels
        lengths = np.multiply(self.spacing, self.factors)
        return Pixels(self.mean(pixels.values), tuple((lengths / lengths.min()).tolist()))

    def spread(self, array: NDArray[Any], finer: "Cells | None" = None) -> NDArray[Any]:
        """Give each pixel, or each of the `finer` blocks, the value of the block at its centre."""
        for axis in reversed(range(len(self.shape))):
            array = array.take(self.holding(axis, finer), axis)
        return array

    def numbers(self, pixels: NDArray[np.intp], finer: "Cells") -> NDArray[np.intp]:
        """The flat numbers of the blocks that hold the `finer` blocks of these flat numbers."""
        *leading, columns = (self.holding(axis, finer) for axis in range(len(self.shape)))
        first = np.ravel_multi_index(np.ix_(*leading), self.grid[:-1]) * self.grid[-1]
        rows = pixels // len(columns)
        return first.take(rows) + columns.take(pixels - rows * len(columns))

    def holding(self, axis: int, finer: "Cells | None" = None) -> NDArray[np.intp]:
        """Along one axis, the block that holds the centre of each pixel or `finer` block."""
        step = finer.factors[axis] if finer else 1
        centres = np.minimum(np.arange(0, self.shape[axis], step) + step // 2, self.shape[axis] - 1)
        return centres // self.factors[axis]


def resize(array: NDArray[Any], shape: tuple[int, ...], window: Window) -> NDArray[np.float32]:
    """A window of `array` stretched to `shape`, by linear interpolation between pixel centres."""
    for axis, (size, side) in enumerate(zip(shape, window, strict=True)):
        own = array.shape[axis]
        at = np.clip((np.arange(side.start, side.stop) + 0.5) * own / size - 0.5, 0, own - 1)
        below = array.take(at.astype(int), axis).astype(np.float32, copy=False)
        if own != size:
            share = (at % 1).astype(np.float32).reshape(-1, *[1] * (array.ndim - 1 - axis))
            below += share * (array.take(np.ceil(at).astype(int), axis) - below)
        array = below
    return array


@kernel
def _block_means(
    values: NDArray[Any],
    depth: int,
    height: int,
    width: int,
    line: NDArray[np.float32],
    means: NDArray[np.float32],
) -> None:
    """`values` is (planes, rows, columns * channels). `line` is scratch for one row of blocks."""
    channels = means.shape[3]
    for plane in range(means.shape[0]):
        for row in range(means.shape[1]):
            line[:] = 0
            lines = 0
            for z in range(plane * depth, min((plane + 1) * depth, values.shape[0])):
                for y in range(row * height, min((row + 1) * height, values.shape[1])):
                    lines += 1
                    for at in range(len(line)):
                        line[at] += values[uintp(z), uintp(y), at]
            for column in range(means.shape[2]):
                count = min(width, len(line) // channels - column * width)
                for channel in range(channels):
                    total = 0.0
                    for x in range(column * width, column * width + count):
                        total += line[uintp(x * channels + channel)]
                    means[plane, row, column, channel] = total / (count * lines)
