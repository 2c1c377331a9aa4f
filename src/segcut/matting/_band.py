"""The pixels near a mask's outline, as a small graph."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segcut._jit import kernel, uintp

_WINDOW = np.mgrid[-1:2, -1:2].reshape(2, 9)


@dataclass(frozen=True, eq=False)
class Band:
    """N pixels on the two sides of an outline.

    Attributes
    ----------
    where : pair of (N,) arrays
        Rows and columns.
    depth : (N,) array
        Steps to the other side of the outline: 1, 2, ... inside and -1, -2, ... outside.
    windows : (N, 9) array
        Each pixel's 3 x 3 window, as positions in the band. It fills any gaps there itself.
    """

    where: tuple[NDArray[np.intp], ...]
    depth: NDArray[np.int8]
    windows: NDArray[np.int32]

    def mean(self, values: NDArray, times: int = 1) -> NDArray:
        """Average (N, ...) float values over each window. Repeats approach a Gaussian blur."""
        rows = np.ascontiguousarray(values).reshape(len(values), -1)
        for _ in range(times):
            means = np.empty_like(rows)
            _average(self.windows, rows, means)
            rows = means
        return rows.reshape(values.shape)


@kernel
def _average(windows: NDArray[np.int32], values: NDArray, means: NDArray) -> None:
    for pixel in range(len(windows)):
        for column in range(values.shape[1]):
            total = values[uintp(windows[pixel, 0]), column]
            for member in range(1, 9):
                total += values[uintp(windows[pixel, member]), column]
            means[pixel, column] = total / np.float32(9)


def band_around(mask: NDArray[np.bool_], visible: NDArray[np.bool_], width: int) -> Band:
    """The visible pixels within `width` steps of a visible pixel on the other side."""
    # Zero is on neither side: invisible, beyond the frame, or already in a ring.
    padded = np.pad((mask * np.int8(2) - np.int8(1)) * visible, 1)
    side, stride = padded.ravel(), padded.shape[1]
    crossings = [(np.flatnonzero(side[:-step] * side[step:] < 0), step) for step in (1, stride)]
    candidates = [first + offset for first, step in crossings for offset in (0, step)]
    rings, depths = [], []
    for depth in range(1, width + 1):
        parts = []
        for candidate in candidates:
            parts.append(free := candidate[side[candidate] != 0])
            depths.append(side[free] * depth)
            side[free] = 0
        rings.append(np.concatenate(parts))
        candidates = [rings[-1] + step for step in (-stride, -1, 1, stride)]

    pixels = np.concatenate(rings)
    order = np.argsort(pixels)  # In reading order, neighbours are close in memory.
    pixels, own = pixels[order], np.arange(len(pixels), dtype=np.int32)
    number = np.zeros(side.size, np.int32)  # From 1, so that untouched pages cost no memory.
    number[pixels] = own + 1
    found = number[pixels[:, None] + [stride, 1] @ _WINDOW] - 1
    return Band(
        where=tuple(index - 1 for index in np.divmod(pixels, stride)),
        depth=np.concatenate(depths)[order],
        windows=np.where(found < 0, own[:, None], found),
    )
