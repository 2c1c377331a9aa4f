"""Minimise and score energies with many labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_choice, checked_count
from segcut._display import labels_as_png
from segcut.flow import Progress
from segcut.mrf.multilabel import _messages, _moves
from segcut.mrf.multilabel._problem import Labels, Problem

_MOVES, _MESSAGES = ("expansion", "swap"), ("trws", "bp")


@dataclass(frozen=True, eq=False)
class Labelling:
    """The best labels that `minimize` found.

    Attributes
    ----------
    labels : array of int32
        From 0, shaped like `costs` without its last axis.
    energy : float
        The energy of `labels`.
    lower_bound : float or None
        From TRW-S: no labelling has less energy.
    trace : tuple of float
        The least energy so far, at the start and after each sweep.
    converged : bool
        False if the method was still at work when `iterations` ran out.
    """

    labels: NDArray[np.int32]
    energy: float
    lower_bound: float | None
    trace: tuple[float, ...]
    converged: bool

    def _repr_png_(self) -> bytes | None:
        return labels_as_png(self.labels)


def minimize(
    costs: ArrayLike,
    edges: ArrayLike | None = None,
    weights: ArrayLike = 1,
    method: str = "expansion",
    *,
    distance: ArrayLike | None = None,
    neighbours: int | None = None,
    start: ArrayLike | None = None,
    iterations: int = 100,
    progress: Progress | None = None,
) -> Labelling:
    """Label the nodes of a graph or a lattice, for a low value of the energy::

        E(x) = sum_p costs[p, x_p]  +  sum_pq weights[pq] * distance[x_p, x_q]

    Parameters
    ----------
    costs : (nodes, labels) array, or (*shape, labels) for a lattice
        +inf forbids a label at a node.
    edges : (m, 2) array of int, optional
        Pairs of nodes. They may repeat. None means the lattice.
    weights : number or array
        0 or more. One an edge; on a lattice, an array that broadcasts to (steps, *shape), like
        the capacity of a `flow.Lattice`.
    method : {"expansion", "swap", "trws", "bp"}
        Alpha-expansion needs `distance` to be a metric, and alpha-beta swap a semi-metric.
        TRW-S, which also gives a lower bound, and belief propagation take any table.
    distance : (labels, labels) array, optional
        By default Potts: 1 between different labels.
    neighbours : int, optional
        For a lattice: 4 or 8 in a plane; 6, 18 or 26 in a volume. By default, two an axis.
    start : array of int, optional
        Labels that the result is no worse than. By default, and in place of a forbidden one,
        each node's cheapest.
    iterations : int
        The most sweeps over all moves or all messages.
    progress : callable, optional
        Told a rough fraction done several times a second. It may raise to cancel.

    Examples
    --------
    >>> costs = [[0, 5, 5], [2, 2, 1], [0, 5, 5], [9, 0, 9]]
    >>> best = minimize(costs, [[0, 1], [1, 2], [2, 3]], 2)
    >>> best.labels.tolist(), best.energy
    ([0, 0, 0, 1], 4.0)
    """
    checked_choice("method", method, _MOVES + _MESSAGES)
    iterations = checked_count("iterations", iterations)
    problem = Problem.checked(costs, edges, weights, distance, neighbours)
    if method in _MOVES:
        _moves.check_distance(problem, method)
    labels = _first_labels(problem, start)
    trace = [problem.energy(labels)]

    def report(fraction: float) -> None:
        done = len(trace) - 1 + fraction
        if progress:  # Moves end after a few sweeps, each shorter than the last.
            progress(1 - 0.5**done if method in _MOVES else done / iterations)

    family = _moves if method in _MOVES else _messages
    for sweep in family.sweeps(problem, labels, method, report if progress else None):
        trace.append(sweep.energy)
        if sweep.converged or len(trace) > iterations:
            break
    if progress:
        progress(1.0)
    labels = sweep.labels.reshape(problem.shape)
    return Labelling(labels, sweep.energy, sweep.lower_bound, tuple(trace), sweep.converged)


def labelling_energy(
    labels: ArrayLike,
    costs: ArrayLike,
    edges: ArrayLike | None = None,
    weights: ArrayLike = 1,
    *,
    distance: ArrayLike | None = None,
    neighbours: int | None = None,
) -> float:
    """Score `labels`, from 0, with the energy that the same arguments give to `minimize`.

    Examples
    --------
    >>> labelling_energy([0, 1], [[1, 5], [5, 2]], [[0, 1]], 10)
    13.0
    """
    problem = Problem.checked(costs, edges, weights, distance, neighbours)
    return problem.energy(problem.checked_labels("labels", labels))


def _first_labels(problem: Problem, start: ArrayLike | None) -> Labels:
    cheapest = problem.costs.argmin(axis=1).astype(np.int32)
    for node in np.flatnonzero(problem.costs_of(cheapest) == np.inf):
        raise ValueError(f"costs forbids every label at node {node}")
    if start is None:
        return cheapest
    labels = problem.checked_labels("start", start)
    return np.where(problem.costs_of(labels) < np.inf, labels, cheapest)
