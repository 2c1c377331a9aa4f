"""Lines of an object's colours that lead to it, and were too thin for a coarser cut."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import int32, kernel, uintp
from segcut._pixels import Pixels
from segcut._prompts import FOREGROUND, UNMARKED
from segcut.features.masks import Mask

OPEN = FOREGROUND + 1
"""The mark of background that a thin part may run through."""

_PIXELS_A_CALL = 1 << 20  # After which Python can see Ctrl-C.


def free_thin_parts(
    image: Pixels, fixed: NDArray[np.uint8], starts: NDArray[np.intp], is_likely: Mask
) -> NDArray[np.intp]:
    """Unmark the `OPEN` pixels of likely colours that lead to `starts`, and list them in order.

    `is_likely` is a table with one axis a channel.
    """
    queue, front, stop = np.empty(fixed.size, np.uint32), 0, len(starts)
    queue[:stop] = starts
    marks = fixed.reshape((1,) * (3 - fixed.ndim) + fixed.shape)
    while front < stop:
        front, stop = _flood(
            image.rows, is_likely.ravel(), len(is_likely), marks, queue, front, stop
        )
    return np.sort(queue[len(starts) : stop]).astype(np.intp)


@kernel
def _flood(
    colors: NDArray[Any],
    is_likely: Mask,
    bins: int,
    fixed: NDArray[np.uint8],
    queue: NDArray[np.uint32],
    front: int,
    stop: int,
) -> tuple[int, int]:
    depth, height, width = fixed.shape
    per_level, pause = np.float32(bins / 256), front + _PIXELS_A_CALL
    while front < min(stop, pause):
        row, column = queue[front] // width, queue[front] % width
        plane, line = row // height, row % height
        front += 1
        for z in range(max(plane - 1, 0), min(plane + 2, depth)):
            for y in range(max(line - 1, 0), min(line + 2, height)):
                for x in range(max(column - 1, 0), min(column + 2, width)):
                    if fixed[uintp(z), uintp(y), uintp(x)] != OPEN:
                        continue
                    pixel, cell = uintp((z * height + y) * width + x), 0
                    for channel in range(colors.shape[1]):
                        cell = cell * bins + int32(colors[pixel, channel] * per_level)
                    if is_likely[uintp(cell)]:
                        fixed[z, y, x], queue[stop] = UNMARKED, pixel
                        stop += 1
    return front, stop
