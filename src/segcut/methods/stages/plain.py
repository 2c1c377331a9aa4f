"""An object on a plain ground, where colour alone tells where it is."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._prompts import BACKGROUND, FOREGROUND
from segcut.features.masks import Mask, grow, parts_touching
from segcut.methods.stages.scene import Scene
from segcut.methods.stages.texture import texture
from segcut.mrf import Solver

_PLAIN = 0.25  # A plain ground, once blurred, varies by less than this share of a usual step.
_NO_EDGE = 0.55  # The mean weight of an outline in noise. Those of soft fur reach about 0.5.
_CLEARER = 0.25  # Another, of this share of that cost, is then the better one,
_GLINT = 0.005  # unless it holds less than this share of the box.
_NOVEL = 1.5  # The log odds from which a colour is commoner in the box than outside it.
_SAME_COLOR = 0.3  # The mean log odds below which two sets of colours are one.
_SAME_TEXTURE = 0.5
_SMOOTHNESS = 2.0


def without_plain_ground(scene: Scene, mask: Mask, fixed: NDArray[np.uint8]) -> Mask:
    """Keep only the box's new colours, if the rest of `mask` is nothing but the ground.

    The cues of a box expect a solid object that fills it. They would close a lattice, and blow up
    a small thing in a wide box.
    """
    outside, outline = fixed == BACKGROUND, scene.boundary(1)
    blurred = ndimage.uniform_filter(scene.colors.values, 5, axes=range(mask.ndim))[outside]
    is_plain = blurred.var(axis=0).sum() < _PLAIN**2 * (scene.variance + 1)
    weakness = outline.mean_weight(mask)
    if not is_plain and weakness < _NO_EDGE:
        return mask
    solver = Solver(scene.boundary(_SMOOTHNESS), fixed)
    novel = solver.solve(_NOVEL - scene.color_odds(~outside, outside))
    if novel.any():
        rarity = np.log((~outside & ~novel).sum() / novel.sum() + 1).clip(0, 3)
        novel = solver.solve(rarity - scene.color_odds(novel, ~novel))
    novel, rest = parts_touching(novel, fixed == FOREGROUND, or_share=0.1), mask & ~novel
    is_clearer = outline.mean_weight(novel) < _CLEARER * weakness
    if weakness >= _NO_EDGE and is_clearer and novel[~outside].mean() > _GLINT:
        return novel
    return novel if is_plain and _look_alike(scene, rest, outside) else mask


def _look_alike(scene: Scene, part: Mask, ground: Mask) -> bool:
    if not part.any() or scene.color_odds(part, ground)[part].mean() > _SAME_COLOR:
        return False
    core = ~grow(~part)  # An outline is no texture.
    return not core.any() or all(
        abs(np.median(plane[core]) - np.median(plane[ground])) < _SAME_TEXTURE
        for plane in texture(scene)
    )
