"""Minimisers for energies with a hard term, that descend from a start (thesis 6.2)."""

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count
from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED, bounding_window
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.mrf.balance import split_hard
from segcut.mrf.energy import Energy, Minimum, Solver

_FIRST_STIFFNESS = 0.1  # What a pixel pays to change, for each pixel's distance from the outline.
_SLACK = 1e-4  # Less stiffness than this holds nothing back.
_TRUSTED = 0.25  # A step that gains this share of what was predicted widens the region.
_LEAST_REACH = 1 / 256


def trust_region(
    energy: Energy,
    seeds: ArrayLike | None = None,
    *,
    start: ArrayLike | None = None,
    iterations: int = 200,
    progress: Progress | None = None,
) -> Minimum:
    """Fast trust region: cut on the hard terms' tangents, with a charge for moving the outline.

    The charge falls after a step that the tangents predicted well, and rises after any other.

    Parameters
    ----------
    energy : Energy
        It may hold `Balance` and `Entropy` terms. No step raises it.
    seeds : array of int, optional
        As in `Energy.minimize`.
    start : array of bool, optional
        By default, every free pixel is foreground.
    iterations : int
        The most cuts to make.
    progress : callable, optional
        Told the fraction done several times a second. It may raise to cancel.
    """
    descent = _Descent(energy, seeds, start, iterations, progress)
    stiffness, too_loose, too_stiff = _FIRST_STIFFNESS, _SLACK, np.inf
    tangent, distance = descent.slope(0), descent.signed_distance()
    while descent.has_cuts_left and too_stiff > 2 * too_loose:
        before = descent.mask
        moved, gain, hard_gain = descent.step(tangent + stiffness * distance)
        if gain > 0:
            predicted = gain - hard_gain + tangent[before].sum() - tangent[descent.mask].sum()
            stiffness = max(stiffness / 4, _SLACK) if gain > _TRUSTED * predicted else 2 * stiffness
            tangent, distance = descent.slope(0), descent.signed_distance()
            too_loose, too_stiff = _SLACK, np.inf
        else:  # Look for a step between one that went too far and one that went nowhere.
            too_loose, too_stiff = (stiffness, too_stiff) if moved else (too_loose, stiffness)
            stiffness = min(4 * stiffness, np.sqrt(too_loose * too_stiff))
    return descent.result(converged=too_stiff <= 2 * too_loose)


def auxiliary_cuts(
    energy: Energy,
    seeds: ArrayLike | None = None,
    *,
    start: ArrayLike | None = None,
    iterations: int = 200,
    progress: Progress | None = None,
) -> Minimum:
    """Cut on an upper bound that touches the energy at the present mask, again and again.

    When that gains nothing, it tries tighter bounds that hold for smaller moves only. The
    arguments are those of `trust_region`.
    """
    descent, reach = _Descent(energy, seeds, start, iterations, progress), 1.0
    while descent.has_cuts_left and reach >= _LEAST_REACH:
        _, gain, _ = descent.step(descent.slope(reach))
        if gain <= 0:
            reach /= 4
    return descent.result(converged=reach < _LEAST_REACH)


class _Descent:
    """The best mask so far, and a solver for the terms that have graphs."""

    def __init__(
        self,
        energy: Energy,
        seeds: ArrayLike | None,
        start: ArrayLike | None,
        iterations: int,
        progress: Progress | None,
    ) -> None:
        fixed = energy.checked_seeds(seeds)
        first = np.ones(fixed.shape, bool) if start is None else energy.checked_mask("start", start)
        self._energy, self._progress = energy, progress
        self._cuts, self._most_cuts = 0, checked_count("iterations", iterations)
        self._easy, self._hard = split_hard(energy, fixed)
        self._window = bounding_window(fixed == UNMARKED, margin=1)
        self._solver = Solver(self._easy, fixed)
        self.mask = (first | (fixed == FOREGROUND)) & (fixed != BACKGROUND)
        self._hard_value = Energy(self._hard).value(self.mask)
        self._trace = [self._easy.value(self.mask) + self._hard_value]

    @property
    def has_cuts_left(self) -> bool:
        return self._cuts < self._most_cuts

    def slope(self, reach: float) -> NDArray[np.float64]:
        return sum((term.slope(self.mask, reach) for term in self._hard), np.zeros(self.mask.shape))

    def signed_distance(self) -> NDArray[np.float64]:
        """Free pixels' steps to the other side, negative inside; 1 if there is no other side."""
        mask, distance = self.mask[self._window], np.zeros(self.mask.shape)
        outside, inside = (scipy.ndimage.distance_transform_cdt(side) for side in (~mask, mask))
        distance[self._window] = np.abs(outside) - np.abs(inside)
        return distance

    def step(self, costs: NDArray[np.float64]) -> tuple[bool, float, float]:
        """Cut with `costs` in place of the hard terms, and keep the mask if it is better.

        Returns whether it differs, the fall in the energy, and the hard terms' part in that.
        """
        report = part_of(self._progress, self._cuts, self._most_cuts)
        mask = self._solver.solve(costs, progress=report)
        self._cuts += 1
        if np.array_equal(mask, self.mask):
            return False, 0.0, 0.0
        hard_value = Energy(self._hard).value(mask)
        value = self._easy.value(mask) + hard_value
        gain, hard_gain = self._trace[-1] - value, self._hard_value - hard_value
        if gain > 0:
            self.mask, self._hard_value = mask, hard_value
            self._trace.append(value)
        return True, gain, hard_gain

    def result(self, *, converged: bool) -> Minimum:
        terms, trace = self._energy.terms(self.mask), tuple(self._trace)
        return Minimum(self.mask, trace[-1], terms, trace=trace, converged=converged)
