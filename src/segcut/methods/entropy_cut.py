"""GrabCut's energy with its histograms fitted exactly (thesis 1.15), by four minimisers."""

from collections.abc import Callable, Sequence
from functools import partial

from numpy.typing import ArrayLike

from segcut import mrf
from segcut._arguments import checked_choice, checked_weight
from segcut._pixels import Image, as_pixels
from segcut._prompts import FOREGROUND, Box, as_seeds, box_for, confined, mask_of
from segcut.features import color_bins
from segcut.flow import Progress
from segcut.methods._nearest import nearest_seeds
from segcut.methods.segmentation import Segmentation, Status

OPTIMIZERS: dict[str, Callable[..., mrf.Minimum]] = {
    "parametric": mrf.parametric_search,
    "dual": mrf.dual_decomposition,
    "trust-region": mrf.trust_region,
    "auxiliary": mrf.auxiliary_cuts,
}


def entropy_cut(
    image: Image,
    box: Box | None = None,
    *,
    seeds: ArrayLike | None = None,
    optimizer: str = "parametric",
    bins: int = 16,
    smoothness: float = 20.0,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Cut out an object so that the colours on each side are as predictable as can be.

    The object S lowers::

        |S| * H(colours of S)  +  |not S| * H(colours of not S)  +  smoothness * |boundary of S|

    Finding the least is NP-hard. The other arguments are those of `one_cut`.

    Parameters
    ----------
    optimizer : "parametric", "dual", "trust-region" or "auxiliary"
        The first two try every ballooning weight, and "dual" gives a `lower_bound`. The last two
        descend from the whole box, or from half-way between the seeds, and give a `trace`.

    Examples
    --------
    >>> import numpy as np
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> result = entropy_cut(image, (5, 5, 30, 25), optimizer="dual")
    >>> int(result.mask.sum()), round(result.energy - result.lower_bound, 3)
    (150, 0.0)
    """
    minimize = OPTIMIZERS[checked_choice("optimizer", optimizer, OPTIMIZERS)]
    pixels = as_pixels(image, spacing)
    fixed = as_seeds(seeds, pixels.shape)
    if (window := box_for(box, fixed)) is not None:
        fixed = confined(fixed, mask_of(window, pixels.shape))

    boundary = mrf.Contrast(pixels, weight=checked_weight("smoothness", smoothness))
    energy = mrf.Entropy(color_bins(pixels, bins)) + boundary
    if window is None and minimize in (mrf.trust_region, mrf.auxiliary_cuts):
        minimize = partial(minimize, start=nearest_seeds(fixed, pixels.spacing) == FOREGROUND)
    best = minimize(energy, fixed, progress=progress)

    status = Status.of(best.mask, window or ()) if best.converged else Status.NOT_CONVERGED
    return Segmentation(
        best.mask, best.energy, best.terms, status, best.trace, lower_bound=best.lower_bound
    )
