"""Many regions with no prompt, by colour separation and volume balancing (thesis figure 6.2)."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage, special

from segcut._arguments import checked_count, checked_weight
from segcut._pixels import Image, as_pixels
from segcut._prompts import MAX_LABEL
from segcut.features import color_bins
from segcut.features.kmeans import kmeans
from segcut.features.scale import Cells
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.methods.hierarchy.basins import snapped
from segcut.methods.segmentation import Segmentation, Status
from segcut.mrf import Binning, Contrast
from segcut.mrf.balance import JS_IN_NATS
from segcut.mrf.potts import Labels, PottsEnergy, present

_CELLS = 40_000  # The energy is that of the image shrunk to this many pixels.
_FIRST_STIFFNESS, _LEAST_STIFFNESS = 2.0, 0.005  # For each pixel that an outline moves.
_STEPS = 40
_SETTLED = 0.01  # After a step that gains less than this a pixel, the trust region widens.


def separate_colors(
    image: Image,
    n_segments: int,
    *,
    bins: int = 16,
    smoothness: float = 10.0,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Divide an image into at most `n_segments` sets of like size that share few colours.

    For sets S_l of n pixels in all, trust-region steps from a k-means start lower::

        sum_l |S_l| ln(|S_l| / n)  +  2 ln 2 * sum_k (n_k - max_l n_k(S_l))  +  smoothness * |cut|

    where n_k counts the pixels of colour bin k. A set need not be connected. The other arguments
    are those of `one_cut`.

    Examples
    --------
    >>> stripes = np.repeat([[200, 0, 100]], 10, axis=1).repeat(10, axis=0)
    >>> separate_colors(stripes, 3).labels[0, ::10].tolist()
    [1, 2, 3]
    """
    pixels, count = as_pixels(image, spacing), checked_count("n_segments", n_segments, MAX_LABEL)
    cells = Cells.at_most(pixels, _CELLS)
    coarse = cells.shrink(pixels)
    boundary = Contrast(coarse, weight=checked_weight("smoothness", smoothness))
    energy = PottsEnergy(boundary, Binning(color_bins(coarse, bins)), JS_IN_NATS)

    def score(labels: Labels) -> dict[str, float]:
        sizes = np.bincount(labels.ravel())
        balance = float(special.xlogy(sizes, sizes / labels.size).sum())
        return {"balance": balance} | energy.terms(labels)

    labels = (kmeans(coarse.rows, count) + 1).astype(np.uint8).reshape(coarse.shape)
    trace, stiffness, status = [sum(score(labels).values())], _FIRST_STIFFNESS, Status.NOT_CONVERGED
    for step in range(_STEPS):
        proposal = _step(energy, labels, stiffness, part_of(progress, step, _STEPS))
        gain = trace[-1] - (value := sum(score(proposal).values()))
        if gain > 0:
            labels = proposal
            trace.append(value)
        # Small steps come first: a large one could empty a set, which never comes back.
        if gain < _SETTLED * labels.size:
            stiffness /= 4
        if gain < 0 or stiffness < _LEAST_STIFFNESS:
            status = Status.OK
            break
    ranks = Binning(labels).index
    snaps = cells.size > 1 and ranks.ndim == 2
    enlarged = snapped(ranks, cells, pixels) if snaps else cells.spread(ranks)
    numbered = Binning(enlarged).index.astype(np.uint8) + 1
    return Segmentation.of_labels(numbered, trace[-1], score(labels), status, trace=tuple(trace))


def _step(
    energy: PottsEnergy, labels: Labels, stiffness: float, progress: Progress | None
) -> Labels:
    """Cut on the balancing's tangent, with a charge for each pixel's distance to its new set."""
    choices = present(labels)
    costs = [
        math.log(np.count_nonzero(own)) + stiffness * ndimage.distance_transform_cdt(~own).ravel()
        for own in (labels == label for label in choices)
    ]
    free = np.ones(labels.shape, bool)
    return energy.relabel(labels, free, choices, np.transpose(costs), progress=progress)[0]
