"""The part of an image in which an object is sought, shrunk to a size that cuts in no time."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import Pixels
from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED, Window, widened
from segcut.appearance import Parzen
from segcut.features import principal_colors
from segcut.features.color import OpponentColors
from segcut.features.distance import barrier_distance, changes, geodesic_distance
from segcut.features.masks import Mask, frame_of, parts
from segcut.features.scale import Cells
from segcut.mrf import Contrast

Odds = NDArray[np.floating[Any]]
"""Evidence at each pixel, on the scale of log odds: positive for the object."""

_CELLS = {2: 20_000, 3: 40_000}  # By the number of axes.
_MARGIN = 0.22  # Around a box, as a share of its mean side.
_FLAT_STEP = 0.25  # The geodesic cost of a step that crosses no change.
_PINHOLE = 0.02  # As a share of the object.
_BANDWIDTH = 6.0  # Of the colour models.
MOST_ODDS = 6.0  # No colour is certain.


class Scene:
    """A region of an image, and its coarse version.

    Attributes
    ----------
    pixels : Pixels
        The region at full size.
    cells : Cells
        The blocks of `pixels` that are the coarse pixels.
    colors : Pixels
        The coarse image, in opponent colours.
    smoothness : float
        Multiplies the weight of every boundary.
    variance : float
        The mean squared change between neighbours of `colors`.
    """

    def __init__(self, image: Pixels, region: Window, smoothness: float = 1.0) -> None:
        self.region, self.smoothness = region, smoothness
        self.pixels = principal_colors(image[region])
        self.cells = Cells.at_most(self.pixels, _CELLS[len(region)])
        coarse = self.cells.shrink(self.pixels)
        to_opponent = OpponentColors(coarse.values)
        self.colors = Pixels(to_opponent(coarse.values), coarse.spacing)
        self.variance = Contrast(self.colors).variance

    def length(self, mask: Mask) -> float:
        """The side of a square or cube as large as a coarse mask, in coarse pixels."""
        return float(np.count_nonzero(mask) * math.prod(self.colors.spacing)) ** (1 / mask.ndim)

    def boundary(self, weight: float, window: Window = ()) -> Contrast:
        """The smoothness term of the coarse image, or of a window of it."""
        return Contrast(
            self.colors[window], weight=self.smoothness * weight, variance=self.variance
        )

    def color_odds(
        self,
        on_object: NDArray[Any],
        on_background: NDArray[Any],
        bandwidth: float = _BANDWIDTH,
        window: Window = (),
    ) -> Odds:
        """The odds of each coarse colour in a window, from two sets of weights on all pixels."""
        asked, model = self.colors[window], Parzen(bandwidth)
        first, second = (
            model.fit(self.colors.rows, weights.ravel()).cost(asked.rows)
            for weights in (on_object, on_background)
        )
        return (second - first).clip(-MOST_ODDS, MOST_ODDS).reshape(asked.shape)

    def without_pinholes(self, mask: Mask, seeds: NDArray[np.uint8]) -> Mask:
        """Fill small holes, such as highlights, unless their colours are surely background."""
        labels, sizes = parts(~mask)
        is_small = sizes < _PINHOLE * np.count_nonzero(mask)
        is_small[labels[(seeds == BACKGROUND) | frame_of(mask.shape)]] = is_small[0] = False
        if not is_small.any():
            return mask
        odds = self.color_odds(mask, ~mask & ~is_small[labels])
        is_sure = np.bincount(labels.ravel(), odds.ravel()) < (1 - MOST_ODDS) * sizes
        return mask | (is_small & ~is_sure)[labels]

    def barrier_odds(self, outside: Mask, typical: Mask) -> Odds:
        """The log of the barrier distance from `outside`, relative to its mean in `typical`."""
        distance = barrier_distance(self.colors, outside)
        return np.log(distance / (distance[typical].mean() + 1e-6) + 0.1)

    def geodesic(self, start: NDArray[Any]) -> NDArray[np.float32]:
        """`geodesic_distance` on the coarse image, where a usual step costs about 1."""
        return geodesic_distance(start, self._step_costs)

    @cached_property
    def _step_costs(self) -> list[NDArray[Any]]:
        steps = changes(self.colors.values)
        usual = sum(step.sum() for step in steps) / max(sum(step.size for step in steps), 1) + 1e-6
        lengths = zip(steps, self.colors.spacing, strict=True)
        return [np.sqrt(step / usual) + _FLAT_STEP * length for step, length in lengths]


def region_around(window: Window, pixels: Pixels, share: float = _MARGIN) -> Window:
    """A window with a margin, a `share` of its mean side, to learn the background from."""
    lengths = np.multiply([side.stop - side.start for side in window], pixels.spacing)
    margin = share * lengths.prod() ** (1 / len(window))
    return widened(window, np.maximum(margin / np.array(pixels.spacing), 3), pixels.shape)


def shrink_seeds(seeds: NDArray[np.uint8], cells: Cells) -> NDArray[np.uint8]:
    """A block takes the class of the seeds in it. With both classes, it is unmarked."""
    if cells.size == 1:
        return seeds
    coarse = np.zeros(cells.grid, np.uint8)
    if seeds.any():
        for label in BACKGROUND, FOREGROUND:
            coarse[cells.mean(seeds == label) > 0] += label
        coarse[coarse == BACKGROUND + FOREGROUND] = UNMARKED
    return coarse
