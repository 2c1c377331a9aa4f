"""A brush stroke, and the pixels that it covers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._prompts import BACKGROUND, MAX_LABEL, Window

MAX_POINTS = 100_000
MAX_COORDINATE = 1e6
MAX_ROWS = 20_000_000  # That the segments of one stroke sweep, in all.
_BATCH = 1 << 16
_SLACK = 1e-6  # So that rounding does not decide on a pixel that is exactly `radius` away.


@dataclass(frozen=True)
class Stroke:
    """A line through `points`, which are (x, y) in an image and array indices in a volume."""

    points: tuple[tuple[float, ...], ...]
    label: int
    radius: float

    @classmethod
    def checked(cls, points: ArrayLike, label: int, radius: float, ndim: int) -> "Stroke":
        try:
            array, reach = np.atleast_2d(np.asarray(points, float)), float(radius)
        except (TypeError, ValueError, OverflowError):
            raise ValueError("points and radius must be numbers") from None
        if array.shape[1:] != (ndim,) or not 0 < len(array) <= MAX_POINTS:
            raise ValueError(
                f"points must be 1 to {MAX_POINTS:,} rows of {ndim} numbers, not {array.shape}"
            )
        if not np.all(np.abs(array) <= MAX_COORDINATE):
            raise ValueError(f"points must be finite, and at most {MAX_COORDINATE:,.0f} from 0")
        if not 0 <= reach <= MAX_COORDINATE:
            raise ValueError(f"radius must be from 0 to {MAX_COORDINATE:,.0f}, not {radius!r}")
        is_whole = isinstance(label, int | np.integer) and not isinstance(label, bool)
        if not (is_whole and BACKGROUND <= label <= MAX_LABEL):
            raise ValueError(
                f"label must be 1 (background) or 2 to {MAX_LABEL} (objects), not {label!r}"
            )
        return cls(tuple(map(tuple, array.tolist())), int(label), reach)

    def footprint(
        self, shape: tuple[int, ...], spacing: tuple[float, ...]
    ) -> tuple[Window, NDArray[np.bool_]]:
        """A window, and its pixels that lie within `radius` of the line or are crossed by it.

        Each segment covers one run in each row that it sweeps, so the work follows those rows.
        """
        points = np.array(self.points)[:, ::-1] if len(shape) == 2 else np.array(self.points)
        reach = np.maximum(self.radius / np.array(spacing), math.sqrt(len(shape)) / 2) + _SLACK
        first, last = np.vstack([points[:1], points[:-1]]), points
        low = np.ceil(np.minimum(first, last) - reach).clip(0, shape).astype(int)
        high = np.floor(np.maximum(first, last) + reach + 1).clip(0, shape).astype(int)
        corner, size = low.min(axis=0), high.max(axis=0) - low.min(axis=0)

        runs = np.zeros((2, 0), int)
        for segment, rows in _rows_swept(low, high):
            offsets = (rows - first[segment, :-1]) / reach[:-1]
            ends = _covered(offsets, (last[segment] - first[segment]) / reach)
            ends = first[segment, -1] + reach[-1] * ends - corner[-1]
            ends = np.stack([np.ceil(ends[0]), np.floor(ends[1]) + 1]).clip(0, size[-1])
            ends += size[-1] * np.ravel_multi_index((rows - corner[:-1]).T, size[:-1])
            runs = _merged(np.hstack([runs, ends[:, ends[0] < ends[1]].astype(int)]))
        lengths = np.diff(np.concatenate([[0], runs.T.ravel(), [size.prod()]]))
        covered = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(size)
        return tuple(map(slice, corner.tolist(), (corner + size).tolist())), covered


def _rows_swept(
    low: NDArray[np.intp], high: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """In batches, the rows of each segment's window: its number, and indices but for the last."""
    sides = high - low
    counts = sides[:, :-1].prod(axis=1) * (sides[:, -1] > 0)
    stops = counts.cumsum()
    if stops[-1] > MAX_ROWS:
        raise ValueError(
            f"points sweep over {stops[-1]:,} rows in all; the limit for one stroke is {MAX_ROWS:,}"
        )
    for start in range(0, stops[-1], _BATCH):
        number = np.arange(start, min(start + _BATCH, stops[-1]))
        segment = stops.searchsorted(number, "right")
        number -= (stops - counts)[segment]
        places = [number] if low.shape[1] == 2 else np.divmod(number, sides[segment, 1])
        yield segment, low[segment, :-1] + np.stack(places, axis=1)


def _covered(offsets: NDArray[np.float64], line: NDArray[np.float64]) -> NDArray[np.float64]:
    """Where rows enter and leave the region within 1 of a `line` from the origin; NaN if never.

    A ball slides along the line. How far it reaches along a row is concave in its place, so the
    best place on the segment is the best on the endless line, clipped.
    """
    across, along = line[:, :-1], line[:, -1]
    speed = np.maximum(np.linalg.norm(across, axis=1), _SLACK**2)
    nearest = np.einsum("ni,ni->n", offsets, across) / speed**2

    def half_chord(place: NDArray[np.float64]) -> NDArray[np.float64]:
        with np.errstate(invalid="ignore"):
            return np.sqrt(1 - np.square(offsets - place[..., None] * across).sum(axis=-1))

    sign = np.array([[-1], [1]])
    places = nearest + sign * half_chord(nearest) * along / (speed * np.hypot(speed, along))
    places = places.clip(0, 1)
    return places * along + sign * half_chord(places)


def _merged(runs: NDArray[np.intp]) -> NDArray[np.intp]:
    """The starts and stops of the union of runs, in order."""
    starts, stops = np.sort(runs)
    overlaps = np.flatnonzero(starts[1:] <= stops[:-1])
    return np.stack([np.delete(starts, overlaps + 1), np.delete(stops, overlaps)])
