"""The schedule of push-relabel. Kernels return often, so that Ctrl-C and progress get through."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segcut.flow import _discharge, _passes, _search
from segcut.flow._runs import runs
from segcut.flow._state import UNREACHED, State

_STEPS_A_CALL = 1 << 19  # Some tens of milliseconds.

# A round moves only the nearest excess, a few times what the last delivered. Moving it all
# would shuffle about the excess that is going to be stranded anyway.
_EXCESS_PER_DELIVERED = 2.5
# That could starve a graph of many small flows, so a round also takes a growing number of nodes.
# The number leaps while the flow delivered keeps up with it, and otherwise creeps.
_LEAP, _KEEPING_UP, _CREEP = 2.0, 1.4, 1.2
# Local steps between searches, a searched node. This gives the two about equal time.
_STEPS_A_NODE = 0.5
_PASS = 1 / 8  # A pass over all nodes takes as long as searching this share of them.


@dataclass
class _Haul:
    """An amount of excess, and the number of nodes that hold it."""

    excess: float = 0.0
    nodes: int = 0

    def covers(self, other: "_Haul") -> bool:
        return self.excess >= other.excess and self.nodes >= other.nodes

    def add(self, excess: float, nodes: int) -> None:
        self.excess, self.nodes = self.excess + excess, self.nodes + nodes


class Rounds:
    """One solve.

    A round measures distances to the deficits, sweeps the nearest excess towards them, and then
    lets it find its own way for a while. The last search meets no excess: the nodes that it
    reaches are the sink side.
    """

    def __init__(self, state: State, progress: Callable[[float], object] | None) -> None:
        self._state, self._progress, self._done = state, progress, 0.0
        self._nodes = len(state.excess)
        self._scratch = (
            np.zeros(len(state.padded_height), state.open.dtype),
            np.zeros(4096, np.uint8),
        )

    def sink_side(self) -> NDArray[np.bool_]:
        state = self._state
        total = self._total_excess() if self._progress else 0.0
        reached, _, _ = self._search(_Haul())  # The excess beside a deficit goes first.
        delivered = self._sweep(reached, ceiling=1)
        # That cannot cross a hub, so with hubs it says little of the flow to come.
        wanted, previous = _Haul(delivered * (4 if len(state.hub) else 0.5), 1), 0.0
        while True:
            reached, met, is_whole = self._search(wanted)
            if not met.nodes:
                self._done = 1.0
                self._report()
                return np.less(state.height, UNREACHED, out=state.marks[: self._nodes].view(bool))
            absorbed = self._sweep(reached, ceiling=self._nodes) + self._drain(reached)
            delivered += absorbed
            if total:
                settled = total - met.excess + absorbed if is_whole else delivered
                self._done = max(self._done, min(settled / total, 0.99))
            growth = _LEAP if absorbed > _KEEPING_UP * previous else _CREEP
            holders = min(math.ceil(growth * wanted.nodes), self._nodes)
            wanted, previous = _Haul(_EXCESS_PER_DELIVERED * absorbed, holders), absorbed

    def _search(self, wanted: _Haul) -> tuple[int, _Haul, bool]:
        """Queue the nodes nearest to the deficits, which themselves stay out of the queue.

        Returns the queue's length, the excess met, and whether no more can be reached.
        """
        state, met, tail, level = self._state, _Haul(), 0, 0
        _passes.start_search(state)
        while True:
            self._report()
            _passes.mark_next_level(state, *self._scratch)
            level += 1
            front, tail = tail, _passes.queue_marked(state, tail, level)
            if tail - front <= _PASS * self._nodes or not wanted.nodes:
                break
            met.add(*_passes.tally(state, front, tail))
            if met.covers(wanted):
                return tail, met, False
        while front < tail and not met.covers(wanted):
            lacking = wanted.excess - met.excess, wanted.nodes - met.nodes
            front, tail, *more = _search.search(state, front, tail, front + _STEPS_A_CALL, *lacking)
            met.add(*more)
            self._report()
        return tail, met, front == tail

    def _sweep(self, position: int, *, ceiling: int) -> float:
        """Discharge the queue backwards, once, and return the flow that deficits absorbed."""
        absorbed = 0.0
        while position:
            position, flow = _discharge.sweep(self._state, position, ceiling, _STEPS_A_CALL)
            absorbed += flow
            self._report()
        return absorbed

    def _drain(self, searched: int) -> float:
        """Discharge until a search is due, and return the flow that deficits absorbed."""
        state = self._state
        budget = int(_STEPS_A_NODE * (searched + _PASS * self._nodes)) + 1
        _passes.mark_active(state)
        front, tail, absorbed = 0, _passes.queue_marked(state, 0, 0), 0.0
        while front != tail and budget > 0:
            front, tail, flow = _discharge.drain(state, front, tail, min(budget, _STEPS_A_CALL))
            absorbed, budget = absorbed + flow, budget - _STEPS_A_CALL
            self._report()
        return absorbed

    def _total_excess(self) -> float:
        parts = (self._state.excess[run] for run in runs(self._nodes, 1 << 16))
        return sum(float(np.maximum(part, 0).sum(dtype=float)) for part in parts)

    def _report(self) -> None:
        if self._progress:
            self._progress(self._done)
