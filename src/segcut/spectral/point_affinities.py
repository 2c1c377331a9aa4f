"""Affinities between points with any number of features."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from segcut._arguments import as_array, checked_count, checked_weight
from segcut.features.clusters import checked_points
from segcut.flow._runs import runs
from segcut.spectral._coarsen import Floats
from segcut.spectral._long_calls import interruptible
from segcut.spectral.graph import MAX_ENTRIES, check_entries

_SAMPLE = 1000
_QUERIES = 256  # At a time: among many features, each may look at every point.
_NEAR_SHARE, _NEAR_LEAST = 0.02, 5  # The default scale reaches this many of the points.


def gaussian_affinity(points: ArrayLike, *, scale: float | None = None) -> Floats:
    """The dense matrix ``exp(-|x_i - x_j|**2 / (2 * scale**2))`` of (n, features) points.

    By default, `scale` is the distance within which a typical point has 2% of the others, and at
    least 5. For more than a few thousand points, use `Nystrom` or `neighbour_affinity`.

    >>> gaussian_affinity([[0], [1], [9]], scale=1)[0].round(2).tolist()
    [1.0, 0.61, 0.0]
    """
    rows = as_points(points)
    check_entries("the dense affinity of points", len(rows) ** 2)
    scale, affinity = scale_of(rows) if scale is None else scale, np.empty((len(rows), len(rows)))
    for some in runs(len(rows), _QUERIES):
        affinity[some] = gaussian(cdist(rows[some], rows, "sqeuclidean"), scale)
    return affinity


def neighbour_affinity(
    points: ArrayLike, neighbours: int = 10, *, scale: float | None = None
) -> sparse.csr_array:
    """Gaussian affinities between each point and its nearest `neighbours`, both ways.

    By default each point has its own scale, the distance to the last of those, and a pair takes
    the geometric mean (Zelnik-Manor and Perona 2004). So clusters may differ in density.

    >>> (neighbour_affinity([[0], [1], [8], [9]], 1).toarray() > 0).astype(int).tolist()
    [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
    """
    rows = as_points(points)
    size, count = len(rows), min(checked_count("neighbours", neighbours), len(rows) - 1)
    check_entries(f"neighbours={count}", 2 * size * count)
    # A tree searches equal points one by one. Parting them slightly also links each to different
    # neighbours.
    jitter = 1e-9 * (np.ptp(rows) or 1) * np.random.default_rng(0).random(rows.shape)
    rows = rows - rows.mean(axis=0) + jitter
    if not count:
        return sparse.csr_array((1, 1))
    distances, nearest = _nearest(rows, count)
    if scale is None:
        # Held near the typical one, or equal points would have no ties to any other.
        own = np.maximum(distances[:, -1], 0.1 * distances[:, -1].mean())
        weights = gaussian(distances**2 / (own[:, None] * own[nearest]), 1.0)
    else:
        weights = gaussian(distances**2, scale)
    starts = np.arange(size + 1, dtype=np.int32) * count
    directed = sparse.csr_array((weights.ravel(), nearest.ravel(), starts), shape=(size, size))
    return interruptible(lambda own: own.maximum(own.T), directed)


def _nearest(rows: Floats, count: int) -> tuple[Floats, NDArray[np.int32]]:
    """The distances and numbers of each row's `count` nearest others."""
    order = interruptible(KDTree, rows).indices
    tree = interruptible(KDTree, rows[order])  # In this order, a search stays in the cache.
    distances, nearest = np.empty((len(rows), count)), np.empty((len(rows), count), np.int32)
    for some in runs(len(rows), _QUERIES):
        distances[order[some]], found = tree.query(tree.data[some], range(2, count + 2))
        nearest[order[some]] = order[found]
    return distances, nearest


def gaussian(squares: NDArray[Any], scale: float | None) -> Floats:
    """The affinities for some squared distances. A scale of None is for those that are all 0."""
    scale = 1.0 if scale is None else checked_weight("scale", scale)
    if not scale:
        raise ValueError("scale must be more than 0")
    with np.errstate(over="ignore"):
        exponents = np.divide(squares, scale, dtype=float)
        exponents /= -2.0 * scale
    return np.exp(exponents, out=exponents)


def scale_of(rows: Floats) -> float:
    """The default scale of `gaussian_affinity`. Equal points count once."""
    chosen = np.random.default_rng(0).choice(len(rows), min(len(rows), _SAMPLE), replace=False)
    sample = np.unique(rows[chosen], axis=0)
    # Among very few points, the fifth nearest would lie in another cluster.
    rank = max(int(_NEAR_SHARE * len(sample)), min(_NEAR_LEAST, len(sample) // 4), 1)
    if len(sample) == 1:
        return float(np.ptp(rows, axis=0).max()) or 1.0
    return float(np.median(np.partition(cdist(sample, sample), rank)[:, rank]))


def as_points(points: ArrayLike) -> Floats:
    """Checked points, measured from the first."""
    array = checked_points("points", as_array("points", points, MAX_ENTRIES))
    return np.subtract(array, array[0], dtype=float)
