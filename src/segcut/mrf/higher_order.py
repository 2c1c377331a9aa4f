"""The higher-order function of thesis 4.2, and the P^n Potts model (4.3)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array, broadcast, finite_array
from segcut._pixels import MAX_PIXELS
from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED
from segcut.mrf.builder import Builder
from segcut.mrf.energy import Term


class HigherOrder(Term):
    """``sum over cliques of min(theta_0 + sum w0 * (1 - x), theta_1 + sum w1 * x, theta_max)``

    x is 1 for foreground. So a clique pays for its background pixels, or for its foreground
    pixels, or a flat price, whichever is least. For cliques that overlap, add several terms.

    Parameters
    ----------
    cliques : array of int shaped like the image
        Each pixel's clique, numbered from 0. A negative entry belongs to none.
    w0, w1 : arrays shaped like the image, or numbers
        Finite, and 0 or more.
    theta_0, theta_1, theta_max : (cliques,) arrays or numbers
        Of any size or sign. `theta_max` may be infinite.
    name : str
        The term's key in a score.

    Examples
    --------
    >>> HigherOrder([0, 0, 0, 0, 1], theta_max=1.5).value([True, True, False, False, True])
    1.5
    """

    def __init__(
        self,
        cliques: ArrayLike,
        *,
        w0: ArrayLike = 1,
        w1: ArrayLike = 1,
        theta_0: ArrayLike = 0,
        theta_1: ArrayLike = 0,
        theta_max: ArrayLike = np.inf,
        name: str = "higher order",
    ) -> None:
        labels = as_array("cliques", cliques, MAX_PIXELS)
        if labels.dtype.kind not in "ui" or labels.max(initial=0) > labels.size:
            raise ValueError("cliques must hold integers, none above the number of pixels")
        self.name, self.shape = name, labels.shape
        self._members = np.flatnonzero(labels >= 0)
        self._clique = labels.take(self._members).astype(np.intp)
        self._w0, self._w1 = (
            _broadcast(key, w, labels.shape).take(self._members)
            for key, w in (("w0", w0), ("w1", w1))
        )
        if np.any(self._w0 < 0) or np.any(self._w1 < 0):
            raise ValueError("w0 and w1 must be 0 or more, or no cut can minimise the term")
        count = (int(self._clique.max(initial=-1)) + 1,)
        self._theta_0 = _broadcast("theta_0", theta_0, count)
        self._theta_1 = _broadcast("theta_1", theta_1, count)
        self._theta_max = _broadcast("theta_max", theta_max, count, or_infinite=True)

    @classmethod
    def potts(cls, cliques: ArrayLike, weight: ArrayLike = 1) -> "HigherOrder":
        """The P^n Potts model: each clique pays its `weight` unless all its pixels agree."""
        weight = finite_array("weight", weight)
        if weight.min(initial=0) < 0:
            raise ValueError("weight must be 0 or more")
        most = weight.max(initial=0)
        return cls(cliques, w0=most, w1=most, theta_max=weight, name="potts")

    def score(self, mask: NDArray[np.bool_]) -> float:
        is_object = mask.take(self._members)
        return float(
            np.minimum.reduce([*self._prices(~is_object, is_object), self._theta_max]).sum()
        )

    def add_to(self, builder: Builder) -> None:
        """Figure 4.3: a node chooses the first price, and another refuses the second."""
        seeds = builder.seeds.take(self._members)
        is_free, clique = seeds == UNMARKED, self._clique
        least = self._prices(seeds == BACKGROUND, seeds == FOREGROUND)
        most = self._prices(seeds != FOREGROUND, seeds != BACKGROUND)
        cap = np.minimum.reduce([*most, self._theta_max])
        first, second = (np.minimum(price, cap) for price in least)

        # Where fixed pixels have ruled one price out and the cap is out of reach, the other is
        # a plain sum. Most cliques then need no edges.
        only_first = (second == cap) & (most[0] == cap)
        only_second = (first == cap) & (most[1] == cap) & ~only_first
        costs = np.zeros(builder.seeds.shape)
        costs.put(self._members, self._w1 * only_second[clique] - self._w0 * only_first[clique])
        builder.add_unary(costs, np.array(0))

        # Table 4.1, with as much of the edge between the two nodes moved to their own costs as
        # leaves "both prices" no bargain. A heavy edge would coarsen the solver's unit.
        base = np.minimum(first, second)
        shared = self._sums(np.minimum(self._w0, self._w1) * is_free)
        moved = np.clip((first + second + shared) / 2, np.maximum(first, second), cap) - base
        takes_first = builder.add_nodes(first - base - moved)
        refuses_second = builder.add_nodes(moved - (second - base))
        if np.any(capped := cap - base > moved):
            rest = (cap - base - moved)[capped]
            builder.add_edges(takes_first[capped], refuses_second[capped], rest, 0)
        at = np.flatnonzero(is_free & ((first < cap) & ~only_first)[clique])
        builder.add_edges(self._members[at], takes_first[clique[at]], self._w0[at], 0)
        at = np.flatnonzero(is_free & ((second < cap) & ~only_second)[clique])
        builder.add_edges(refuses_second[clique[at]], self._members[at], self._w1[at], 0)

    def _prices(self, off: NDArray[np.bool_], on: NDArray[np.bool_]) -> list[NDArray[Any]]:
        """Each clique's first and second price, if these members are off and on the object."""
        return [
            self._theta_0 + self._sums(self._w0 * off),
            self._theta_1 + self._sums(self._w1 * on),
        ]

    def _sums(self, weights: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(self._clique, weights, len(self._theta_0))


def _broadcast(
    name: str, values: ArrayLike, shape: tuple[int, ...], *, or_infinite: bool = False
) -> NDArray[np.float64]:
    array = finite_array(name, values, or_infinite=or_infinite)
    return broadcast(name, array.astype(float, copy=False), shape)
