"""The steps of push-relabel, over lattice arcs, hub links and listed arcs.

A node's signed `excess` stands for both of its terminal links. Flow moves downhill, from nodes
with an excess towards nodes with a deficit, until no such path is left.

Every edge owns two neighbouring slots of `residual`, so the reverse of arc `slot` is `slot ^ 1`.
Lattice directions pair up the same way. With K of them, direction K is a node's link to its hub
and K + 1 is the link back.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segcut._jit import inline, int64, kernel, prefetch, uint32, uintp

UNREACHED = 1 << 31  # Heights from here up are outside the current round.
_CLOSED = 1 << 35  # Added to a neighbour's height when the arc to it is full.
_DIRECTION_BITS = 8
_SCANS_A_STEP = 8  # Looking at this many arcs costs about as much as one push.


class State(NamedTuple):
    """A residual network. Nodes come in the order: lattice, plain, hubs."""

    excess: NDArray[Any]
    residual: NDArray[Any]  # Lattice edges, then hub links, then listed edges.
    height: NDArray[np.uint32]
    queue: NDArray[np.uint32]  # A ring with room for every node and two more.

    open: NDArray[Any]  # A lattice node's directions that have residual left, one bit each.
    padded_height: NDArray[np.uint32]  # `height` with room for the neighbours off the lattice.
    padded_offsets: tuple[int, ...]  # A tuple, so that the loops over it unroll.
    offsets: NDArray[np.int64]  # Direction d leads to node + offsets[d] ...
    slot_offsets: NDArray[np.int64]  # ... through slot K * node + slot_offsets[d].

    hub: NDArray[np.uint32]  # One a lattice node, 0 for none; or empty.
    first_hub: int
    first_link_slot: int

    first_listed: int  # Nodes from here on have a row of `entries`.
    row_start: NDArray[np.uint32]
    row_cursor: NDArray[np.uint32]  # Where the row's last scan found its lowest neighbour.
    entries: NDArray[np.uint32]  # A hub's members, or any other node's listed arcs.
    head: NDArray[np.uint32]  # The node that a listed arc leads to.
    first_listed_slot: int


@kernel
def start_search(state: State) -> int:
    """Queue the deficits at height 0, mark the rest unreached, and return the queue's length.

    An unreached height carries the node's open directions in its low bits, so that the search
    learns from one load whether a neighbour is new and can send flow.
    """
    excess, height, lattice_size = state.excess, state.height, len(state.open)
    for node in range(lattice_size):
        height[node] = (UNREACHED | state.open[node]) * (excess[node] >= 0)
    for node in range(lattice_size, len(excess)):
        height[uintp(node)] = UNREACHED * (excess[uintp(node)] >= 0)
    tail = 0
    for node in range(len(excess)):
        state.queue[uintp(tail)] = node
        tail += height[node] == 0
    return tail


@kernel
def search(
    state: State, front: int, tail: int, stop: int, wanted_excess: float, wanted_nodes: int
) -> tuple[int, int, float, int]:
    """Set heights to distances from the deficits, breadth first, up to queue position `stop`.

    Ends early once it has passed `wanted_excess` on at least `wanted_nodes` nodes.
    Returns the queue's new front and tail, the excess passed, and the nodes that hold it.
    """
    met, holders = 0.0, 0
    while front < min(tail, stop) and (holders < wanted_nodes or met < wanted_excess):
        node = state.queue[uintp(front)]
        front += 1
        level = uint32(state.height[node] + 1)
        if level > 1:
            met += max(state.excess[node], 0)
            holders += state.excess[node] > 0
        if node < len(state.open):
            tail = _reach_around(state, node, level, tail)
        if node >= state.first_listed:
            tail = _reach_row(state, node, level, tail)
    return front, tail, met, holders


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
            other = state.head[entry]
            is_open = state.residual[uintp(state.first_listed_slot + (entry ^ 1))] > 0
        if (state.height[other] >> 31) & is_open:
            state.height[other] = level
            state.queue[uintp(tail)] = other
            tail += 1
    return tail


@kernel
def sweep(state: State, position: int, stop: int, ceiling: int, budget: int) -> tuple[int, float]:
    """Discharge the queue from `position` back to `stop`: the farthest go first.

    Excess gathers on its way and can cross the whole graph in one pass.
    Returns the position reached within `budget` steps, and the flow that deficits absorbed.
    """
    absorbed = 0.0
    while position > stop and budget > 0:
        position -= 1
        node = state.queue[uintp(position)]
        if state.excess[node] > 0:
            _, taken, flow = _discharge(state, node, ceiling, int64(0), np.bool_(False))
            budget -= taken
            absorbed += flow
    return position, absorbed


@kernel
def queue_active(state: State) -> int:
    """Queue the reached nodes that hold excess, in memory order, and return their number."""
    tail = 0
    for node in range(len(state.excess)):
        state.queue[uintp(tail)] = node
        tail += (state.excess[node] > 0) & (state.height[node] < UNREACHED)
    return tail


@kernel
def queue_beside_deficits(state: State) -> int:
    """Give deficits height 0 and the rest 1. Queue the excess that may have one beside it."""
    excess, height, directions = state.excess, state.height, len(state.padded_offsets)
    for node in range(len(excess)):
        height[node] = excess[node] >= 0
    tail = 0
    for node in range(len(excess)):
        lowest = 0
        if node < state.first_listed and node < len(state.open):
            lowest = state.height[state.hub[node]] if len(state.hub) else 1
            for direction in range(directions):
                lowest &= state.padded_height[uintp(node + state.padded_offsets[direction])]
        state.queue[uintp(tail)] = node
        tail += (excess[node] > 0) & (lowest == 0)
    return tail


@kernel
def drain(state: State, front: int, tail: int, budget: int) -> tuple[int, int, float]:
    """Discharge first in, first out, for `budget` steps.

    Returns the queue's new front and tail, and the flow that deficits absorbed.
    """
    absorbed = 0.0
    while front != tail and budget > 0:
        node = state.queue[uintp(front)]
        front = front + 1 if front + 1 < len(state.queue) else 0
        _prefetch_node(state, state.queue[uintp(min(front + 3, len(state.queue) - 1))])
        tail, taken, flow = _discharge(state, node, len(state.excess), tail, np.bool_(True))
        budget -= taken
        absorbed += flow
    return front, tail, absorbed


@inline
def _prefetch_node(state: State, node: int) -> None:
    """Start loading what a discharge of `node` reads first."""
    prefetch(state.excess, node)
    prefetch(state.height, node)
    prefetch(state.open, node)
    prefetch(state.hub, node)
    prefetch(state.residual, len(state.padded_offsets) * node)
    prefetch(state.residual, state.first_link_slot + 2 * node)


@inline
def _discharge(
    state: State, node: int, ceiling: int, tail: int, queues: np.bool_
) -> tuple[int, int, float]:
    """Push to the lowest open neighbour, and rise to just above it, until the excess is gone.

    Invariant: among reached nodes, no open arc drops by more than one level. A node is queued
    when its excess turns positive, if `queues` is set, so it is never in the queue twice.
    One that would rise above `ceiling` leaves the round with its excess.
    """
    directions = len(state.padded_offsets)
    excess, height = state.excess[node], int64(state.height[node])
    steps, absorbed = 0, excess - excess
    while excess > 0:
        lowest, target, slot, direction = _CLOSED, node, 0, 0
        if node < len(state.open):
            lowest, target, slot, direction = _lowest_around(state, node)
        if node >= state.first_listed and lowest >= height:
            low, other, arc, scanned = _lowest_in_row(state, node, height)
            steps += scanned // _SCANS_A_STEP
            if low < lowest:
                lowest, target, slot = low, other, arc
                direction = directions + 1 if node >= state.first_hub else -1
        steps += 1
        if lowest >= ceiling:
            height = UNREACHED
            break
        height = lowest + 1

        # All loads come before the stores, so that their cache misses overlap.
        room, back = state.residual[uintp(slot)], state.residual[uintp(slot ^ 1)]
        held = state.excess[target]
        amount = min(excess, room)
        if direction >= 0:
            # A lattice arc's bit is on its tail. Both bits of a link are on the member.
            state.open[target if direction > directions else node] ^= (amount == room) << direction
            state.open[node if direction == directions else target] |= 1 << (direction ^ 1)
        state.residual[uintp(slot)], state.residual[uintp(slot ^ 1)] = room - amount, back + amount
        state.excess[target] = held + amount
        excess -= amount
        absorbed += min(amount, max(-held, 0))
        if queues:
            state.queue[uintp(tail)] = target
            tail += (held <= 0) & (held + amount > 0)
            tail = tail if tail < len(state.queue) else 0
    state.excess[node], state.height[node] = excess, height
    return tail, steps, absorbed


@inline
def _lowest_around(state: State, node: int) -> tuple[int, int, int, int]:
    """The height, node, slot and direction of the lowest open lattice neighbour or hub."""
    directions = len(state.padded_offsets)
    # The push that follows needs one of these cache lines; they load while we choose.
    prefetch(state.residual, directions * node)
    prefetch(state.residual, directions * node + state.slot_offsets[directions - 3])
    prefetch(state.residual, state.first_link_slot + 2 * node)
    closed = ~int64(state.open[node])
    best = _CLOSED << _DIRECTION_BITS
    for direction in range(directions):
        height = state.padded_height[uintp(node + state.padded_offsets[direction])]
        height = height | (closed >> direction & 1) * _CLOSED
        best = min(best, height << _DIRECTION_BITS | direction)
    lowest, direction = best >> _DIRECTION_BITS, best & (1 << _DIRECTION_BITS) - 1
    if len(state.hub):
        hub = state.hub[node]
        height = state.height[hub] | (closed >> directions & 1) * _CLOSED
        if height <= lowest:
            return height, hub, state.first_link_slot + 2 * node, directions
    slot = directions * node + state.slot_offsets[direction]
    return lowest, uint32(node + state.offsets[direction]), slot, direction


@inline
def _lowest_in_row(state: State, node: int, own_height: int) -> tuple[int, int, int, int]:
    """The height, node and slot of the lowest open entry in a row, and the entries scanned.

    The scan resumes at the cursor and stops at the first entry below `own_height`, so a long
    row is read about once a relabel, not once a push.
    """
    row = uintp(node - state.first_listed)
    start, stop = int64(state.row_start[row]), int64(state.row_start[row + uintp(1)])
    position = best = int64(state.row_cursor[row])
    lowest, scanned = _CLOSED, 0
    while scanned < stop - start:
        entry = state.entries[uintp(position)]
        if node >= state.first_hub:
            other, is_open = entry, state.open[entry] >> len(state.padded_offsets) + 1 > 0
        else:
            other, is_open = (
                state.head[entry],
                state.residual[uintp(state.first_listed_slot + entry)] > 0,
            )
        height = state.height[other] | (not is_open) * _CLOSED
        if height < lowest:
            best, lowest = position, height
            if lowest < own_height:
                break
        position = position + 1 if position + 1 < stop else start
        scanned += 1
    if lowest == _CLOSED:
        return lowest, node, 0, scanned
    state.row_cursor[row] = best
    entry = state.entries[uintp(best)]
    if node >= state.first_hub:
        return lowest, entry, state.first_link_slot + 2 * entry + 1, scanned
    return lowest, state.head[entry], state.first_listed_slot + entry, scanned
