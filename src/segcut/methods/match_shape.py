"""Template shape matching (thesis 5.2)."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_weight
from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import as_seeds
from segcut.features import Cells, color_bins
from segcut.flow import Progress
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.shapes.poses import Pose, View, as_template, default_step, views_of
from segcut.methods.shapes.search import Search
from segcut.mrf import Contrast, Energy, Overlap, Unary

_ROUNDING = 2e-7  # A score's rounding error stays below this, times the sum of the weights.


@dataclass(frozen=True, eq=False, kw_only=True)
class ShapeMatch(Segmentation):
    """A `Segmentation` by a template.

    Attributes
    ----------
    pose : Pose
        `x`, `y`, `flipped`, `scale` and `rotation`.
    template : (H, W) array of bool
        The template in that pose.
    score : float
        The energy over the posed template's area: 0 is a perfect match, and 1 is none.
    step : int
        The distance between the translations searched.
    poses, cuts : int
        The poses searched, and the minimum cuts that this took.
    """

    pose: Pose
    template: NDArray[np.bool_] = field(repr=False)
    score: float
    step: int
    poses: int
    cuts: int


def match_shape(
    image: Image,
    template: ArrayLike,
    *,
    flip: bool = True,
    scales: ArrayLike = 1.0,
    rotations: ArrayLike = 0.0,
    step: int | None = None,
    seeds: ArrayLike | None = None,
    bins: int = 128,
    smoothness: float = 5.0,
    separation: float = 1.1,
    progress: Progress | None = None,
) -> ShapeMatch:
    """Find and cut out the object that is shaped like a template.

    For the template M in some pose, a mask S has the energy::

        |S xor M|  +  smoothness * |boundary of S|  +  separation * sum_k min(n_k(S), n_k(not S))

    where n_k counts the pixels of colour bin k. The result has the least energy over ``|M|``, of
    all masks and of all poses that keep the template inside the image. Of equal poses, the
    unflipped wins, then the scale and the rotation listed first, the topmost, and the leftmost.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type.
    template : 2-D array of bool
        Or of 0 and one other value. Its padding is ignored.
    flip : bool
        Whether to try its mirror image too.
    scales, rotations : float or sequence of float
        The sizes to try, and the angles, in degrees counter-clockwise.
    step : int, optional
        With 1, the result is the global optimum. With more, the pose is the best one in a copy
        shrunk this many times, and the mask is the best for that pose at full size. By default
        it is 1 up to 320,000 pixels, and brings larger images down to that.
    seeds : (H, W) array of int
        0 is unmarked, 1 is background, 2 is foreground. They hold in the result.
    bins : int
        Colour bins a channel.
    smoothness : float
        The weight of the contrast-sensitive boundary length.
    separation : float
        The thesis's beta. With 0, the energy is its E1; otherwise E2.
    progress : callable, optional
        Told the share of poses settled several times a second. It may raise to cancel.

    Examples
    --------
    >>> image = np.zeros((30, 40), np.uint8)
    >>> image[10:20, 5:25] = 200
    >>> match_shape(image, np.ones((5, 10), bool), scales=[1, 2, 3]).pose
    Pose(x=5, y=10, flipped=False, scale=2.0, rotation=0.0)
    """
    pixels = as_pixels(image)
    fixed = as_seeds(seeds, pixels.shape)
    outline = as_template(template)
    weights = checked_weight("smoothness", smoothness), checked_weight("separation", separation)
    if step is None:
        step = default_step(outline, pixels.shape, scales)
    elif not (isinstance(step, int | np.integer) and 1 <= step <= min(pixels.shape)):
        raise ValueError(f"step must be a whole number from 1 to {min(pixels.shape)}, not {step!r}")
    views = views_of(outline, pixels.shape, flip, scales, rotations, step)

    searched = _image_terms(Cells.of_size(pixels, step).shrink(pixels), bins, *weights)
    tolerance = _ROUNDING * (1 + sum(weights))
    search = Search(searched, views, fixed[::step, ::step].copy(), tolerance, progress)
    _, index, (y, x), mask = search.run()

    view = views[index]
    view = View.of(outline, view.flipped, view.scale, view.rotation)
    posed = view.placed(y * step, x * step, pixels.shape)
    energy = Unary(~posed, posed, name="shape")
    if step == 1:
        terms = (energy + searched).terms(mask)
    else:
        best = (energy + _image_terms(pixels, bins, *weights)).minimize(fixed)
        mask, terms = best.mask, best.terms
    total = sum(terms.values())
    return ShapeMatch(
        mask,
        total,
        terms,
        Status.of(mask),
        pose=view.pose(y * step, x * step),
        template=posed,
        score=total / max(int(posed.sum()), 1),
        step=step,
        poses=search.poses,
        cuts=search.cuts,
    )


def _image_terms(pixels: Pixels, bins: int, smoothness: float, separation: float) -> Energy:
    """The terms that are the same in every pose."""
    boundary = Contrast(pixels, weight=smoothness)
    return (
        boundary + Overlap(color_bins(pixels, bins), weight=separation) if separation else boundary
    )
