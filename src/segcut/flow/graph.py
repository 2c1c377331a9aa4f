"""Minimum cuts of directed graphs."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut.flow import _checks, _edge_kernels
from segcut.flow._runs import runs
from segcut.flow._storage import MAX_FLOAT_LOAD, Edges, Storage, Survey
from segcut.flow.network import Progress

_CONTRADICTION = "the infinite capacities contradict each other: no cut has a finite value"


@dataclass(frozen=True, eq=False)
class Cut:
    """A minimum cut. Of equally cheap ones, it is the one with the largest source side.

    Attributes
    ----------
    value : int or float
        The capacity that leaves the source side, which equals the maximum flow.
    source_side : array of bool
        True for the nodes that stay with the source.
    """

    value: float
    source_side: NDArray[np.bool_]


class Graph:
    """A cut problem that can be solved again, quickly, after its terminal links change.

    The arguments are those of `min_cut`. Graphs can be pickled and deep-copied.

    Examples
    --------
    >>> graph = Graph([5, 0], [0, 5], [[0, 1]], [3])
    >>> graph.solve().value
    3
    >>> graph.set_terminals([2], [0], nodes=[0])
    >>> graph.solve().value
    2
    """

    _keeps_copies = True
    _source: NDArray[Any]
    _sink: NDArray[Any]
    _edges: Edges
    _storage: Storage
    _hard: float  # What stands in for an infinite edge; infinite if there is none.

    def __init__(
        self,
        source: ArrayLike,
        sink: ArrayLike,
        edges: Any,
        capacity: ArrayLike | None = None,
        reverse: ArrayLike | None = None,
    ) -> None:
        source = _checks.capacities("source", source)
        if source.ndim != 1:
            raise ValueError(f"source must hold one capacity a node, but has shape {source.shape}")
        sink = _checks.capacities("sink", sink, source.shape)
        arrays = source, sink, *_checks.weighted_edges(edges, capacity, reverse, len(source))
        source, sink, pairs, *both_ways = map(np.copy, arrays) if self._keeps_copies else arrays
        self._build(source, sink, Edges(pairs, both_ways))

    def set_terminals(
        self, source: ArrayLike, sink: ArrayLike, *, nodes: ArrayLike | None = None
    ) -> None:
        """Replace the terminal capacities of `nodes`, or of all nodes, keeping the flow so far."""
        count = len(self._source)
        ids = np.arange(count) if nodes is None else _checks.node_ids("nodes", nodes, count)
        given = (
            _checks.capacities("source", source, ids.shape),
            _checks.capacities("sink", sink, ids.shape),
        )
        dtype = np.result_type(*given, self._source)
        source, sink = self._source.astype(dtype), self._sink.astype(dtype)
        source[ids], sink[ids] = given
        # The stand-in for an infinite edge must stay dearer than any finite cut.
        outgrown = self._hard < math.inf and _finite_total(source, sink, self._edges) >= self._hard
        if outgrown or dtype != self._source.dtype:
            self._build(source, sink, self._edges)
            return
        change = np.zeros_like(source)
        _add_terminals(self._storage, source, sink, change)
        _add_terminals(self._storage, self._sink, self._source, change)  # Takes the old ones out.
        self._storage.network.excess += change
        self._source, self._sink = source, sink

    def solve(self, *, progress: Progress | None = None) -> Cut:
        """Return the minimum cut. `progress` is as in `min_cut`."""
        side = ~self._storage.network.solve(progress)
        value = _exact_sum(np.where(side, self._sink, self._source))
        for run in runs(len(self._edges.pairs)):
            crossing = np.empty(run.stop - run.start, self._source.dtype)
            count = _edge_kernels.gather_cut(*self._edges.listed(run), side, crossing)
            value += _exact_sum(crossing[:count])
        for offset, forward, backward in self._edges.bands():
            here = side[: len(forward)]
            there = np.roll(here, -offset)
            value += _exact_sum(forward[here > there]) + _exact_sum(backward[here < there])
        if value == math.inf:
            raise ValueError(_CONTRADICTION)
        return Cut(value, side)

    def _build(self, source: NDArray[Any], sink: NDArray[Any], edges: Edges) -> None:
        """Start from no flow. If that is refused, the graph stays as it was."""
        dtype = np.result_type(source, sink, *edges.capacities)
        source, sink, *typed = (
            array.astype(dtype, copy=False) for array in (source, sink, *edges.capacities)
        )
        edges, hard = edges._replace(capacities=typed), math.inf
        survey = Survey(len(source), edges)
        if survey.load == math.inf:
            hard = min(2 * _finite_total(source, sink, edges) or 1.0, MAX_FLOAT_LOAD)
            capped = [np.minimum(array, hard) for array in typed]
            survey = Survey(len(source), edges._replace(capacities=capped))
        storage = Storage(survey)
        _add_terminals(storage, source, sink, storage.network.excess)
        self._source, self._sink, self._edges = source, sink, edges
        self._storage, self._hard = storage, hard


class _BorrowingGraph(Graph):
    """For one solve, during which the caller's arrays stay as they are."""

    _keeps_copies = False


def min_cut(
    source: ArrayLike,
    sink: ArrayLike,
    edges: Any,
    capacity: ArrayLike | None = None,
    reverse: ArrayLike | None = None,
    *,
    progress: Progress | None = None,
) -> Cut:
    """Find the minimum s-t cut of a directed graph.

    Parameters
    ----------
    source, sink : (n,) arrays
        Each node's capacity from the source, and to the sink.
    edges : (m, 2) array of int, or (n, n) sparse matrix
        Pairs of nodes. They may repeat. Entry (i, j) of a matrix is the capacity from i to j.
    capacity : (m,) array or number
        From each pair's first node to its second. Infinity forbids cutting the arc.
    reverse : (m,) array or number, optional
        From the second to the first. By default, the same as `capacity`.
    progress : callable, optional
        Told the fraction done several times a second. It may raise to cancel.

    Examples
    --------
    >>> cut = min_cut([4, 0, 0], [0, 0, 3], [[0, 1], [1, 2]], [5, 2])
    >>> cut.value, cut.source_side.tolist()
    (2, [True, True, False])
    """
    return _BorrowingGraph(source, sink, edges, capacity, reverse).solve(progress=progress)


def _add_terminals(
    storage: Storage, source: NDArray[Any], sink: NDArray[Any], excess: NDArray[Any]
) -> None:
    if _edge_kernels.net_terminals(source, sink, storage.limit, storage.shift, excess):
        raise ValueError(_CONTRADICTION)


def _finite_total(source: NDArray[Any], sink: NDArray[Any], edges: Edges) -> float:
    arrays = source, sink, *edges.capacities
    return sum(_exact_sum(array[np.isfinite(array)]) for array in arrays)


@np.errstate(over="ignore")
def _exact_sum(values: NDArray[Any]) -> Any:
    could_wrap = values.dtype.kind == "i" and int(values.max(initial=0)) * len(values) >= 2**63
    return sum(values.tolist()) if could_wrap else values.sum().item()
