"""The Bhattacharyya active contour (thesis 3.4), a baseline that finds a local minimum."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, checked_weight
from segcut._pixels import Image, as_pixels
from segcut._prompts import (
    FOREGROUND,
    UNMARKED,
    Box,
    Window,
    as_seeds,
    bounding_window,
    box_for,
    confined,
    inside_frame,
    mask_of,
    whole,
    widened,
)
from segcut.features import color_bins
from segcut.flow import Progress
from segcut.methods._level_set import LevelSet
from segcut.methods._nearest import nearest_seeds
from segcut.methods.segmentation import Segmentation, Status
from segcut.mrf import Binning

_STEPS = 10  # Of the flow, between updates of the histograms.
_MAX_STIFFNESS = 1e30  # Keeps the flow finite in float32. Far less already outweighs all else.
_SETTLED = 1e-3  # The flow ends when its energy has fallen by no more than this share...
_PATIENCE = 4  # ...in this many iterations.


def active_contour(
    image: Image,
    box: Box | None = None,
    *,
    seeds: ArrayLike | None = None,
    bins: int = 16,
    smoothness: float = 2.0,
    iterations: int = 100,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Cut out an object by moving a contour until the colours on its two sides differ most.

    For a box R, and normalised histograms p inside the object S and q outside it, a level set
    follows the gradient of::

        |R| * sum_k sqrt(p_k * q_k)  +  smoothness * (the length of S's boundary, along the axes)

    The flow is in discrete steps and may overshoot, so the best mask so far is kept and traced.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    box : (x0, y0, x1, y1), or one slice an axis
        The first contour. Everything outside is background, unless seeded.
    seeds : (H, W) array of int
        0 is unmarked, 1 is background, 2 is foreground. They hold in the result. With no box,
        R is the image, and the contour starts half-way between the two classes.
    bins : int
        Colour bins a channel.
    smoothness : float
        The weight of the boundary length.
    iterations : int
        The most updates of the histograms.
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    progress : callable, optional
        Told the fraction done after each step. It may raise to cancel.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> int(active_contour(image, (5, 5, 30, 25)).mask.sum())
    150
    """
    pixels, smoothness = as_pixels(image, spacing), checked_weight("smoothness", smoothness)
    iterations = checked_count("iterations", iterations)
    marks, colors = as_seeds(seeds, pixels.shape), Binning(color_bins(pixels, bins))
    window = box_for(box, marks)
    in_box = mask_of(window or whole(pixels.shape), pixels.shape)
    fixed, area = confined(marks, in_box), int(np.count_nonzero(in_box))
    stiffness = [smoothness / step for step in pixels.spacing]

    region = bounding_window(fixed == UNMARKED, 1)
    free, mask = fixed[region] == UNMARKED, fixed == FOREGROUND
    # Only the region changes, so the rest is counted once.
    index, found = colors.index[region].copy(), mask[region].copy()
    counts, far_length = colors.count(mask), _length(mask, stiffness) - _length(found, stiffness)
    start = _first_mask(fixed, window, box is not None, pixels.spacing)[region]
    level = LevelSet(start, free, [min(weight, _MAX_STIFFNESS) for weight in stiffness])
    trace: list[float] = []
    for done in range(iterations + 1):
        previous, found = found, level.mask
        counts += np.bincount(index[found > previous], minlength=len(counts))
        counts -= np.bincount(index[found < previous], minlength=len(counts))
        coefficient, gradient = _bhattacharyya(counts, colors.sizes)
        length = far_length + _length(found, stiffness)
        scores = {"bhattacharyya": area * coefficient, "smoothness": length}
        if not trace or sum(scores.values()) < trace[-1]:
            best, terms = found, scores
        trace.append(sum(terms.values()))
        settled = done >= _PATIENCE and trace[-1] >= (1 - _SETTLED) * trace[-1 - _PATIENCE]
        if settled or done == iterations:
            break
        level.speed[:] = (-area * gradient).astype(np.float32).take(index)
        for step in range(_STEPS):
            level.step()
            if progress:
                progress((done + step / _STEPS) / iterations)
    if progress:
        progress(1.0)

    mask[region] = best
    status = Status.of(mask, window or ())
    if status == Status.OK and not settled:
        status = Status.NOT_CONVERGED
    return Segmentation(mask, trace[-1], terms, status, tuple(trace))


def _length(mask: NDArray[np.bool_], stiffness: list[float]) -> float:
    parted = (np.count_nonzero(np.diff(mask, axis=axis)) for axis in range(mask.ndim))
    return float(np.dot(stiffness, list(parted)))


def _first_mask(
    fixed: NDArray[np.uint8], window: Window | None, boxed: bool, spacing: tuple[float, ...]
) -> NDArray[np.bool_]:
    """The box; without one, what lies nearer to a foreground seed than to the background."""
    shape, free, seeded = fixed.shape, fixed == UNMARKED, fixed == FOREGROUND
    if window is None or (seeded.any() and not boxed):
        return nearest_seeds(fixed, spacing) == FOREGROUND
    if window == inside_frame(whole(shape), shape):  # Too little is outside to push the contour.
        window = widened(whole(shape), -np.array(shape) / 4, shape)
    return seeded | (free & mask_of(window, shape))


def _bhattacharyya(
    inside: NDArray[np.int64], sizes: NDArray[np.int64]
) -> tuple[float, NDArray[np.float64]]:
    """The coefficient, and its change when a pixel of each bin joins the object."""
    outside = sizes - inside
    area, rest = inside.sum(), outside.sum()
    if not area or not rest:
        return 1.0, np.zeros(len(sizes))  # No contour, so nothing is told apart.
    coefficient = float(np.sqrt(inside / area * outside / rest).sum())
    # The derivative is infinite in an empty bin; a quarter gives that of one whole pixel.
    odds = np.sqrt(np.maximum(inside, 0.25) / area * rest / np.maximum(outside, 0.25))
    return coefficient, ((1 / odds - coefficient) / area - (odds - coefficient) / rest) / 2
