"""Steps of the search that pass over all nodes in memory order.

A node costs these passes about an eighth of a visit from the queue, so they take the wide levels.
The widest is nearly always the first: the deficits themselves.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import inline, kernel, uintp
from segcut.flow._state import UNREACHED, State


@kernel
def start_search(state: State) -> None:
    """Give the deficits height 0, and leave the rest unreached.

    An unreached height carries the node's open directions in its low bits, so that the search
    learns from one load whether a neighbour is new and can send flow.
    """
    excess, height, directions = state.excess, state.height, state.open
    for node in range(len(directions)):
        height[node] = (UNREACHED | directions[node]) * (excess[node] >= 0)
    excess, height = excess[len(directions) :], height[len(directions) :]
    for node in range(len(excess)):
        height[node] = UNREACHED * (excess[node] >= 0)


@kernel
def mark_active(state: State) -> None:
    """Mark the reached nodes that hold excess."""
    excess, height, marks = state.excess, state.height, state.marks
    for node in range(len(excess)):
        marks[node] = (excess[node] > 0) & (height[node] < UNREACHED)


@kernel
def mark_next_level(state: State, padded: NDArray[Any], scratch: NDArray[np.uint8]) -> None:
    """Mark the unreached nodes that can send flow to a reached one.

    `padded` is scratch like `padded_height`, in the type of `open`. `scratch` is a few pages.
    """
    height, marks, directions, offsets = state.height, state.marks, state.open, state.padded_offsets
    reached = padded[(offsets[0] + offsets[1]) >> 1 :]
    for node in range(len(height)):
        reached[node], marks[node] = (height[node] >> 31) - 1, 0  # All bits, or none.
    for node in range(len(directions)):
        towards = 0
        for direction in range(len(offsets)):
            towards |= padded[uintp(node + offsets[direction])] & 1 << direction
        marks[node] = towards & directions[node] & ~reached[node] != 0
    for start in range(0, len(state.hub), len(scratch)):
        _mark_across_links(state, reached, slice(start, start + len(scratch)), scratch)
    _mark_across_listed(state, reached)


@inline
def _mark_across_links(
    state: State, reached: NDArray[Any], members: slice, scratch: NDArray[np.uint8]
) -> None:
    hubs, own, link = state.hub[members], reached[members], len(state.padded_offsets)
    marks, directions = state.marks[members], state.open[members]
    for node in range(len(hubs)):  # Apart, so that the next loop vectorises.
        scratch[node] = reached[hubs[node]]
    for node in range(len(hubs)):
        marks[node] |= scratch[node] & ~own[node] & directions[node] >> link & 1
        scratch[node] = own[node] & ~scratch[node] & directions[node] >> link + 1
    words = scratch.view(np.uint64)
    for word in range(-(-len(hubs) // 8)):
        if words[word]:
            for node in range(8 * word, min(8 * word + 8, len(hubs))):
                state.marks[hubs[uintp(node)]] |= scratch[uintp(node)]


@inline
def _mark_across_listed(state: State, reached: NDArray[Any]) -> None:
    tails, marks, residual = state.tail, state.marks, state.residual[state.first_listed_slot :]
    for edge in range(len(tails) // 2):
        first, second = reached[tails[2 * edge]], reached[tails[2 * edge + 1]]
        if first != second:
            arc = uintp(2 * edge + (first & 1))
            marks[tails[arc]] |= residual[arc] > 0


@kernel
def queue_marked(state: State, tail: int, level: int) -> int:
    """Append the marked nodes to the queue, and return its new length.

    A `level` above 0 becomes their height.
    """
    marks, queue, front = state.marks, state.queue, tail
    words = marks.view(np.uint64)
    for word in range(len(words)):
        if words[word]:
            for byte in range(8):
                queue[uintp(tail)] = 8 * word + byte
                tail += marks[uintp(8 * word + byte)]
    if level:
        for node in queue[front:tail]:
            state.height[node] = level
    return tail


@kernel
def tally(state: State, front: int, tail: int) -> tuple[float, int]:
    """The excess in a part of the queue, and the number of nodes that hold it."""
    met, holders = 0.0, 0
    for node in state.queue[front:tail]:
        met += state.excess[node]
        holders += state.excess[node] > 0
    return met, holders
