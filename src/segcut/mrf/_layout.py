"""Which pixels get a node."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import broadcast
from segcut._prompts import UNMARKED, bounding_window

# Listed edges take about four times the time and memory of a lattice's, a node.
_LEAST_LATTICE_FILL = 1 / 4


class Layout:
    """Numbers the free pixels: as a lattice over their window or, if they are scattered, singly.

    A lattice also has idle nodes, with no edges, at the fixed pixels in its window.

    Attributes
    ----------
    size : int
        The number of nodes.
    seeds : (size,) array
        The seed at each node.
    """

    def __init__(self, seeds: NDArray[np.uint8]) -> None:
        self.image_shape = seeds.shape
        self.window = bounding_window(seeds == UNMARKED, margin=1)
        self._inside = seeds[self.window]
        self.window_shape = self._inside.shape
        free = self._inside.size - int(np.count_nonzero(self._inside))
        self.is_lattice = free > _LEAST_LATTICE_FILL * self._inside.size
        self.size = self._inside.size if self.is_lattice else free
        self.seeds = self.take(seeds)

    @property
    def _is_free(self) -> NDArray[np.bool_]:
        return self._inside == UNMARKED

    def take(
        self, array: NDArray[Any], dtype: type | None = None, name: str = "costs"
    ) -> NDArray[Any]:
        """The value at each node, of an array that broadcasts to the image."""
        inside = broadcast(name, array, self.image_shape)[self.window]
        at_nodes = inside if self.is_lattice else inside[self._is_free]
        return np.array(at_nodes, dtype, order="C").ravel()

    def put(self, array: NDArray[Any], values: NDArray[Any]) -> None:
        """Add each node's value to its pixel, if that is free."""
        if self.is_lattice:
            array[self.window] += values.reshape(self.window_shape) * self._is_free
        else:
            array[self.window][self._is_free] += values

    def node_numbers(self, extra: int) -> NDArray[np.int32]:
        """The node of each free pixel of the flattened image, then of `extra` further nodes."""
        pixels = math.prod(self.image_shape)
        numbers = np.zeros(pixels + extra, np.int32)
        inside = numbers[:pixels].reshape(self.image_shape)[self.window]
        inside[self._is_free] = np.flatnonzero(self.seeds == UNMARKED)
        numbers[pixels:] = np.arange(self.size, self.size + extra)
        return numbers
