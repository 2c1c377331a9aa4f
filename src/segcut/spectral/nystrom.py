"""Gaussian affinities between all pairs of many points, in linear memory."""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.spatial.distance import cdist

from segcut._arguments import checked_count
from segcut.features.clusters import MAX_CLUSTERS
from segcut.features.kmeans import fit_kmeans
from segcut.flow._runs import runs
from segcut.spectral._coarsen import Floats
from segcut.spectral._eigensolver import Effort
from segcut.spectral._long_calls import eigh, orthonormal
from segcut.spectral.graph import Graph, check_entries
from segcut.spectral.point_affinities import as_points, gaussian, scale_of

_RANK_LIMIT = 1e-10  # Eigenvalues under this share of the largest are rounding error.
_RUN = 1024  # Rows at a time, so that the factor is the only large array.


class Nystrom(Graph):
    """`gaussian_affinity` as ``factor @ factor.T`` (Fowlkes, Belongie, Chung and Malik 2004).

    It stands for the matrix in `embedding`, `partition`, `leading_clusters` and `ncut_value`.
    The approximation is close while each point lies within about `scale` of a landmark.

    Parameters
    ----------
    points : (n, features) array
    landmarks : int
        The number of k-means centres through which all pairs are compared.
    scale : float, optional
        As in `gaussian_affinity`.

    Examples
    --------
    >>> factor = Nystrom([[0], [1], [9]], scale=1).factor
    >>> (factor @ factor[0]).round(2).clip(0).tolist()
    [1.0, 0.61, 0.0]
    """

    def __init__(
        self, points: ArrayLike, landmarks: int = 200, *, scale: float | None = None
    ) -> None:
        rows = as_points(points)
        landmarks = min(checked_count("landmarks", landmarks, MAX_CLUSTERS), len(rows))
        check_entries(f"landmarks={landmarks}", len(rows) * landmarks)
        scale = scale_of(rows) if scale is None else scale
        centres = fit_kmeans(rows, landmarks).means

        def to_centres(some: Floats) -> Floats:
            return gaussian(cdist(some, centres, "sqeuclidean"), scale)

        values, axes = eigh(to_centres(centres))
        kept = values > _RANK_LIMIT * values[-1]
        whitening = axes[:, kept] / np.sqrt(values[kept])
        factor = np.empty((len(rows), kept.sum()))
        for run in runs(len(rows), _RUN):
            factor[run] = to_centres(rows[run]) @ whitening
        self._hold(factor)

    def _hold(self, factor: Floats) -> None:
        self.factor = factor
        # A point's affinity to itself is 1, however poorly the landmarks cover it.
        self.degrees = np.maximum(factor @ factor.sum(axis=0), 1)
        self.components = np.zeros(len(factor), np.int32)

    def __matmul__(self, vectors: Floats) -> Floats:
        return self.factor @ (self.factor.T @ vectors)

    def among(self, nodes: NDArray[np.intp]) -> Self:
        part = copy.copy(self)
        if len(nodes) < len(self):
            part._hold(self.factor[nodes])
        return part

    def cuts(self, labels: NDArray[Any]) -> Floats:
        sums = _sums(labels, self.factor)
        return (sums * (sums.sum(axis=0) - sums)).sum(axis=1).clip(0)

    def cuts_along(self, order: NDArray[np.intp]) -> Floats:
        total, cuts = self.factor.sum(axis=0), np.empty(len(self))
        sums = np.zeros((1, len(total)))
        for run in runs(len(self), _RUN):
            sums = sums[-1] + self.factor[order[run]].cumsum(axis=0)
            cuts[run] = np.einsum("nr,nr->n", sums, total - sums)
        return cuts[:-1].clip(0)

    def eigenpairs(self, count: int, effort: Effort) -> tuple[Floats, Floats, float]:
        root = np.sqrt(self.degrees)[:, None]
        mean = self.factor.sum(axis=0) / self.degrees.sum()

        def normalised(run: slice) -> Floats:
            """Rows of the factor of D^-1/2 W D^-1/2, with the constant vector taken out."""
            return self.factor[run] / root[run] - root[run] * mean

        gram = sum(rows.T @ rows for rows in map(normalised, runs(len(self), _RUN)))
        gains, axes = eigh(np.asarray(gram))
        rank = min(count, int((gains > _RANK_LIMIT).sum()))
        found = np.vstack(
            [normalised(run) @ axes[:, ::-1][:, :rank] for run in runs(len(self), _RUN)]
        )
        # Past the factor's rank, any vector orthogonal to those has the value 1.
        rest = np.random.default_rng(0).standard_normal((len(self), count - rank))
        basis = orthonormal(np.hstack([root, found, rest]))
        values = 1 - np.pad(gains[::-1][:rank], (0, count - rank))
        return values.clip(0), basis[:, 1:] / root, 0.0


def _sums(labels: NDArray[Any], rows: Floats) -> Floats:
    return sparse.csr_array((np.ones(len(rows)), (labels, np.arange(len(rows))))) @ rows
