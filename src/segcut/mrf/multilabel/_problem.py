"""A checked labelling problem, and the energy of its labellings."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array, broadcast, finite_array
from segcut._jit import kernel, uintp
from segcut.flow import _checks
from segcut.flow._runs import runs
from segcut.flow.neighbours import lattice_edges, lattice_steps, pair_slices

Labels = NDArray[np.int32]
Floats = NDArray[np.float64]

MAX_LABELS = 4096  # The distance table then takes 128 MB.
MAX_COSTS = 2**31 - 1
_MAX_INTEGER = 2**53
_BLOCK = 2**15
ROUNDING = 2.0**-48  # A difference below this share of its terms may be no difference.


class Sweep(NamedTuple):
    """Where a method stands after one more pass: its best labels and its best bound."""

    labels: Labels
    energy: float
    lower_bound: float | None
    converged: bool


@dataclass(frozen=True, eq=False)
class Problem:
    """Costs (nodes, labels), edges (m, 2), weights (m,) and distances, in the kernels' types."""

    shape: tuple[int, ...]
    costs: Floats
    edges: NDArray[np.int64]
    weights: Floats
    distance: Floats

    @classmethod
    def checked(
        cls,
        costs: ArrayLike,
        edges: ArrayLike | None,
        weights: ArrayLike,
        distance: ArrayLike | None,
        neighbours: int | None,
    ) -> "Problem":
        """Check the arguments of `minimize`. A lattice becomes a list of edges."""
        costs = as_array("costs", costs, MAX_COSTS)
        if costs.ndim < 2 or (edges is not None and costs.ndim > 2):
            needed = "(*lattice, labels)" if edges is None else "(nodes, labels) with edges"
            raise ValueError(f"costs must have shape {needed}, not {costs.shape}")
        shape, count = costs.shape[:-1], costs.shape[-1]
        if not 1 <= count <= MAX_LABELS:
            raise ValueError(f"costs must have 1 to {MAX_LABELS} labels, not {count}")
        costs = _floats("costs", costs, or_infinite=True).reshape(-1, count)
        weights = _floats("weights", weights)
        if weights.min(initial=0) < 0:
            raise ValueError(f"weights holds {weights.min()}; weights must be 0 or more")
        if edges is None:
            pairs, weights = lattice_edges(shape, neighbours), _along(shape, neighbours, weights)
        elif neighbours is not None:
            raise ValueError("neighbours is for lattices; leave it out when you give edges")
        else:
            pairs = _checks.edge_list(edges, len(costs))
        table = 1 - np.eye(count) if distance is None else _floats("distance", distance)
        if table.shape != (count, count):
            raise ValueError(f"distance has shape {table.shape}, but {(count, count)} is needed")
        return cls(
            shape, costs, pairs, _checks.capacities("weights", weights, (len(pairs),)), table
        )

    @cached_property
    def is_potts(self) -> bool:
        """Whether equal labels cost nothing, and all other pairs cost the same."""
        apart = max(self.distance.max(), 0)
        return np.array_equal(self.distance, apart * (1 - np.eye(len(self.distance))))

    def checked_labels(self, name: str, values: ArrayLike) -> Labels:
        """Return a flat copy of a caller's labelling."""
        labels, count = as_array(name, values), len(self.distance)
        if labels.shape != self.shape:
            raise ValueError(f"{name} has shape {labels.shape}, but {self.shape} is needed")
        if labels.size and labels.dtype.kind not in "bui":
            raise ValueError(f"{name} must hold integers, not {labels.dtype}")
        if labels.size and (labels.min() < 0 or labels.max() >= count):
            wrong = labels.min() if labels.min() < 0 else labels.max()
            raise ValueError(f"{name} names label {wrong}, but there are {count} labels, from 0")
        return labels.astype(np.int32).ravel()

    def commonest_first(self, labels: Labels) -> list[int]:
        """All labels, by how many nodes hold them."""
        counts = np.bincount(labels, minlength=len(self.distance))
        return np.argsort(-counts, kind="stable").tolist()

    def costs_of(self, labels: Labels) -> Floats:
        """Each node's cost for its label."""
        return self.costs.take(np.arange(0, self.costs.size, len(self.distance)) + labels)

    def energy(self, labels: Labels) -> float:
        """The sum of all costs. Edges are read in blocks, which stay in the cache."""
        total = self.costs_of(labels).sum()
        for start in range(0, len(self.edges), _BLOCK):
            first, second = labels.take(self.edges[start : start + _BLOCK]).T
            apart = self.distance.take(first * len(self.distance) + second)
            total += (self.weights[start : start + _BLOCK] * apart).sum()
        return float(total)

    def improves(self, labels: Labels, moved: Labels) -> bool:
        """Whether `moved` has less energy. Large terms that stay cannot hide a small gain."""
        nodes = np.flatnonzero(labels != moved)
        steps = self.costs[nodes, moved[nodes]] - self.costs[nodes, labels[nodes]]
        sums = np.array([steps.sum(), np.abs(steps).sum()])
        for run in runs(len(self.edges)):
            sums += _change(self.edges[run], self.weights[run], self.distance, labels, moved)
        change, size = sums
        return bool(change < -ROUNDING * size)


def _floats(name: str, values: ArrayLike, *, or_infinite: bool = False) -> Floats:
    array = finite_array(name, values, or_infinite=or_infinite)
    if array.dtype.kind in "ui" and array.size:
        size = max(int(array.max()), -int(array.min()))
        if size > _MAX_INTEGER:
            raise ValueError(f"{name} holds an integer of size {size}; the limit is 2**53")
    return np.require(array, np.float64, ["C", "W"])


def _along(shape: tuple[int, ...], neighbours: int | None, weights: Floats) -> Floats:
    """A lattice's weights, in the order of `lattice_edges`."""
    steps = lattice_steps(len(shape), neighbours)
    planes = broadcast("weights", weights, (len(steps), *shape))
    return np.concatenate([planes[k][pair_slices(step)[0]].ravel() for k, step in enumerate(steps)])


@kernel
def _change(
    edges: NDArray[np.int64],
    weights: Floats,
    distance: Floats,
    old: Labels,
    new: Labels,
) -> tuple[float, float]:
    """The sum of the edges' changes, and of their sizes."""
    change, size = 0.0, 0.0
    for edge in range(len(edges)):
        p, q = uintp(edges[edge, 0]), uintp(edges[edge, 1])
        if (old[p] != new[p]) | (old[q] != new[q]):
            step = weights[edge] * (distance[new[p], new[q]] - distance[old[p], old[q]])
            change, size = change + step, size + abs(step)
    return change, size
