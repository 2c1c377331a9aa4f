"""The simplest spectral clustering, from the eigenvectors of the affinity matrix itself."""

import warnings
from typing import Any

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import lobpcg

from segcut._arguments import checked_count
from segcut.spectral._coarsen import Floats
from segcut.spectral._rotation import rotated_labels
from segcut.spectral.eigenvectors import check_size
from segcut.spectral.graph import Graph, as_graph
from segcut.spectral.partitions import Partition

_DENSE_NODES = 1000
_RESIDUAL = 1e-4  # Relative to the largest degree, which bounds the eigenvalues.


def leading_clusters(affinity: Any, clusters: int, *, max_iterations: int = 200) -> Partition:
    """Put each node in one of at most `clusters` groups, by the leading eigenvectors of A.

    The unit vector w that maximises ``w @ A @ w`` is large on the most coherent cluster and near
    0 elsewhere, and the next eigenvectors show further clusters. Clusters of equal strength come
    mixed, so the vectors are first rotated apart. This suits clusters that are plain to see and
    of like size; `partition` asks for neither.

    >>> blocks = np.kron(np.eye(2), np.ones((2, 2)))
    >>> leading_clusters(blocks + 0.01, 2).labels.tolist()
    [0, 0, 1, 1]
    """
    graph = as_graph(affinity)
    count = min(checked_count("clusters", clusters), len(graph))
    check_size("clusters", count, len(graph))
    vectors, converged = _leading(graph, count, checked_count("max_iterations", max_iterations))
    start = int(np.linalg.norm(vectors, axis=1).argmax())
    return Partition.of(graph, rotated_labels(vectors, start), converged)


def _leading(graph: Graph, count: int, max_iterations: int) -> tuple[Floats, bool]:
    size = len(graph)
    if size <= max(_DENSE_NODES, 5 * count):
        return linalg.eigh(graph @ np.eye(size), driver="evd")[1][:, -count:], True
    start, goal = np.random.default_rng(0).random((size, count)), _RESIDUAL * graph.degrees.max()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # It is checked below.
        values, vectors = lobpcg(graph.__matmul__, start, tol=goal / 2, maxiter=max_iterations)
    return vectors, bool(np.linalg.norm(graph @ vectors - vectors * values, axis=0).max() <= goal)
