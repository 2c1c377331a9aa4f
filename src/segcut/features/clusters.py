"""Points, and their clusters around centres: what k-means and mean shift share."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array
from segcut._jit import inline, kernel, uintp
from segcut.flow._runs import runs
from segcut.mrf import Binning

MAX_CLUSTERS = 4096
MAX_VALUES = 2**31 - 1  # Points times features.
_LANES = 256  # Points whose distances from a centre are worked out side by side.
_WORK = 1 << 28  # Multiplications between returns to Python.
_SORTED = 1 << 18  # Points that are put in order together.
_MANY = 512  # With more centres than this, that order pays.
_TREE_FEATURES = 8
_FEW = 32  # So few centres are sooner tried than ruled out.
_LARGEST = 1e15  # Its square, and that of its inverse, fit in float32.


@dataclass(frozen=True, eq=False)
class Clusters:
    """Clustered points.

    Attributes
    ----------
    labels : (n,) array of int32
        Numbered from 0, in order of first appearance.
    means : (clusters, features) array
    inertia : float
        The sum of the points' squared distances from their clusters' means.
    converged : bool
    """

    labels: NDArray[np.int32] = field(repr=False)
    means: NDArray[np.float64] = field(repr=False)
    inertia: float
    converged: bool


def checked_points(name: str, points: ArrayLike) -> NDArray[Any]:
    """Check (n, features) points. One axis is one feature."""
    array = as_array(name, points, MAX_VALUES)
    if array.ndim not in (1, 2) or not array.size or array.dtype.kind not in "buif":
        raise ValueError(f"{name} must be (n, features) numbers, not {array.shape} {array.dtype}")
    low, high = float(array.min()), float(array.max())
    if not np.isfinite([low, high]).all():
        raise ValueError(f"{name} must be finite, not NaN or infinite")
    if low < high and not 1 / _LARGEST < high - low < _LARGEST:
        raise ValueError(
            f"{name} span {high - low:g}; the limits are {1 / _LARGEST:g} and {_LARGEST:g}"
        )
    return array.reshape(len(array), -1)


class Points:
    """Checked (n, features) points. `rows` holds them as float32, measured from `origin`."""

    def __init__(self, name: str, points: ArrayLike) -> None:
        array = checked_points(name, points)
        self.origin = np.zeros(array.shape[1])
        if array.dtype != np.float32:  # A large offset would use up float32's digits.
            self.origin = array[0].astype(float)
            array = np.subtract(array, self.origin, out=np.empty(array.shape, np.float32))
        self.rows = np.ascontiguousarray(array)

    def clusters(self, assignment: "Assignment", converged: bool) -> Clusters:
        """An assignment of `rows`, without its empty clusters."""
        numbering = Binning(assignment.nearest)
        order = np.empty(len(numbering.sizes), np.int32)
        order[numbering.index] = assignment.nearest
        means = assignment.means[order] + self.origin
        return Clusters(numbering.index, means, assignment.inertia, converged)


class Assignment:
    """Each row's `nearest` centre and `squared` distance from it; each centre's `sizes` and
    `means` of rows; and their `inertia` about those means.

    Say `in_order` if the rows are in their `tree_order` already.
    """

    def __init__(
        self, rows: NDArray[np.float32], centres: NDArray[Any], *, in_order: bool = False
    ) -> None:
        centres = np.array(centres, np.float32, order="C")
        self.nearest, self.squared = np.empty(len(rows), np.int32), np.empty(len(rows), np.float32)
        self.sizes, pull = np.zeros(len(centres)), np.zeros(centres.shape)
        scratch = np.empty((rows.shape[1] + 1, _LANES), np.float32)
        gaps = np.empty((2, len(centres)), np.float32)
        step = max(_WORK // centres.size, _LANES)
        for part in runs(len(rows), _SORTED):
            order = slice(None) if in_order else tree_order(rows[part], len(centres))
            some = rows[part][order]
            some.flags.writeable = False  # One compiled form serves any array.
            nearest, squared = np.empty(len(some), np.int32), np.empty(len(some), np.float32)
            for run in runs(len(some), step):
                found = nearest[run], squared[run], self.sizes, pull
                _assign(some[run], centres, scratch, gaps, *found)
            self.nearest[part][order], self.squared[part][order] = nearest, squared
        shift = pull / np.maximum(self.sizes, 1)[:, None]
        self.means = centres + shift
        self.inertia = max(float(self.squared.sum(dtype=float) - np.vdot(shift, pull)), 0.0)


def tree_order(rows: NDArray[np.float32], centres: int) -> NDArray[np.intp] | slice:
    """An order in which runs of rows lie close together, so that each meets few of the centres."""
    if centres <= _MANY:
        return slice(None)
    from scipy.spatial import KDTree

    return KDTree(rows[:, :_TREE_FEATURES], _LANES // 2, balanced_tree=False).indices


def sample_of(rows: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    """At most `count` rows: one at random from each of as many equal runs, the same each time."""
    if len(rows) <= count:
        return rows
    ends = np.arange(count + 1) * len(rows) // count
    return rows.take(np.random.default_rng(0).integers(ends[:-1], ends[1:]), axis=0)


@kernel
def _assign(
    rows: NDArray[np.float32],
    centres: NDArray[np.float32],
    scratch: NDArray[np.float32],
    gaps: NDArray[np.float32],
    nearest: NDArray[np.int32],
    squared: NDArray[np.float32],
    sizes: NDArray[np.float64],
    pull: NDArray[np.float64],
) -> None:
    """Fill `nearest` and `squared`. Add each row to `sizes`, and its offset to `pull`."""
    features = rows.shape[1]
    distance = scratch[features]
    for start in range(0, len(rows), _LANES):
        block = rows[start : start + _LANES]
        best, least = nearest[start : start + _LANES], squared[start : start + _LANES]
        for feature in range(features):  # Transposed, so that the loops over points vectorise.
            for point in range(len(block)):
                scratch[feature, point] = block[point, feature]
        best[:], least[:] = 0, np.inf
        reach = _measure_gaps(scratch, len(block), centres, gaps) if len(centres) > _FEW else np.inf
        for centre in range(len(centres)):
            if reach < np.inf and gaps[0, centre] > reach:
                continue
            distance[:] = 0
            for feature in range(features):
                values, target = scratch[feature], centres[centre, feature]
                for point in range(len(block)):
                    distance[point] += (values[point] - target) * (values[point] - target)
            for point in range(len(block)):
                nearer = distance[point] < least[point]
                best[point] = max(best[point], np.int32(centre * nearer))
                least[point] = min(distance[point], least[point])
        for point in range(len(block)):
            own = uintp(best[point])
            sizes[own] += 1
            for feature in range(features):
                pull[own, feature] += block[point, feature] - centres[own, feature]


@inline
def _measure_gaps(
    columns: NDArray[np.float32],
    count: int,
    centres: NDArray[np.float32],
    gaps: NDArray[np.float32],
) -> float:
    """Write each centre's least and greatest squared distance from the box around `count` points.

    Return one within which each of the points has a centre.
    """
    gaps[:] = 0
    for feature in range(centres.shape[1]):
        low = high = columns[feature, 0]
        for point in range(count):
            low, high = min(low, columns[feature, point]), max(high, columns[feature, point])
        for centre in range(len(centres)):
            below, above = low - centres[centre, feature], centres[centre, feature] - high
            gaps[0, centre] += max(below, above, np.float32(0)) ** 2
            gaps[1, centre] += min(below, above) ** 2
    reach = gaps[1, 0]
    for centre in range(len(centres)):
        reach = min(reach, gaps[1, centre])
    return reach
