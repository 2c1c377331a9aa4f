"""Terms that no cut can minimise: volume balancing, and the entropy that holds it (thesis 1.3)."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_weight
from segcut.flow._checks import sides
from segcut.mrf.binning import Binning
from segcut.mrf.builder import Builder
from segcut.mrf.energy import Energy, Term
from segcut.mrf.overlap import Overlap
from segcut.mrf.unary import Unary

JS_IN_NATS = 2 * math.log(2)
"""The weight at which a Jensen-Shannon `Overlap` is the colour separation in the entropy."""


class Relaxation(NamedTuple):
    """Terms with graphs, and a convex function of the object's size, whose sum is a lower bound."""

    terms: list[Term]
    of_size: Callable[[Any], Any]


class HardTerm(Term):
    """A term that is not submodular, and so offers approximations in place of a graph."""

    def add_to(self, builder: Builder) -> None:
        raise ValueError(
            f"no cut can minimise the {self.name} term; use parametric_search, "
            "dual_decomposition, trust_region or auxiliary_cuts"
        )

    @abstractmethod
    def slope(self, mask: NDArray[np.bool_], reach: float) -> NDArray[np.float64]:
        """A foreground cost for each pixel, that stands for the term near `mask`.

        It never understates the rise in a move that relabels up to the share `reach` of each side.
        """

    @abstractmethod
    def relaxed(self, pieces: int) -> Relaxation:
        """A lower bound, which more `pieces` may tighten."""


class Balance(HardTerm):
    """``weight * (s * ln(s / n) + (n - s) * ln((n - s) / n))``, with s of n pixels foreground.

    It is 0 for one region, and least for two of equal size.

    Examples
    --------
    >>> round(Balance((4,)).value([True, True, False, False]), 3)
    -2.773
    """

    def __init__(
        self, shape: tuple[int, ...], *, weight: float = 1.0, name: str = "balance"
    ) -> None:
        self.name, self.shape = name, sides(shape)
        self.weight, self._pixels = checked_weight("weight", weight), math.prod(self.shape)

    def score(self, mask: NDArray[np.bool_]) -> float:
        return float(self._of_size(np.count_nonzero(mask)))

    def along(self, rank: NDArray[np.intp], count: int) -> NDArray[np.float64]:
        return self._of_size(np.bincount(rank.ravel(), minlength=count).cumsum()[:count])

    def slope(self, mask: NDArray[np.bool_], reach: float) -> NDArray[np.float64]:
        """A convex function lies below its chords: one prices joining, and one leaving."""
        size = np.count_nonzero(mask)
        moves = np.array([max(reach * (self._pixels - size), 1), -max(reach * size, 1)])
        ends = np.clip(size + moves, 0, self._pixels)
        return ((self._of_size(ends) - self._of_size(size)) / moves).take(mask.view(np.uint8))

    def relaxed(self, pieces: int) -> Relaxation:
        return Relaxation([], self._of_size)

    def _of_size(self, size: Any) -> Any:
        return self.weight * -_split_entropy(size, self._pixels)


class Entropy(HardTerm):
    """``|S| * H(histogram of S) + |not S| * H(histogram of not S)``, in nats (equation 1.15).

    It is what GrabCut's colour term comes to when both histograms fit exactly. `bins` is as in
    `Overlap`.

    Examples
    --------
    >>> round(Entropy([7, 7, 9, 9]).value([True, True, False, False]), 9)
    0.0
    """

    def __init__(self, bins: ArrayLike | Binning, *, name: str = "entropy") -> None:
        self.binning = bins if isinstance(bins, Binning) else Binning(bins)
        self.name, self.shape = name, self.binning.index.shape
        self._balance = Balance(self.shape)
        self._unsplit = float(
            _n_log_n(self.binning.index.size) - _n_log_n(self.binning.sizes).sum()
        )

    def score(self, mask: NDArray[np.bool_]) -> float:
        separation = _split_entropy(self.binning.count(mask), self.binning.sizes).sum()
        return self._unsplit + self._balance.score(mask) + separation  # Equation 1.17.

    def along(self, rank: NDArray[np.intp], count: int) -> NDArray[np.float64]:
        separation = self.binning.sums_along(_split_entropy, rank, count)
        return self._unsplit + self._balance.along(rank, count) + separation

    def slope(self, mask: NDArray[np.bool_], reach: float) -> NDArray[np.float64]:
        """The log likelihood ratio, which is a bound at any reach (equation 3.1)."""
        counts = self.binning.count(mask)
        # No pixel can add more entropy than one that is unique in the whole image.
        unseen = 1 / (math.e * mask.size)
        inside, outside = (
            np.maximum(side / max(side.sum(), 1), unseen)
            for side in (counts, self.binning.sizes - counts)
        )
        return self.binning.spread(np.log(outside / inside))

    def relaxed(self, pieces: int) -> Relaxation:
        separation = Overlap(self.binning, weight=JS_IN_NATS, measure="js", pieces=pieces)
        balance = self._balance.relaxed(pieces).of_size
        return Relaxation([separation], lambda size: self._unsplit + balance(size))


def split_hard(energy: Energy, seeds: NDArray[np.uint8]) -> tuple[Energy, list[HardTerm]]:
    """The terms that have graphs, and those that do not."""
    easy = [part for part in energy.parts if not isinstance(part, HardTerm)]
    hard = [part for part in energy.parts if isinstance(part, HardTerm)]
    return Energy([Unary(np.broadcast_to(0.0, seeds.shape)), *easy]), hard


def _split_entropy(part: Any, whole: Any) -> Any:
    """The nats that it takes to say which of `whole` pixels are in the `part`."""
    return _n_log_n(whole) - _n_log_n(part) - _n_log_n(whole - part)


def _n_log_n(count: Any) -> Any:
    return count * np.log(np.maximum(count, 1e-300))
