"""What colours say of the pixels near an outline: those of the whole object, and those nearby."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import Pixels
from segcut.appearance import Parzen
from segcut.features import color_bins
from segcut.features.color import OpponentColors
from segcut.features.masks import Mask, grow
from segcut.methods.stages.scene import MOST_ODDS, Odds

_BANDWIDTH = 8.0
_NOVEL_SHARE = 0.04  # Of the object's model, spread over all colours: thin parts are not in it yet.
_NOISE = 280.0  # Added to the variance of local colours.
_MOST_LOCAL = 30.0
_DOUBTFUL = 0.05  # The weight of a sample at the outline, against one further in.
_BLURS = 2


class ColorTable:
    """The `odds` of the object for each cell of a grid of colours, learnt from weighted samples."""

    def __init__(self, sample: NDArray[Any], on_object: Mask, unsure: Mask) -> None:
        channels, space, model = sample.shape[1], OpponentColors(sample), Parzen(_BANDWIDTH)
        grid = (20 if channels == 3 else 128,) * channels
        centres = (np.indices(grid, np.float32).reshape(channels, -1).T + 0.5) * (256 / grid[0])
        colors, asked, trust = space(sample), space(centres), np.where(unsure, 2 * _DOUBTFUL, 1)
        inside, outside = (model.fit(colors, trust * side) for side in (on_object, ~on_object))
        novel = math.log(256**channels / _NOVEL_SHARE)
        odds = outside.cost(asked) - np.minimum(inside.cost(asked), novel)
        self.odds = odds.clip(-MOST_ODDS, MOST_ODDS).reshape(grid)

    def __call__(self, colors: NDArray[Any]) -> Odds:
        return self.odds.take(color_bins(Pixels(colors[None], (1.0, 1.0)), len(self.odds))[0])


class Surroundings:
    """Means around the `unsure` pixels of a coarse image. Only those near them are ever read."""

    def __init__(self, unsure: Mask) -> None:
        self._unsure, self._near = unsure, np.flatnonzero(grow(unsure, _BLURS))
        self._number = np.zeros(unsure.size, np.int32)
        self._number[self._near] = np.arange(len(self._near))
        places, strides = np.unravel_index(self._near, unsure.shape), unsure.strides
        self._neighbours = [
            [
                self._number.take(self._near + move)
                for move in (stride * (at < size - 1), -stride * (at > 0))
            ]
            for at, size, stride in zip(places, unsure.shape, strides, strict=True)
        ]

    def cover(self, cover: NDArray[Any], blocks: NDArray[np.intp]) -> Odds:
        """The mean of `cover` around each of these unsure pixels."""
        return self._blurred(cover.take(self._near).astype(np.float32)).take(self._number[blocks])

    def color_odds(
        self, image: Pixels, mask: Mask, colors: NDArray[Any], blocks: NDArray[np.intp]
    ) -> Odds:
        """The odds of each colour under one Gaussian a side, fitted around the colour's block."""
        nearby = image.rows.take(self._near, axis=0)
        space = OpponentColors(nearby)
        planes = space(nearby).T
        trust = np.where(self._unsure.take(self._near), np.float32(_DOUBTFUL), np.float32(1))
        moments = np.stack([*planes, np.square(planes).sum(axis=0), np.ones_like(trust)])
        sides = np.equal.outer([True, False], mask.take(self._near)) * trust + np.float32(1e-4)
        sums = (sides[:, None] * moments).T.copy()
        for _ in range(_BLURS):
            sums = self._blurred(sums)
        *means, squares, weights = sums.transpose(1, 2, 0).copy()
        means = np.stack(means) / weights
        norms = np.square(means).sum(axis=0)
        variance = _NOISE + (squares / weights - norms).sum(axis=0)
        # With one variance for both sides, the odds are linear in colour.
        slope, level = 2 * (means[:, 0] - means[:, 1]) / variance, (norms[1] - norms[0]) / variance
        at = self._number.take(blocks)
        odds = np.einsum("pc,pc->p", space(colors), slope.T.copy().take(at, axis=0)) + level.take(
            at
        )
        return odds.clip(-_MOST_LOCAL, _MOST_LOCAL)

    def _blurred(self, values: NDArray[Any]) -> NDArray[Any]:
        for after, before in self._neighbours:
            values = (values + values.take(after, axis=0) + values.take(before, axis=0)) / 3
        return values
