"""Breadth-first search from the deficits, one node at a time."""

from segcut._jit import inline, kernel, prefetch, uint32, uintp
from segcut.flow._state import UNREACHED, State

_AHEAD = 8  # Places in the queue. A node's data loads while this many others are visited.


@kernel
def search(
    state: State, front: int, tail: int, stop: int, wanted_excess: float, wanted_nodes: int
) -> tuple[int, int, float, int]:
    """Set heights to distances from the deficits, for the queue up to position `stop`.

    Ends early once it has passed `wanted_excess` on at least `wanted_nodes` nodes.
    Returns the queue's new front and tail, the excess passed, and the nodes that hold it.
    """
    met, holders = 0.0, 0
    while front < min(tail, stop) and (holders < wanted_nodes or met < wanted_excess):
        node = state.queue[uintp(front)]
        front += 1
        _prefetch_node(state, state.queue[uintp(min(front + _AHEAD, tail - 1))])
        level = uint32(state.height[node] + 1)
        met += state.excess[node]
        holders += state.excess[node] > 0
        if node < len(state.open):
            tail = _reach_around(state, node, level, tail)
        if node >= state.first_listed:
            tail = _reach_row(state, node, level, tail)
    return front, tail, met, holders


@inline
def _prefetch_node(state: State, node: int) -> None:
    prefetch(state.excess, node)
    prefetch(state.hub, node)
    prefetch(state.open, node)
    prefetch(state.height, node)


@inline
def _reach_around(state: State, node: int, level: int, tail: int) -> int:
    """Queue the new lattice neighbours, and the hub, that can send flow to `node`."""
    directions = len(state.padded_offsets)
    if len(state.hub):
        hub = state.hub[node]
        if (state.height[hub] >> 31) & (state.open[node] >> directions + 1):
            state.height[hub] = level
            state.queue[uintp(tail)] = hub
            tail += 1
    heights = 0
    for direction in range(directions):
        heights |= state.padded_height[uintp(node + state.padded_offsets[direction])]
    if heights < UNREACHED:
        return tail
    found = 0
    for direction in range(directions):
        at = uintp(node + state.padded_offsets[direction])
        height, pattern = state.padded_height[at], UNREACHED | 1 << (direction ^ 1)
        is_new = height & pattern == pattern
        state.padded_height[at] = level if is_new else height
        found |= is_new << direction
    # Writing every neighbour and keeping only the new ones avoids branches that cannot be guessed.
    margin = (state.padded_offsets[0] + state.padded_offsets[1]) >> 1
    for direction in range(directions):
        state.queue[uintp(tail)] = node - margin + state.padded_offsets[direction]
        tail += found >> direction & 1
    return tail


@inline
def _reach_row(state: State, node: int, level: int, tail: int) -> int:
    """Queue the new members or listed neighbours that can send flow to `node`."""
    row = uintp(node - state.first_listed)
    for position in range(state.row_start[row], state.row_start[row + uintp(1)]):
        entry = state.entries[position]
        if node >= state.first_hub:
            other = entry
            is_open = state.height[other] >> len(state.padded_offsets) & 1
        else:
            other = state.tail[uintp(entry ^ 1)]
            is_open = state.residual[uintp(state.first_listed_slot + (entry ^ 1))] > 0
        if (state.height[other] >> 31) & is_open:
            state.height[other] = level
            state.queue[uintp(tail)] = other
            tail += 1
    return tail
