"""From a coarse mask to the full size, by cuts in a band around its outline."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._pixels import Pixels
from segcut._prompts import BACKGROUND, UNMARKED
from segcut.appearance import Parzen
from segcut.features import Cells, OpponentColors, color_bins
from segcut.features.masks import Mask, grow, parts_touching
from segcut.methods.stages.scene import MOST_ODDS, Odds, shrink_seeds
from segcut.mrf import Contrast, Minimum, Unary

# The weights of the cues; docs/segment.md says how they were set.
_COLOR = 0.5
_LOCAL_COLOR = 0.3
_COVER = 4.0
_PRIOR = 8.0
_THIN = 0.8
_SMOOTHNESS = 1.8

_JUMP = 4  # Each cut is on pixels this many times smaller than the last one's.
_SAMPLES = 4000  # For the colour models.
_BANDWIDTH = 10.0
_NOVEL_SHARE = 0.04  # Of the object's model, spread over all colours: thin parts are not in it yet.
_THIN_ODDS = 3.0  # A thin part's colour must be at least this sure.
_NOISE = 280.0  # Added to the variance of local colours.
_MOST_LOCAL = 30.0


@dataclass(frozen=True)
class _Level:
    """The image at one size, and the share of each of its pixels that the object covers."""

    cells: Cells
    image: Pixels
    cover: NDArray[Any]

    @property
    def unsure(self) -> Mask:
        return grow(self.cover > 0.1) & grow(self.cover < 0.9)


def refine(
    pixels: Pixels,
    cells: Cells,
    cover: NDArray[Any],
    seeds: NDArray[np.uint8],
    *,
    prior: NDArray[np.float32] | None = None,
    is_patch: bool = False,
) -> Minimum:
    """Sharpen an object that is known by its `cover` of each cell, from 0 to 1.

    `seeds`, and the `prior` probabilities if there are any, are at the size of `pixels`.
    A patch holds too little of the object for global colour models, and does without them.
    """
    level = _Level(cells, cells.shrink(pixels), cover)
    while True:
        size = level.cells.size
        finer = Cells.of_size(pixels, size / _JUMP if size > _JUMP + 1 else 0)
        image = finer.shrink(pixels)
        best = _cut_band(level, finer, image, shrink_seeds(seeds, finer), prior, is_patch)
        if finer.size == 1:
            return best
        level, prior = _Level(finer, image, best.mask), None


def fixed_outside(free: Mask, mask: Mask, seeds: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """`seeds`, with the unmarked pixels that are not `free` held to their labels in `mask`."""
    return seeds + (mask + np.uint8(BACKGROUND)) * (~free & (seeds == UNMARKED))


def _cut_band(
    coarse: _Level,
    finer: Cells,
    image: Pixels,
    seeds: NDArray[np.uint8],
    prior: NDArray[np.float32] | None,
    is_patch: bool,
) -> Minimum:
    cells = coarse.cells
    mask, band = cells.spread(coarse.cover > 0.5, finer), cells.spread(coarse.unsure, finer)
    costs = np.zeros(mask.shape, np.float32)

    at = np.flatnonzero(band & (seeds == UNMARKED))
    places = enumerate(np.unravel_index(at, mask.shape))
    blocks = np.ravel_multi_index([cells.holding(a, finer)[i] for a, i in places], cells.grid)
    colors = image.rows.take(at, axis=0)
    odds = _LOCAL_COLOR * _local_color_odds(colors, coarse, blocks)
    if prior is None:
        nearby_cover = ndimage.uniform_filter(coarse.cover.astype(np.float32), 3).take(blocks)
        odds += _COVER * (2 * nearby_cover - 1)
    else:
        odds += _PRIOR * (2 * finer.mean(prior).take(at) - 1)
    if not is_patch:
        models = _ColorModels(image, mask, band)
        odds += _COLOR * models.odds(colors)
        if prior is None:
            thin = _thin_parts(image, models, mask, np.divide(cells.factors, finer.factors))
            costs[thin] = -_THIN
            band |= thin
    costs.ravel()[at] = -odds
    energy = Unary(costs, name="evidence") + Contrast(image, weight=_SMOOTHNESS)
    return energy.minimize(fixed_outside(band, mask, seeds))


class _ColorModels:
    """The colours of the object and the background, learnt mostly from outside the band."""

    def __init__(self, image: Pixels, mask: Mask, band: Mask) -> None:
        stride = max(round((mask.size / _SAMPLES) ** (1 / mask.ndim)), 1)
        grid = (slice(None, None, stride),) * mask.ndim
        trust, on_object = np.where(band[grid], 0.1, 1).ravel(), mask[grid].ravel()
        sample = image.values[grid].reshape(len(trust), -1)
        self._space = OpponentColors(sample)
        colors, model = self._space(sample), Parzen(_BANDWIDTH)
        self._object = model.fit(colors, trust * on_object)
        self._background = model.fit(colors, trust * ~on_object)
        self._novel_cost = math.log(256 ** sample.shape[1] / _NOVEL_SHARE)

    def odds(self, colors: NDArray[Any]) -> Odds:
        colors = self._space(colors)
        on_object = np.minimum(self._object.cost(colors), self._novel_cost)
        return (self._background.cost(colors) - on_object).clip(-MOST_ODDS, MOST_ODDS)


def _local_color_odds(colors: NDArray[Any], coarse: _Level, blocks: NDArray[np.intp]) -> Odds:
    """The odds of each colour under one Gaussian a side, fitted near the colour's block."""
    trust, means, variance = np.where(coarse.unsure, np.float32(0.05), np.float32(1)), [], _NOISE
    planes = np.moveaxis(coarse.image.values, -1, 0).astype(np.float32)
    moments = np.stack([*planes, np.square(planes).sum(axis=0), np.ones_like(trust)])
    for side in coarse.cover > 0.5, coarse.cover <= 0.5:
        sums = moments * (trust * side + np.float32(1e-4))
        sums = ndimage.uniform_filter(sums, 5, axes=range(1, sums.ndim))
        sums = sums.reshape(len(sums), -1).take(blocks, axis=1)
        means.append(sums[:-2] / sums[-1])
        variance += sums[-2] / sums[-1] - np.square(means[-1]).sum(axis=0)
    apart = means[0] - means[1]
    along = ((2 * colors.T.astype(np.float32) - means[0] - means[1]) * apart).sum(axis=0)
    return (along / variance).clip(-_MOST_LOCAL, _MOST_LOCAL)


def _thin_parts(image: Pixels, models: _ColorModels, mask: Mask, jump: NDArray[Any]) -> Mask:
    """Lines of the object's colours that lead to it, and were too thin for the coarser cut."""
    channels = image.values.shape[-1]
    bins = 20 if channels == 3 else 128
    grid = np.indices((bins,) * channels, np.float32).reshape(channels, -1).T
    is_likely = models.odds((grid + 0.5) * (256 / bins)) > _THIN_ODDS
    likely = is_likely.take(color_bins(image, bins)) & ~mask
    cells = Cells(mask.shape, image.spacing, tuple(max(round(ratio), 2) for ratio in jump))
    thick = grow(~grow(cells.mean(likely) < 0.5), 2)
    likely &= ~cells.spread(thick)
    return parts_touching(likely, likely & grow(mask, cells.factors))
