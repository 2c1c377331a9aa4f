"""Scores of one object's mask."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from segcut._arguments import as_array, checked_weight
from segcut._prompts import Box, as_window
from segcut.metrics._checks import as_mask
from segcut.metrics.counts import Counts, f_measure

_ADVICE = "; name the pixels that do not count, as in ignore=(truth == 128)"


@dataclass(frozen=True)
class MaskScores(Counts):
    """A mask's `iou`, `dice`, `precision`, `recall` and `f`, and its `wrong` pixels."""

    beta_squared: float = 1.0

    @property
    def wrong(self) -> int:
        return self.marked + self.wanted - 2 * self.right

    @property
    def iou(self) -> float:
        return self._share(self.right, self.right + self.wrong)

    @property
    def dice(self) -> float:
        return self._share(2 * self.right, self.marked + self.wanted)

    @property
    def f(self) -> float:
        return f_measure(self.precision, self.recall, beta_squared=self.beta_squared)


def mask_scores(
    mask: ArrayLike, truth: ArrayLike, *, ignore: ArrayLike | None = None, beta_squared: float = 1.0
) -> MaskScores:
    """Compare a mask with the truth, in any dimension. If both are empty, every score is 1.

    Parameters
    ----------
    mask, truth : arrays of one shape
        Booleans, 0 and 1, or 0 and 255. Any other value is refused, unless it is ignored.
    ignore : array of bool, optional
        True on the pixels that do not count.
    beta_squared : float
        The weight of recall in `f`. The thesis uses 0.3.

    Examples
    --------
    >>> scores = mask_scores([1, 1, 0, 0], [1, 0, 0, 0])
    >>> scores.iou, scores.precision, scores.recall, scores.wrong
    (0.5, 0.5, 1.0, 1)
    """
    mask, truth = as_array("mask", mask), as_array("truth", truth)
    for name, other in ("mask", mask), ("ignore", ignore):
        if other is not None and as_array(name, other).shape != truth.shape:
            raise ValueError(f"{name} has shape {np.shape(other)}, but truth has {truth.shape}")
    if ignore is not None:
        counted = ~as_mask("ignore", ignore)
        mask, truth = mask[counted], truth[counted]
    mask, truth = as_mask("mask", mask), as_mask("truth", truth, _ADVICE)
    marked, wanted, both = (int(np.count_nonzero(each)) for each in (mask, truth, mask & truth))
    return MaskScores(marked, both, wanted, both, checked_weight("beta_squared", beta_squared))


def iou(mask: ArrayLike, truth: ArrayLike, *, ignore: ArrayLike | None = None) -> float:
    """Intersection over union. The arguments are those of `mask_scores`.

    >>> iou([1, 1, 0], [255, 128, 0], ignore=[False, True, False])
    1.0
    """
    return mask_scores(mask, truth, ignore=ignore).iou


def dice(mask: ArrayLike, truth: ArrayLike, *, ignore: ArrayLike | None = None) -> float:
    """The intersection over the mean of the two areas. The arguments are those of `mask_scores`.

    >>> dice([1, 1, 1], [1, 0, 0])
    0.5
    """
    return mask_scores(mask, truth, ignore=ignore).dice


def box_error(
    mask: ArrayLike, truth: ArrayLike, *, box: Box, ignore: ArrayLike | None = None
) -> float:
    """Wrong pixels, wherever they lie, over the area of `box`. An ignored pixel is never wrong.

    >>> box_error([[1, 1, 0, 0, 0]], [[1, 0, 0, 0, 0]], box=(0, 0, 4, 1))
    0.25
    """
    wrong = mask_scores(mask, truth, ignore=ignore).wrong
    return wrong / math.prod(side.stop - side.start for side in as_window(box, np.shape(truth)))
