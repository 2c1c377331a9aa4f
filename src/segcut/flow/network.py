"""The residual network behind every cut, and the schedule that solves it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from segcut.flow import _indexing
from segcut.flow._rounds import Rounds
from segcut.flow._state import State

Progress = Callable[[float], object]
"""Told the fraction done, from 0 to 1, several times a second. It may raise to cancel."""

MAX_NODES = 2**31 - 1
MAX_EDGES = 2**31 - 1
MAX_BANDS = 13

# Each band count compiles its own kernels, so others are padded up to one of these.
_BAND_COUNTS = (2, 3, 4, 9, MAX_BANDS)


class Network:
    """Unchecked storage for a cut problem: fill its arrays, then call `solve`.

    `Graph` and `Lattice` are the checked fronts. Use this one to build a large problem in place.

    Parameters
    ----------
    nodes : int
        All nodes, in the order: lattice nodes, plain nodes, hubs.
    dtype : int32, int64 or float64
        The type of capacities. An edge's two capacities must have a sum that fits.
    lattice_size : int
        The number of lattice nodes.
    offsets : sequence of int
        Band k joins each lattice node i to i + offsets[k]. Without a positive offset it is unused.
    edges : (m, 2) array of int
        Listed edges between any nodes but hubs.
    hubs : int
        The number of hubs. A hub has no edges but the links of its members.

    Attributes
    ----------
    excess : (nodes,) array of int64 or float64
        Source capacity minus sink capacity. Between solves, add any change to it.
    hub : (lattice_size,) array of uint32
        The hub of each lattice node, or 0 for none. Empty without hubs.
    """

    def __init__(
        self,
        nodes: int,
        dtype: DTypeLike,
        *,
        lattice_size: int = 0,
        offsets: Sequence[int] = (),
        edges: NDArray[Any] | None = None,
        hubs: int = 0,
    ) -> None:
        self._tail = np.array(() if edges is None else edges, np.uint32, order="C").ravel()
        bands = next(count for count in _BAND_COUNTS if count >= len(offsets))
        self._offsets = np.zeros(2 * bands, np.int64)
        self._offsets[: 2 * len(offsets)] = np.outer(np.maximum(offsets, 0), (1, -1)).ravel()
        self._lattice_size, self._first_hub = lattice_size, nodes - hubs
        self.hub = np.zeros(lattice_size if hubs else 0, np.uint32)
        self._first_link_slot = 2 * bands * lattice_size
        self._first_listed_slot = self._first_link_slot + 2 * len(self.hub)
        self._residual = np.zeros(self._first_listed_slot + len(self._tail), dtype)
        self.excess: NDArray[Any] = np.zeros(nodes, np.result_type(dtype, np.int64))
        self._index: dict[str, Any] = {}

    @property
    def bands(self) -> NDArray[Any]:
        """Capacities (node, band, forward or back). They stay 0 where a band leaves the lattice."""
        return self._residual[: self._first_link_slot].reshape(-1, len(self._offsets) // 2, 2)

    @property
    def links(self) -> NDArray[Any]:
        """Capacities (lattice node, to its hub or back)."""
        return self._residual[self._first_link_slot : self._first_listed_slot].reshape(-1, 2)

    @property
    def listed(self) -> NDArray[Any]:
        """Capacities (edge, forward or back)."""
        return self._residual[self._first_listed_slot :].reshape(-1, 2)

    @property
    def capacities(self) -> NDArray[Any]:
        """Capacities (edge, forward or back) of the bands, the links and the list together."""
        return self._residual.reshape(-1, 2)

    def ends(self) -> NDArray[np.uint32]:
        """The two nodes of each row of `capacities`. Where no edge is, they mean nothing."""
        nodes = np.arange(self._lattice_size, dtype=np.uint32)
        ends = np.empty((len(nodes), len(self._offsets) // 2, 2), np.uint32)
        for band, offset in enumerate(self._offsets[::2]):
            ends[:, band, 0], ends[:, band, 1] = nodes, np.roll(nodes, -offset)
        links = np.stack([nodes[: len(self.hub)], self.hub], 1)
        return np.concatenate([ends.reshape(-1, 2), links, self._tail.reshape(-1, 2)])

    def refresh(self) -> None:
        """Take note of capacities that were written after a solve."""
        if self._index:
            self._index["open"] = self._open_directions()

    def solve(self, progress: Progress | None = None) -> NDArray[np.bool_]:
        """Return the smallest sink side of a minimum cut, going on from the flow found so far.

        An interrupted solve can be called again.
        """
        return Rounds(self._state(), progress).sink_side()

    def separate(self, side: NDArray[np.bool_]) -> None:
        """Remove the edges that join the nodes of `side` to the others."""
        on_lattice = side[: self._lattice_size]
        for band, offset in enumerate(self._offsets[::2]):
            if offset:
                self.bands[np.flatnonzero(on_lattice[:-offset] != on_lattice[offset:]), band] = 0
        self.links[np.flatnonzero(side.take(self.hub) != side[: len(self.hub)])] = 0
        self.listed[np.flatnonzero(side.take(self._tail[::2]) != side.take(self._tail[1::2]))] = 0
        self.refresh()

    def _state(self) -> State:
        nodes, directions = len(self.excess), len(self._offsets)
        if not self._index:
            self._index = self._build_index()
        margin = int(self._offsets.max())
        padded_height = np.zeros(nodes + 2 * margin, np.uint32)
        # An edge is stored at the node where its band starts.
        is_backward = np.arange(directions) % 2
        return State(
            excess=self.excess,
            residual=self._residual,
            height=padded_height[margin : margin + nodes],
            queue=np.empty(nodes + 2, np.uint32),
            marks=np.zeros(nodes + -nodes % 8, np.uint8),
            padded_height=padded_height,
            padded_offsets=tuple((self._offsets + margin).tolist()),
            offsets=self._offsets,
            slot_offsets=np.arange(directions) + is_backward * directions * self._offsets,
            hub=self.hub,
            first_hub=self._first_hub,
            first_link_slot=self._first_link_slot,
            tail=self._tail,
            first_listed_slot=self._first_listed_slot,
            **self._index,
        )

    def _open_directions(self) -> NDArray[Any]:
        bits = np.zeros(self._lattice_size, np.uint16 if len(self._offsets) <= 14 else np.uint32)
        offsets = tuple(self._offsets.tolist())
        _indexing.mark_open(self.bands.ravel(), self.links.ravel(), offsets, bits.copy(), bits)
        return bits

    def _build_index(self) -> dict[str, Any]:
        first_listed = int(self._tail.min(initial=self._first_hub))
        row_start, entries = _indexing.index_rows(
            self._tail, self.hub, first_listed, len(self.excess)
        )
        return {
            "open": self._open_directions(),
            "first_listed": first_listed,
            "row_start": row_start,
            "row_cursor": row_start[:-1].copy(),
            "entries": entries,
        }


def part_of(progress: Progress | None, done: float, parts: float) -> Progress | None:
    """Report one step's progress as a part of the whole."""
    return progress and (lambda fraction: progress((done + fraction) / parts))
