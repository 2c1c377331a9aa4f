"""Push and relabel: the steps that move flow."""

import numpy as np

from segcut._jit import inline, int64, kernel, prefetch, uint32, uintp
from segcut.flow._state import UNREACHED, State

_CLOSED = 1 << 35  # Added to a neighbour's height when the arc to it is full.
_DIRECTION_BITS = 8
_AHEAD = 6  # Places in the queue. A node's data loads while this many others are discharged.
_SCANS_A_STEP = 8  # Looking at this many arcs costs about as much as one push.


@kernel
def sweep(state: State, position: int, ceiling: int, budget: int) -> tuple[int, float]:
    """Discharge the queue from `position` back to its start: the farthest go first.

    Excess gathers on its way and can cross the whole graph in one pass.
    Returns the position reached within `budget` steps, and the flow that deficits absorbed.
    """
    absorbed = 0.0
    while position > 0 and budget > 0:
        position -= 1
        node = state.queue[uintp(position)]
        prefetch(state.excess, state.queue[uintp(max(position - 2 * _AHEAD, 0))])
        if len(state.tail) and position > _AHEAD:
            _prefetch_rows(state, position - 1, int64(-1))
        if state.excess[node] > 0:
            _, taken, flow = _discharge(state, node, ceiling, int64(0), np.bool_(False))
            budget -= taken
            absorbed += flow
    return position, absorbed


@kernel
def drain(state: State, front: int, tail: int, budget: int) -> tuple[int, int, float]:
    """Discharge first in, first out, for `budget` steps.

    Returns the queue's new front and tail, and the flow that deficits absorbed.
    """
    absorbed = 0.0
    while front != tail and budget > 0:
        node = state.queue[uintp(front)]
        front = front + 1 if front + 1 < len(state.queue) else 0
        _prefetch_node(state, state.queue[uintp(min(front + _AHEAD, len(state.queue) - 1))])
        if len(state.tail) and front + _AHEAD < tail:
            _prefetch_rows(state, front, int64(1))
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
def _prefetch_rows(state: State, position: int, way: int) -> None:
    """A listed arc is three loads away from its node, so three coming nodes each take one step."""
    far = state.queue[uintp(position + _AHEAD * way)] - state.first_listed
    prefetch(state.row_start, far)
    prefetch(state.row_cursor, far)
    nearer = state.queue[uintp(position + _AHEAD // 2 * way)] - state.first_listed
    prefetch(state.entries, state.row_start[uintp(max(nearer, 0))])
    node = state.queue[uintp(position + way)]
    if state.first_listed <= node < state.first_hub and state.excess[node] > 0:
        row = uintp(node - state.first_listed)
        start = state.row_start[row]
        for arc in state.entries[start : min(state.row_start[row + uintp(1)], start + _AHEAD)]:
            prefetch(state.tail, arc)
            prefetch(state.residual, state.first_listed_slot + arc)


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
    prefetch(state.residual, directions * node + state.slot_offsets[max(directions - 3, 3)])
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
            other = state.tail[uintp(entry ^ 1)]
            is_open = state.residual[uintp(state.first_listed_slot + entry)] > 0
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
        soon = state.entries[uintp(min(best + 4, stop - 1))]
        prefetch(state.excess, soon)
        prefetch(state.residual, state.first_link_slot + 2 * soon)
        return lowest, entry, state.first_link_slot + 2 * entry + 1, scanned
    return lowest, state.tail[uintp(entry ^ 1)], state.first_listed_slot + entry, scanned
