"""Checked affinities, and what eigenvectors and cuts need to know of them."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from segcut._arguments import as_array
from segcut.mrf import Binning
from segcut.spectral._coarsen import Floats, Level
from segcut.spectral._eigensolver import Effort, lowest_eigenpairs
from segcut.spectral._long_calls import interruptible

MAX_ENTRIES = 200_000_000
_ASYMMETRY = 1e-6  # Relative to the degrees: what the rounding of float32 can explain.
_LEAST_WEIGHT = 1e-200  # Relative to the largest. Products of smaller ones would underflow.


class Graph(ABC):
    """A symmetric affinity matrix, which is `unit` times the weights held here.

    Attributes
    ----------
    degrees : (n,) array
        Each node's total weight. It is positive: a node with no edges has a loop.
    components : (n,) array of int32
        Each node's connected component, numbered in order of first appearance.
    """

    degrees: Floats
    components: NDArray[np.int32]
    unit = 1.0

    def __len__(self) -> int:
        return len(self.degrees)

    @abstractmethod
    def __matmul__(self, vectors: Floats) -> Floats:
        """The weights times one vector, or several."""

    @abstractmethod
    def among(self, nodes: NDArray[np.intp]) -> Self:
        """The graph of some nodes alone, given in rising order."""

    @abstractmethod
    def cuts(self, labels: NDArray[Any]) -> Floats:
        """The weight that leaves each group, for groups numbered from 0."""

    def leaks(self, inside: NDArray[np.bool_]) -> Floats:
        """The weight from each node that is `inside` to those that are not."""
        return (self @ (~inside).astype(float))[inside].clip(0)

    @abstractmethod
    def cuts_along(self, order: NDArray[np.intp]) -> Floats:
        """The weight that leaves the first 1, 2, ..., n - 1 nodes of `order`."""

    @abstractmethod
    def eigenpairs(self, count: int, effort: Effort) -> tuple[Floats, Floats, float]:
        """The values, vectors and error of `embedding`, if the graph is connected."""


class SparseGraph(Graph):
    """Weights that are listed one by one."""

    def __init__(self, weights: sparse.csr_array, unit: float = 1.0) -> None:
        self.weights, self.unit = weights, unit
        self.degrees = weights @ np.ones(weights.shape[0])
        self.degrees[self.degrees == 0] = 1
        # The same as weak components in a symmetric matrix, and found without transposing it.
        self.components = Binning(connected_components(weights, connection="strong")[1]).index

    def __matmul__(self, vectors: Floats) -> Floats:
        return self.weights @ vectors

    def among(self, nodes: NDArray[np.intp]) -> Self:
        if len(nodes) == len(self):
            return self
        return type(self)(self.weights[nodes][:, nodes], self.unit)

    def cuts(self, labels: NDArray[Any]) -> Floats:
        here, there = self._at_both_ends(labels)
        crossing = self.weights.data * (here != there)
        return np.bincount(here, crossing, labels.max() + 1).astype(float)

    def leaks(self, inside: NDArray[np.bool_]) -> Floats:
        return self.weights[np.flatnonzero(inside)] @ (~inside).astype(float)

    def cuts_along(self, order: NDArray[np.intp]) -> Floats:
        rank = np.empty(len(self), np.int32)
        rank[order] = np.arange(len(self))
        here, there = self._at_both_ends(rank)
        # An edge is cut from when its first node joins until its second does.
        rises = np.bincount(here, self.weights.data * np.sign(there - here), len(self))
        # Summing from the lighter end keeps rounding small beside the volume that divides the cut.
        volume = self.degrees[order].cumsum()
        forward, backward = rises.cumsum()[:-1], -rises[::-1].cumsum()[-2::-1]
        return np.where(volume[:-1] < volume[-1] / 2, forward, backward).clip(0)

    def eigenpairs(self, count: int, effort: Effort) -> tuple[Floats, Floats, float]:
        edges = self.weights
        if (loops := edges.diagonal()).any():
            edges = edges - sparse.diags_array(loops)
        starts, neighbours = (a.astype(np.int32, copy=False) for a in (edges.indptr, edges.indices))
        level = Level(starts, neighbours, edges.data, self.degrees)
        return lowest_eigenpairs(level, count, effort)

    def _at_both_ends(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        return values.repeat(np.diff(self.weights.indptr)), values[self.weights.indices]


def as_graph(affinity: Any) -> Graph:
    """Check a dense or sparse matrix of affinities."""
    if isinstance(affinity, Graph):
        return affinity
    matrix = affinity if sparse.issparse(affinity) else as_array("affinity", affinity, MAX_ENTRIES)
    if matrix.dtype.kind not in "buif":
        raise ValueError(f"affinity must be a matrix of real numbers, not of {matrix.dtype}")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise ValueError(f"affinity must be square and not empty, but has shape {matrix.shape}")
    check_entries("affinity", max(matrix.size, matrix.shape[0]))
    weights = _own_copy(matrix)
    weights.sum_duplicates()
    if not np.isfinite(weights.data).all():
        raise ValueError("affinity holds NaN or infinite values")
    if (least := weights.data.min(initial=0)) < 0:
        raise ValueError(f"affinity holds negative values, down to {least:g}")
    unit = float(weights.data.max(initial=0)) or 1.0
    weights.data /= unit
    weights = _symmetric(weights)
    weights.data[weights.data < _LEAST_WEIGHT] = 0
    weights.eliminate_zeros()
    return SparseGraph(weights, unit)


def check_entries(name: str, count: int) -> None:
    """Refuse a matrix that would not fit in memory."""
    if count > MAX_ENTRIES:
        raise ValueError(f"{name} needs {count:,} entries; the limit is {MAX_ENTRIES:,}")


def _own_copy(matrix: Any) -> sparse.csr_array:
    if not sparse.issparse(matrix):
        columns, present = np.arange(len(matrix), dtype=np.int32), matrix != 0
        starts = np.r_[0, present.sum(axis=1).cumsum()].astype(np.int32)
        entries = matrix[present].astype(float), np.broadcast_to(columns, matrix.shape)[present]
        return sparse.csr_array((*entries, starts), shape=matrix.shape)  # Spares a list of rows.
    try:
        copy = matrix.copy()
        if hasattr(copy, "check_format"):  # SciPy would follow a wrong index out of its arrays.
            copy.check_format()
    except ValueError as error:
        raise ValueError(f"affinity is a damaged sparse matrix: {error}") from None
    return sparse.csr_array(copy.astype(float, copy=False))


def _symmetric(weights: sparse.csr_array) -> sparse.csr_array:
    difference = interruptible(lambda own: (own - own.T).tocoo(), weights)
    if not difference.nnz:
        return weights
    degrees = weights.sum(axis=1)
    excess = difference.data - _ASYMMETRY * (degrees[difference.row] + degrees[difference.col])
    if excess.max() > 0:
        i, j = difference.row[excess.argmax()], difference.col[excess.argmax()]
        raise ValueError(
            f"affinity is not symmetric: [{i}, {j}] differs from [{j}, {i}]; "
            "use (affinity + affinity.T) / 2"
        )
    return interruptible(lambda own: (own + own.T) / 2, weights)
