"""Contrast-sensitive smoothness: a boundary is cheap where the image has an edge."""

import math
import operator
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import checked_weight
from segcut._jit import float32, inline, kernel, summing_kernel, uintp
from segcut._pixels import Image, as_pixels
from segcut._prompts import Window
from segcut.flow.neighbours import Step, flat_offset, lattice_steps, pair_slices, pairs_where
from segcut.mrf.builder import Builder
from segcut.mrf.energy import Term

# Below e**-60 a weight is nothing beside any other cost, and soon a slow subnormal float32.
_LEAST_EXPONENT = -60
_RUN = 1 << 15  # The edges of about this many pixels are made at a time, within the cache.
_EXACT_RUN = 256  # A float32 holds the sum of this many squared 8-bit changes exactly.


class Contrast(Term):
    """``weight * sum over cut pairs of exp(-|I_p - I_q|**2 / (2 * variance)) / distance(p, q)``

    Parameters
    ----------
    image : array
        An image or a volume.
    weight : float
        The thesis's lambda.
    neighbours : int, optional
        By default, 8 in an image and 6 in a volume.
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    variance : float, optional
        On a scale from 0 to 255. By default, the mean of ``|I_p - I_q|**2`` over all pairs.
    floor : float
        Added to each pair's share of `weight`, so that a boundary on a strong edge is not free.
    name : str
        The term's key in a score.
    """

    def __init__(
        self,
        image: Image,
        *,
        weight: float = 1.0,
        neighbours: int | None = None,
        spacing: Sequence[float] | None = None,
        variance: float | None = None,
        floor: float = 0.0,
        name: str = "smoothness",
    ) -> None:
        self.name = name
        self.weight, self.floor = checked_weight("weight", weight), checked_weight("floor", floor)
        self.largest = self.weight * (1 + self.floor)
        self.pixels = as_pixels(image, spacing)
        self.shape = self.pixels.shape
        ndim = len(self.shape)
        self.steps = lattice_steps(
            ndim, (8 if ndim == 2 else 6) if neighbours is None else neighbours
        )
        self.variance = (
            self._mean_square() if variance is None else checked_weight("variance", variance)
        )
        self._falloff = -1 / (2 * max(self.variance, 1e-20))

    def score(self, mask: NDArray[Any]) -> float:
        return sum(
            self.at(step, pairs_where(mask, step, np.not_equal)).sum() for step in self.steps
        )

    def along(self, rank: NDArray[np.intp], count: int) -> NDArray[np.float64]:
        rises = np.zeros(count + 1)
        for step in self.steps:
            pairs = pairs_where(rank, step, np.not_equal)
            ends = rank.take(pairs), rank.take(pairs + flat_offset(rank.shape, step))
            weights = self.at(step, pairs)
            # A pair is cut from when its first pixel joins until its second does.
            rises += np.bincount(np.minimum(*ends), weights, count + 1)
            rises -= np.bincount(np.maximum(*ends), weights, count + 1)
        return rises.cumsum()[:count]

    def mean_weight(self, mask: NDArray[np.bool_]) -> float:
        """The score over that of the same outline on a flat image: near 0 along strong edges."""
        score, flat = 0.0, 0.0
        for step in self.steps:
            pairs = pairs_where(mask, step, np.not_equal)
            score += self.at(step, pairs).sum()
            flat += len(pairs) * self._weigh(np.zeros(1), step)[0]
        return score / flat if flat else 1.0

    def add_to(self, builder: Builder) -> None:
        builder.add_neighbours(self)

    def at(self, step: Step, pixels: NDArray[np.intp]) -> NDArray[np.float64]:
        """The weight from each of these flat pixel numbers to pixel + step."""
        rows, others = self.pixels.rows, pixels + flat_offset(self.pixels.shape, step)
        change = np.subtract(rows.take(pixels, axis=0), rows.take(others, axis=0), dtype=float)
        return self._weigh(np.einsum("pc,pc->p", change, change), step)

    def in_window(self, window: Window) -> Iterator[tuple[Step, int, NDArray[np.float32], float]]:
        """See `NeighbourWeights`."""
        crop = self.pixels[window]
        (length, *line), channels = crop.shape, crop.values.shape[-1]
        stride = math.prod(line)
        lines = _RUN // stride + 1
        # A step that would leave the window from every pixel has no edges.
        steps = [step for step in self.steps if all(map(operator.lt, map(abs, step), crop.shape))]
        for first in range(0, length, lines):
            values = crop.values[first:].ravel()
            for step in steps:
                run = np.empty((min(lines, length - step[0] - first), *line), np.float32)
                offset = flat_offset(crop.shape, step)
                _exponents(values, channels, offset, self._falloff, run.ravel())
                np.exp(run, out=run)
                share = self._nearness(step) + self.floor
                if self.floor:
                    run *= self._nearness(step) / share
                    run += self.floor / share
                for axis, move in enumerate(step[1:], 1):
                    if move:
                        run.swapaxes(axis, 0)[-1 if move > 0 else 0] = 0
                yield step, first * stride, run.ravel(), self.weight * share

    def _nearness(self, step: Step) -> float:
        return 1 / math.hypot(*map(operator.mul, step, self.pixels.spacing))

    def _weigh(self, squared: NDArray[np.float64], step: Step) -> NDArray[np.float64]:
        likeness = np.exp(np.maximum(squared * self._falloff, _LEAST_EXPONENT))
        return likeness * (self.weight * self._nearness(step)) + self.weight * self.floor

    def _mean_square(self) -> float:
        *leading, width, channels = self.pixels.values.shape
        lines = np.arange(math.prod(leading)).reshape(leading) * width
        total, pairs = 0.0, 0
        for step in self.steps:
            here, there = pair_slices(step[:-1])
            first = (lines[here].ravel() + (step[-1] < 0)) * channels
            second = (lines[there].ravel() + (step[-1] > 0)) * channels
            length = width - abs(step[-1])
            total += _sum_of_squares(self.pixels.values.ravel(), first, second, length * channels)
            pairs += len(first) * length
        return total / max(pairs, 1)


@summing_kernel
def _sum_of_squares(
    values: NDArray[Any], first: NDArray[np.intp], second: NDArray[np.intp], length: int
) -> float:
    """Sum the squared differences between the runs that start at `first` and at `second`."""
    total = 0.0
    for run in range(len(first)):
        here, there = values[first[run] :], values[second[run] :]
        for start in range(0, length, _EXACT_RUN):
            part = float32(0)
            for at in range(start, min(start + _EXACT_RUN, length)):
                change = float32(here[uintp(at)]) - float32(there[uintp(at)])
                part += change * change
            total += part
    return total


@kernel
def _exponents(
    values: NDArray[Any], channels: int, offset: int, falloff: float, out: NDArray[np.float32]
) -> None:
    """Write ``falloff * |I_p - I_(p + offset)|**2`` for each flat p, or 0 past the last pair."""
    pairs = min(len(out), len(values) // channels - offset)
    out[pairs:] = 0
    # The loop vectorises where it knows the number of channels.
    if channels == 3:
        _exponents_of(values, 3, offset, float32(falloff), out[:pairs])
    elif channels == 1:
        _exponents_of(values, 1, offset, float32(falloff), out[:pairs])
    else:
        _exponents_of(values, channels, offset, float32(falloff), out[:pairs])


@inline
def _exponents_of(
    values: NDArray[Any], channels: int, offset: int, falloff: float, out: NDArray[np.float32]
) -> None:
    for pixel in range(len(out)):
        total = float32(0)
        for channel in range(channels):
            at = pixel * channels + channel
            change = float32(values[uintp(at)]) - float32(values[uintp(at + offset * channels)])
            total += change * change
        out[pixel] = max(total * falloff, float32(_LEAST_EXPONENT))
