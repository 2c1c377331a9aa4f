"""`segment` with a network: it says what the object is, and the cut and the strokes say where."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import Pixels
from segcut._prompts import (
    BACKGROUND,
    FOREGROUND,
    Window,
    bounding_window,
    confined,
    mask_of,
    whole,
)
from segcut.features.scale import resize
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.stages.from_model import from_model
from segcut.methods.stages.from_prior import mended, prior_window
from segcut.methods.stages.scene import Scene, region_around
from segcut.methods.stages.several import several_objects
from segcut.mrf import Minimum


def with_model(
    model: str,
    pixels: Pixels,
    box: Window | None,
    seeds: NDArray[np.uint8],
    smoothness: float = 1.0,
    prior: NDArray[np.float32] | None = None,
) -> Segmentation:
    """`segment` on checked arguments."""
    cut = partial(_one_object, model, pixels, limit=box, smoothness=smoothness)
    if prior is not None and np.any(prior > 0.5):
        previous = resize(prior, pixels.shape, whole(pixels.shape))
        cut = partial(cut, previous=previous)
        guide = box or prior_window(prior, pixels.shape)
        if seeds.max() > FOREGROUND:
            return several_objects(pixels, seeds, partial(cut, guide), jointly=True)
        return cut(guide, seeds)
    if seeds.max() > FOREGROUND:
        # The network takes a box to hold one object, so here the box only limits them.
        return several_objects(pixels, seeds, partial(cut, None), jointly=False)
    if box is not None or np.any(seeds == FOREGROUND):
        return cut(box, seeds)
    if prior is not None:
        return Segmentation(np.zeros(pixels.shape, bool), 0.0, {}, Status.EMPTY)
    from segcut.methods.salient_object import salient_object  # It loads scipy.spatial.

    salient = salient_object(pixels, seeds=seeds)
    return cut(bounding_window(salient.mask), seeds) if salient.mask.any() else salient


def _one_object(
    model: str,
    pixels: Pixels,
    box: Window | None,
    seeds: NDArray[np.uint8],
    *,
    limit: Window | None,
    smoothness: float,
    previous: NDArray[np.float32] | None = None,
) -> Segmentation:
    """Ask the network, and mend its answer wherever it defies the seeds."""
    best = from_model(
        model, pixels, box, seeds, previous=previous, limit=limit, smoothness=smoothness
    )
    mask = best.mask
    if np.any(wrong := np.where(mask, seeds == BACKGROUND, seeds == FOREGROUND)):
        region = region_around(bounding_window(mask | wrong), pixels)
        fixed = confined(seeds, mask_of(limit or (), seeds.shape))
        start = Minimum(mask[region], best.energy, best.terms)
        best = mended(Scene(pixels, region, smoothness), start, seeds[region], fixed[region])
        mask[region] = best.mask
    return Segmentation(mask, best.energy, best.terms, Status.of(mask, limit or ()))
