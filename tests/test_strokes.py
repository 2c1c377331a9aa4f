import itertools

import numpy as np
import pytest

from segcut._strokes import Stroke


def distances(shape, points, reach):
    """From each pixel to the line, measured in `reach` along each axis."""
    pixels, least = np.stack(np.indices(shape), axis=-1) / reach, np.inf
    for first, last in itertools.pairwise([points[0] / reach, *points / reach]):
        line = last - first
        along = np.clip((pixels - first) @ line / (line @ line or 1), 0, 1)[..., None]
        least = np.minimum(least, np.linalg.norm(pixels - first - along * line, axis=-1))
    return least


@pytest.mark.parametrize("spacing", [(1, 1), (2.5, 1), (3, 1, 1)])
def test_a_footprint_is_all_that_is_within_the_radius(spacing):
    random, shape = np.random.default_rng(0), (7, 15, 19)[-len(spacing) :]
    for _ in range(200):
        points = random.uniform(-4, np.add(shape, 4), (random.integers(1, 5), len(shape)))
        points = random.choice([points, points.round(), 5 * (points // 5), 300 * (points - 7)])
        radius = random.choice([0, 1, 3, 4.5])
        given = points[:, ::-1] if len(shape) == 2 else points
        window, painted = Stroke.checked(given, 2, radius, len(shape)).footprint(shape, spacing)
        covered = np.zeros(shape, bool)
        covered[window] = painted
        reach = np.maximum(radius / np.array(spacing), np.sqrt(len(shape)) / 2)
        assert np.array_equal(covered, distances(shape, points, reach + 1e-6) <= 1)


def test_many_far_points_cost_only_the_rows_that_they_sweep():
    points = np.random.default_rng(0).uniform(-1e4, 1e4, (40_000, 2))
    stroke = Stroke.checked(points, 2, 3, 2)
    assert stroke.footprint((20, 30), (1, 1))[1].all()
    with pytest.raises(ValueError, match=r"points sweep.*20,000,000"):
        stroke.footprint((10_000, 10_000), (1, 1))
