"""Sequential min-sum message passing: TRW-S (Kolmogorov, 2006) and belief propagation.

Nodes are visited in order, forwards and then backwards. An edge keeps one message, the one for
whichever of its ends comes next. The two methods differ only in how much of its belief a node
sends on: all of it, or an equal part for each chain that runs through the node.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut.flow import Progress
from segcut.mrf.multilabel._message_kernels import Field, visit
from segcut.mrf.multilabel._problem import Floats, Labels, Problem, Sweep

_STEPS_A_CALL = 1 << 24  # Some tens of milliseconds, after which Python can see Ctrl-C.
_CLOSED_GAP = 1e-13  # Energy and bound agree but for rounding.
# Messages have settled when their level moves by less than this share in so many sweeps.
_SETTLED, _WINDOW = 1e-6, 10


def sweeps(
    problem: Problem, labels: Labels, method: str, progress: Progress | None
) -> Iterator[Sweep]:
    """Pass messages again and again. `progress` is told the fraction of each sweep."""
    field, floor, is_forest = _field(problem, is_reweighted=method == "trws")
    energy, bound = problem.energy(labels), -math.inf
    levels: list[float] = []
    while True:
        previous = field.labels.copy()
        levels.append(_sweep(field, progress))
        if problem.improves(labels, field.labels):
            labels = field.labels.copy()
            energy = problem.energy(labels)
        recent = levels[-_WINDOW - 1 :]
        settled = len(recent) > _WINDOW and np.ptp(recent) <= _SETTLED * abs(levels[-1])
        repeats = np.array_equal(previous, field.labels)
        if method == "trws":
            bound = min(max(bound, floor + levels[-1]), energy)
            is_optimal = repeats and energy - bound <= _CLOSED_GAP * abs(levels[-1])
            yield Sweep(labels, energy, bound, bool(is_forest or is_optimal or settled))
        else:
            yield Sweep(labels, energy, None, bool(is_forest or (settled and repeats)))


def _sweep(field: Field, progress: Progress | None) -> float:
    """Pass backwards, then forwards to read labels. Return the level of the backward pass."""
    nodes, levels = len(field.order), [0.0, 0.0]
    for is_forward in False, True:
        done = 0
        while done < nodes:
            done, level = visit(field, is_forward, done, _STEPS_A_CALL)
            levels[is_forward] += level
            if progress:
                progress((is_forward + done / nodes) / 2)
    return levels[0]


def _field(problem: Problem, *, is_reweighted: bool) -> tuple[Field, float, bool]:
    """Return the field, the constant taken out of its costs, and whether it has no loops."""
    from scipy import sparse
    from scipy.sparse import csgraph

    (nodes, count), distance = problem.costs.shape, problem.distance
    order, later = np.arange(nodes), _towards_later(problem.edges, problem.weights, nodes)
    is_forest = later.nnz < nodes and (
        later.nnz == nodes - csgraph.connected_components(abs(later), directed=False)[0]
    )
    if is_forest:  # Breadth first, each node follows just one neighbour, and one sweep is exact.
        order = csgraph.reverse_cuthill_mckee(abs(later))[::-1].astype(np.int64)
        later = _towards_later(np.argsort(order)[problem.edges], problem.weights, nodes)
    numbers: Any = sparse.csr_array(
        (np.arange(later.nnz), later.indices, later.indptr), later.shape
    )
    earlier = numbers.tocsc()
    chains = np.maximum(np.maximum(np.diff(later.indptr), np.diff(earlier.indptr)), 1)

    costs = problem.costs
    if distance.diagonal().any():
        loops = problem.edges[:, 0] == problem.edges[:, 1]
        looped = np.bincount(problem.edges[loops, 0], problem.weights[loops], nodes)
        costs = costs + np.outer(looped, distance.diagonal())
    least = costs.min(axis=1)
    field = Field(
        order=order,
        costs=costs,
        least=least,
        portion=1 / chains if is_reweighted and not is_forest else np.ones(nodes),
        row_start=np.array([earlier.indptr, later.indptr], np.int64),
        row_edges=np.array([earlier.data, numbers.data], np.int64),
        earlier_node=order[earlier.indices],
        weights=later.data.view(float).reshape(-1, 2),
        distance=distance,
        transposed=distance.T.copy(),
        is_potts=problem.is_potts,
        messages=np.zeros((later.nnz, count)),
        labels=np.zeros(nodes, np.int32),
        belief=np.empty(count),
        scratch=np.empty(count),
    )
    return field, float(least.sum()), is_forest


def _towards_later(edges: NDArray[np.int64], weights: Floats, nodes: int) -> Any:
    """The sparse matrix from each node to its later neighbours, with repeated edges summed.

    The imaginary part is the weight that was given in this direction, and the real part the rest.
    """
    from scipy import sparse

    first, second = edges.T.astype(np.int32)
    both_ways = np.stack([weights * (first > second), weights * (first < second)], axis=1)
    ends = np.minimum(first, second), np.maximum(first, second)
    matrix = sparse.csr_array((both_ways.view(complex).ravel(), ends), (nodes, nodes))
    matrix.eliminate_zeros()
    return matrix
