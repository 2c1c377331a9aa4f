"""Products with a graph's Laplacian L, and a rough inverse, for many vectors at once.

A block of vectors is a contiguous (nodes, width) array, and its width is a multiple of `WIDTH`.
"""

import numpy as np
from scipy import linalg, sparse

from segcut._jit import inline, kernel, uintp
from segcut.spectral._coarsen import Floats, Indices, Level, coarsen
from segcut.spectral._lanes import WIDTH, load, repeat, store
from segcut.spectral._long_calls import eigh

DENSE_NODES = 1000  # A direct solution takes a fraction of a second up to this size.
_LOST = 1e-10  # An entry of a unit vector that is this small has few right digits.
_LOST_SWEEPS = 8


def dense_eigenpairs(level: Level, count: int) -> tuple[Floats, Floats]:
    """The `count` lowest eigenpairs of a small graph, after the constant vector."""
    size, root = len(level.mass), np.sqrt(level.mass)
    laplacian = -sparse.csr_array(level[2::-1], shape=(size, size)).toarray()
    np.fill_diagonal(laplacian, -laplacian.sum(axis=1))
    matrix = laplacian / np.outer(root, root)
    # Lift the constant vector over all others: rounding could mix it with those near 0.
    matrix += 3 * matrix.diagonal().max() * np.outer(root, root / level.mass.sum())
    if count < size // 4 and size <= DENSE_NODES:
        values, vectors = linalg.eigh(matrix, subset_by_index=(0, count - 1))
    else:
        values, vectors = eigh(matrix)
    values, vectors = values[:count].clip(0), vectors[:, :count]
    # Dividing by a tiny mass would blow rounding error up. Such entries follow their neighbours.
    light = np.flatnonzero(level.mass < _LOST * level.mass.max())
    lost = np.abs(vectors[light]) < _LOST
    vectors[light] *= ~lost
    vectors = np.ascontiguousarray(vectors / root[:, None])
    pull = laplacian[light] / level.mass[light, None]
    for _ in range(_LOST_SWEEPS):
        vectors[light] -= lost * (pull @ vectors - values * vectors[light])
    return values, vectors


class Multigrid:
    """Ever smaller copies of a connected graph, down to one of at most `smallest` nodes."""

    def __init__(self, finest: Level, smallest: int) -> None:
        self.levels = [finest]
        self.parents: list[Indices] = []
        while len(self.levels[-1].mass) > smallest:
            level, parents = coarsen(self.levels[-1])
            self.levels.append(level)
            self.parents.append(parents)
        last = self.levels[-1]
        self.values, self.vectors = dense_eigenpairs(last, len(last.mass) - 1)

    def solve(self, depth: int, shift: float, target: Floats, block: Floats) -> None:
        """Move `block` towards the solution of ``(L + shift * mass) x = target``: one W-cycle."""
        if depth == len(self.parents):
            block[:] = self.vectors @ (self.vectors.T @ target / (self.values + shift)[:, None])
            return
        level, parents = self.levels[depth], self.parents[depth]
        shape = len(self.levels[depth + 1].mass), block.shape[1]
        remainder, correction = np.zeros(shape), np.zeros(shape)
        relax(level, shift, target, block, False)
        _gather_remainder(level, shift, target, block, parents, remainder)
        for _ in range(1 if depth + 1 == len(self.parents) else 2):
            self.solve(depth + 1, shift, remainder, correction)
        _correct(correction, parents, block)
        relax(level, shift, target, block, True)


@inline
def _laplacian_at(level: Level, block: Floats, node: int, column: int) -> Floats:
    """Summed as differences, which keeps the digits of eigenvalues far below rounding error."""
    own, total = load(block, node, column), repeat(0.0)
    for edge in range(uintp(level.starts[node]), uintp(level.starts[node + 1])):
        change = own - load(block, level.neighbours[edge], column)
        total = total + repeat(level.weights[edge]) * change
    return total


@kernel
def multiply(level: Level, values: Floats, block: Floats, result: Floats) -> None:
    """``result = L @ block - mass * block * values``, where `values` is (1, width)."""
    for node in range(len(block)):
        for column in range(0, block.shape[1], WIDTH):
            inertia = repeat(level.mass[node]) * load(values, 0, column) * load(block, node, column)
            store(result, node, column, _laplacian_at(level, block, node, column) - inertia)


@kernel
def relax(level: Level, shift: float, target: Floats, block: Floats, backward: bool) -> None:
    """One Gauss-Seidel sweep on ``(L + shift * mass) block = target``."""
    starts, neighbours, weights, mass = level
    for step in range(len(block)):
        node = len(block) - 1 - step if backward else step
        for column in range(0, block.shape[1], WIDTH):
            total, diagonal = load(target, node, column), shift * mass[node]
            for edge in range(uintp(starts[node]), uintp(starts[node + 1])):
                total = total + repeat(weights[edge]) * load(block, neighbours[edge], column)
                diagonal += weights[edge]
            store(block, node, column, total * repeat(1 / diagonal))


@kernel
def _gather_remainder(
    level: Level, shift: float, target: Floats, block: Floats, parents: Indices, sums: Floats
) -> None:
    for node in range(len(block)):
        for column in range(0, block.shape[1], WIDTH):
            reached = repeat(shift * level.mass[node]) * load(block, node, column)
            reached = reached + _laplacian_at(level, block, node, column)
            remainder = load(target, node, column) - reached
            store(sums, parents[node], column, load(sums, parents[node], column) + remainder)


@kernel
def _correct(correction: Floats, parents: Indices, block: Floats) -> None:
    for node in range(len(block)):
        for column in range(0, block.shape[1], WIDTH):
            change = load(correction, parents[node], column)
            store(block, node, column, load(block, node, column) + change)
