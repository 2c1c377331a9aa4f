"""Alpha-expansion: one cut finds the best set of nodes to give one label.

Each edge splits its cost between its two ends. Its first end pays `share` now, and would pay
`offers[label]` if both ends took that label, with the second end paid back as much. Any split
describes the same move, and pushing flow only changes the split. So a move starts from the flow
of its label's last move, and has little left to push: the primal-dual view of Komodakis,
Tziritas and Paragios.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from segcut._jit import kernel, uintp
from segcut.flow import Progress
from segcut.flow._runs import runs
from segcut.flow._storage import Edges, Storage, Survey
from segcut.mrf.multilabel._problem import ROUNDING, Floats, Labels, Problem

_MAX_KEPT_BYTES = 2**30  # Labels whose flows do not fit in this start each move from nothing.
# A flow kept on an edge this much heavier than other terms would round them away.
_MAX_SPREAD = 2.0**30


class Expansion:
    """The moves of one problem, all cut on the same network. `labels` is the best so far."""

    def __init__(self, problem: Problem, labels: Labels) -> None:
        self._problem, self.labels = problem, labels
        nodes, count = problem.costs.shape
        scale = _scale(problem.distance)
        self._distance = problem.distance / scale
        # The storage finds the lattice among the edges, and a grid on which sums are exact.
        storage = Storage(Survey(nodes, Edges(problem.edges, [problem.weights * scale] * 2)))
        self._network, self._limit = storage.network, storage.limit
        self._ends, self._weights = self._network.ends(), self._network.capacities[:, 0].copy()
        self._costs = _by_label(problem.costs, storage.snap)
        self._current = self._costs[labels, np.arange(nodes)]
        self._share = np.zeros_like(self._weights)
        kept = min(count, _MAX_KEPT_BYTES // max(self._share.nbytes, 1))
        self._kept = 0 if _is_spread(problem.costs, self._costs, self._weights) else kept
        self._offers = np.zeros((self._kept + 1, len(self._share)))
        self._last_offered = np.full(count, -1)
        self._changes = 0
        # Common labels settle most nodes, and leave the others little to undo.
        self.moves = problem.commonest_first(labels) if nodes else []

    def make(self, label: int, progress: Progress | None) -> bool:
        """Expand `label`, and return whether that lowered the energy."""
        if self._last_offered[label] == self._changes:
            return False
        network, limit = self._network, self._limit
        offers = self._offers[min(label, self._kept)]
        if label >= self._kept or self._last_offered[label] < 0:
            offers[:] = self._share  # No flow.
        np.subtract(self._costs[label], self._current, out=network.excess)
        np.clip(network.excess, -limit, limit, out=network.excess)
        for run in runs(len(offers)):
            edges = self._ends[run], self._weights[run], self._share[run], offers[run]
            _pose(
                *edges, network.capacities[run], self._distance, self.labels, label, network.excess
            )
        takers = network.excess < 0
        if takers.any():
            network.refresh()
            takers = network.solve(progress)
        nodes, moved = np.flatnonzero(takers), self.labels.copy()
        moved[nodes] = label
        improves = len(nodes) > 0 and self._problem.improves(self.labels, moved)
        if improves:
            self.labels, self._current[nodes] = moved, self._costs[label, nodes]
            self._changes += 1
        else:
            takers[nodes] = False
        for run in runs(len(offers) if self._kept else 0):
            edges = self._ends[run], network.capacities[run], self._share[run], offers[run]
            _keep_flow(*edges, takers)
        self._last_offered[label] = self._changes
        return improves


def _scale(distance: Floats) -> float:
    """A divisor that brings distances to 1 or less, and multiples of the least to exact floats."""
    if not distance.any():
        return 1.0
    least = float(distance[distance > 0].min())
    return math.ldexp(least, math.ceil(math.log2(distance.max()) - math.log2(least)))


def _by_label(costs: Floats, snap: Callable[[Floats], Floats]) -> Floats:
    """Costs above each node's least, as (labels, nodes)."""
    turned = np.empty(costs.shape[::-1])
    block = 2**15 // len(turned)  # Transposing is quick within the cache.
    for start in range(0, len(costs), block):
        part = costs[start : start + block].T.copy()
        turned[:, start : start + block] = snap(part - part.min(axis=0))
    return turned


def _is_spread(costs: Floats, above_least: Floats, weights: Floats) -> bool:
    """Whether the heaviest edge dwarfs all that some node has at stake, or a tenth of the edges."""
    fine = weights.max(initial=0) / _MAX_SPREAD
    stake = above_least.max(axis=0, where=above_least < np.inf, initial=0)
    small = np.flatnonzero((stake > 0) & (stake < fine))
    # Costs that differ only by rounding, and the odd tiny weight at a contrast, decide nothing.
    is_real = stake[small] > ROUNDING * np.abs(costs[small].min(axis=1))
    light = np.count_nonzero((weights > 0) & (weights < fine))
    return bool(is_real.any() or light > np.count_nonzero(weights) / 10)


@kernel
def _pose(
    ends: NDArray[np.uint32],
    weights: Floats,
    share: Floats,
    offers: Floats,
    capacities: Floats,
    distance: Floats,
    labels: Labels,
    label: int,
    excess: Floats,
) -> None:
    """Write the move's capacities, and add to `excess` what its edges charge a node for moving.

    The triangle inequality leaves a range of offers at which neither capacity is negative.
    `offers` is left at the low end of that range.
    """
    for edge in range(len(ends)):
        p, q, weight = ends[edge, 0], ends[edge, 1], weights[edge]
        first, second = uintp(labels[p]), uintp(labels[q])
        now = weight * distance[first, second]
        lowest = share[edge] - weight * distance[uintp(label), first]
        highest = max(share[edge] + weight * distance[uintp(label), second] - now, lowest)
        offer = min(max(offers[edge], lowest), highest)
        capacities[edge, 0], capacities[edge, 1] = offer - lowest, highest - offer
        excess[p] += offer - share[edge]
        excess[q] -= offer - share[edge] + now
        offers[edge] = lowest


@kernel
def _keep_flow(
    ends: NDArray[np.uint32],
    capacities: Floats,
    share: Floats,
    offers: Floats,
    takers: NDArray[np.bool_],
) -> None:
    """Raise `offers` from their lowest by the capacity left, and charge the nodes that moved."""
    for edge in range(len(ends)):
        offers[edge] += capacities[edge, 0]
        if takers[ends[edge, 0]]:
            share[edge] = offers[edge]
