"""Any submodular cost on pairs of pixels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import broadcast, finite_array
from segcut.flow import _checks
from segcut.flow._runs import runs
from segcut.flow.network import MAX_NODES
from segcut.mrf.builder import Builder
from segcut.mrf.energy import Term


class Pairwise(Term):
    """``sum over edges (i, j) of E[z_i, z_j]``, where z is 1 for foreground.

    Parameters
    ----------
    edges : (m, 2) array of int
        Flat pixel numbers; `segcut.flow.lattice_edges` lists those of a grid.
    e00, e01, e10, e11 : (m,) arrays or numbers
        Each edge's table. Agreeing must not cost more: ``e00 + e11 <= e01 + e10``.
    name : str
        The term's key in a score.
    """

    shape = None

    def __init__(
        self,
        edges: ArrayLike,
        e00: ArrayLike,
        e01: ArrayLike,
        e10: ArrayLike,
        e11: ArrayLike,
        *,
        name: str = "pairwise",
    ) -> None:
        self.name = name
        self.edges = _checks.edge_list(edges, MAX_NODES)
        given = {"e00": e00, "e01": e01, "e10": e10, "e11": e11}
        self.table = [
            broadcast(key, finite_array(key, costs).astype(float), (len(self.edges),))
            for key, costs in given.items()
        ]
        for run in runs(len(self.edges)):
            _check_submodular(np.array([costs[run] for costs in self.table]), run.start)

    def score(self, mask: NDArray[np.bool_]) -> float:
        edges, total = _checks.edge_list(self.edges, mask.size), 0.0
        for run in runs(len(edges)):
            first, second = mask.take(edges[run]).T
            total += np.choose(2 * first + second, [costs[run] for costs in self.table]).sum()
        return total

    def add_to(self, builder: Builder) -> None:
        unary = np.zeros(builder.seeds.size)
        edges = _checks.edge_list(self.edges, len(unary))
        for run in runs(len(edges)):
            (first, second), (e00, e01, e10, e11) = edges[run].T, (row[run] for row in self.table)
            # Charge e11 - e00 to the first pixel. What is left costs only where the labels differ,
            # and if one of its two entries is negative, that moves to the pixels too.
            forward, backward = e01 - e00, e10 - e11
            moved = np.minimum(backward, 0) - np.minimum(forward, 0)
            np.add.at(unary, first, e11 - e00 + moved)
            np.subtract.at(unary, second, moved)
            builder.add_edges(
                first, second, np.maximum(forward + moved, 0), np.maximum(backward - moved, 0)
            )
        builder.add_unary(unary.reshape(builder.seeds.shape), np.array(0))


def _check_submodular(table: NDArray[np.float64], first_edge: int) -> None:
    agree, differ = table[0] + table[3], table[1] + table[2]
    rounding = 4 * np.finfo(float).eps * np.abs(table).sum(axis=0)
    for edge in np.flatnonzero(agree > differ + rounding):
        raise ValueError(
            f"the table of edge {first_edge + edge} is not submodular, so no cut can minimise it: "
            f"e00 + e11 = {agree[edge]:g} exceeds e01 + e10 = {differ[edge]:g}"
        )
