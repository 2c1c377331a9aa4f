"""Template shape matching (thesis 5.2)."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, checked_weight
from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import BACKGROUND, as_seeds
from segcut.features import color_bins
from segcut.features.masks import grow
from segcut.features.scale import Cells
from segcut.flow import Progress
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.shapes.poses import Pose, View, as_template, default_step, views_of
from segcut.methods.shapes.search import Search
from segcut.methods.stages.scene import shrink_seeds
from segcut.mrf import Contrast, Energy, Overlap, Unary

_BAND = 8  # At full size, the outline may move by this many pixels of the shrunk copy.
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
        With 1, the result is the global optimum. With more, it is that of a copy shrunk this
        many times, cut again at full size near its outline. By default it is 1 up to 320,000
        pixels, and brings larger images down to that.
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
    if not isinstance(flip, bool | np.bool_):
        raise ValueError(f"flip must be True or False, not {flip!r}")
    weights = checked_weight("smoothness", smoothness), checked_weight("separation", separation)
    if step is None:
        step = default_step(outline, pixels.shape, scales)
    step = checked_count("step", step, min(pixels.shape))
    views = views_of(outline, pixels.shape, flip, scales, rotations, step)

    cells = Cells.of_size(pixels, step)
    energy = _image_terms(cells.shrink(pixels), bins, *weights)
    tolerance = _ROUNDING * (1 + sum(weights))
    search = Search(energy, views, shrink_seeds(fixed, cells), tolerance, progress)
    _, index, (y, x), mask = search.run()

    view = views[index]
    if step > 1:
        view = View.of(outline, view.flipped, view.scale, view.rotation, 1)
    posed = view.placed(y * step, x * step, pixels.shape)
    shape = Unary(~posed, posed, name="shape")
    if step == 1:
        terms = (shape + energy).terms(mask)
    else:
        band = grow(mask, _BAND) & grow(~mask, _BAND)
        held = cells.spread((mask + np.uint8(BACKGROUND)) * ~band)
        best = (shape + _image_terms(pixels, bins, *weights)).minimize(np.where(fixed, fixed, held))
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
