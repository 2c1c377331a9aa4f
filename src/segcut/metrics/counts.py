"""Precision, recall and F."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from segcut._arguments import checked_weight


def f_measure(precision: Any, recall: Any, *, beta_squared: float = 1.0) -> Any:
    """``(1 + beta_squared) * P * R / (beta_squared * P + R)``, or 0, for numbers or arrays.

    A `beta_squared` under 1 favours precision. Saliency papers and the thesis use 0.3.

    >>> f_measure(1.0, 0.25)
    0.4
    """
    weight = checked_weight("beta_squared", beta_squared)
    for name, share in ("precision", precision), ("recall", recall):
        array = np.asarray(share)
        if array.dtype.kind not in "buif" or not np.all((array >= 0) & (array <= 1)):
            raise ValueError(f"{name} must be from 0 to 1, not {share!r}")
    precision, recall = np.asarray(precision, float), np.asarray(recall, float)
    below = weight * precision + recall
    f = (1 + weight) * precision * recall / (below + (below == 0))
    return f if f.ndim else float(f)


@dataclass(frozen=True)
class Counts:
    """The pixels behind a precision and a recall.

    A share of no pixels is 0, unless the result and the truth are both empty: then it is 1.

    Attributes
    ----------
    marked, right : int
        The result's pixels, and how many of them the truth bears out.
    wanted, found : int
        The truth's pixels, and how many of them the result has.
    """

    marked: int
    right: int
    wanted: int
    found: int

    @staticmethod
    def pooled(parts: Iterable["Counts"]) -> "Counts":
        """The counts of several images together."""
        rows = [(part.marked, part.right, part.wanted, part.found) for part in parts]
        return Counts(*map(sum, zip((0, 0, 0, 0), *rows, strict=True)))

    @property
    def precision(self) -> float:
        return self._share(self.right, self.marked)

    @property
    def recall(self) -> float:
        return self._share(self.found, self.wanted)

    @property
    def f(self) -> float:
        return f_measure(self.precision, self.recall)

    def _share(self, part: int, whole: int) -> float:
        return part / whole if whole else float(self.marked == self.wanted == 0)
