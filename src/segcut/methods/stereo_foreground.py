"""The foreground of a stereo pair (thesis 5.4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from segcut._arguments import checked_weight
from segcut._pixels import Pixels
from segcut.appearance import MODELS, Appearance, as_appearance
from segcut.features import color_bins
from segcut.features.stereo_pair import Span, StereoPair
from segcut.flow import Progress
from segcut.methods.segmentation import Segmentation, Status
from segcut.mrf import Contrast, Energy, Minimum, Overlap, Solver, Unary

_COSTS = {"semi-global": StereoPair.semi_global_costs, "pixelwise": StereoPair.pixelwise_costs}
_COLOR_WEIGHT = 0.1  # Of a log-likelihood, beside a confirmed disparity's 1.
_MAX_CUTS = 20
_SETTLED = 0.002  # A cut that relabels no more than this share of the foreground has converged.
_MAX_SAMPLES = 100_000  # Colour models are fitted to about this many pixels.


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
        Go on by EM: fit a colour model of this kind to each side, add their costs, and cut again.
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
    if cost not in list(_COSTS):
        raise ValueError(f"cost must be one of {list(_COSTS)}, not {cost!r}")
    smoothness = checked_weight("smoothness", smoothness)
    separation = checked_weight("separation", separation)
    if not (refine is None or isinstance(refine, Appearance) or refine in list(MODELS)):
        raise ValueError(f"refine must be one of {list(MODELS)} or an Appearance, not {refine!r}")
    matching = progress and (lambda fraction: progress(fraction / 2))
    cutting = progress and (lambda fraction: progress((1 + fraction) / 2))

    pair = StereoPair(left, right, near=near, far=far, progress=matching)
    consistency = Unary(*_COSTS[cost](pair), name="photo-consistency")
    energy = consistency + Contrast(pair.left, weight=smoothness)
    if separation:
        energy += Overlap(color_bins(pair.left, bins), weight=separation)

    if refine is None:
        best, trace, settled = energy.minimize(progress=cutting), list[float](), True
    else:
        best, trace, settled = _refine(energy, pair.left, as_appearance(refine), cutting)
    status = Status.of(best.mask) if settled else Status.NOT_CONVERGED
    return StereoSegmentation(
        best.mask, best.energy, best.terms, status, tuple(trace), near=pair.near, far=pair.far
    )


def _refine(
    energy: Energy, image: Pixels, model: Appearance, progress: Progress | None
) -> tuple[Minimum, list[float], bool]:
    """Refit colour models and cut, in turn. Return the best, the trace, and whether it settled."""
    solver, stride = Solver(energy), len(image.rows) // _MAX_SAMPLES + 1
    mask, models, trace = solver.solve(), [model, model], list[float]()
    for done in range(_MAX_CUTS):
        colors, inside = image.rows[::stride], mask.ravel()[::stride]
        models = [models[0].fit(colors, 1.0 * inside), models[1].fit(colors, 1.0 * ~inside)]
        costs = [_COLOR_WEIGHT * side.cost(image.rows).reshape(image.shape) for side in models]
        previous, mask = mask, solver.solve(costs[0] - costs[1])
        terms = (energy + Unary(*costs, name="appearance")).terms(mask)
        # A smoothed or sampled fit need not gain; the descent ends at one that does not.
        if gained := not trace or sum(terms.values()) < trace[-1]:
            best = Minimum(mask, sum(terms.values()), terms)
            trace.append(best.energy)
        settled = not gained or np.count_nonzero(mask != previous) <= _SETTLED * mask.sum()
        if progress:
            progress(1.0 if settled else (done + 1) / _MAX_CUTS)
        if settled:
            break
    return best, trace, bool(settled)
