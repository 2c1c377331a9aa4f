"""Mean shift (Comaniciu and Meer 2002) with a flat kernel, on binned points."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, checked_weight
from segcut.features.clusters import MAX_CLUSTERS, Assignment, Clusters, Points, sample_of
from segcut.mrf import Binning

_SAMPLES = 20_000  # The density is that of this many points.
_CELL = 1 / 4  # Of the bandwidth: the points in a cell this wide count as their mean.
_TOLERANCE = 1e-3  # Of the bandwidth: a shorter step is the last.
_STRAY = 1e-3  # Of the highest mode's density: a lower one is only a few outliers.
_TABLE = 1 << 17  # Distances are worked out this many at a time, to stay in the cache.
_SPREAD_SHARE, _NEIGHBOUR_SHARE, _PROBES = 0.5, 0.05, 400

Rows = NDArray[np.float64]


def fit_mean_shift(
    points: ArrayLike, *, bandwidth: float | None = None, iterations: int = 300
) -> Clusters:
    """Find the modes of the density of (n, features) points, and give each point to its nearest.

    Parameters
    ----------
    bandwidth : float, optional
        The radius of the window; no two modes are nearer. By default, half of the points'
        root-mean-square distance from their mean, or more if a typical window would hold under a
        twentieth of them.
    iterations : int
        The most steps that a window may take.

    Examples
    --------
    >>> fit_mean_shift([[0], [1], [20], [21], [50]], bandwidth=5).labels.tolist()
    [0, 0, 1, 1, 2]
    """
    return mean_shift_of(Points("points", points), bandwidth, iterations)


def mean_shift_of(checked: Points, bandwidth: float | None, iterations: int) -> Clusters:
    """`fit_mean_shift`, for callers that check the points under another name."""
    iterations = checked_count("iterations", iterations)
    if bandwidth is not None and not checked_weight("bandwidth", bandwidth):
        raise ValueError("bandwidth must be more than 0")
    radius = bandwidth or _bandwidth(checked.rows)
    sample = sample_of(checked.rows, _SAMPLES).astype(float)
    middle = sample.mean(axis=0)
    if np.abs(sample - middle).max() / 1e6 > radius:  # Squared distances would drown in rounding.
        raise ValueError("bandwidth is too small: under a millionth of the features' range")
    cells, weights = _binned((sample - middle) / radius)  # From here on, the radius is 1.
    windows = _spaced(cells, weights)
    if bandwidth and len(windows) > MAX_CLUSTERS:
        raise ValueError(
            f"bandwidth is too small: over {MAX_CLUSTERS:,} windows are needed for the points"
        )
    # Under the default bandwidth, the windows past the limit start on outliers.
    modes, density, converged = _climb(windows[:MAX_CLUSTERS], cells, weights, iterations)
    dense = density >= _STRAY * density.max()
    centres = _spaced(modes[dense], density[dense]) * radius + middle
    return checked.clusters(Assignment(checked.rows, centres), converged)


def _bandwidth(rows: NDArray[np.float32]) -> float:
    from scipy.spatial.distance import cdist

    spread = np.sqrt(sample_of(rows, _SAMPLES).var(axis=0, dtype=float).sum())
    probes = sample_of(rows, _PROBES)
    # With many features, noise alone keeps neighbours nearly as far apart as strangers.
    reach = np.median(np.quantile(cdist(probes, probes), _NEIGHBOUR_SHARE, axis=1))
    return float(max(_SPREAD_SHARE * spread, reach)) or 1.0


def _binned(rows: Rows) -> tuple[Rows, NDArray[np.int64]]:
    """The mean and the number of the rows in each occupied cell."""
    scatter = np.random.default_rng(0).integers(1 << 63, size=rows.shape[1])
    cells = Binning(np.floor(rows / _CELL).astype(np.int64) @ scatter)  # A 64-bit hash.
    sums = np.column_stack([np.bincount(cells.index, column) for column in rows.T])
    return sums / cells.sizes[:, None], cells.sizes


def _spaced(rows: Rows, weights: NDArray[np.number]) -> Rows:
    """The rows, heaviest first, without those that are within 1 of one already kept.

    It stops at one more than `MAX_CLUSTERS`.
    """
    rows = rows[np.argsort(-weights, kind="stable")]
    norms, is_left, kept = np.square(rows).sum(axis=1), np.ones(len(rows), bool), list[int]()
    while is_left.any() and len(kept) <= MAX_CLUSTERS:
        kept.append(first := int(is_left.argmax()))
        is_left[first:] &= norms[first:] + norms[first] - 2 * (rows[first:] @ rows[first]) > 1
        is_left[first] = False
    return rows[kept]


def _climb(
    windows: Rows, cells: Rows, weights: NDArray[np.int64], iterations: int
) -> tuple[Rows, NDArray[np.float64], bool]:
    """Move each window to the mean in it until it rests. Also give the weight that each holds."""
    moments = np.column_stack([cells * weights[:, None], weights])
    half_norms = np.square(cells).sum(axis=1) / 2
    density, moving = np.zeros(len(windows)), np.arange(len(windows))
    for _ in range(iterations):
        before = windows[moving]
        for part in np.array_split(moving, len(moving) * len(cells) // _TABLE + 1):
            least = (np.square(windows[part]).sum(axis=1, keepdims=True) - 1) / 2
            sums = (windows[part] @ cells.T - half_norms >= least) @ moments
            windows[part], density[part] = sums[:, :-1] / sums[:, -1:], sums[:, -1]
        moving = moving[np.linalg.norm(windows[moving] - before, axis=1) > _TOLERANCE]
        if not len(moving):
            break
    return windows, density, not len(moving)
