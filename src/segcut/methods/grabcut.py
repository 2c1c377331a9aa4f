"""GrabCut (thesis 3.1), whose first step from strokes is the Boykov-Jolly cut (thesis 1.2)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, checked_weight
from segcut._pixels import Image, as_pixels
from segcut._prompts import (
    BACKGROUND,
    FOREGROUND,
    UNMARKED,
    Box,
    Window,
    as_seeds,
    bounding_window,
    box_for,
    confined,
    mask_of,
    whole,
)
from segcut.appearance import Appearance, as_appearance
from segcut.features.color import palette_of
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.methods.segmentation import Segmentation, Status
from segcut.mrf import Binning, Contrast, Energy, Minimum, Solver

_MARGIN = 0.1  # The background is learnt this far around the box, as a share of its longest side.
_SETTLED = 0.002  # A cut that relabels no more than this share of the object has converged.


def grabcut(
    image: Image,
    box: Box | None = None,
    *,
    seeds: ArrayLike | None = None,
    appearance: str | Appearance = "gmm",
    smoothness: float = 25.0,
    iterations: int = 20,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Cut out an object by fitting two colour models and cutting, in turn.

    Each step lowers, over the object S or over the models::

        sum over p of -log Pr(I_p | the model of p's side)  +  smoothness * |boundary of S|

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    box : (x0, y0, x1, y1), or one slice an axis
        Zero-based and half-open. Everything outside is background, unless seeded.
    seeds : (H, W) array of int
        0 is unmarked, 1 is background, 2 is foreground. They hold in the result.
    appearance : "gmm", "gaussian", "histogram", "parzen", "knn" or an Appearance
        The kind of colour model.
    smoothness : float
        The weight of the contrast-sensitive boundary length.
    iterations : int
        The most cuts to make. With seeds alone, 1 gives the Boykov-Jolly cut.
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    progress : callable, optional
        Told the fraction done several times a second. It may raise to cancel.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> result = grabcut(image, (5, 5, 30, 25))
    >>> int(result.mask.sum()), str(result.status)
    (150, 'ok')
    """
    pixels, model = as_pixels(image, spacing), as_appearance(appearance)
    iterations = checked_count("iterations", iterations)
    region, window, fixed = _prompt(pixels.shape, box, seeds)
    nearby = pixels[region]
    boundary = Contrast(nearby, weight=checked_weight("smoothness", smoothness))

    palette, colors = palette_of(nearby)
    background = Side.fitted(model, colors, palette.count(fixed == BACKGROUND))
    samples = palette.count(fixed == FOREGROUND).astype(float)
    if box is not None or not samples.any():
        unmarked = Side.fitted(model, colors, palette.count(fixed == UNMARKED))
        samples += unmarked.unexplained_by(background)
    sides = Side.fitted(model, colors, samples), background
    best, _ = alternate(sides, palette, boundary, fixed, iterations=iterations, progress=progress)

    found = np.zeros(pixels.shape, bool)
    found[region] = best.mask
    status = Status.of(found, window)
    if status == Status.OK and not best.converged:
        status = Status.NOT_CONVERGED
    return Segmentation(found, best.energy, best.terms, status, best.trace)


def alternate(
    sides: tuple["Side", "Side"],
    palette: Binning,
    boundary: Energy,
    fixed: NDArray[np.uint8],
    *,
    iterations: int,
    progress: Progress | None = None,
) -> tuple[Minimum, tuple["Side", "Side"]]:
    """Cut and refit in turn, from the object's side and the background's.

    Returns the best cut, and the sides that gave the last one.
    """
    (foreground, background), mask = sides, fixed == FOREGROUND
    solver = Solver(boundary, fixed)
    trace: list[float] = []
    for done in range(iterations):
        if done:
            foreground, background = foreground.refitted(), background.refitted()
        extra = palette.spread(foreground.costs - background.costs)
        previous, cut = mask, solver.solve(extra, progress=part_of(progress, done, iterations))
        foreground.counts = palette.count(cut)
        background.counts = palette.sizes - foreground.counts
        scores = {"appearance": foreground.total() + background.total()} | boundary.terms(cut)
        if not trace or sum(scores.values()) < trace[-1]:  # A tie can round either way.
            mask, terms = cut, scores
            trace.append(sum(terms.values()))
        if converged := np.count_nonzero(mask != previous) <= _SETTLED * np.count_nonzero(mask):
            break
    if progress:
        progress(1.0)
    best = Minimum(mask, trace[-1], terms, trace=tuple(trace), converged=bool(converged))
    return best, (foreground, background)


class Side:
    """A set of pixels: how many it has of each colour, their model, and what each colour costs."""

    def __init__(self, model: Appearance, colors: NDArray[Any], counts: NDArray[Any]) -> None:
        self.model, self.colors, self.counts = model, colors, counts
        self.costs = model.cost(colors)

    @classmethod
    def fitted(cls, model: Appearance, colors: NDArray[Any], counts: NDArray[Any]) -> "Side":
        return cls(model.fit(colors, counts), colors, counts)

    def total(self) -> float:
        return float(self.counts @ self.costs)

    def refitted(self) -> "Side":
        """Smoothed models do not maximise the likelihood, so a new fit is kept only if it gains."""
        return min(self, Side.fitted(self.model, self.colors, self.counts), key=Side.total)

    def unexplained_by(self, other: "Side") -> NDArray[np.float64]:
        """The counts, less the share that the other's density accounts for.

        A box holds background too, and an object model that has learnt it tends to keep it.
        """
        return self.counts * (1 - np.exp(np.minimum(self.costs - other.costs, 0)))


def _prompt(
    shape: tuple[int, ...], box: Box | None, seeds: ArrayLike | None
) -> tuple[Window, Window, NDArray[np.uint8]]:
    """The region to work in, the box, and the seeds of the region with the box's outside fixed."""
    marks = as_seeds(seeds, shape)
    window = box_for(box, marks)
    if window is None:
        return whole(shape), whole(shape), marks
    in_box = mask_of(window, shape)
    margin = math.ceil(_MARGIN * max(in_box[window].shape))
    region = bounding_window(in_box if seeds is None else in_box | (marks != UNMARKED), margin)
    return region, window, confined(marks[region], in_box[region])
