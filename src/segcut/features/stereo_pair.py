"""A checked stereo pair, with the disparities that count as near and as far."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array
from segcut._pixels import Pixels, as_pixels
from segcut.features.color import principal_colors
from segcut.features.disparity import Disparity, match_views, survey
from segcut.features.matching import pixelwise_cost
from segcut.flow import Progress

Span = tuple[int, int]
"""The least and the greatest disparity, both included."""

_GUESS_WEIGHT = 0.5  # What a filled-in disparity counts for, beside a confirmed one.
_LEVELS_A_UNIT = 4.0  # Brings colour distances to the scale of the semi-global costs.


class StereoPair:
    """Two rectified views. A range that is not given is estimated from them.

    Attributes
    ----------
    left, right : Pixels
        On one scale, in at most three channels.
    near, far : (int, int)
        Inclusive disparities; those of `near` are the larger.
    """

    def __init__(
        self,
        left: ArrayLike,
        right: ArrayLike,
        *,
        near: Sequence[float] | None = None,
        far: Sequence[float] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.left, self.right = _as_views(left, right)
        self._progress = progress
        near, far = _as_spans(near, far, self.left.shape[1])
        low, high = survey(self.left, self.right)  # Also with both given: it finds swapped views.
        if near:
            far = far or (min(low, near[0] - 1), near[0] - 1)
        elif far:
            near = far[1] + 1, max(high, far[1] + 1)
        self._span = (far[0], near[1]) if near and far else (low, high)
        self.near, self.far = (near, far) if near and far else self._split()

    @cached_property
    def disparity(self) -> Disparity:
        """From the least far disparity to the greatest near one."""
        if np.array_equal(self.left.values, self.right.values):  # All is infinitely far.
            shape = self.left.shape
            return Disparity(np.zeros(shape, np.int32), np.ones(shape, bool))
        return match_views(self.left, self.right, self._span, self._progress)

    def semi_global_costs(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """What near and far cost each pixel: 1 for the range that is further from its disparity."""
        values, confirmed = self.disparity
        is_near = 2 * values > self.far[1] + self.near[0]
        weight = np.where(confirmed, np.float32(1), np.float32(_GUESS_WEIGHT))
        return weight * ~is_near, weight * is_near

    def pixelwise_costs(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """What near and far cost each pixel, by the thesis's equation 5.13."""
        views = self.left.values, self.right.values
        near, far = (pixelwise_cost(*views, span) for span in (self.near, self.far))
        return near / _LEVELS_A_UNIT, far / _LEVELS_A_UNIT

    def _split(self) -> tuple[Span, Span]:
        """Near and far, parted half-way between the means of Otsu's two classes."""
        from skimage.filters import threshold_otsu

        values = self.disparity.values.ravel()
        upper = values > threshold_otsu(values)
        middle = (values[upper].mean() + values[~upper].mean()) / 2 if upper.any() else values[0]
        (low, high), last_far = self._span, int(middle)
        return (last_far + 1, max(high, last_far + 1)), (min(low, last_far), last_far)


def _as_views(left: ArrayLike, right: ArrayLike) -> tuple[Pixels, Pixels]:
    arrays, views = [as_array("left", left), as_array("right", right)], []
    for name, array in zip(("left", "right"), arrays, strict=True):
        try:
            views.append(as_pixels(array).values)
        except ValueError as error:
            raise ValueError(f"the {name} {error}") from None
    if views[0].shape != views[1].shape:
        raise ValueError(
            f"left has shape {arrays[0].shape}, but right has shape {arrays[1].shape}; "
            "the views must agree in size and channels"
        )
    # Stacked, the two get one stretch and one set of principal axes.
    if arrays[0].dtype == arrays[1].dtype:
        views = [np.atleast_3d(array) for array in arrays]
    both, height = principal_colors(np.concatenate(views)), len(views[0])
    return both[(slice(height),)], both[(slice(height, None),)]


def _as_spans(
    near: Sequence[float] | None, far: Sequence[float] | None, width: int
) -> tuple[Span | None, Span | None]:
    near, far = _as_span("near", near, width), _as_span("far", far, width)
    if near and far and near[0] <= far[1]:
        fault = "overlaps" if far[0] <= near[1] else "lies below"
        raise ValueError(f"near {near} {fault} far {far}; nearer things have larger disparity")
    if near and near[0] == 0:
        raise ValueError(f"near {near} leaves no smaller disparity for far")
    return near, far


def _as_span(name: str, span: Sequence[float] | None, width: int) -> Span | None:
    """The whole disparities of a range that views of this width can show."""
    if span is None:
        return None
    try:
        ends = np.asarray(span, float).reshape(2)
        low, high = math.ceil(ends[0]), math.floor(ends[1])
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be two disparities (lo, hi), not {span!r}") from None
    shown = f"{name} ({ends[0]:g}, {ends[1]:g})"
    if ends.min() < 0:
        raise ValueError(f"{shown} is negative; left (y, x) matches right (y, x - d), with d >= 0")
    if low > high:
        raise ValueError(f"{shown} is empty: it holds no whole disparity from lo up to hi")
    if low >= width:
        raise ValueError(f"{shown} lies beyond the views, which are {width} pixels wide")
    return low, min(high, width - 1)
