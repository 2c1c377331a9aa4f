"""Boundary precision and recall, as in the Berkeley benchmark (Arbelaez et al. 2011)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, checked_weight
from segcut.flow import Progress
from segcut.metrics._checks import People, as_mask, as_numbers, as_people, as_table
from segcut.metrics._matching import matched
from segcut.metrics._thinning import thinned
from segcut.metrics.counts import Counts, f_measure

TOLERANCE = 0.0075
_STEPS = 99  # The benchmark interpolates this many times between two thresholds.


def boundary_scores(
    edges: ArrayLike, human_edges: People, *, tolerance: float = TOLERANCE
) -> Counts:
    """The `precision`, `recall` and `f` of a boundary map.

    The map is thinned, and then matched one-to-one with each person's, at least total distance.
    Recall pools all the people's pixels. A pixel of `edges` is right if anyone's matched it.

    Parameters
    ----------
    edges : (H, W) array of bool
    human_edges : (H, W) array of bool, or one for each person
    tolerance : float
        How far apart two matched pixels may be, as a share of the image's diagonal.

    Examples
    --------
    >>> line = np.eye(200, dtype=bool)
    >>> scores = boundary_scores(line, [np.roll(line, 1, axis=0), np.roll(line, 50, axis=0)])
    >>> round(scores.precision, 2), round(scores.recall, 1)
    (0.99, 0.5)
    """
    edges = as_mask("edges", edges, "; boundary_curve scores a soft map")
    if edges.ndim != 2 or not edges.size:
        raise ValueError(f"edges must be (H, W), not {edges.shape}")
    people = [as_mask("human_edges", m) for m in as_people("human_edges", human_edges, edges.shape)]
    radius = min(checked_weight("tolerance", tolerance), 1) * math.hypot(*edges.shape)
    used = matched(thinned(edges), people, radius)
    wanted = sum(int(np.count_nonzero(person)) for person in people)
    return Counts(used.shape[1], int(used.any(axis=0).sum()), wanted, int(used.sum()))


def even_thresholds(count: int) -> NDArray[np.float64]:
    """`count` thresholds in equal steps, strictly between 0 and 1.

    >>> even_thresholds(3).tolist()
    [0.25, 0.5, 0.75]
    """
    step = 1 / (checked_count("thresholds", count, 10_000) + 1)
    # The benchmark's formula. Its rounding decides whether grey 85 of 255 reaches a third.
    return np.linspace(step, 1 - step, count)


def boundary_curve(
    strength: ArrayLike,
    human_edges: People,
    *,
    thresholds: int | ArrayLike = 99,
    tolerance: float = TOLERANCE,
    progress: Progress | None = None,
) -> list[Counts]:
    """The `boundary_scores` of a soft map, which is on at or above each threshold in turn.

    Parameters
    ----------
    strength : (H, W) array
        From 0 to 1, or over the range of uint8 or uint16.
    thresholds : int or sequence of float
        A number of `even_thresholds`, or the thresholds themselves.
    progress : callable, optional
        Told the fraction done after each threshold. It may raise to cancel.
    """
    soft = as_numbers("strength", strength)
    if soft.dtype in (np.uint8, np.uint16) and soft.max() > 1:
        soft = soft / np.iinfo(soft.dtype).max
    levels: Any = thresholds
    if not np.iterable(levels):
        levels = even_thresholds(levels)
        if not 0 <= soft.min() <= soft.max() <= 1 + 1e-3:
            raise ValueError(
                f"strength runs from {soft.min():g} to {soft.max():g}; "
                "scale it from 0 to 1, or list the thresholds"
            )
    curve, by_area = [], {}  # The maps are nested, so two of one area are the same.
    for level in (levels := as_numbers("thresholds", levels).ravel()):
        edges = soft >= level
        if (area := np.count_nonzero(edges)) not in by_area:
            by_area[area] = boundary_scores(edges, human_edges, tolerance=tolerance)
        curve.append(by_area[area])
        if progress:
            progress(len(curve) / len(levels))
    return curve


class BestThreshold(NamedTuple):
    """The point of a precision-recall curve with the greatest F."""

    threshold: float
    precision: float
    recall: float
    f: float


@dataclass(frozen=True)
class PooledBoundaries:
    """Boundary scores of a data set.

    Attributes
    ----------
    thresholds : tuple of float
    curve : tuple of Counts
        All the images' counts together, at each threshold.
    ods : BestThreshold
        The best threshold for the whole data set, with interpolation between thresholds.
    ois : Counts
        The counts with each image at its own best threshold.
    area : float
        The area under the curve, over the recalls that it reaches.
    """

    thresholds: tuple[float, ...]
    curve: tuple[Counts, ...]
    ods: BestThreshold
    ois: Counts
    area: float


def pool_boundaries(
    scores: Sequence[Counts | Sequence[Counts]], *, thresholds: ArrayLike | None = None
) -> PooledBoundaries:
    """Pool each image's `boundary_curve`, or its one `boundary_scores`.

    `thresholds` names the points of the curves. By default they are numbered from 1.

    >>> pool_boundaries([Counts(10, 10, 10, 5), Counts(10, 0, 10, 5)]).ods.f
    0.5
    """
    table = as_table(scores, Counts)
    curve = tuple(map(Counts.pooled, zip(*table, strict=True)))
    levels = (
        np.arange(1.0, len(curve) + 1)
        if thresholds is None
        else as_numbers("thresholds", thresholds)
    )
    if levels.shape != (len(curve),):
        raise ValueError(f"thresholds must list {len(curve)} numbers, not {thresholds!r}")
    precision, recall = np.transpose([(point.precision, point.recall) for point in curve])
    return PooledBoundaries(
        tuple(map(float, levels)),
        curve,
        ods=_best_threshold(levels, precision, recall),
        ois=Counts.pooled(max(row, key=lambda point: point.f) for row in table),
        area=_area(precision, recall),
    )


def _best_threshold(*columns: NDArray[np.float64]) -> BestThreshold:
    points = np.arange(len(columns[0]))
    between = np.arange(points[-1] * _STEPS + 1) / _STEPS
    levels, precision, recall = (np.interp(between, points, column) for column in columns)
    f = f_measure(precision, recall)
    return BestThreshold(*(float(each[f.argmax()]) for each in (levels, precision, recall, f)))


def _area(precision: NDArray[np.float64], recall: NDArray[np.float64]) -> float:
    """The benchmark's sum over recalls in steps of 0.01."""
    recall, first = np.unique(recall, return_index=True)
    if len(recall) < 2:
        return 0.0
    return float(np.interp(np.arange(101) / 100, recall, precision[first], 0, 0).sum() / 100)
