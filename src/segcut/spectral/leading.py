"""The simplest spectral clustering, from the eigenvectors of the affinity matrix itself."""

from typing import Any

import numpy as np

from segcut._arguments import checked_count
from segcut.spectral._coarsen import Floats
from segcut.spectral._long_calls import eigh
from segcut.spectral._multigrid import DENSE_NODES
from segcut.spectral._rotation import rotated_labels
from segcut.spectral.eigenvectors import check_size
from segcut.spectral.graph import Graph, as_graph
from segcut.spectral.partitions import MAX_CLUSTERS, Partition

_DEPENDENT = 1e-12  # Directions with less than this share of new content are left out.
_RESIDUAL = 1e-4  # Relative to the largest degree, which bounds the eigenvalues.


def leading_clusters(affinity: Any, clusters: int, *, iterations: int = 200) -> Partition:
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
    count = min(checked_count("clusters", clusters, MAX_CLUSTERS["k-way"]), len(graph))
    check_size("clusters", count, len(graph))
    vectors, converged = _leading(graph, count, checked_count("iterations", iterations))
    start = int(np.linalg.norm(vectors, axis=1).argmax())
    return Partition.of(graph, rotated_labels(vectors, start), converged)


def _leading(graph: Graph, count: int, iterations: int) -> tuple[Floats, bool]:
    """By LOBPCG. SciPy's tells of trouble by warnings, which no thread can catch on its own."""
    size = len(graph)
    if size <= max(DENSE_NODES, 5 * count):
        return eigh(graph @ np.eye(size))[1][:, -count:], True
    trial = np.random.default_rng(0).random((size, count))
    for _ in range(iterations):
        basis = _whitened(_whitened(trial))  # The second pass mends the rounding of the first.
        image = graph @ basis
        values, axes = (part[..., -count:] for part in eigh(basis.T @ image))
        vectors = basis @ axes
        residual = image @ axes - vectors * values
        if np.linalg.norm(residual, axis=0).max() <= _RESIDUAL * graph.degrees.max():
            return vectors, True
        trial = np.hstack([vectors, residual, trial[:, :count]])
    return vectors, False


def _whitened(columns: Floats) -> Floats:
    """Nearly orthonormal columns of the same span. On tall ones, QR takes far longer."""
    overlap = columns.T @ columns
    scale = 1 / np.sqrt(overlap.diagonal() + np.finfo(float).tiny)[:, None]
    content, axes = eigh(scale * overlap * scale.T)
    kept = content > _DEPENDENT
    return columns @ (scale * axes[:, kept] / np.sqrt(content[kept]))
