"""The nodes that a swap move could change, and their graph.

A node is held if its own label is better whatever its undecided neighbours do. That helps its
neighbours of the same label in turn, so most nodes are held without a cut.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from segcut._jit import inline, kernel, uintp
from segcut.mrf.multilabel._problem import Floats, Labels

Nodes = NDArray[np.int32]

UNSEEN, _OPEN, _HELD = -1, -2, -3
_SAFE = 1 + 2.0**-30  # Overstates what speaks against a label, so that rounding holds no node.


class Board(NamedTuple):
    """A problem by rows of neighbours, its labels, and room for one move."""

    row_start: NDArray[np.int64]
    neighbours: NDArray[np.uint32]
    weights: Floats
    costs: Floats
    distance: Floats
    labels: Labels

    place: Nodes  # A node's position in `members`, or its state. Between moves, UNSEEN.
    slack: Floats  # The least by which an open node's label is the better one.
    seen: Nodes
    members: Nodes  # The open nodes, once they are known. Until then, a stack.
    gain: Floats  # How much less a member pays for alpha than for beta.
    edges: NDArray[np.int64]
    capacities: Floats


@kernel
def gather(board: Board, alpha: int, beta: int, starts: Nodes) -> int:
    """Look at `starts`, and at all neighbours of the open nodes. Return how many that were."""
    seen, front = 0, 0
    for start in starts:
        seen = _look_at(board, start, alpha, beta, seen)
    while front < seen:
        node = uintp(board.seen[uintp(front)])
        front += 1
        for arc in range(board.row_start[node], board.row_start[node + uintp(1)]):
            if board.place[node] == _HELD:
                break
            other = board.neighbours[uintp(arc)]
            label = board.labels[other]
            if board.place[other] == UNSEEN and (label == alpha) | (label == beta):
                seen = _look_at(board, other, alpha, beta, seen)
    return seen


@inline
def _look_at(board: Board, number: int, alpha: int, beta: int, seen: int) -> int:
    node = uintp(number)
    own = uintp(board.labels[node])
    rival = uintp(alpha + beta - board.labels[node])
    margin = board.costs[node, rival] - board.costs[node, own]
    pros, cons = max(margin, 0.0), max(-margin, 0.0)
    for arc in range(board.row_start[node], board.row_start[node + uintp(1)]):
        other, weight = board.neighbours[uintp(arc)], board.weights[uintp(arc)]
        label = uintp(board.labels[other])
        if (label == own) & (board.place[other] != _HELD):
            label = rival
        margin = weight * (board.distance[rival, label] - board.distance[own, label])
        pros, cons = pros + max(margin, 0.0), cons + max(-margin, 0.0)
    board.seen[uintp(seen)], board.place[node] = node, _OPEN
    board.slack[node] = pros - _SAFE * cons
    if board.slack[node] >= 0:
        _hold(board, node, 2 * board.distance[own, rival])
    return seen + 1


@inline
def _hold(board: Board, first: int, relief: float) -> None:
    """Hold a node, and all the open ones that this settles."""
    stack, depth, label = board.members, 1, board.labels[first]
    stack[0], board.place[first] = first, _HELD
    while depth:
        depth -= 1
        node = uintp(stack[uintp(depth)])
        for arc in range(board.row_start[node], board.row_start[node + uintp(1)]):
            other = board.neighbours[uintp(arc)]
            if (board.place[other] == _OPEN) & (board.labels[other] == label):
                board.slack[other] += relief * board.weights[uintp(arc)]
                if board.slack[other] >= 0:
                    stack[uintp(depth)], board.place[other] = other, _HELD
                    depth += 1


@kernel
def pose(board: Board, alpha: int, beta: int, seen: int) -> tuple[int, int]:
    """Write the graph of the open nodes, and return its numbers of nodes and edges."""
    nodes, edges, distance = 0, 0, board.distance
    for node in board.seen[:seen]:
        if board.place[node] == _OPEN:
            board.place[node], board.members[nodes] = nodes, node
            nodes += 1
    for place in range(nodes):
        node = board.members[place]
        gain = board.costs[node, beta] - board.costs[node, alpha]
        for arc in range(board.row_start[node], board.row_start[node + 1]):
            other, weight = board.neighbours[uintp(arc)], board.weights[uintp(arc)]
            if board.place[other] < 0:
                label = board.labels[other]
                gain += weight * (distance[beta, label] - distance[alpha, label])
            elif board.place[other] > place:
                board.edges[edges, 0], board.edges[edges, 1] = place, board.place[other]
                board.capacities[edges] = weight * distance[alpha, beta]
                edges += 1
        board.gain[place] = gain
    for node in board.seen[:seen]:
        board.place[node] = UNSEEN
    return nodes, edges


@kernel
def change(board: Board, new: Labels, changed: Nodes) -> tuple[float, float]:
    """The sum of the terms' changes, and of their sizes, as in `Problem.improves`."""
    old, distance, total, size = board.labels, board.distance, 0.0, 0.0
    for node in changed:
        step = board.costs[node, new[node]] - board.costs[node, old[node]]
        total, size = total + step, size + abs(step)
        for arc in range(board.row_start[node], board.row_start[node + 1]):
            other = board.neighbours[arc]
            if other > node or old[other] == new[other]:  # Each edge once.
                rise = distance[new[node], new[other]] - distance[old[node], old[other]]
                step = board.weights[arc] * rise
                total, size = total + step, size + abs(step)
    return total, size


@kernel
def touch(
    board: Board, changed: Nodes, time: int, node_touched: Nodes, label_touched: NDArray[np.int64]
) -> None:
    """Stamp the `changed` nodes and their neighbours, and the labels that these hold."""
    for node in changed:
        node_touched[node] = label_touched[board.labels[node]] = time
        for other in board.neighbours[board.row_start[node] : board.row_start[node + 1]]:
            node_touched[other] = label_touched[board.labels[other]] = time
