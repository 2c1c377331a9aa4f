"""The flow of a level set under a speed and its own curvature."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from segcut._jit import float32, kernel, uintp
from segcut.flow._runs import runs

_TIME_STEP = 2.0
_START = 0.01  # Free pixels start near the zero level, where they move soonest.
_LEAST_SLOPE = 0.3  # Keeps the curvature finite where the level set is flat.
_FIXED, _FREE = 1, 2  # The padding is 0.


class LevelSet:
    """A function from -1 to 1 that is positive on `start`, and moves only where it is `free`.

    `stiffness` is the weight of the curvature along each axis. The arrays are padded, so that
    every pixel finds its neighbours at the same offsets.
    """

    def __init__(
        self, start: NDArray[np.bool_], free: NDArray[np.bool_], stiffness: Sequence[float]
    ) -> None:
        self._inside = (slice(1, -1),) * free.ndim
        self._kind = np.pad(free + np.uint8(_FIXED), 1)
        size = np.where(free, np.float32(_START), np.float32(1))
        self._level = np.pad(np.where(start, size, -size), 1)
        self._next, self._speed = self._level.copy(), np.zeros_like(self._level)
        self._strides = tuple(np.cumprod((1, *self._kind.shape[:0:-1]))[::-1].tolist())
        self._stiffness = tuple(map(np.float32, stiffness))

    @property
    def mask(self) -> NDArray[np.bool_]:
        return self._level[self._inside] > 0

    @property
    def speed(self) -> NDArray[np.float32]:
        """How hard each pixel is drawn to the positive side. Write to it."""
        return self._speed[self._inside]

    def step(self) -> None:
        arrays = [array.ravel() for array in (self._level, self._kind, self._speed, self._next)]
        for run in runs(self._level.size - 2 * self._strides[0]):
            window = slice(run.start, run.stop + 2 * self._strides[0])
            _flow(*(array[window] for array in arrays), self._strides, self._stiffness)
        self._level, self._next = self._next, self._level


@kernel
def _flow(
    level: NDArray[np.float32],
    kind: NDArray[np.uint8],
    speed: NDArray[np.float32],
    out: NDArray[np.float32],
    strides: tuple[int, ...],
    stiffness: tuple[float, ...],
) -> None:
    """One step of ``d level / dt = delta(level) * (speed + stiffness * curvature)``.

    A pixel's own part in the curvature is taken at the new time, which keeps any step stable.
    """
    one = float32(1)
    for count in range(len(level) - 2 * strides[0]):
        at = count + strides[0]
        own, pull, hold = level[uintp(at)], speed[uintp(at)], float32(0)
        for axis in range(len(strides)):
            for way in range(2):
                other = uintp(at + (2 * way - 1) * strides[axis])
                weight = stiffness[axis] * float32(kind[other] != 0)
                conductance = weight / (abs(level[other] - own) + float32(_LEAST_SLOPE))
                pull, hold = pull + conductance * level[other], hold + conductance
        delay = (one + own * own) / float32(_TIME_STEP)
        moved = min(max((delay * own + pull) / (delay + hold), -one), one)
        out[uintp(at)] = moved if kind[uintp(at)] == _FREE else own
