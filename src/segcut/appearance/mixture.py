"""The Gaussian mixture, fitted by expectation-maximisation (thesis 2.3), and one Gaussian."""

import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, finite_array
from segcut.appearance.model import Appearance, as_colors, as_weights
from segcut.flow._runs import runs

Floats = NDArray[np.float64]

MAX_COMPONENTS = 1024
# Added to each variance, as sensor noise would be. Flat, grey or few samples then have a density.
_NOISE_VARIANCE = 4.0
_TOLERANCE = 0.01  # EM stops when the mean log density gains less,
_MAX_STEPS = 20  # or after this many steps.
_LEAST_WEIGHT = 1e-9  # A component with less is dropped.
_BLOCK = 1 << 16  # Numbers, in the temporaries of colours that are handled at once.
_MAX_SIZE, _LEAST_VARIANCE = 1e8, 1e-18  # Given parameters within these keep costs finite.


class GaussianMixture(Appearance):
    """``sum over k of weights[k] * N(color | means[k], covariances[k])``

    The fit is deterministic. It starts from the present components, or from a single one, and
    splits the widest across its principal axis until there are enough.

    Parameters
    ----------
    components : int
        The most Gaussians to use. Samples with hardly any spread get fewer.

    Attributes
    ----------
    weights : (k,) array
        Positive, with a sum of 1. Empty before a fit.
    means : (k, channels) array
    covariances : (k, channels, channels) array

    Examples
    --------
    >>> model = GaussianMixture(components=2).fit([[10], [20], [30], [200]])
    >>> model.weights.round(2).tolist(), model.means.round().tolist()
    ([0.75, 0.25], [[20.0], [200.0]])
    """

    def __init__(self, components: int = 5) -> None:
        self.components = checked_count("components", components, MAX_COMPONENTS)
        self.weights: Floats = np.empty(0)
        self.means: Floats = np.empty((0, 0))
        self.covariances: Floats = np.empty((0, 0, 0))

    @staticmethod
    def from_parameters(
        weights: ArrayLike, means: ArrayLike, covariances: ArrayLike
    ) -> "GaussianMixture":
        """The mixture of these components, without those of zero weight."""
        centres = finite_array("means", means).astype(float)
        spreads = finite_array("covariances", covariances).astype(float)
        if (
            centres.ndim != 2
            or not centres.size
            or spreads.shape != (*centres.shape, centres.shape[1])
        ):
            raise ValueError(
                "means and covariances must have shapes (k, channels) and (k, channels, channels), "
                f"not {centres.shape} and {spreads.shape}"
            )
        shares = as_weights(weights, len(centres))
        used = shares > _LEAST_WEIGHT * shares.sum()
        if not used.any():
            raise ValueError("weights must not all be 0")
        model = GaussianMixture(len(shares))
        model.weights = shares[used] / shares.sum()
        model.means, model.covariances = centres[used], spreads[used]
        if max(np.abs(model.means).max(), np.abs(model.covariances).max()) > _MAX_SIZE:
            raise ValueError(f"means and covariances must be at most {_MAX_SIZE:g} in size")
        try:
            np.linalg.cholesky(model.covariances - _LEAST_VARIANCE * np.eye(centres.shape[1]))
        except np.linalg.LinAlgError:
            raise ValueError("covariances must be positive definite") from None
        return model

    def fit(self, colors: ArrayLike, weights: ArrayLike | None = None) -> Self:
        points = _as_points(colors)
        mass = as_weights(weights, points.shape[1])
        if not mass.any():  # Without samples, one wide Gaussian covers all colours.
            faces = 127.5 * (1 + np.r_[np.eye(len(points)), -np.eye(len(points))])
            return copy.copy(self)._maximize(faces.T, np.ones((1, len(faces))))
        points, mass = points.compress(mass > 0, axis=1), mass[mass > 0] / mass.sum()
        members = mass * (self._expect(points)[0] if self.weights.size else [[1.0]])
        model, previous = copy.copy(self), -np.inf
        model._maximize(points, _split(points, members, self.components))
        for _ in range(_MAX_STEPS):
            shares, log_density = model._expect(points)
            if (likelihood := log_density @ mass) < previous + _TOLERANCE:
                break
            model, previous = model._maximize(points, shares * mass), likelihood
        return model

    def cost(self, colors: ArrayLike) -> NDArray[np.float32]:
        rows = as_colors(colors)
        costs = np.empty(len(rows), np.float32)
        for run in runs(len(rows), _BLOCK) or [slice(0)]:
            costs[run] = -self._expect(_as_points(rows[run]))[1]
        return costs

    def responsibilities(self, colors: ArrayLike) -> Floats:
        """The probability that each colour came from each component, as (n, k)."""
        return self._expect(_as_points(colors))[0].T

    def _expect(self, points: Floats) -> tuple[Floats, Floats]:
        """Equation 2.7: each component's share of each point, and each point's log density."""
        if self.means.shape[1] != len(points):
            raise ValueError(f"the model is not fitted to colors of shape {points.T.shape}")
        whiten = np.linalg.inv(np.linalg.cholesky(self.covariances))
        peaks = np.log(whiten.diagonal(0, 1, 2) / np.sqrt(2 * np.pi)).sum(axis=1)
        peaks += np.log(self.weights)
        shares, log_density = np.empty((len(peaks), points.shape[1])), np.empty(points.shape[1])
        for run in runs(points.shape[1], _BLOCK // self.means.size + 1):
            offsets = whiten @ (points[:, run] - self.means[..., None])
            logs = peaks[:, None] - np.einsum("kcn,kcn->kn", offsets, offsets) / 2
            largest = logs.max(axis=0)
            odds = np.exp(np.maximum(logs - largest, -60))  # Underflow is slow.
            total = odds.sum(axis=0)
            shares[:, run], log_density[run] = odds / total, largest + np.log(total)
        return shares, log_density

    def _maximize(self, points: Floats, members: Floats) -> Self:
        """Equation 2.8, with full covariances. `members` is each point's mass in each component."""
        members = members[members.sum(axis=1) > _LEAST_WEIGHT]
        self.weights = members.sum(axis=1) / members.sum()
        self.means, spreads = _moments(points, members)
        self.covariances = spreads + _NOISE_VARIANCE * np.eye(len(points))
        return self


class Gaussian(GaussianMixture):
    """One Gaussian with a full covariance: a mixture of one component."""

    def __init__(self) -> None:
        super().__init__(components=1)


def _moments(points: Floats, members: Floats) -> tuple[Floats, Floats]:
    """The mean and covariance of the points under each row of masses."""
    sums, squares = members @ points.T, np.zeros((len(members), len(points), len(points)))
    for run in runs(points.shape[1], _BLOCK // sums.size + 1):
        squares += (members[:, None, run] * points[:, run]) @ points[:, run].T
    mass = members.sum(axis=1)
    means, squares = sums / mass[:, None], squares / mass[:, None, None]
    return means, squares - means[:, :, None] * means[:, None]


def _split(points: Floats, members: Floats, components: int) -> Floats:
    """Halve the group that spreads most along one axis, until there are `components` groups."""
    groups = list(members[members.sum(axis=1) > _LEAST_WEIGHT])
    spreads = [_spread(points, group) for group in groups] if len(groups) < components else []
    while len(groups) < components:
        widest = int(np.argmax([scatter for scatter, _ in spreads]))
        (scatter, beyond), group = spreads[widest], groups[widest]
        if scatter < _NOISE_VARIANCE * group.sum():
            break
        groups[widest] = group * ~beyond
        groups.append(group * beyond)
        spreads[widest] = _spread(points, groups[widest])
        spreads.append(_spread(points, groups[-1]))
    return np.array(groups)


def _spread(points: Floats, masses: Floats) -> tuple[float, NDArray[np.bool_]]:
    """A group's mass times its variance along its principal axis, and the points past its mean."""
    (mean,), (covariance,) = _moments(points, masses[None])
    variances, axes = np.linalg.eigh(covariance)
    axis = axes[:, -1] * np.copysign(1, axes[:, -1].sum())
    return variances[-1] * masses.sum(), axis @ (points - mean[:, None]) > 0


def _as_points(colors: ArrayLike) -> Floats:
    """Colours as (channels, n), so that NumPy's inner loops are long."""
    return np.ascontiguousarray(as_colors(colors).T, float)
