"""Minimisers for energies with a hard term, that try every ballooning weight (thesis 6.2, 3.3)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count
from segcut._prompts import BACKGROUND, UNMARKED
from segcut.flow import Progress
from segcut.flow.parametric import nested_cuts
from segcut.mrf.balance import split_hard
from segcut.mrf.energy import Energy, Minimum
from segcut.mrf.overlap import MAX_PIECES

_RESOLUTION = 1e-7  # Ballooning weights that lie closer together count as one.


@dataclass(frozen=True, eq=False)
class Breakpoints:
    """The nested minima of ``energy - weight * |S|``, for every weight.

    Attributes
    ----------
    rank : array of int
        The first mask that holds each pixel, or `count` if none does.
    count : int
        The number of masks. The first has no free pixel, and the last has them all.
    """

    rank: NDArray[np.intp]
    count: int

    @classmethod
    def of(
        cls, energy: Energy, seeds: ArrayLike | None = None, *, progress: Progress | None = None
    ) -> "Breakpoints":
        """Find them all by parametric max-flow. `seeds` is as in `Energy.minimize`.

        >>> from segcut.mrf import Unary
        >>> Breakpoints.of(Unary([5, -1, 5, 2])).rank.tolist()
        [3, 1, 3, 2]
        """
        fixed = energy.checked_seeds(seeds)
        builder = energy.describe(fixed)
        network, layout = builder.build(), builder.layout
        is_free = np.zeros(len(network.excess), bool)
        is_free[: layout.size] = layout.seeds == UNMARKED
        network.excess[: layout.size] *= is_free[: layout.size]
        resolution = builder.units.of_one(_RESOLUTION)
        order = nested_cuts(network, is_free, resolution, progress)
        count = int(order.max(initial=-1)) + 2
        rank = count * (fixed == BACKGROUND)
        layout.put(rank, order[: layout.size] + 1)
        return cls(rank, count)

    @property
    def sizes(self) -> NDArray[np.intp]:
        """The pixels of each mask."""
        return np.bincount(self.rank.ravel(), minlength=self.count).cumsum()[: self.count]

    def mask(self, number: int) -> NDArray[np.bool_]:
        return self.rank <= number

    def values(self, energy: Energy) -> NDArray[np.float64]:
        """Score each mask by any energy of the same shape."""
        if energy.shape not in (None, self.rank.shape):
            raise ValueError(f"energy has shape {energy.shape}, but the masks {self.rank.shape}")
        return np.sum([part.along(self.rank, self.count) for part in energy.parts], axis=0)


def parametric_search(
    energy: Energy,
    seeds: ArrayLike | None = None,
    *,
    pieces: int = 1,
    progress: Progress | None = None,
) -> Minimum:
    """Let a ballooning term stand for the volume balancing, and keep its best breakpoint.

    Parameters
    ----------
    energy : Energy
        It may hold `Balance` and `Entropy` terms. The breakpoints are judged by it, exactly.
    seeds : array of int, optional
        As in `Energy.minimize`.
    pieces : int
        For the colour separation in an `Entropy`. With one, it is the L1 term.
    progress : callable, optional
        Told the fraction done several times a second. It may raise to cancel.
    """
    best = dual_decomposition(energy, seeds, pieces=pieces, progress=progress)
    return replace(best, lower_bound=None)


def dual_decomposition(
    energy: Energy,
    seeds: ArrayLike | None = None,
    *,
    pieces: int = 4,
    progress: Progress | None = None,
) -> Minimum:
    """`parametric_search` on a closer model, with the dual's best value as `lower_bound`.

    The dual (equation 3.5) minimises the submodular terms and the balancing apart, each with its
    share of a ballooning term. Its maximum is the least, over sizes, of the balancing plus the
    convex hull of the rest; and that hull is the line through the breakpoints.
    """
    fixed, pieces = energy.checked_seeds(seeds), checked_count("pieces", pieces, MAX_PIECES)
    easy, hard = split_hard(energy, fixed)
    relaxations = [term.relaxed(pieces) for term in hard]
    model = Energy([*easy.parts, *(term for part in relaxations for term in part.terms)])
    breakpoints = Breakpoints.of(model, fixed, progress=progress)

    mask = breakpoints.mask(int(breakpoints.values(energy).argmin()))
    terms, known = energy.terms(mask), breakpoints.sizes
    sizes = np.arange(known[0], known[-1] + 1)
    hull = np.interp(sizes, known, breakpoints.values(model))
    bound = np.min(hull + sum(part.of_size(sizes) for part in relaxations))
    value = sum(terms.values())
    return Minimum(mask, value, terms, lower_bound=min(float(bound), value))
