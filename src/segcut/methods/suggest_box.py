"""The rectangle of lowest entropy (thesis figure 1.6)."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from segcut._arguments import checked_count
from segcut._jit import kernel, uintp
from segcut._pixels import Image, as_pixels
from segcut.features import color_bins
from segcut.flow._runs import runs
from segcut.mrf import Binning

_MAX_ENTRIES = 1 << 24  # Of the integral histogram: grid corners times occupied bins.
_MAX_GRID = 64
_RUN = 1 << 17  # Pixels at a time, which stay in the cache when columns are read.
_TIE = 1e-10  # Nats a pixel. A smaller gain is rounding error.

Sides = list[list[int]]
"""[[y0, y1], [x0, x1]]"""


def suggest_box(image: Image, *, bins: int = 8, grid: int = 16) -> tuple[int, int, int, int]:
    """Find the box R whose colours differ most from those around it.

    It minimises equation 1.15 without smoothness, where H is the entropy of a colour histogram::

        |R| * H(R)  +  |not R| * H(not R)

    Every box on a grid is scored. The best is then refined, until no side can gain by moving to
    any other pixel.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type.
    bins : int
        Colour bins a channel.
    grid : int
        Steps along each axis, at most 64. Line i of an axis lies at ``i * length // grid``.

    Returns
    -------
    (x0, y0, x1, y1)
        Zero-based and half-open. It is the whole image if no box parts any colours.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 11:26] = 200
    >>> suggest_box(image)
    (11, 10, 26, 20)
    """
    grid = checked_count("grid", grid, _MAX_GRID)
    entropy = _Entropy(Binning(color_bins(as_pixels(image), bins)))
    least, sides = entropy.best_on_grid(grid)
    before = np.inf
    while least < before:
        before = least
        for axis, end in np.ndindex(2, 2):
            value, place = entropy.best_move(sides, axis, end)
            if value < least - entropy.tie:
                least, sides[axis][end] = value, place
    (y0, y1), (x0, x1) = sides
    return x0, y0, x1, y1


class _Entropy:
    """Equation 1.16 in tables: ``by_area(|R|) - sum over bins k of by_count[starts[k] + n_k]``."""

    def __init__(self, colors: Binning) -> None:
        self.index, sizes = colors.index, colors.sizes
        self.tie = _TIE * self.index.size
        self.starts = np.cumsum(sizes + 1) - (sizes + 1)
        self.by_count = np.empty(self.index.size + len(sizes))
        for start, size in zip(self.starts, sizes, strict=True):
            for run in runs(size + 1):
                self.by_count[start:][run] = _both_sides(np.arange(run.start, run.stop), size)
        self.of_whole = float(self.by_area(0) - self.by_count[self.starts].sum())

    def by_area(self, area: Any) -> Any:
        return _both_sides(area, self.index.size)

    def best_on_grid(self, grid: int) -> tuple[float, Sides]:
        height, width, bins = len(self.index), len(self.index[0]), len(self.starts)
        ys, xs = (np.unique(np.arange(grid + 1) * size // grid) for size in (height, width))
        if len(ys) * len(xs) * bins > _MAX_ENTRIES:
            raise ValueError(
                f"the image fills {bins:,} colour bins, and this grid allows "
                f"{_MAX_ENTRIES // (len(ys) * len(xs)):,}; lower bins or grid"
            )
        integral = np.zeros((len(ys), len(xs), bins), np.int32)
        for row, column in product(range(len(ys) - 1), range(len(xs) - 1)):
            cell = self.index[ys[row] : ys[row + 1], xs[column] : xs[column + 1]]
            integral[row + 1, column + 1] = np.bincount(cell.ravel(), minlength=bins)
        integral = integral.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)

        least, sides = self.of_whole, [[0, height], [0, width]]
        lefts, rights = (ends.copy() for ends in np.triu_indices(len(xs), 1))
        widths, colors = xs[rights] - xs[lefts], np.empty(len(lefts))
        for top, bottom in zip(*np.triu_indices(len(ys), 1), strict=True):
            band = integral[bottom] - integral[top]
            _score_spans(band, lefts, rights, self.starts, self.by_count, colors)
            values = self.by_area((ys[bottom] - ys[top]) * widths) - colors
            best = values.argmin()
            if values[best] < least - self.tie:
                least = values[best]
                sides = [ys[[top, bottom]].tolist(), xs[[lefts[best], rights[best]]].tolist()]
        return least, sides

    def best_move(self, sides: Sides, axis: int, end: int) -> tuple[float, int]:
        """The least entropy over all places of one side, and that place."""
        band = self.index.swapaxes(0, axis)[:, slice(*sides[1 - axis])]
        opposite = sides[axis][1 - end]
        lines = band[opposite:] if end else band[:opposite][::-1]
        gains, places = np.empty(len(lines)), self.starts.copy()
        for run in runs(len(lines), _RUN // lines.shape[1] + 1):
            _score_growth(lines[run].copy(), places, self.by_count, gains[run])
        areas = np.arange(1, len(lines) + 1) * lines.shape[1]
        values = self.of_whole + self.by_area(areas) - self.by_area(0) - gains.cumsum()
        length = int(values.argmin()) + 1
        return values[length - 1], opposite + (length if end else -length)


def _both_sides(part: Any, whole: int) -> Any:
    return xlogy(part, part) + xlogy(whole - part, whole - part)


@kernel
def _score_spans(
    band: NDArray[np.int32],
    lefts: NDArray[np.intp],
    rights: NDArray[np.intp],
    starts: NDArray[np.int64],
    by_count: NDArray[np.float64],
    sums: NDArray[np.float64],
) -> None:
    """Sum `by_count` over the bins, for each span of columns in a band's integral histogram."""
    for span in range(len(sums)):
        left, right, total = band[lefts[span]], band[rights[span]], 0.0
        for k in range(len(starts)):
            total += by_count[uintp(starts[k] + right[k] - left[k])]
        sums[span] = total


@kernel
def _score_growth(
    lines: NDArray[np.int32],
    places: NDArray[np.int64],
    by_count: NDArray[np.float64],
    gains: NDArray[np.float64],
) -> None:
    """How far that sum rises as a box takes in each line. `places` follows the counts."""
    for line in range(len(lines)):
        total = 0.0
        for k in lines[line]:
            place = places[uintp(k)]
            total += by_count[uintp(place + 1)] - by_count[uintp(place)]
            places[uintp(k)] = place + 1
        gains[line] = total
