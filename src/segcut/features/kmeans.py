"""k-means, with a start that repeats."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count
from segcut._jit import kernel
from segcut.features.clusters import (
    MAX_CLUSTERS,
    Assignment,
    Clusters,
    Points,
    sample_of,
    tree_order,
)

_SAMPLES_A_CLUSTER, _LEAST_SAMPLES = 50, 20_000  # The centres are fitted to this many points.
_SEEDING_SAMPLES = 5  # A cluster. The start takes time as these times the clusters.
_STARTS = 3
_FEW = 16  # Among more clusters than this, luck evens out and one start is enough.
_TOLERANCE = 1e-4  # A step that lowers the inertia by less than this share is the last.


def kmeans(points: ArrayLike, clusters: int) -> NDArray[np.intp]:
    """Label (n, features) points with at most `clusters` numbers, in order of first appearance."""
    return fit_kmeans(points, clusters).labels.astype(np.intp)


def fit_kmeans(points: ArrayLike, clusters: int, *, iterations: int = 300) -> Clusters:
    """Cluster (n, features) points by Lloyd's method on a sample, and then label them all.

    There are fewer than `clusters` only if there are fewer distinct points.

    >>> found = fit_kmeans([[0], [2], [10]], 2)
    >>> found.labels.tolist(), found.means.tolist(), found.inertia
    ([0, 0, 1], [[1.0], [10.0]], 2.0)
    """
    return kmeans_of(
        Points("points", points), checked_count("clusters", clusters, MAX_CLUSTERS), iterations
    )


def kmeans_of(checked: Points, clusters: int, iterations: int = 300) -> Clusters:
    """`fit_kmeans`, for callers that check the points and their number under other names."""
    iterations, random = checked_count("iterations", iterations), np.random.default_rng(0)
    sample = sample_of(checked.rows, max(_SAMPLES_A_CLUSTER * clusters, _LEAST_SAMPLES))
    few = max(_SEEDING_SAMPLES * clusters, _LEAST_SAMPLES)
    seeding, sample = sample_of(sample, few), sample[tree_order(sample, clusters)]
    fits = [
        _descend(sample, _spread_centres(seeding, clusters, random), iterations)
        for _ in range(_STARTS if clusters <= _FEW else 1)
    ]
    best, converged = min(fits, key=lambda fit: fit[0].inertia)
    centres = best.means
    whole = Assignment(checked.rows, centres)
    # Clusters that are left over go to rare values, which the sample missed.
    while (spare := clusters - int(np.count_nonzero(whole.sizes))) and whole.squared.any():
        missed = sample_of(checked.rows[whole.squared > 0], few)
        centres = np.vstack([centres[whole.sizes > 0], _spread_centres(missed, spare, random)])
        whole = Assignment(checked.rows, centres)
    return checked.clusters(whole, converged)


def _descend(
    rows: NDArray[np.float32], centres: NDArray[Any], iterations: int
) -> tuple[Assignment, bool]:
    """Lloyd's steps: the last assignment, and whether they converged."""
    current = Assignment(rows, centres, in_order=True)
    for _ in range(iterations):
        previous, current = current, Assignment(rows, current.means, in_order=True)
        if current.inertia >= (1 - _TOLERANCE) * previous.inertia:
            return current, True
    return current, False


def _spread_centres(
    rows: NDArray[np.float32], count: int, random: np.random.Generator
) -> NDArray[np.float32]:
    """Greedy k-means++: the best of a few points, drawn by squared distance from those so far."""
    columns = rows.T.copy()
    squared = np.full(len(rows), np.inf, np.float32)
    trials, drawn = 2 + int(np.log(count)), random.integers(len(rows), size=1)
    chosen = []
    while True:
        outcomes = np.zeros((len(drawn), len(rows)), np.float32)
        _add_squared_distances(rows[drawn], columns, outcomes)
        best = np.minimum(outcomes, squared, out=outcomes).sum(axis=1, dtype=float).argmin()
        squared = outcomes[best]
        chosen.append(drawn[best])
        if len(chosen) == count or not squared.any():
            return rows[chosen]
        running = squared.cumsum(dtype=float)
        drawn = running.searchsorted(running[-1] * random.random(trials), side="right")


@kernel
def _add_squared_distances(
    centres: NDArray[np.float32], columns: NDArray[np.float32], totals: NDArray[np.float32]
) -> None:
    for feature in range(len(columns)):
        for centre in range(len(centres)):
            values, target, total = columns[feature], centres[centre, feature], totals[centre]
            for point in range(len(values)):
                total[point] += (values[point] - target) * (values[point] - target)
