"""Minimum cuts of lattices, whose edges need no list."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import broadcast
from segcut.flow import _checks
from segcut.flow._storage import Edges
from segcut.flow.graph import Cut, Graph
from segcut.flow.neighbours import flat_offset, lattice_steps, pair_slices
from segcut.flow.network import Progress


@dataclass(frozen=True, eq=False)
class LatticeCut(Cut):
    """A `Cut` whose `source_side` is shaped like the lattice, with the extra nodes' side apart."""

    extra_source_side: NDArray[np.bool_]


class Lattice(Graph):
    """A cut problem on a lattice of any dimension, with optional extra nodes and edges.

    Parameters
    ----------
    source, sink : arrays shaped like the lattice
        Each node's capacity from the source, and to the sink.
    capacity : number, or array that broadcasts to (steps, *shape)
        ``capacity[k][p]`` leads from p to ``p + lattice_steps(ndim, neighbours)[k]``.
        Entries that would lead off the lattice are ignored.
    reverse : like `capacity`, optional
        The way back along the same edges. By default, the same as `capacity`.
    neighbours : int, optional
        4 or 8 in a plane; 6, 18 or 26 in a volume. By default, two an axis.
    extra_source, extra_sink : (k,) arrays
        Terminal capacities of extra nodes. They are numbered after the flattened lattice.
    edges, edge_capacity, edge_reverse
        Further edges between any nodes, as in `min_cut`.

    Examples
    --------
    >>> noisy = np.array([[1, 1, 1, 0, 0], [1, 0, 1, 0, 0], [1, 1, 1, 0, 0]])
    >>> Lattice(3 * noisy, 3 * (1 - noisy), 1).solve().source_side[1].tolist()
    [True, True, True, False, False]
    """

    def __init__(
        self,
        source: ArrayLike,
        sink: ArrayLike,
        capacity: ArrayLike,
        reverse: ArrayLike | None = None,
        *,
        neighbours: int | None = None,
        extra_source: ArrayLike = (),
        extra_sink: ArrayLike = (),
        edges: Any = (),
        edge_capacity: ArrayLike | None = None,
        edge_reverse: ArrayLike | None = None,
    ) -> None:
        source = _checks.capacities("source", source)
        self.shape = source.shape
        if not source.ndim:
            raise ValueError("source must be shaped like the lattice, not one number")
        self.steps = lattice_steps(source.ndim, neighbours)
        forward = self._on_edges("capacity", capacity)
        backward = forward if reverse is None else self._on_edges("reverse", reverse)
        extra_source = _checks.capacities("extra_source", extra_source)
        extra_sink = _checks.capacities("extra_sink", extra_sink, extra_source.shape)
        sink = np.append(_checks.capacities("sink", sink, self.shape), extra_sink)
        listed = _checks.weighted_edges(edges, edge_capacity, edge_reverse, len(sink), "edge_")
        pairs, *capacities = map(np.copy, listed)
        capacities += itertools.chain(*zip(forward, backward, strict=True))
        offsets = tuple(flat_offset(self.shape, step) for step in self.steps)
        self._build(np.append(source, extra_source), sink, Edges(pairs, capacities, offsets))

    def set_terminals(
        self, source: ArrayLike, sink: ArrayLike, *, nodes: ArrayLike | None = None
    ) -> None:
        """Replace the terminal capacities of the lattice, or of `nodes` (flat numbers)."""
        if nodes is None:
            nodes = np.arange(np.prod(self.shape)).reshape(self.shape)
        super().set_terminals(source, sink, nodes=nodes)

    def solve(self, *, progress: Progress | None = None) -> LatticeCut:
        """Return the minimum cut. `progress` is as in `min_cut`."""
        cut = super().solve(progress=progress)
        side, extra_side = np.split(cut.source_side, [np.prod(self.shape)])
        return LatticeCut(cut.value, side.reshape(self.shape), extra_side)

    def _on_edges(self, name: str, values: ArrayLike) -> list[NDArray[Any]]:
        """One flat array a step, with 0 where the step leaves the lattice."""
        given = broadcast(name, _checks.capacities(name, values), (len(self.steps), *self.shape))
        kept = np.zeros(given.shape, given.dtype)
        for k, step in enumerate(self.steps):
            inside, _ = pair_slices(step)
            kept[k][inside] = given[k][inside]
        return [plane.ravel() for plane in kept]
