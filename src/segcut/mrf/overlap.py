"""The colour separation term (thesis 4.1)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut.mrf.binning import Binning
from segcut.mrf.builder import Builder
from segcut.mrf.energy import Term, checked_weight


class Overlap(Term):
    """``weight * sum over bins of min(foreground pixels, background pixels)``

    Up to a constant, this is minus half the L1 distance between the two histograms.

    Parameters
    ----------
    bins : array of int shaped like the image, or Binning
        Pixels with equal entries share a bin. `segcut.features.color_bins` gives such an array.
    weight : float
        The thesis's beta.
    name : str
        The term's key in a score.

    Examples
    --------
    >>> Overlap([7, 7, 7, 9], weight=2).value([True, True, False, False])
    2.0
    """

    def __init__(
        self, bins: ArrayLike | Binning, *, weight: float = 1.0, name: str = "overlap"
    ) -> None:
        self.name = name
        self.weight = checked_weight("weight", weight)
        self.binning = bins if isinstance(bins, Binning) else Binning(bins)
        self.shape = self.binning.index.shape

    def score(self, mask: NDArray[np.bool_]) -> float:
        foreground = self.binning.count(mask)
        return self.weight * int(np.minimum(foreground, self.binning.sizes - foreground).sum())

    def add_to(self, builder: Builder) -> None:
        builder.add_overlap(self.binning, self.weight)
