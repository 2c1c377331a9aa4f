"""A coarse mask or probabilities, made to follow the photograph."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._pixels import Pixels
from segcut._prompts import (
    BACKGROUND,
    FOREGROUND,
    UNMARKED,
    Window,
    bounding_window,
    other_axes,
    widened,
)
from segcut.features.masks import Mask, grow, parts
from segcut.features.scale import Cells, resize
from segcut.methods.stages.correct import correct
from segcut.methods.stages.refine import refine
from segcut.methods.stages.scene import Scene
from segcut.mrf import Minimum

_DOUBT = 0.008  # A prior's outline is taken to be off by about this share of the image's side.
_STEPS_A_DOUBT = 12  # A hard edge is softened in at least this many steps, if pixels allow.
_LARGEST_BLOCK = 0.1  # A mask with longer steps than this share of that side is just boxy.
_LEAST_SPUR = 3  # Pixels that stand clear of the body. Anything shorter is a ragged edge.


def prior_window(prior: NDArray[np.float32], shape: tuple[int, ...]) -> Window:
    """The window of the image that holds the prior's object."""
    stretch = np.divide(shape, prior.shape)
    sides = zip(bounding_window(prior > 0.5, margin=1), stretch, strict=True)
    window = tuple(slice(int(side.start * by), math.ceil(side.stop * by)) for side, by in sides)
    return widened(window, 0, shape)


def from_prior(
    pixels: Pixels,
    region: Window,
    shape: tuple[int, ...],
    prior: NDArray[np.float32],
    seeds: NDArray[np.uint8],
) -> Minimum:
    """Refine the prior in `region` of an image of `shape`. `pixels` and `seeds` cover `region`."""
    probability = resize(prior, shape, region)
    side = np.multiply(shape, pixels.spacing).prod() ** (1 / len(shape))
    block = np.divide(shape, prior.shape)
    doubt = np.maximum(_DOUBT * side / np.array(pixels.spacing), 1)
    if prior.shape == shape and np.array_equal(mask := probability > 0.5, probability):
        seeds = np.where(_spurs(mask) & (seeds == UNMARKED), np.uint8(FOREGROUND), seeds)
        # A hard edge says nothing of how sure it is, so it is softened over its likely error.
        block = np.minimum(_block_size(mask), max(_LARGEST_BLOCK * side, 8))
        fine = Cells.of_size(pixels, doubt.max() // _STEPS_A_DOUBT)
        widths = 2 * (np.maximum(block, doubt) / fine.factors // 2).astype(int) + 1
        probability = fine.spread(ndimage.uniform_filter(fine.mean(mask), widths))
    cells = Cells.of_size(pixels, (np.maximum(doubt, block / 2) * pixels.spacing).min())
    return refine(pixels, cells, cells.mean(probability), seeds, prior=probability)


def mended(
    scene: Scene, best: Minimum, strokes: NDArray[np.uint8], fixed: NDArray[np.uint8]
) -> Minimum:
    """Correct a cut wherever it defies the `strokes`, which are among the `fixed` pixels."""
    for label in BACKGROUND, FOREGROUND:
        if np.any(wrong := (strokes == label) & (best.mask != (label == FOREGROUND))):
            best = correct(scene, best.mask, wrong, label, fixed)
    return best


def _block_size(mask: Mask) -> list[int]:
    """Along each axis, the shortest run of equal lines: the pixel of a mask that was enlarged."""
    sizes = []
    for axis in range(mask.ndim):
        runs = np.diff(np.flatnonzero(np.diff(mask, axis=axis).any(axis=other_axes(mask, axis))))
        sizes.append(int(runs.min()) if runs.size else 1)
    return sizes


def _spurs(mask: Mask) -> Mask:
    """Lines under three pixels wide. Only a prior that is exact there could hold them."""
    thin = mask & ~grow(~grow(~mask), 2)
    labels, sizes = parts(thin)
    thin[thin] = sizes[labels[thin]] >= _LEAST_SPUR
    return grow(thin) & mask
