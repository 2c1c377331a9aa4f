"""The disparities of a rectified pair, in which left (y, x) shows what right (y, x - d) does."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._pixels import Pixels
from segcut.features.masks import grow, parts
from segcut.features.matching import census_costs
from segcut.features.scale import Cells
from segcut.features.semi_global import semi_global
from segcut.flow import Progress

# A match is one pixel tried at one disparity, and takes three bytes while its strip is in work.
_STRIP_MATCHES = 1 << 25
_MAX_STRIP_MATCHES = 1 << 29
_STRIP_MARGIN = 16  # Rows above and below a strip, in which vertical paths settle.
_FULL_SIZE_MATCHES = 1 << 28  # A larger job is shrunk...
_LEAST_LEVELS = 64  # ...but no further than to about this many disparities.
_SURVEY_MATCHES = 1 << 22
_STRAY_SHARE = 0.001  # The survey takes this share of pixels, at either end, for false matches.
_BLANK_REACH, _BLANK_RANGE = 4, 4  # Blank is within this many levels for this many pixels around.


class Disparity(NamedTuple):
    """The left view's disparities, and where the right view confirms them."""

    values: NDArray[np.int32]
    confirmed: NDArray[np.bool_]


def match_views(
    left: Pixels, right: Pixels, span: tuple[int, int], progress: Progress | None = None
) -> Disparity:
    """Match views of 1 to 3 channels over an inclusive span of disparities.

    A pixel that the right view does not confirm is most likely hidden there, by something nearer
    or by the frame. It takes the farther of the confirmed disparities beside it.
    """
    levels = span[1] - span[0] + 1
    excess = math.prod(left.shape) * levels / _FULL_SIZE_MATCHES
    cells = Cells.of_size(left, math.ceil(min(excess ** (1 / 3), levels / _LEAST_LEVELS)))
    values, confirmed = _match_cells(left, right, span, cells, progress)
    return Disparity(cells.spread(values.clip(*span)), cells.spread(confirmed))


def survey(left: Pixels, right: Pixels) -> tuple[int, int]:
    """A span that holds the pair's disparities, from a quick search over a third of the width.

    Raises ValueError if they are negative, as those of swapped views are.
    """
    reach, size = left.shape[1] // 3, 1
    while math.prod(Cells.of_size(left, size).grid) * (2 * reach // size + 1) > _SURVEY_MATCHES:
        size += 1
    cells = Cells.of_size(left, size)
    values, confirmed = _match_cells(left, right, (-reach, reach), cells)
    # A flat patch matches at any disparity, and a lone match is likely chance.
    textured = ndimage.morphological_gradient(cells.mean(left.values), (1, 3, 1)).max(axis=2) > 1
    even = ndimage.morphological_gradient(values, 3) <= size
    sure = values[ndimage.minimum_filter(confirmed, 3) & even & textured]
    behind, ahead = np.count_nonzero(sure < 0), np.count_nonzero(sure > 0)
    if behind > 4 * ahead + 0.02 * values.size:  # Chance matches are few, and fall on both sides.
        raise ValueError(
            "left and right seem to be swapped: things should lie further left in the right view"
        )
    if not ahead:
        return 0, size
    low, high = np.quantile(sure[sure >= 0], [_STRAY_SHARE, 1 - _STRAY_SHARE])
    slack = size + (high - low) / 10  # For the small things that the survey cannot see.
    return max(math.floor(low - slack), 0), math.ceil(high + slack)


def _match_cells(
    left: Pixels,
    right: Pixels,
    span: tuple[int, int],
    cells: Cells,
    progress: Progress | None = None,
) -> Disparity:
    """One disparity a cell, in whole pixels. Strips of rows take turns, which bounds the memory."""
    (height, width), step = cells.grid, cells.factors[1]
    low, high = span[0] // step, -(-span[1] // step)
    row_matches = width * (high - low + 1)
    rows = max(_STRIP_MATCHES // row_matches, 3 * _STRIP_MARGIN)
    if min(rows + 2 * _STRIP_MARGIN, height) * row_matches > _MAX_STRIP_MATCHES:
        raise ValueError(
            f"disparities {span} are too many for views {left.shape[1]:,} pixels wide: "
            f"the limit is {_MAX_STRIP_MATCHES:,} matches in a strip of rows"
        )
    views = cells.shrink(left).values, cells.shrink(right).values
    values, (confirmed, blank) = np.empty(cells.grid, np.int32), np.empty((2, *cells.grid), bool)
    for top in range(0, height, rows):
        above = min(top, _STRIP_MARGIN)
        ours, theirs = (view[top - above : top + rows + _STRIP_MARGIN] for view in views)
        strip = *_cross_check(ours, theirs, (low, high)), _blank(ours)
        for whole, part in zip((values, confirmed, blank), strip, strict=True):
            whole[top : top + rows] = part[above : above + rows]
        if progress:
            progress(min((top + rows) / height, 1))
    backdrop = _backdrop(blank)
    values[backdrop], confirmed[backdrop] = low, False
    return Disparity(values * step, confirmed)


def _blank(view: NDArray[Any]) -> NDArray[np.bool_]:
    blank = np.ones(view.shape[:2], bool)
    for channel in np.moveaxis(view, 2, 0):
        denoised = ndimage.uniform_filter(channel, 3, output=np.float32)
        blank &= ndimage.morphological_gradient(denoised, 2 * _BLANK_REACH - 1) <= _BLANK_RANGE
    return blank


def _backdrop(blank: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A blank area that reaches the top and both sides, such as a clear sky or a studio wall.

    It matches at any disparity, so it would take on that of whatever stands in front of it.
    """
    labels, _ = parts(blank)
    around = set(labels[0]) & set(labels[:, 0]) & set(labels[:, -1]) - {0}
    return grow(np.isin(labels, list(around)), _BLANK_REACH)


def _cross_check(left: NDArray[Any], right: NDArray[Any], span: tuple[int, int]) -> Disparity:
    """Match each view with the other, and fill in where they disagree."""

    def one_way(view: NDArray[Any], other: NDArray[Any]) -> NDArray[np.intp]:
        return span[0] + semi_global(census_costs(view, other, span), view)

    forth = one_way(left, right)
    back = one_way(right[:, ::-1], left[:, ::-1])[:, ::-1]  # A mirror swaps the views' roles.
    width = left.shape[1]
    columns = np.arange(width)
    # Matches that fall off the view pile up on its outermost columns, so those prove nothing.
    targets = (columns - forth).clip(0, width - 1)
    agreed = np.abs(np.take_along_axis(back, targets, axis=1) - forth) <= 1
    confirmed = agreed & (targets > 0) & (targets < width - 1)

    before = np.maximum.accumulate(np.where(confirmed, columns, -1), axis=1)
    after = np.minimum.accumulate(np.where(confirmed, columns, width)[:, ::-1], axis=1)[:, ::-1]
    # Places -1 and `width` both read this column, and lose to any confirmed pixel.
    padded = np.pad(forth, [(0, 0), (0, 1)], constant_values=span[1])
    filled = np.minimum(*(np.take_along_axis(padded, side, axis=1) for side in (before, after)))
    filled[~confirmed.any(axis=1)] = span[0]
    return Disparity(filled.astype(np.int32), confirmed)
