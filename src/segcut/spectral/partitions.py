"""Normalized cuts of any affinity (Shi and Malik 2000)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array, checked_choice, checked_count
from segcut.flow import Progress
from segcut.mrf import Binning
from segcut.spectral._coarsen import Floats
from segcut.spectral._rotation import rotated_labels
from segcut.spectral.eigenvectors import check_size, embedding
from segcut.spectral.graph import Graph, as_graph

MAX_CLUSTERS = {"k-way": 256, "recursive": 4096}
_CANDIDATES = 3  # The best threshold is not always on the first eigenvector.
_TOLERANCE = 0.05  # A cut needs fewer digits than an embedding does.


class Partition(NamedTuple):
    """Groups of nodes.

    Attributes
    ----------
    labels : (n,) array of int32
        From 0, in order of first appearance.
    ncut : float
        Their `ncut_value`.
    converged : bool
        Whether the eigenvectors behind them did.
    """

    labels: NDArray[np.int32]
    ncut: float
    converged: bool

    @classmethod
    def of(cls, graph: Graph, labels: NDArray[Any], converged: bool) -> "Partition":
        """Renumber the labels, and score them."""
        return cls(Binning(labels).index, ncut_value(graph, labels), converged)


def ncut_value(affinity: Any, labels: ArrayLike) -> float:
    """The sum over groups A of ``cut(A, not A) / assoc(A, all)``. `labels` has one integer a node.

    >>> path = np.eye(4, k=1) + np.eye(4, k=-1)
    >>> round(ncut_value(path, [0, 0, 1, 1]), 3)
    0.667
    """
    graph, array = as_graph(affinity), as_array("labels", labels)
    if array.dtype.kind not in "bui" or array.size != len(graph):
        raise ValueError(
            f"labels must hold {len(graph):,} integers, not {array.size:,} of {array.dtype}"
        )
    index = Binning(array.ravel()).index
    return float((graph.cuts(index) / np.bincount(index, graph.degrees)).sum())


def partition(
    affinity: Any, clusters: int, *, method: str = "k-way", progress: Progress | None = None
) -> Partition:
    """Split a graph into `clusters` of low `ncut_value`, or into single nodes if it has fewer.

    Components come apart first. If there are too many, the lightest share the last group.

    Parameters
    ----------
    affinity : (n, n) array, sparse matrix or Nystrom
    clusters : int
    method : "k-way" or "recursive"
        "k-way" rotates `clusters` eigenvectors towards indicators (Yu and Shi 2003). "recursive"
        tries every threshold on each group's first eigenvectors, and makes the cut that raises
        the whole graph's value least.
    progress : callable, optional
        Told the fraction done from time to time. It may raise to cancel.

    Examples
    --------
    >>> path = np.eye(6, k=1) + np.eye(6, k=-1)
    >>> partition(path, 3).labels.tolist()
    [0, 0, 1, 1, 2, 2]
    """
    graph = as_graph(affinity)
    clusters = checked_clusters("clusters", clusters, len(graph), method)
    if clusters == len(graph):
        return Partition.of(graph, np.arange(clusters), True)
    volumes = np.bincount(graph.components, graph.degrees)
    rank = np.argsort(np.argsort(-volumes, kind="stable"))
    labels, converged = np.minimum(rank, clusters - 1)[graph.components], True
    if method == "k-way" and len(volumes) < clusters:
        check_size("clusters", clusters, len(graph))
        found = embedding(graph, clusters - 1, tolerance=_TOLERANCE, progress=progress)
        constant = np.full(len(graph), graph.unit**-0.5 * volumes.sum() ** -0.5)
        labels = rotated_labels(np.c_[constant, found.vectors], int(graph.degrees.argmax()))
        converged, progress = found.converged, None
    # This also makes up for groups that the rotation left empty.
    converged &= _split_until(graph, labels, clusters, progress)
    return Partition.of(graph, labels, converged)


def checked_clusters(name: str, clusters: int, nodes: int, method: str) -> int:
    """Check a request for a partition, and return the number of groups that it will have."""
    most = MAX_CLUSTERS[checked_choice("method", method, MAX_CLUSTERS)]
    if checked_count(name, clusters) >= nodes:
        return nodes
    return checked_count(name, clusters, most)


class _Split(NamedTuple):
    rise: float  # In the whole graph's Ncut value.
    leaving: NDArray[np.intp]
    converged: bool


def _split_until(
    graph: Graph, labels: NDArray[Any], clusters: int, progress: Progress | None
) -> bool:
    """Cut groups in two, in place, until there are `clusters`. Tell whether all converged."""
    splits: dict[int, _Split] = {}
    converged = True
    for new in range(labels.max() + 1, clusters):
        for label in sorted(set(range(new)) - set(splits)):
            splits[label] = _best_split(graph, labels == label)
            converged &= splits[label].converged
        cheapest = min(splits, key=lambda label: splits[label].rise)
        labels[splits.pop(cheapest).leaving] = new
        if progress:
            progress(np.log(new + 1) / np.log(clusters))  # Groups get ever smaller.
    return converged


def _best_split(graph: Graph, inside: NDArray[np.bool_]) -> _Split:
    nodes = np.flatnonzero(inside)
    if len(nodes) == 1:
        return _Split(np.inf, nodes, True)
    group, degrees, leaks = graph.among(nodes), graph.degrees[nodes], graph.leaks(inside)
    vectors, converged = _candidates(group)
    splits = []
    for vector in vectors.T:
        order = np.argsort(vector, kind="stable")
        cuts = group.cuts_along(order)
        sides = zip(_both_sides(leaks[order]), _both_sides(degrees[order]), strict=True)
        values = np.sum([(cuts + leak) / volume for leak, volume in sides], axis=0)
        rise = values.min() - leaks.sum() / degrees.sum()
        splits.append(_Split(rise, nodes[order[: values.argmin() + 1]], converged))
    return min(splits, key=lambda split: split.rise)


def _candidates(group: Graph) -> tuple[Floats, bool]:
    """Vectors to threshold: the heaviest component's eigenvectors, and its indicator.

    Earlier cuts leave crumbs, whose zero eigenvalues would crowd out all others.
    """
    main = group.components == np.bincount(group.components, group.degrees).argmax()
    count = min(_CANDIDATES, int(main.sum()) - 1)
    vectors, converged = np.zeros((len(group), count)), True
    if count:
        found = embedding(group.among(np.flatnonzero(main)), count, tolerance=_TOLERANCE)
        vectors[main], converged = found.vectors, found.converged
    return vectors if main.all() else np.c_[main, vectors], converged


def _both_sides(values: Floats) -> tuple[Floats, Floats]:
    """The sums before and after each gap between two values."""
    return values.cumsum()[:-1], values[::-1].cumsum()[-2::-1]
