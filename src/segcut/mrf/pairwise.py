"""Any submodular cost on pairs of pixels."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut.flow import _checks
from segcut.flow.network import MAX_NODES
from segcut.mrf._costs import finite_array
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
        self.table = np.empty((4, len(self.edges)))
        for row, (key, values) in enumerate(
            {"e00": e00, "e01": e01, "e10": e10, "e11": e11}.items()
        ):
            self.table[row] = _checks.broadcast(key, finite_array(key, values), (len(self.edges),))
        agree, differ = self.table[0] + self.table[3], self.table[1] + self.table[2]
        rounding = 4 * np.finfo(float).eps * np.abs(self.table).sum(axis=0)
        if np.any(wrong := agree > differ + rounding):
            edge = int(np.argmax(wrong))
            raise ValueError(
                f"the table of edge {edge} is not submodular, so no cut can minimise it: "
                f"e00 + e11 = {agree[edge]:g} exceeds e01 + e10 = {differ[edge]:g}"
            )

    def score(self, mask: NDArray[np.bool_]) -> float:
        first, second = mask.ravel()[_checks.edge_list(self.edges, mask.size)].T
        return float(self.table[2 * first + second, np.arange(len(self.edges))].sum())

    def add_to(self, builder: Builder) -> None:
        shape = builder.layout.image_shape
        pixels = math.prod(shape)
        first, second = _checks.edge_list(self.edges, pixels).T
        e00, e01, e10, e11 = self.table
        # Charge e11 - e00 to the first pixel. What is left costs only where the labels differ,
        # and if one of its two entries is negative, that moves to the pixels too.
        forward, backward = e01 - e00, e10 - e11
        moved = np.minimum(backward, 0) - np.minimum(forward, 0)
        unary = np.bincount(first, e11 - e00 + moved, pixels) - np.bincount(second, moved, pixels)
        builder.add_unary(unary.reshape(shape), np.array(0))
        builder.add_edges(
            first, second, np.maximum(forward + moved, 0), np.maximum(backward - moved, 0)
        )
