"""From a coarse mask to the full size, by cuts in a band around its outline."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import Pixels
from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED
from segcut.features.masks import Mask, grow
from segcut.features.scale import Cells
from segcut.methods.stages.band import cut_band
from segcut.methods.stages.edge_colors import ColorTable, Surroundings
from segcut.methods.stages.scene import shrink_seeds
from segcut.methods.stages.thin import OPEN, free_thin_parts
from segcut.mrf import Minimum

# The weights of the cues; docs/segment.md says how they were set.
_COLOR = 0.5
_LOCAL_COLOR = 0.27
_COVER = 4.0
_PRIOR = 8.0
_THIN = 0.8
_BIAS = 0.3  # A shorter outline also makes the object smaller.
_SMOOTHNESS = 2.4

_JUMP = 4  # Each cut is on pixels this many times smaller than the last one's.
_SAMPLES = 4000  # For the colour models.
_THIN_ODDS = 3.0  # A thin part's colour must be at least this sure.


class _Level:
    """The image at one size, and the share of each of its pixels that the object covers."""

    def __init__(self, cells: Cells, image: Pixels, cover: NDArray[Any]) -> None:
        self.cells, self.image, self.cover = cells, image, cover
        self.mask, self.unsure = cover > 0.5, grow(cover > 0.1) & grow(cover < 0.9)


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
        table = None if is_patch else _color_table(level, finer, image)
        best = _sharpened(level, finer, image, shrink_seeds(seeds, finer), prior, table)
        if finer.size == 1:
            return best
        level, prior = _Level(finer, image, best.mask), None


def fixed_outside(free: Mask, mask: Mask, seeds: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """`seeds`, with the unmarked pixels that are not `free` held to their labels in `mask`."""
    return seeds + (mask + np.uint8(BACKGROUND)) * (~free & (seeds == UNMARKED))


def _color_table(coarse: _Level, finer: Cells, image: Pixels) -> ColorTable:
    stride = max(round((len(image.rows) / _SAMPLES) ** (1 / len(image.shape))), 1)
    sample = image.values[(slice(None, None, stride),) * len(image.shape)]
    blocks = np.ix_(*(coarse.cells.holding(a, finer)[::stride] for a in range(len(image.shape))))
    on_object, unsure = coarse.mask[blocks].ravel(), coarse.unsure[blocks].ravel()
    return ColorTable(sample.reshape(len(unsure), -1), on_object, unsure)


def _sharpened(
    coarse: _Level,
    finer: Cells,
    image: Pixels,
    seeds: NDArray[np.uint8],
    prior: NDArray[np.float32] | None,
    table: ColorTable | None,
) -> Minimum:
    cells, marks = coarse.cells, coarse.mask + np.uint8(BACKGROUND)
    if table and prior is None:
        likely = table(coarse.image.rows).reshape(marks.shape) > _THIN_ODDS
        thick = grow(~grow(~likely | coarse.mask), 2)
        marks[~coarse.mask & ~thick] = OPEN
    fixed = cells.spread(marks * ~coarse.unsure, finer)
    fixed *= seeds == UNMARKED
    fixed += seeds
    band = np.flatnonzero(fixed == UNMARKED)
    if not band.size:
        return Minimum(fixed == FOREGROUND, 0.0, {"evidence": 0.0, "smoothness": 0.0})

    blocks, colors = cells.numbers(band, finer), image.rows.take(band, axis=0)
    around = Surroundings(coarse.unsure)
    odds = _LOCAL_COLOR * around.color_odds(coarse.image, coarse.mask, colors, blocks)
    if prior is None:
        odds += _COVER * (2 * around.cover(coarse.cover, blocks) - 1) + _BIAS
    else:
        odds += _PRIOR * (2 * finer.mean(prior).take(band) - 1)
    if table:
        odds += _COLOR * (by_color := table(colors))
        starts = band[(by_color > _THIN_ODDS) & (marks.take(blocks) == OPEN)]
        thin = free_thin_parts(image, fixed, starts, table.odds > _THIN_ODDS)
        places = band.searchsorted(thin)
        band, odds = np.insert(band, places, thin), np.insert(odds, places, _THIN)
    return cut_band(image, fixed, band, odds, _SMOOTHNESS)
