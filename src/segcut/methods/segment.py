"""Our best method: weigh several cues on a coarse image, then sharpen the outline at full size."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_weight
from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import (
    FOREGROUND,
    MAX_LABEL,
    Box,
    Window,
    as_prior,
    as_seeds,
    as_window,
    confined,
    inside_frame,
    mask_of,
    whole,
    within,
)
from segcut.learned.names import Model
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.stages.from_box import from_box
from segcut.methods.stages.from_prior import from_prior, mended, prior_window
from segcut.methods.stages.refine import refine
from segcut.methods.stages.scene import Scene, region_around, shrink_seeds
from segcut.methods.stages.several import several_objects
from segcut.methods.stages.zoom import find_under_strokes
from segcut.mrf import Minimum

Preview = Callable[[NDArray[np.bool_]], object]
"""Shown the coarse mask of a large object, before that is sharpened."""

_QUICKLY_SHARP = 5  # Blocks up to this size are sharp so soon that a preview would only flicker.


def segment(
    image: Image,
    box: Box | None = None,
    *,
    seeds: ArrayLike | None = None,
    prior: ArrayLike | None = None,
    smoothness: float = 1.0,
    spacing: Sequence[float] | None = None,
    model: Model | None = None,
) -> Segmentation:
    """Cut out an object, given a box, strokes or clicks, a coarse mask, or any mix of them.

    With no prompt, it cuts out the object that stands out, as `salient_object` does.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    box : (x0, y0, x1, y1), or one slice an axis
        Zero-based and half-open. Everything outside is background, unless seeded.
    seeds : (H, W) array of int
        0 is unmarked, 1 is background, 2 is foreground, and 3 and up are further objects. They
        hold in the result.
    prior : array of any size
        A mask, or probabilities from 0 to 1, that covers the whole image. Its outline is moved
        to the image's edges, and seeds correct it where they disagree.
    smoothness : float
        Above 1, parts of the object are fewer and rounder; below 1, colour counts for more. It
        does not move the outline of a prior, or of an object found with no prompt.
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    model : str or path, optional
        "sam2", or another SAM 2 checkpoint or folder, whose answer to the prompts is then the
        prior of the cut. It needs the `learned` extra, and downloads on first use.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> int(segment(image, (5, 5, 30, 25)).mask.sum())
    150
    """
    pixels = as_pixels(image, spacing)
    marks = as_seeds(seeds, pixels.shape, MAX_LABEL)
    smoothness = checked_weight("smoothness", smoothness)
    window = None if box is None else as_window(box, pixels.shape)
    if model is not None:
        from segcut.learned.sam import checked_model
        from segcut.methods.with_model import with_model

        previous = None if prior is None else as_prior(prior, len(pixels.shape))
        return with_model(checked_model(model, pixels), pixels, window, marks, smoothness, previous)
    if marks.max() > FOREGROUND:
        return several_objects(
            pixels,
            marks,
            lambda own: segment(pixels, window, seeds=own, prior=prior, smoothness=smoothness),
            jointly=window is not None or prior is not None,
        )
    if prior is not None:
        probability = as_prior(prior, len(pixels.shape))
        if np.any(probability > 0.5):
            return _from_prior(pixels, window, marks, probability)
        if window is None and not np.any(marks == FOREGROUND):
            return Segmentation(np.zeros(pixels.shape, bool), 0.0, {}, Status.EMPTY)
    if window is None and not marks.any():
        from segcut.methods.salient_object import salient_object  # It loads scipy.spatial.

        return salient_object(pixels)
    return from_prompt(pixels, window, marks, smoothness)[0]


def from_prompt(
    pixels: Pixels,
    box: Window | None,
    seeds: NDArray[np.uint8],
    smoothness: float,
    preview: Preview | None = None,
) -> tuple[Segmentation, Scene]:
    """`segment` with no prior, on checked arguments. The scene can serve later corrections."""
    if box is None and np.any(seeds == FOREGROUND):
        scene, coarse = find_under_strokes(pixels, seeds, smoothness)
    else:
        everything = whole(pixels.shape)
        scene = Scene(pixels, region_around(box or everything, pixels), smoothness)
        framed = within(inside_frame(box or everything, pixels.shape), scene.region)
        coarse_seeds = shrink_seeds(seeds[scene.region], scene.cells)
        coarse = from_box(scene, framed, coarse_seeds, is_snug=box not in (None, everything))
    if preview and scene.cells.size > _QUICKLY_SHARP:
        rough = np.zeros(pixels.shape, bool)
        rough[scene.region] = scene.cells.spread(coarse)
        preview(rough)
    best = refine(scene.pixels, scene.cells, coarse, _fixed(scene, box, seeds))
    return _placed(best, scene.region, seeds == FOREGROUND, box), scene


def _placed(
    best: Minimum, region: Window, mask: NDArray[np.bool_], box: Window | None
) -> Segmentation:
    """Write a region's result into the whole image's `mask`."""
    mask[region] = best.mask
    return Segmentation(mask, best.energy, best.terms, Status.of(mask, box or ()))


def _fixed(scene: Scene, box: Window | None, seeds: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The region's seeds, with the outside of the box as background."""
    inside = mask_of(within(box, scene.region) if box else (), scene.pixels.shape)
    return confined(seeds[scene.region], inside)


def _from_prior(
    pixels: Pixels, box: Window | None, seeds: NDArray[np.uint8], prior: NDArray[np.float32]
) -> Segmentation:
    # A stroke can call for a part that lies far from the prior.
    sought = whole(pixels.shape) if seeds.any() else prior_window(prior, pixels.shape)
    scene = Scene(pixels, region_around(box or sought, pixels))
    fixed, marks = _fixed(scene, box, seeds), seeds[scene.region]
    best = from_prior(scene.pixels, scene.region, pixels.shape, prior, fixed * (marks == 0))
    return _placed(mended(scene, best, marks, fixed), scene.region, seeds == FOREGROUND, box)
