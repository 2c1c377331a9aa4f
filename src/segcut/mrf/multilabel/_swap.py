"""Alpha-beta swap: one cut shares out the nodes of two labels between them.

Nodes around which nothing has changed since the pair's last move are still at their best. So a
move starts from the others, and spreads only as far as it must.
"""

import itertools

import numpy as np

from segcut.flow import Progress
from segcut.flow._storage import Edges, Storage, Survey
from segcut.mrf.multilabel import _swap_kernels
from segcut.mrf.multilabel._problem import ROUNDING, Labels, Problem
from segcut.mrf.multilabel._swap_kernels import UNSEEN, Board, Nodes


class Swap:
    """The moves of one problem. `labels` is the best so far."""

    def __init__(self, problem: Problem, labels: Labels) -> None:
        self.labels = labels.copy()
        self._proposed = labels.copy()  # Equal to `labels` between moves.
        self._board = _board(problem, self.labels)
        nodes, count = problem.costs.shape
        order = np.argsort(labels.astype(np.uint16), kind="stable").astype(np.int32)
        self._holders = np.split(order, np.bincount(labels, minlength=count).cumsum()[:-1])
        # Time counts the moves that changed something.
        self._time, self._last_tried = 0, np.full((count, count), -1)
        self._node_touched, self._label_touched = np.zeros(nodes, np.int32), np.zeros(count, int)
        # Rare labels go first, so that nodes drift to the common ones within a sweep.
        self.moves = list(itertools.combinations(problem.commonest_first(labels), 2))[::-1]

    def make(self, pair: tuple[int, int], progress: Progress | None) -> bool:
        """Swap a pair of labels, and return whether that lowered the energy."""
        board, since = self._board, self._last_tried[pair]
        if max(self._label_touched[label] for label in pair) <= since:
            return False
        self._last_tried[pair] = self._time
        holders = np.concatenate([self._holders[label] for label in pair])
        seen = _swap_kernels.gather(board, *pair, holders[self._node_touched.take(holders) > since])
        nodes, edges = _swap_kernels.pose(board, *pair, seen)
        if not nodes:
            return False
        pairs = Edges(board.edges[:edges], [board.capacities[:edges]] * 2)
        storage, members = Storage(Survey(nodes, pairs)), board.members[:nodes]
        storage.network.excess += storage.snap(
            board.gain[:nodes].clip(-storage.limit, storage.limit)
        )
        takes_beta = storage.network.solve(progress)
        self._proposed[members] = chosen = np.where(takes_beta, *pair[::-1])
        if not self._accept(members[chosen != self.labels[members]]):
            return False
        self._last_tried[pair], held = self._time, self.labels.take(holders)
        for label in pair:
            self._holders[label] = holders[held == label]
        return True

    def _accept(self, changed: Nodes) -> bool:
        """Take the proposed labels if they lower the energy, and else withdraw them."""
        change, size = _swap_kernels.change(self._board, self._proposed, changed)
        if not change < -ROUNDING * size:
            self._proposed[changed] = self.labels[changed]
            return False
        self.labels[changed] = self._proposed[changed]
        self._time += 1
        stamps = self._node_touched, self._label_touched
        _swap_kernels.touch(self._board, changed, self._time, *stamps)
        return True


def _board(problem: Problem, labels: Labels) -> Board:
    from scipy import sparse

    nodes, (first, second) = len(labels), problem.edges.T.astype(np.int32)
    matrix = sparse.csr_array((problem.weights * (first != second), (first, second)), (nodes,) * 2)
    both_ways = matrix + matrix.T  # The sum drops the zeros.
    return Board(
        row_start=both_ways.indptr.astype(np.int64),
        neighbours=both_ways.indices.astype(np.uint32),
        weights=both_ways.data,
        costs=problem.costs,
        distance=problem.distance,
        labels=labels,
        place=np.full(nodes, UNSEEN, np.int32),
        slack=np.empty(nodes),
        seen=np.empty(nodes, np.int32),
        members=np.empty(nodes, np.int32),
        gain=np.empty(nodes),
        edges=np.empty((matrix.nnz, 2), np.int64),
        capacities=np.empty(matrix.nnz),
    )
