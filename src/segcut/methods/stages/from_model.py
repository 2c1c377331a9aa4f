"""A network's answer as the prior of one cut at full size."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import Pixels
from segcut._prompts import (
    FOREGROUND,
    Window,
    bounding_window,
    joined,
    mask_of,
    placed_in,
    whole,
    within,
)
from segcut.features import principal_colors
from segcut.features.masks import Mask
from segcut.features.scale import Cells
from segcut.learned import sam
from segcut.methods.stages.refine import fixed_outside, refine
from segcut.mrf import Contrast, Minimum, Unary

_SMOOTHNESS = 0.8  # Times the side, in pixels, of one of the network's cells.
_BALLOON = 0.25  # Added to the log odds, since a shorter boundary also makes the object smaller.
_BLOCKS_A_CELL = 3  # At least this many blocks along a cell's side, if pixels are that small.
_SURE = 6.0  # Beyond these log odds, the network's word stands.
_MARGIN = 8  # Pixels around all that may be the object.


def from_model(
    model: str,
    pixels: Pixels,
    box: Window | None,
    seeds: NDArray[np.uint8],
    *,
    previous: NDArray[Any] | None = None,
    limit: Window | None = None,
    smoothness: float = 1.0,
) -> Minimum:
    """The object that the prompts mean to the network, within `limit`. It may defy the seeds."""
    marked = bounding_window(seeds == FOREGROUND)
    known = box or (whole(pixels.shape) if previous is None else bounding_window(previous > 0.5))
    view = _view(known, marked, pixels)
    answer = sam.ask(model, pixels, view, box, seeds, previous)
    odds = answer.odds(view)
    if box is None and previous is None:  # Only now is the object's size known.
        closer = _view(bounding_window(odds > 0), marked, pixels)
        if closer != view:
            view, answer = closer, sam.ask(model, pixels, closer, None, seeds)
            odds = answer.odds(view)

    inside = mask_of(within(limit, view) if limit else (), odds.shape)
    part, mask = bounding_window(inside & (odds > -_SURE), _MARGIN), np.zeros(pixels.shape, bool)
    if not (odds := odds[part]).size:
        return Minimum(mask, 0.0, {})
    region = placed_in(part, view)
    best = _cut(principal_colors(pixels[region]), odds, ~inside[part], answer.cell, smoothness)
    mask[region] = best.mask
    return Minimum(mask, best.energy, best.terms)


def _cut(
    pixels: Pixels, odds: NDArray[np.float32], outside: Mask, cell: float, smoothness: float
) -> Minimum:
    """In a large photograph, the cut is on blocks, and is then sharpened like any coarse mask."""
    blocks = Cells.of_size(pixels, cell // _BLOCKS_A_CELL)
    image, odds = blocks.shrink(pixels), blocks.mean(odds)
    free, fixed = np.abs(odds) < _SURE, (blocks.mean(outside) == 1).astype(np.uint8)
    weight = _SMOOTHNESS * smoothness * cell / blocks.size
    boundary = Contrast(image, weight=weight)
    energy = Unary(-(odds + _BALLOON) * free, name="evidence") + boundary
    best = energy.minimize(fixed_outside(free, odds > 0, fixed))
    if blocks.size == 1:
        return best
    return refine(pixels, blocks, best.mask, outside.astype(np.uint8), is_patch=True)


def _view(first: Window, second: Window, pixels: Pixels) -> Window:
    """The view that holds two windows, either of which may be empty."""
    held = [window for window in (first, second) if window[0].stop] or [whole(pixels.shape)]
    return sam.view_of(joined(held[0], held[-1]), pixels.shape)
