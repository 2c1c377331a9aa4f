"""GrabCut in one cut (thesis 5.1.1 and 5.1.3)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_choice, checked_count, checked_weight
from segcut._pixels import Image, as_pixels
from segcut._prompts import (
    BACKGROUND,
    FOREGROUND,
    MAX_LABEL,
    UNMARKED,
    Box,
    as_seeds,
    box_for,
    confined,
    mask_of,
)
from segcut.appearance import mixture_components
from segcut.appearance.mixture import MAX_COMPONENTS
from segcut.features import color_bins, feature_bins
from segcut.features.patches import Patches, are_patches
from segcut.features.standardized import as_feature_grid
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.learned.dino import as_features
from segcut.methods.segmentation import Segmentation, Status
from segcut.mrf import Binning, Contrast, Energy, HigherOrder, Overlap, Solver, Term, Unary
from segcut.mrf.overlap import MEASURES
from segcut.mrf.potts import PottsEnergy, present

_BOX_SEPARATION = 0.9  # The thesis's beta prime.
_SEEDS_SEPARATION = 0.05  # The thesis gives none; larger ones shrink the object onto thin strokes.
_CLUSTERS = 256
_NOVELTY = 0.7  # The weight of a network's features, beside a ballooning of 1.


def one_cut(
    image: Image,
    box: Box | None = None,
    *,
    seeds: ArrayLike | None = None,
    bins: int = 64,
    smoothness: float = 6.0,
    separation: float | None = None,
    overlap: str = "l1",
    pieces: int = 4,
    truncation: float = 1.0,
    features: ArrayLike | None = None,
    clusters: int | None = None,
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
        0 is unmarked, 1 is background, 2 is foreground. They hold in the result. With further
        objects, from 3 up, the result is a minimum under expansion moves, and not exact.
    bins : int
        Colour bins a channel.
    smoothness : float
        The weight of the contrast-sensitive boundary length.
    separation : float, optional
        With a box, beta is this (0.9) times ``|R|`` over the overlap of R with its outside.
        Without one, it is beta itself (0.05).
    overlap : "l1", "chi2", "bhattacharyya", "js" or "gmm"
        The measure of overlap between the two histograms. "gmm" is L1 over the components of a
        Gaussian mixture.
    pieces, truncation
        As in `segcut.mrf.Overlap`.
    features : array or "dinov2", optional
        Separate these in place of the colours; see `segcut.features.feature_bins`. With a
        box, one object and no `clusters`, a network's features leave the colours' overlap in
        place, and add a term that favours whatever is unlike everything outside the box.
    clusters : int, optional
        How many groups of `features`, or mixture components, take the place of the bins (256).
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    progress : callable, optional
        Told the fraction done several times a second. It may raise to cancel.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> int(one_cut(image, (5, 5, 30, 25)).mask.sum())
    150
    """
    pixels = as_pixels(image, spacing)
    fixed = as_seeds(seeds, pixels.shape, MAX_LABEL)
    window = box_for(box, fixed)
    if separation is not None:
        separation = checked_weight("separation", separation)
    count = checked_count("clusters", _CLUSTERS if clusters is None else clusters)
    checked_choice("overlap", overlap, (*MEASURES, "gmm"))
    separate: Callable[..., Term]
    patches = None
    if overlap == "gmm":
        if features is not None or checked_weight("truncation", truncation) != 1:
            raise ValueError("overlap 'gmm' takes no features and no truncation")
        separate = partial(
            _soft_overlap,
            *mixture_components(pixels, checked_count("clusters", count, MAX_COMPONENTS)),
        )
    else:
        features = None if features is None else as_features(features, pixels)
        one_in_box = window is not None and fixed.ndim == 2 and fixed.max() <= FOREGROUND
        if features is not None and clusters is None and one_in_box and are_patches(features):
            patches, features = Patches(as_feature_grid(features)), None
        binning = Binning(
            color_bins(pixels, bins)
            if features is None
            else feature_bins(features, fixed.shape, count)
        )
        separate = partial(Overlap, binning, measure=overlap, pieces=pieces, truncation=truncation)
    boundary = Contrast(pixels, weight=checked_weight("smoothness", smoothness))

    in_box = np.zeros(pixels.shape, bool) if window is None else mask_of(window, pixels.shape)
    if window is None:
        beta = _SEEDS_SEPARATION if separation is None else separation
    else:
        fixed = confined(fixed, in_box)
        # Equation 5.5. Where no colour is shared, one pixel's worth keeps beta finite.
        shared = max(separate(weight=1).value(in_box), 1)
        beta = (
            (_BOX_SEPARATION if separation is None else separation) * in_box[window].size / shared
        )

    colors = separate(weight=beta)
    if fixed.max() > FOREGROUND:
        if overlap != "l1" or truncation != 1 or not isinstance(colors, Overlap):
            raise ValueError("seeds for several objects need overlap 'l1' with no truncation")
        return _several(colors, boundary, fixed, in_box, progress)
    ballooning = Energy([] if window is None else [Unary(background=in_box, name="ballooning")])
    energy = ballooning + colors + boundary
    if patches:
        # Groups by k-means would be so local that hardly any reached outside the box.
        energy += Unary(-_NOVELTY * patches.novelty(in_box), name="novelty")
    best = energy.minimize(fixed, progress=progress)
    return Segmentation(best.mask, best.energy, best.terms, Status.of(best.mask, window or ()))


def _several(
    colors: Overlap,
    boundary: Contrast,
    seeds: NDArray[np.uint8],
    in_box: NDArray[np.bool_],
    progress: Progress | None,
) -> Segmentation:
    """Section 6.3: the same terms with a label for each object."""
    choices, known = present(seeds), seeds.copy()
    # What a label wins against all others together is its own in some global minimum.
    for done, label in enumerate(choices):
        alone = Unary(in_box & (label == BACKGROUND)) + colors + boundary
        solver = Solver(alone, np.add(known > UNMARKED, known == label, dtype=np.uint8))
        known[solver.solve(progress=part_of(progress, done, len(choices) + 1))] = label

    free, energy = known == UNMARKED, PottsEnergy(boundary, colors.binning, colors.weight)
    ballooning = in_box[free, None] & (choices == BACKGROUND)
    nearest = scipy.ndimage.distance_transform_cdt(
        free, return_distances=False, return_indices=True
    )
    report = part_of(progress, len(choices), len(choices) + 1)
    labels, converged = energy.relabel(
        known[tuple(nearest)], free, choices, ballooning, progress=report
    )
    terms = {"ballooning": float(np.sum(labels[in_box] == BACKGROUND))} if in_box.any() else {}
    terms |= energy.terms(labels)
    status = Status.OK if converged else Status.NOT_CONVERGED
    return Segmentation.of_labels(labels, sum(terms.values()), terms, status)


def _soft_overlap(components: NDArray[Any], probability: NDArray[Any], *, weight: float) -> Term:
    """Figure 6.1: each pixel is tied to its likeliest component, as firmly as that is likely."""
    return HigherOrder(components, w0=weight * probability, w1=weight * probability, name="overlap")
