"""What one more stroke changes."""

import math

import numpy as np
from numpy.typing import NDArray

from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED, bounding_window, widened
from segcut.features import Cells
from segcut.features.masks import Mask, grow, parts_touching
from segcut.methods.stages.refine import fixed_outside, refine
from segcut.methods.stages.scene import Scene, shrink_seeds
from segcut.mrf import Minimum, Solver

# The weights of the cues; docs/segment.md says how they were set.
_GEODESIC = 0.87
_COLOR = 0.39
_BARRIER = 1.5
_BIAS = -1.3
_SMOOTHNESS = 4.0
_BANDWIDTH = 12.0  # A stroke gives few samples, so its colour model is broad.

# A stroke's pull fades over a geodesic distance that grows with its length, in coarse pixels.
_CLICK_RANGE = 3.5
_RANGE_A_PIXEL = 0.25
_RANGES = 1.8  # Nothing changes further away than this many of them.

# A larger change, made with this much more bias, is taken if strong edges bound it all round.
_BOLD = 1.3
_CLEAR_OUTLINE = 0.1


def correct(scene: Scene, mask: Mask, wrong: Mask, label: int, seeds: NDArray[np.uint8]) -> Minimum:
    """Give `label` to the region around the pixels that a stroke shows to be `wrong`.

    All arrays cover the scene at full size, and `seeds` already holds the stroke.
    """
    cells, side = scene.cells, mask if label == FOREGROUND else ~mask
    coarse_side = cells.mean(side) > 0.5
    opposed = shrink_seeds(seeds, cells) == BACKGROUND + FOREGROUND - label
    gain = _coarse_gain(scene, coarse_side, cells.mean(wrong) > 0, opposed)

    blocks = widened(bounding_window(gain), 4, gain.shape)
    window = tuple(
        slice(b.start * f, b.stop * f) for b, f in zip(blocks, cells.factors, strict=True)
    )
    pixels, before = scene.pixels[window], mask[window]
    nearby = Cells(pixels.shape, pixels.spacing, cells.factors)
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
    extent = [part.stop - part.start for part in bounding_window(wrong)]
    reach = _CLICK_RANGE + _RANGE_A_PIXEL * math.hypot(*np.multiply(extent, scene.colors.spacing))
    distance = scene.geodesic(np.where(wrong, 0, np.inf)) / reach
    # A region of one colour lies behind no barrier, so it follows the stroke from further away.
    barrier = scene.barrier_odds(wrong, np.ones_like(wrong))
    distance *= np.exp(_BARRIER * np.maximum(barrier, -1.2))
    alike = np.exp(-6 * distance)
    odds = (
        _COLOR * scene.color_odds(alike * ~side, (1 - alike) * ~side, _BANDWIDTH)
        - _GEODESIC * np.log(distance + 0.1)
        + _BIAS
    )
    out_of_range = opposed | (distance > _RANGES)
    fixed = np.select([side | stroke, out_of_range], [FOREGROUND, BACKGROUND], UNMARKED)
    boundary = scene.boundary(_SMOOTHNESS)
    solver = Solver(boundary, fixed)
    modest, bold = (
        parts_touching(solver.solve(-odds - more) & ~side, wrong) for more in (0, _BOLD)
    )
    is_clear = boundary.mean_weight(bold) < _CLEAR_OUTLINE
    return (bold if is_clear else modest) | stroke
