"""The coarse object in a box."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.special import expit

from segcut._prompts import BACKGROUND, FOREGROUND, Window, bounding_window, confined, mask_of
from segcut.features.masks import Mask, frame_of, parts_touching
from segcut.methods.stages.layers import layered_odds
from segcut.methods.stages.patchwork import Patchwork
from segcut.methods.stages.plain import without_plain_ground
from segcut.methods.stages.scene import Odds, Scene
from segcut.methods.stages.settle import settle
from segcut.mrf import Solver

# The weights of the cues; docs/segment.md says how they were set.
_BARRIER = 0.46
_FRAMED_BARRIER = 0.7
_FIRST_COLOR = 0.7
_DEPTH = 1.45
_OFF_CENTRE = 0.3, 1.9  # Up and down, and sideways: objects stand on or hang from a side.
_BIAS = -1.66

# The weights in the cut:
_PATCH = 0.6
_COLOR = 0.4
_DETAIL = 0.3
_SMOOTHNESS = 0.02  # Times the box's side, so that it scales with the object.

# As shares of the box's side:
_RIM = 0.04  # This much of its inside is likely background.
_DEEP = 0.15  # From here inward, depth says no more.
_NEARBY = 0.075  # The background's colours count less and less over this distance outside.

_RIM_ODDS = -0.1  # The rim is not background behind a higher barrier: the box may be tight.
_SPECK = 0.1  # Parts below this share of the largest are dropped.


def from_box(scene: Scene, box: Window, seeds: NDArray[np.uint8], *, is_snug: bool) -> Mask:
    """Weigh each pixel's cues, let superpixels settle on them, and cut.

    `box` is in the full-size pixels of the scene. `is_snug` says that it was drawn to fit.
    """
    cover, on_object = scene.cells.mean(mask_of(box, scene.pixels.shape)), seeds == FOREGROUND
    inside = cover > 0.5 if cover.min() <= 0.5 else cover == 1
    fixed, length = confined(seeds, inside), scene.length(inside)
    outer = fixed == BACKGROUND
    if not (inside.any() and outer.any()):
        return on_object
    across, depth, border_depth = _place_in_box(scene, inside, max(length, 1))
    nearby = np.exp(np.minimum(depth, 0) / _NEARBY)

    outer |= (depth <= _RIM) & (scene.barrier_odds(outer, inside) < _RIM_ODDS) & ~on_object
    framed = barrier = scene.barrier_odds(outer, inside)
    if (frame := frame_of(inside.shape) & ~outer & ~on_object).any():
        # Where the box meets the image's border, either the object or the background runs out.
        framed = scene.barrier_odds(outer | frame, inside)
    # The box holds background too, so its colours are learnt again from its likelier pixels.
    central = inside * np.exp(-sum(map(np.square, across)))
    likely = expit(barrier + scene.color_odds(central, outer * nearby))
    colors = layered_odds(scene, central * likely, outer * nearby)
    cues = _BARRIER * barrier + _FRAMED_BARRIER * framed + _FIRST_COLOR * colors + _BIAS
    cues += _DEPTH * np.minimum(np.minimum(depth, border_depth) / _DEEP, 1)
    weights = _OFF_CENTRE if inside.ndim == 2 else (sum(_OFF_CENTRE) / 2,) * 3
    cues -= sum(weight * place**2 for weight, place in zip(weights, across, strict=True))

    patches = Patchwork(scene, fixed, length)
    places = np.array([patches.mean(place) for place in np.broadcast_arrays(*across)])
    own = patches.mean(cues)
    odds = settle(patches, own, places if is_snug else None).astype(np.float32)[patches.labels]
    share = expit(odds) * (fixed != BACKGROUND)
    evidence = _PATCH * ndimage.uniform_filter(odds.clip(-5, 5), 3)
    evidence += _COLOR * scene.color_odds(share, (1 - share) * nearby)
    evidence += _DETAIL * (cues - own[patches.labels])
    mask = Solver(scene.boundary(_SMOOTHNESS * length), fixed).solve(-evidence)
    mask = without_plain_ground(scene, parts_touching(mask, on_object, or_share=_SPECK), fixed)
    return scene.without_pinholes(mask, seeds)


def _place_in_box(scene: Scene, inside: Mask, length: float) -> tuple[list[Odds], Odds, Odds]:
    """Each axis's coordinate, from -1 to 1 across the box, and two depths as shares of its side.

    One depth is from the sides that lie in the image, and the other from those on its border.
    """
    across = []
    depths = {on_border: np.full(inside.shape, 1e6, np.float32) for on_border in (False, True)}
    grid: tuple[Odds, ...] = np.indices(inside.shape, np.float32, sparse=True)
    for index, side, spacing in zip(
        grid, bounding_window(inside), scene.colors.spacing, strict=True
    ):
        across.append((2 * index + 1 - side.start - side.stop) / max(side.stop - side.start, 1))
        for steps, on_border in (
            (index + 1 - side.start, side.start == 0),
            (side.stop - index, side.stop == index.size),
        ):
            np.minimum(depths[on_border], steps * (spacing / length), out=depths[on_border])
    return across, depths[False], depths[True]
