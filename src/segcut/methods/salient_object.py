"""The object that stands out, with no prompt (thesis 5.3)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_weight
from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import FOREGROUND, as_seeds, whole
from segcut.features import color_bins
from segcut.features.saliency import as_saliency
from segcut.features.saliency.from_features import FeatureSaliency
from segcut.flow import Progress
from segcut.learned.dino import as_features
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.stages.from_frame import from_frame
from segcut.methods.stages.letterbox import between_bars
from segcut.methods.stages.refine import refine
from segcut.methods.stages.scene import Scene, shrink_seeds
from segcut.mrf import Contrast, Overlap, Unary

# The thesis's values.
_BINS = 128
_SEPARATION = 0.3
_SMOOTHNESS = 3.0
_FLOOR = 0.1


def salient_object(
    image: Image,
    saliency: ArrayLike | str | None = None,
    *,
    seeds: ArrayLike | None = None,
    features: ArrayLike | None = None,
    bins: int | None = None,
    smoothness: float | None = None,
    separation: float | None = None,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Cut out the object that stands out.

    Given a saliency map A, or any of the energy's settings, the object S is the global minimum
    of the thesis's E4, at full size::

        sum over S of (mean(A) - A)  +  separation * sum_k min(n_k(S), n_k(not S))
                                     +  smoothness * |boundary of S|

    where n_k counts the pixels of colour bin k. Given neither, it is our best result: several
    cuts on a coarse image, sharpened at full size.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    saliency : array of any size and range, or {"enclosure", "sf", "ft", "hc"}, optional
        A map that covers the whole image and is high on the object, or the name of one of ours.
    seeds : (H, W) array of int
        0 is unmarked, 1 is background, 2 is foreground. They hold in the result.
    features : (h, w) or (h, w, F) array, or "dinov2", optional
        A further cue for our best result, such as depth or a network's features, that covers the
        whole picture at any resolution. Only ratios of distances between its vectors count.
    bins : int, optional
        Colour bins a channel (128).
    smoothness : float, optional
        The weight of the contrast-sensitive boundary length (3).
    separation : float, optional
        The weight of the colour overlap (0.3). With 0, the energy is the thesis's E3.
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    progress : callable, optional
        Told the fraction of the exact cut done several times a second. It may raise to cancel.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> int(salient_object(image).mask.sum()), int(salient_object(image, "sf").mask.sum())
    (150, 150)
    """
    pixels = as_pixels(image, spacing)
    fixed = as_seeds(seeds, pixels.shape)
    if all(given is None for given in (saliency, bins, smoothness, separation)):
        return _coarse_to_fine(pixels, fixed, features)
    if features is not None:
        raise ValueError("features cannot go with saliency, bins, smoothness or separation")

    beta = checked_weight("separation", _SEPARATION if separation is None else separation)
    weight = checked_weight("smoothness", _SMOOTHNESS if smoothness is None else smoothness)
    colors = color_bins(pixels, _BINS if bins is None else bins)
    salience = as_saliency("enclosure" if saliency is None else saliency, pixels)
    energy = (
        Unary(salience.mean(dtype=float) - salience, name="saliency")
        + Overlap(colors, weight=beta)
        + Contrast(pixels, weight=weight, floor=_FLOOR)
    )
    mask = energy.minimize(fixed, progress=progress).mask
    if mask.all() and not np.any(fixed == FOREGROUND):
        mask = ~mask  # Everything and nothing both cost 0, and only rounding told them apart.
    terms = energy.terms(mask)
    return Segmentation(mask, sum(terms.values()), terms, Status.of(mask))


def _coarse_to_fine(
    pixels: Pixels, seeds: NDArray[np.uint8], features: ArrayLike | None
) -> Segmentation:
    if features is not None and len(pixels.shape) != 2:
        raise ValueError(f"features are for pictures, not for a volume of shape {pixels.shape}")
    cue = None if features is None else FeatureSaliency(as_features(features, pixels))
    scene = Scene(pixels, whole(pixels.shape) if cue else between_bars(pixels))
    marks, mask = seeds[scene.region], seeds == FOREGROUND
    coarse = from_frame(scene, shrink_seeds(marks, scene.cells), cue)
    best = refine(scene.pixels, scene.cells, coarse, marks)
    mask[scene.region] = best.mask
    return Segmentation(mask, best.energy, best.terms, Status.of(mask))
