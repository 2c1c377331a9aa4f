"""Binary energies as sums of terms."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import finite_array
from segcut._display import labels_as_png
from segcut._prompts import FOREGROUND, as_seeds
from segcut.flow import Progress
from segcut.mrf.builder import Builder


@dataclass(frozen=True, eq=False)
class Minimum:
    """The best labelling found.

    Attributes
    ----------
    mask : array of bool
        True for foreground.
    energy, terms
        Its energy, and each term's part in that.
    lower_bound : float or None
        No labelling has less energy. Only a minimiser that is not exact may give one.
    trace : tuple of float
        The energy at the start and after each step of a descent.
    converged : bool
        False if a descent ran out of iterations.
    """

    mask: NDArray[np.bool_] = field(repr=False)
    energy: float
    terms: dict[str, float]
    lower_bound: float | None = None
    trace: tuple[float, ...] = ()
    converged: bool = True

    def _repr_png_(self) -> bytes | None:
        return labels_as_png(self.mask)


class Energy:
    """A sum of terms, made by adding them with ``+``.

    Examples
    --------
    >>> from segcut.mrf import Pairwise, Unary
    >>> energy = Unary([-3, 1, -3, 2]) + Pairwise([[0, 1], [1, 2], [2, 3]], 0, 1, 1, 0)
    >>> best = energy.minimize()
    >>> best.mask.tolist(), best.terms
    ([True, True, True, False], {'unary': -5.0, 'pairwise': 1.0})
    """

    shape: tuple[int, ...] | None
    """The shape of a labelling, or None if the terms leave it open."""

    def __init__(self, parts: Iterable["Term"]) -> None:
        self._parts = tuple(parts)
        shapes = {part.shape for part in self._parts} - {None}
        if len(shapes) > 1:
            found = ", ".join(f"{part.name} has {part.shape}" for part in self._parts)
            raise ValueError(f"the terms disagree on the shape: {found}")
        self.shape = shapes.pop() if shapes else None

    @property
    def parts(self) -> tuple["Term", ...]:
        """The terms."""
        return self._parts

    def __add__(self, other: "Energy") -> "Energy":
        if not isinstance(other, Energy):
            return NotImplemented
        return Energy(self.parts + other.parts)

    def terms(self, mask: ArrayLike) -> dict[str, float]:
        """Score a labelling term by term, in float64. Terms of one name are added up."""
        labels = self.checked_mask("mask", mask)
        scores: Counter[str] = Counter()
        for part in self.parts:
            scores.update({part.name: float(part.score(labels))})
        return dict(scores)

    def value(self, mask: ArrayLike) -> float:
        """Score a labelling."""
        return sum(self.terms(mask).values())

    def checked_mask(self, name: str, mask: ArrayLike) -> NDArray[np.bool_]:
        """Check a labelling against the energy's shape. Any number but 0 is foreground."""
        labels = np.require(finite_array(name, mask), bool, ["C", "W"])
        if self.shape not in (None, labels.shape):
            raise ValueError(f"{name} has shape {labels.shape}, but the energy has {self.shape}")
        return labels

    def checked_seeds(self, seeds: ArrayLike | None) -> NDArray[np.uint8]:
        """Check seeds against the energy's shape."""
        if not self.shape:
            raise ValueError("the energy has no shape; add a Unary with one cost a node")
        if 0 in self.shape:
            raise ValueError(f"the energy has no pixels: its shape is {self.shape}")
        return as_seeds(seeds, self.shape)

    def describe(self, seeds: NDArray[np.uint8]) -> Builder:
        """Collect the terms' graphs over the free pixels."""
        builder = Builder(seeds)
        for part in self.parts:
            part.add_to(builder)
        return builder

    def minimize(
        self, seeds: ArrayLike | None = None, *, progress: Progress | None = None
    ) -> Minimum:
        """Find the global minimum; of equal ones, that with the smallest foreground.

        `seeds` fixes pixels: 0 is free, 1 is background and 2 is foreground.
        """
        mask = Solver(self, seeds).solve(progress=progress)
        terms = self.terms(mask)
        return Minimum(mask, sum(terms.values()), terms)


class Term(Energy, ABC):
    """One term. A new kind sets `name` and `shape`, scores a mask, and describes its graph."""

    name: str

    @property
    def parts(self) -> tuple["Term", ...]:
        return (self,)

    @abstractmethod
    def score(self, mask: NDArray[np.bool_]) -> float:
        """The term's value for a contiguous mask of the right shape."""

    @abstractmethod
    def add_to(self, builder: Builder) -> None:
        """Describe a graph whose cuts cost the same as the term, up to a constant."""

    def along(self, rank: NDArray[np.intp], count: int) -> NDArray[np.float64]:
        """The scores of the nested masks ``rank <= k``, for k up to `count`, the highest rank.

        A term that can do this in one pass should.
        """
        return np.array([self.score(rank <= k) for k in range(count)], float)


class Solver:
    """Minimises an energy again and again under a changing unary term, reusing the flow.

    `seeds` is as in `Energy.minimize`.
    """

    def __init__(self, energy: Energy, seeds: ArrayLike | None = None) -> None:
        self._seeds = energy.checked_seeds(seeds)
        self._builder = energy.describe(self._seeds)
        self._network = self._builder.build()
        self._extra: Any = 0

    def solve(
        self, extra: ArrayLike | None = None, *, progress: Progress | None = None
    ) -> NDArray[np.bool_]:
        """Return the best mask when foreground costs `extra` more at each pixel."""
        layout = self._builder.layout
        if extra is not None or np.any(self._extra):
            costs = finite_array("extra", 0 if extra is None else extra)
            previous, self._extra = (
                self._extra,
                self._builder.units.of(layout.take(costs, float, "extra")),
            )
            self._network.excess[: layout.size] += self._extra - previous
        labels = self._network.solve(progress)
        mask = self._seeds == FOREGROUND
        layout.put(mask, labels[: layout.size])
        return mask

    def reduced_costs(self) -> NDArray[np.float64]:
        """What foreground costs each free pixel, once the flow has shared out all other terms.

        After a solve, they bound the next one without cutting: adding `change` to `extra` raises
        the least energy by at least ``sum(minimum(reduced + change, 0) - minimum(reduced, 0))``
        over the free pixels.
        """
        layout, costs = self._builder.layout, np.zeros(self._seeds.shape)
        layout.put(costs, self._network.excess[: layout.size] / self._builder.units.scale)
        return costs
