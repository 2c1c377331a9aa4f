"""GrabCut in one cut (thesis 5.1.1 and 5.1.3)."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from segcut._pixels import Image, as_pixels
from segcut._prompts import Box, as_seeds, box_for, confined, mask_of
from segcut.features import color_bins
from segcut.flow import Progress
from segcut.methods.segmentation import Segmentation, Status
from segcut.mrf import Binning, Contrast, Overlap, Unary
from segcut.mrf.energy import checked_weight

_BOX_SEPARATION = 0.9  # The thesis's beta prime.
_SEEDS_SEPARATION = 0.05  # The thesis gives none; larger ones shrink the object onto thin strokes.


def one_cut(
    image: Image,
    box: Box | None = None,
    *,
    seeds: ArrayLike | None = None,
    bins: int = 64,
    smoothness: float = 6.0,
    separation: float | None = None,
    overlap: str = "l1",
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Cut out an object by the global minimum of the One-Cut energy.

    For a box R, the object S inside it minimises::

        |R \\ S|  +  beta * sum_k min(n_k(S), n_k(not S))  +  smoothness * |boundary of S|

    where n_k counts the pixels of colour bin k. With seeds of both classes and no box, the first
    term is left out. With seeds of one class, the box is the whole image.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    box : (x0, y0, x1, y1), or one slice an axis
        Zero-based and half-open. Everything outside is background, unless seeded.
    seeds : (H, W) array of int
        0 is unmarked, 1 is background, 2 is foreground. They hold in the result.
    bins : int
        Colour bins a channel.
    smoothness : float
        The weight of the contrast-sensitive boundary length.
    separation : float, optional
        With a box, beta is this (0.9) times ``|R|`` over the overlap of R with its outside.
        Without one, it is beta itself (0.05).
    overlap : "l1"
        The measure of overlap between the two histograms.
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    progress : callable, optional
        Told the fraction done several times a second. It may raise to cancel.

    Examples
    --------
    >>> import numpy as np
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> int(one_cut(image, (5, 5, 30, 25)).mask.sum())
    150
    """
    pixels = as_pixels(image, spacing)
    fixed = as_seeds(seeds, pixels.shape)
    if overlap != "l1":
        raise ValueError(f"overlap must be 'l1', not {overlap!r}")
    window = box_for(box, fixed)
    if separation is not None:
        separation = checked_weight("separation", separation)
    colors = Binning(color_bins(pixels, bins))
    boundary = Contrast(pixels, weight=checked_weight("smoothness", smoothness))

    if window is None:
        beta = _SEEDS_SEPARATION if separation is None else separation
        best = (Overlap(colors, weight=beta) + boundary).minimize(fixed, progress=progress)
        return Segmentation(best.mask, best.energy, best.terms, Status.OK)

    in_box = mask_of(window, pixels.shape)
    fixed = confined(fixed, in_box)
    # Equation 5.5. Where no colour is shared, one pixel's worth keeps beta finite.
    shared = max(Overlap(colors).value(in_box), 1)
    beta = (_BOX_SEPARATION if separation is None else separation) * in_box[window].size / shared
    energy = Unary(background=in_box, name="ballooning") + Overlap(colors, weight=beta) + boundary
    best = energy.minimize(fixed, progress=progress)
    return Segmentation(best.mask, best.energy, best.terms, Status.of(best.mask, window))
