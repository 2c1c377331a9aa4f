"""The eigenvectors that relax the normalized cut."""

import logging
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import checked_count, checked_weight
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.spectral._coarsen import Floats
from segcut.spectral._eigensolver import Effort
from segcut.spectral.graph import Graph, as_graph

MAX_VECTORS = 512
_ANY_VECTORS = 4000  # A graph of so few nodes may have all of its vectors.
MAX_NUMBERS = 50_000_000  # Nodes times vectors.
_SMALL, _TIGHT, _LOOSE = 10_000, 1e-9, 3e-3  # Small graphs can afford a tight tolerance.


class Embedding(tuple[Floats, Floats]):
    """The pair ``(values, vectors)``, which also tells how good it is.

    Attributes
    ----------
    error : float
        An estimate of the relative error in the sum of the values.
    converged : bool
        Whether that is within the tolerance.
    """

    error: float
    converged: bool

    def __new__(cls, pair: tuple[Floats, Floats], error: float = 0, converged: bool = True) -> Self:
        self = super().__new__(cls, pair)
        self.error, self.converged = error, converged
        return self

    @property
    def values(self) -> Floats:
        return self[0]

    @property
    def vectors(self) -> Floats:
        return self[1]


def embedding(
    affinity: Any,
    k: int,
    *,
    tolerance: float | None = None,
    iterations: int = 200,
    progress: Progress | None = None,
) -> Embedding:
    """Solve ``(D - W) v = value * D v`` for the `k` smallest values after the constant vector's.

    Parameters
    ----------
    affinity : (n, n) array, sparse matrix or Nystrom
        W, which is symmetric and not negative. D holds its row sums. A node with no edges is
        given a loop as heavy as the heaviest edge.
    k : int
        Less than n.
    tolerance : float, optional
        The relative error allowed in the sum of the values. By default 1e-9 for up to 10,000
        nodes, and 0.003 for more. 0.1 gives a quick, rough answer.
    iterations : int
        If that many do not reach the tolerance, a warning is logged and `converged` is False.
    progress : callable, optional
        Told the fraction done at each iteration. It may raise to cancel.

    Returns
    -------
    values : (k,) array
        In rising order. A graph of c components starts with c - 1 zeros, whose vectors part one
        component from all lighter ones, the heaviest first.
    vectors : (n, k) array
        ``vectors.T @ D @ vectors`` is the identity. Each one's entry of most weight, that is of
        largest ``D v**2``, is positive; of entries that tie, the first.

    Examples
    --------
    >>> path = np.eye(4, k=1) + np.eye(4, k=-1)
    >>> values, vectors = embedding(path, 1)
    >>> values.round(3).tolist(), np.sign(vectors[:, 0]).tolist()
    ([0.5], [1.0, 1.0, -1.0, -1.0])
    """
    graph = as_graph(affinity)
    size = len(graph)
    if (k := checked_count("k", k)) >= size:
        raise ValueError(f"k must be less than the number of nodes, {size:,}, but is {k:,}")
    check_size("k", k, size)
    if tolerance is None:
        tolerance = _TIGHT if size <= _SMALL else _LOOSE
    tolerance = checked_weight("tolerance", tolerance)
    effort = Effort(tolerance, checked_count("iterations", iterations), progress)

    values, vectors, error = _by_component(graph, k, effort)
    for vector in vectors.T:
        weight = graph.degrees * np.square(vector)
        vector *= np.sign(vector[np.argmax(weight >= (1 - 1e-6) * weight.max())]) / graph.unit**0.5
    if error > tolerance:
        logging.getLogger("segcut").warning(
            "The eigenvectors did not converge: their values may be %.2g%% too high.", 100 * error
        )
    if progress:
        progress(1.0)
    return Embedding((values, vectors), error, error <= tolerance)


def check_size(name: str, count: int, nodes: int) -> None:
    """Refuse more vectors than time and memory allow."""
    if nodes > _ANY_VECTORS and count > (most := min(MAX_VECTORS, MAX_NUMBERS // nodes)):
        raise ValueError(f"{name} is {count:,}, but the limit for {nodes:,} nodes is {most}")


def _by_component(graph: Graph, k: int, effort: Effort) -> tuple[Floats, Floats, float]:
    """Each eigenvector is constant on every component, or else zero outside one."""
    volumes = np.bincount(graph.components, graph.degrees)
    if len(volumes) == 1:
        values, vectors, error = graph.eigenpairs(k, effort)
        return values, np.asfortranarray(vectors), error
    values, vectors = np.zeros(k), np.zeros((len(graph), k), order="F")
    zeros = min(k, len(volumes) - 1)
    vectors[:, :zeros] = _contrasts(volumes, zeros)[graph.components]
    found, error = [], 0.0
    for component in range(len(volumes) if zeros < k else 0):
        nodes = np.flatnonzero(graph.components == component)
        if count := min(k - zeros, len(nodes) - 1):
            share = effort._replace(progress=part_of(effort.progress, component, len(volumes)))
            *pairs, own_error = graph.among(nodes).eigenpairs(count, share)
            found += [(pairs[0][i], nodes, pairs[1][:, i]) for i in range(count)]
            error = max(error, own_error)
    found.sort(key=lambda each: each[0])
    for column, (value, nodes, vector) in enumerate(found[: k - zeros], zeros):
        values[column], vectors[nodes, column] = value, vector
    return values, vectors, error


def _contrasts(volumes: NDArray[Any], count: int) -> Floats:
    """Orthonormal columns, a row a component. Each sets one against all that are lighter."""
    order = np.argsort(-volumes, kind="stable")
    table = np.zeros((len(volumes), count))
    for column in range(count):
        own, rest = volumes[order[column]], volumes[order[column + 1 :]].sum()
        table[order[column], column] = np.sqrt(rest / (own + rest)) / np.sqrt(own)
        table[order[column + 1 :], column] = -np.sqrt(own / (own + rest)) / np.sqrt(rest)
    return table
