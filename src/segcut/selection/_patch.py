"""A change to an array of labels, kept small, that can be made and taken back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._prompts import Window
from segcut.flow._runs import runs

_CHUNK = 1 << 17  # Its comparison stays in the cache.


@dataclass(frozen=True, eq=False)
class Patch:
    """What is added to each label of a window, as runs."""

    window: Window
    values: NDArray[np.int8]
    lengths: NDArray[np.intp]

    @classmethod
    def between(cls, array: NDArray[np.uint8], window: Window, new: NDArray[np.uint8]) -> "Patch":
        """What turns `array[window]` into `new`."""
        return cls(window, *runs_of((new - array[window]).view(np.int8)))

    @classmethod
    def empty(cls, ndim: int) -> "Patch":
        return cls((slice(0, 0),) * ndim, np.zeros(0, np.int8), np.zeros(0, np.intp))

    def add_to(self, array: NDArray[np.uint8], sign: int = 1) -> None:
        """Make the change, or with a sign of -1 take it back."""
        part = array[self.window].view(np.int8)
        part += np.repeat(sign * self.values, self.lengths).reshape(part.shape)

    def equals(self, other: "Patch") -> bool:
        return (
            self.window == other.window
            and np.array_equal(self.values, other.values)
            and np.array_equal(self.lengths, other.lengths)
        )


def runs_of(array: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The value and the length of each run of equal entries, in reading order."""
    flat = array.ravel()
    found = [np.zeros(min(flat.size, 1), np.intp)]
    before, after = flat[:-1], flat[1:]
    for part in runs(len(after), _CHUNK):
        found.append((after[part] != before[part]).nonzero()[0] + (part.start + 1))
    starts = np.concatenate(found)
    return flat[starts], np.diff(starts, append=flat.size)
