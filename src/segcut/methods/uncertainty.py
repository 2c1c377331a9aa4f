"""How much a mask deserves a second look."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from segcut._arguments import as_array
from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import Box, Window, as_window, bounding_window, inside_frame, mask_of, within
from segcut.features.masks import Mask
from segcut.methods.stages.scene import Scene, region_around
from segcut.metrics._checks import as_mask
from segcut.mrf import Contrast

_SLACK = 0.05  # Without a box, one is imagined with this margin, as a share of the mask's side.
_FAINT = 0.25  # Of the usual squared change between neighbours. Even such an edge is a real one.


def uncertainty(image: Image, mask: ArrayLike, box: Box | None = None) -> float:
    """Rate a mask from 0 (sure) to 1, to sort many masks for review.

    It is high if any of three doubts is: the colours in the box disagree with the mask, its
    outline runs where the image has no edge, or it stops short of a side of the box. The number
    is for ranking; it is no probability. An empty mask gives 1.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type.
    mask : (H, W) array of bool
        From any method. Only its part in and near the box is read.
    box : (x0, y0, x1, y1), or one slice an axis
        The box that was drawn round the object. By default, one that fits the mask.

    Examples
    --------
    >>> image = np.zeros((60, 80), np.uint8)
    >>> image[10:50, 10:70] = 200
    >>> right, half = image > 0, (image > 0) & (np.arange(80) < 40)
    >>> [round(uncertainty(image, mask, (9, 9, 71, 51)), 1) for mask in (right, half)]
    [0.0, 0.8]
    """
    pixels, mask = as_pixels(image), as_array("mask", mask)
    if mask.shape != pixels.shape:
        raise ValueError(f"mask has shape {mask.shape}, but the image has shape {pixels.shape}")
    window = bounding_window(as_mask("mask", mask)) if box is None else as_window(box, mask.shape)
    in_box = as_mask("mask", mask[window])
    if not in_box.any():
        return 1.0
    if box is None:
        window = region_around(window, pixels, _SLACK)
    doubts = [*_doubts_from_image(pixels, mask, window), _widest_gap(in_box)]
    return 1 - math.prod(1 - min(doubt, 1) for doubt in doubts)


def _doubts_from_image(pixels: Pixels, mask: Mask, box: Window) -> tuple[float, float]:
    """The colours' disagreement with the mask, and the weakness of its outline."""
    scene = Scene(pixels, region_around(box, pixels))
    inner = mask_of(within(inside_frame(box, pixels.shape), scene.region), scene.pixels.shape)
    inside, held = scene.cells.mean(inner), scene.cells.mean(as_mask("mask", mask[scene.region]))
    coarse = held > held.max() / 2  # Something remains even of a mask thinner than a cell.

    # A second opinion: is a pixel's colour more like the mask's, or like those outside the box?
    likely = expit(scene.color_odds(coarse, 1 - inside))
    agreement = likely[coarse].sum() / (np.count_nonzero(coarse) + (likely * inside)[~coarse].sum())
    outline = Contrast(scene.colors, variance=_FAINT * scene.variance)
    return float(1 - agreement), float(outline.mean_weight(coarse))


def _widest_gap(in_box: Mask) -> float:
    """The greatest distance from a side of the box to the mask, as a share of the box."""
    spans = zip(bounding_window(in_box), in_box.shape, strict=True)
    return max(max(span.start, size - span.stop) / size for span, size in spans)
