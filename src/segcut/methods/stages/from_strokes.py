"""The coarse object under strokes or clicks."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._prompts import BACKGROUND, FOREGROUND
from segcut.features.masks import Mask, frame_of, parts_touching
from segcut.methods.stages.scene import Odds, Scene
from segcut.mrf import Solver

# The weights of the cues; docs/segment.md says how they were set.
_GEODESIC = 0.85
_STRAIGHT = 1.4
_RADIUS = 0.6
_BARRIER = 0.7
_COLOR = 1.2
_FIRST_COLOR = 0.6
_BIAS = 0.3
_SMOOTHNESS = 0.23  # Times the strokes' distance apart, so that it scales with the object.

_LEAST_APART = 0.2  # Of the image's side: strokes close together say little about size.
_FAR = 0.7  # The frame is likely background beyond this share of the strokes' distance apart.
_FRAME_HANDICAP = 0.55  # Paths from there start with this share of the strokes' geodesic distance.
_CUTS = 3


def from_strokes(scene: Scene, seeds: NDArray[np.uint8]) -> Mask:
    """Cut on nearness to each class of stroke, and on colour models that are refitted in turn."""
    on_object, outside = seeds == FOREGROUND, seeds == BACKGROUND
    frame = frame_of(seeds.shape) & ~on_object
    outside = outside if outside.any() else frame
    if not (outside.any() and on_object.any()):
        return on_object
    to_object, to_outside = (
        ndimage.distance_transform_edt(~marks, scene.colors.spacing)
        for marks in (on_object, outside)
    )
    apart = max(to_object[outside].mean(), _LEAST_APART * scene.length(np.ones_like(frame)))
    far = frame & (to_object > _FAR * apart)
    odds = (
        _GEODESIC * _geodesic_odds(scene, on_object, outside, far)
        + _STRAIGHT * np.log((to_outside + 3) / (to_object + 3))
        + _BARRIER * scene.barrier_odds(outside | far, to_object < apart)
        - _RADIUS * to_object / apart
        + _BIAS
    )
    solver = Solver(scene.boundary(_SMOOTHNESS * apart), seeds)
    mask = on_object | (odds + _FIRST_COLOR * scene.color_odds(on_object, outside | far) > 0)
    for _ in range(_CUTS):
        cut = solver.solve(-odds - _COLOR * scene.color_odds(mask, ~mask))
        mask = parts_touching(cut, on_object)
    return scene.without_pinholes(mask, seeds)


def _geodesic_odds(scene: Scene, on_object: Mask, outside: Mask, likely_outside: Mask) -> Odds:
    """The log ratio of the geodesic distances to the background and to the object."""
    to_object = scene.geodesic(np.where(on_object, 0, np.inf))
    apart = to_object[outside].mean()
    start = np.select([outside, likely_outside], [0, _FRAME_HANDICAP * apart], np.inf)
    return np.log((scene.geodesic(start) + apart / 30) / (to_object + apart / 30))
