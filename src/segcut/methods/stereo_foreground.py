"""The foreground of a stereo pair (thesis 5.4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from segcut._arguments import checked_choice, checked_weight
from segcut._pixels import Pixels
from segcut.appearance import MODELS, Appearance, as_appearance
from segcut.features import color_bins
from segcut.features.color import palette_of
from segcut.features.scale import Cells
from segcut.features.stereo_pair import Span, StereoPair
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.methods.grabcut import Side, alternate
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.stages.refine import refine as sharpen
from segcut.mrf import Contrast, Energy, Minimum, Overlap, Unary

_COSTS = {"semi-global": StereoPair.semi_global_costs, "pixelwise": StereoPair.pixelwise_costs}
_EM_GAIN = 10.0  # A confirmed disparity counts this much beside a colour's log-likelihood.
_EM_ITERATIONS = 20
_CUT_PIXELS = 1_000_000  # Disparities say little of finer detail than such an image has.


@dataclass(frozen=True, eq=False, kw_only=True)
class StereoSegmentation(Segmentation):
    """A `Segmentation` of the left view, with the inclusive disparity ranges that it parts."""

    near: Span
    far: Span


def stereo_foreground(
    left: ArrayLike,
    right: ArrayLike,
    *,
    near: Sequence[float] | None = None,
    far: Sequence[float] | None = None,
    cost: str = "semi-global",
    smoothness: float = 1.25,
    separation: float = 0.3,
    bins: int = 32,
    refine: str | Appearance | None = None,
    progress: Progress | None = None,
) -> StereoSegmentation:
    """Cut out what is near the camera, in the left view of a rectified pair.

    The foreground S is the global minimum of the thesis's E6, or with no `separation` its E5::

        sum_p D_p(s_p)  +  smoothness * |boundary of S|
                        +  separation * sum_k min(n_k(S), n_k(not S))

    Past a megapixel, the semi-global energy is minimised on a shrunk image, and the outline is
    then sharpened at full size as `segment` does.

    Parameters
    ----------
    left, right : (H, W) or (H, W, C) arrays
        A point at (y, x) in `left` lies at (y, x - disparity) in `right`.
    near, far : (lo, hi), optional
        The inclusive disparities of the foreground and the background. Nearer things have larger
        ones. A range that is left out is estimated.
    cost : "semi-global" or "pixelwise"
        The photo-consistency D. The second is the thesis's, and is much noisier.
    smoothness : float
        The weight of the contrast-sensitive boundary length.
    separation : float
        The weight of the colour overlap.
    bins : int
        The overlap's colour bins a channel.
    refine : "gmm", "gaussian", "histogram", "parzen", "knn" or an Appearance, optional
        Go on by EM: fit a colour model of this kind to each side, add their costs to 10 times
        the energy, and cut again.
    progress : callable, optional
        Told the fraction done from time to time. It may raise to cancel.

    Examples
    --------
    >>> wall, card = np.random.default_rng(0).integers(0, 256, (2, 40, 60), np.uint8)
    >>> left, right = wall.copy(), np.roll(wall, -1, axis=1)
    >>> left[10:30, 25:45] = right[10:30, 19:39] = card[:20, :20]
    >>> mask = stereo_foreground(left, right, near=(4, 8), far=(0, 3)).mask
    >>> bool(mask[20, 35]), bool(mask[20, 10])
    (True, False)
    """
    checked_choice("cost", cost, _COSTS)
    smoothness = checked_weight("smoothness", smoothness)
    separation = checked_weight("separation", separation)
    if not (refine is None or isinstance(refine, Appearance)):
        checked_choice("refine", refine, MODELS)

    pair = StereoPair(left, right, near=near, far=far, progress=part_of(progress, 0, 2))
    cells = Cells.at_most(pair.left, _CUT_PIXELS if cost == "semi-global" else np.inf)
    image, gain = cells.shrink(pair.left), 1 if refine is None else _EM_GAIN
    costs = (gain * cells.mean(side) for side in _COSTS[cost](pair))
    energy = Unary(*costs, name="photo-consistency") + Contrast(image, weight=gain * smoothness)
    if separation:
        energy += Overlap(color_bins(image, bins), weight=gain * separation)

    if refine is None:
        cut = energy.minimize(progress=part_of(progress, 1, 2))
    else:
        cut = _with_colors(energy, image, as_appearance(refine), part_of(progress, 1, 2))
    best = cut
    if cells.size > 1:
        best = sharpen(pair.left, cells, cut.mask, np.zeros(pair.left.shape, np.uint8))
    status = Status.of(best.mask) if cut.converged else Status.NOT_CONVERGED
    return StereoSegmentation(
        best.mask, best.energy, best.terms, status, best.trace, near=pair.near, far=pair.far
    )


def _with_colors(
    energy: Energy, image: Pixels, model: Appearance, progress: Progress | None
) -> Minimum:
    """GrabCut's steps, from the energy's own minimum."""
    mask, (palette, colors) = energy.minimize().mask, palette_of(image)
    near, far = (Side.fitted(model, colors, palette.count(side)) for side in (mask, ~mask))
    sides, free = (near, far), np.zeros(image.shape, np.uint8)
    return alternate(sides, palette, energy, free, iterations=_EM_ITERATIONS, progress=progress)[0]
