"""The colour separation term, in each of its measures (thesis 4.1 and 4.4)."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_choice, checked_count, checked_weight
from segcut.mrf.binning import Binning
from segcut.mrf.builder import Builder
from segcut.mrf.energy import Term
from segcut.mrf.higher_order import HigherOrder

MAX_PIECES = 32

MEASURES: dict[str, Callable[[Any], Any]] = {
    "l1": lambda share: share,
    "chi2": lambda share: 2 * share * (1 - share),
    "bhattacharyya": lambda share: np.sqrt(share * (1 - share)),
    "js": lambda share: -(share * np.log2(share) + (1 - share) * np.log2(1 - share)) / 2,
}
"""Equations 4.5 to 4.8, for each pixel of a bin whose minority has this share. All peak at 1/2."""


class Overlap(Term):
    """``weight * sum over bins of min(foreground pixels, background pixels)``, or a relative.

    Up to a constant, that is minus half the L1 distance between the two histograms.

    Parameters
    ----------
    bins : array of int shaped like the image, or Binning
        Pixels with equal entries share a bin. `segcut.features.color_bins` gives such an array.
    weight : float
        The thesis's beta.
    measure : "l1", "chi2", "bhattacharyya" or "js"
        What a bin costs, as a function of its minority. Jensen-Shannon is in bits.
    pieces : int
        The straight pieces that stand for a curved measure, in the graph and in the score. They
        touch it at their ends and lie below it. One piece is "l1".
    truncation : float
        A bin costs at most this share, from 0 to 1, of its peak.
    name : str
        The term's key in a score.

    Examples
    --------
    >>> Overlap([7, 7, 7, 9], weight=2).value([True, True, False, False])
    2.0
    """

    def __init__(
        self,
        bins: ArrayLike | Binning,
        *,
        weight: float = 1.0,
        measure: str = "l1",
        pieces: int = 4,
        truncation: float = 1.0,
        name: str = "overlap",
    ) -> None:
        self.name = name
        self.weight = checked_weight("weight", weight)
        if not 0 < checked_weight("truncation", truncation) <= 1:
            raise ValueError(f"truncation must be above 0 and at most 1, not {truncation!r}")
        self._corners, self._heights = _profile(
            checked_choice("measure", measure, MEASURES),
            checked_count("pieces", pieces, MAX_PIECES),
            float(truncation),
        )
        self.binning = bins if isinstance(bins, Binning) else Binning(bins)
        self.shape = self.binning.index.shape

    def score(self, mask: NDArray[np.bool_]) -> float:
        return float(self._cost(self.binning.count(mask), self.binning.sizes).sum())

    def along(self, rank: NDArray[np.intp], count: int) -> NDArray[np.float64]:
        return self.binning.sums_along(self._cost, rank, count)

    def add_to(self, builder: Builder) -> None:
        """Figure 4.6: a concave profile is a sum of truncated tents, one at each corner."""
        if self._corners[1] == 0.5:
            builder.add_overlap(self.binning, self.weight)
            return
        slopes = np.diff(self._heights) / np.diff(self._corners)
        for corner, bend in zip(self._corners[1:], -np.diff(slopes, append=0), strict=True):
            if (weight := self.weight * bend) <= 0:
                continue
            if corner == 0.5:
                builder.add_overlap(self.binning, weight)
            else:
                caps = weight * corner * self.binning.sizes
                tent = HigherOrder(self.binning.index, w0=weight, w1=weight, theta_max=caps)
                tent.add_to(builder)

    def _cost(self, counts: NDArray[Any], sizes: NDArray[Any]) -> NDArray[np.float64]:
        minority = np.minimum(counts, sizes - counts)
        if self._corners[1] == 0.5:
            return self.weight * minority
        return self.weight * sizes * np.interp(minority / sizes, self._corners, self._heights)


@lru_cache
def _profile(measure: str, pieces: int, truncation: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """The corners and heights of a bin's cost a pixel, from a minority of 0 up to its peak."""
    count = 1 if measure == "l1" else pieces
    # Equal angles put more corners near 0, where the measures bend most.
    corners = np.r_[np.sin(np.arange(count) * np.pi / (4 * count)) ** 2, 0.5]
    heights = np.r_[0, MEASURES[measure](corners[1:])]
    cap = truncation / 2
    below = heights < cap
    return np.r_[corners[below], np.interp(cap, heights, corners)], np.r_[heights[below], cap]
