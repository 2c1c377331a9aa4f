"""What one more stroke changes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED, Window, bounding_window
from segcut.appearance import Parzen
from segcut.features.masks import Mask, grow, parts_touching
from segcut.methods.stages.refine import fixed_outside, refine
from segcut.methods.stages.scene import MOST_ODDS, Odds, Scene
from segcut.mrf import Minimum, Solver

# The weights of the cues; docs/selection.md says how they were set.
_GEODESIC = 0.75
_DEPTH = 3.0
_COLOR = 0.65
_SIDE_COLOR = 0.18
_BIAS = -0.5
_SMOOTHNESS = 6.0
_BANDWIDTH = 12.0  # A stroke gives few samples, so its colour model is broad.
_SHALLOW = 0.65  # Of the stroke's depth. All that is nearer to the outline is equally suspect.

# A stroke's pull fades over a geodesic distance that grows with its length, in coarse pixels.
_CLICK_RANGE = 4.0
_RANGE_A_PIXEL = 0.18
_RANGES = 4.0  # Nothing changes further away than this many of them.
_HOPELESS = -3.0  # Nor where the odds are below this.

# But a plain region goes whole, if nearly all of its rim changes twice as much as it does.
_PLAIN = 2.0  # The most squared change within it, over the usual one between neighbours.
_LEAKS = 0.05


def correct(scene: Scene, mask: Mask, wrong: Mask, label: int, seeds: NDArray[np.uint8]) -> Minimum:
    """Give `label` to the region around the pixels that a stroke shows to be `wrong`.

    All arrays cover the scene at full size, and `seeds` already holds the stroke.
    """
    cells, side = scene.cells, mask if label == FOREGROUND else ~mask
    coarse_side = cells.mean(side) > 0.5
    stroke = cells.mean(wrong) > 0
    opposed = (cells.mean(seeds == BACKGROUND + FOREGROUND - label) > 0) & ~stroke
    gain = _coarse_gain(scene, coarse_side, stroke, opposed)

    blocks = bounding_window(gain, margin=4)
    window, nearby = cells.part(blocks)
    pixels, before = scene.pixels[window], mask[window]
    movable = nearby.spread(grow(gain[blocks], 2)) & ~side[window]
    cover = (coarse_side | gain)[blocks] == (label == FOREGROUND)
    best = refine(
        pixels, nearby, cover, fixed_outside(movable, before, seeds[window]), is_patch=True
    )
    corrected = mask.copy()
    corrected[window] ^= parts_touching(best.mask != before, wrong[window])
    return Minimum(corrected, best.energy, best.terms)


def _coarse_gain(scene: Scene, side: Mask, stroke: Mask, opposed: Mask) -> Mask:
    """The coarse pixels that join the stroke's `side`, which is the foreground of this cut."""
    if not np.any(wrong := stroke & ~side):
        return stroke
    if (plain := _plain_region(scene, ~side & ~opposed, wrong)) is not None:
        return plain | stroke
    extent = [part.stop - part.start for part in bounding_window(wrong)]
    reach = _CLICK_RANGE + _RANGE_A_PIXEL * math.hypot(*np.multiply(extent, scene.colors.spacing))
    distance = scene.geodesic(np.where(wrong, 0, np.inf))
    in_range = (distance < _RANGES * reach) & ~side & ~opposed
    near = bounding_window(in_range | wrong, margin=1)
    nearness = np.log(distance[near] / reach + 0.1)
    odds = _color_odds(scene, near, side, distance, reach) - _GEODESIC * nearness + _BIAS
    gain, side, wrong = stroke.copy(), side[near], wrong[near]
    # People draw through the middle of a mistake, so it goes little deeper than their stroke.
    depth = 1 + ndimage.distance_transform_edt(~side, scene.colors.spacing)
    odds -= _DEPTH * np.log(np.maximum(depth / depth[wrong].max(), _SHALLOW))
    free = in_range[near] & (odds > _HOPELESS)
    fixed = np.select([side | wrong, free], [FOREGROUND, UNMARKED], BACKGROUND)
    cut = Solver(scene.boundary(_SMOOTHNESS, near), fixed).solve(-odds)
    gain[near] |= parts_touching(cut & ~side, wrong)
    return gain


def _color_odds(
    scene: Scene, near: Window, side: Mask, distance: NDArray[np.float32], reach: float
) -> Odds:
    """Is a colour like those under the stroke and on its side, or like the rest of the other?"""
    colors, asked = scene.colors.values, scene.colors[near]

    def cost(window: Window, weights: NDArray[Any]) -> Odds:
        sample = colors[window].reshape(weights.size, -1)
        return Parzen(_BANDWIDTH).fit(sample, weights.ravel()).cost(asked.rows)

    some = (slice(None, None, 2),) * side.ndim  # Enough for the models of large regions.
    under = cost(near, np.exp(-distance[near] / 2) * ~side[near])
    elsewhere = cost(some, (1 - np.exp(-distance[some] / (2 * reach))) * ~side[some])
    by_stroke, by_side = np.clip(
        [elsewhere - under, cost(some, ~side[some]) - cost(some, side[some])], -MOST_ODDS, MOST_ODDS
    )
    return (_COLOR * by_stroke + _SIDE_COLOR * by_side).reshape(asked.shape)


def _plain_region(scene: Scene, movable: Mask, stroke: Mask) -> Mask | None:
    """The region of one colour that holds the stroke, if it stands clear of all around it."""
    under, limit = scene.colors.values[stroke], _PLAIN * scene.variance
    if under.var(axis=0).sum() > limit / 2:
        return None
    change = scene.colors.values - under.mean(axis=0)
    squared = np.einsum("...c,...c->...", change, change)
    region = parts_touching(movable & (squared <= limit), stroke)
    blurred = grow(region)
    rim = squared[grow(blurred) & ~blurred & movable]
    return region if np.count_nonzero(rim < 4 * limit) <= _LEAKS * rim.size else None
