"""What all appearance models promise."""

import numpy as np
import pytest

from segcut import appearance
from segcut.appearance import Histogram, NearestNeighbours, Parzen, as_appearance

RANDOM = np.random.default_rng(0)
CLOUD = RANDOM.normal((90, 130, 160), (10, 20, 15), (500, 3))
DEGENERATE = {
    "none": CLOUD[:0],
    "one": CLOUD[:1],
    "two": CLOUD[:2],
    "four": CLOUD[:4],
    "flat": np.full((100, 3), 7, np.uint8),
    "grey in three channels": CLOUD[:, [0, 0, 0]],
}


@pytest.fixture(params=appearance.MODELS)
def model(request):
    return as_appearance(request.param)


def grid(channels, step):
    """The centres of equal cells that fill the colour space."""
    axes = np.meshgrid(*[np.arange(step / 2, 256, step)] * channels)
    return np.stack(axes, axis=-1).reshape(-1, channels)


@pytest.mark.parametrize("channels", [1, 2, 3])
def test_the_density_integrates_to_one(model, channels):
    costs = model.fit(CLOUD[:, :channels]).cost(grid(channels, 4))
    assert costs.dtype == np.float32
    assert np.exp(-costs, dtype=float).sum() * 4**channels == pytest.approx(1, abs=0.01)


def test_a_weight_is_a_count(model):
    counts = np.arange(len(CLOUD)) % 4
    repeated = model.fit(np.repeat(CLOUD, counts, axis=0))
    assert np.allclose(model.fit(CLOUD, counts).cost(CLOUD), repeated.cost(CLOUD), atol=1e-4)


@pytest.mark.parametrize("kind", DEGENERATE)
def test_degenerate_samples_give_finite_costs_and_are_likely(model, kind):
    samples = DEGENERATE[kind]
    fitted = model.fit(samples)
    costs = fitted.cost(grid(3, 16))
    assert np.isfinite(costs).all()
    assert np.all(fitted.cost(samples) < np.median(costs))


def test_fitting_repeats_and_changes_nothing(model):
    samples = CLOUD.copy()
    fitted = model.fit(samples)
    before = fitted.cost(CLOUD)
    fitted.fit(samples / 2)
    assert np.array_equal(fitted.cost(CLOUD), before)
    assert np.array_equal(model.fit(samples).cost(CLOUD), before)
    assert np.array_equal(samples, CLOUD)


def test_bad_colours_are_named(model):
    for colors in CLOUD[0], CLOUD * 9, CLOUD * np.nan:
        with pytest.raises(ValueError, match="colors must"):
            model.fit(colors)
    for unfit in model, model.fit(CLOUD[:, :2]):
        with pytest.raises(ValueError, match="not fitted"):
            unfit.cost(CLOUD)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: as_appearance("kde"), "appearance must be one of .*'gmm'"),
        (lambda: as_appearance(Histogram), "appearance must be"),
        (lambda: appearance.GaussianMixture(0), "components must be"),
        (lambda: NearestNeighbours(0), "k must be"),
        (lambda: Parzen(0), "bandwidth must be"),
        (lambda: Histogram().fit(np.zeros((5, 4))), "at most 3 channels"),
    ],
)
def test_bad_settings_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_the_histogram_is_numpys_and_an_empty_bin_costs_most():
    density, _ = np.histogramdd(CLOUD, 8, [(0, 256)] * 3, density=True)
    expected = density[tuple((grid(3, 32) // 32).astype(int).T)]
    costs = Histogram(8).fit(CLOUD).cost(grid(3, 32))
    assert np.allclose(np.exp(-costs[expected > 0]), expected[expected > 0], rtol=0.01, atol=0)
    assert costs[expected > 0].max() < costs[expected == 0].min() < np.inf


def test_parzen_is_a_sum_of_gaussians():
    samples, points = CLOUD[:, :2] // 8 * 8 + 4, grid(2, 8)
    squared = np.square(points[:, None] - samples).sum(axis=2)
    expected = np.exp(-squared / (2 * 8**2)).mean(axis=1) / (2 * np.pi * 8**2)
    found = np.exp(-Parzen(8).fit(samples).cost(points))
    assert np.allclose(found, expected, rtol=0.01, atol=2e-8)


@pytest.mark.parametrize("k", [1, 10, 40])
def test_nearest_neighbours_is_count_over_volume(k):
    samples, points = CLOUD[:, :2], grid(2, 8)
    distance = np.abs(points[:, None] // 8 - samples // 8).max(axis=2)
    radius = np.sort(distance)[:, k - 1]
    expected = (distance <= radius[:, None]).sum(axis=1) / (2 * radius + 1) ** 2
    unseen = 1e-3 / 256**2
    ratio = (np.exp(-NearestNeighbours(k).fit(samples).cost(points)) - unseen) / expected
    near = ratio[radius <= 4]  # Further out, the cube grows by several cells at a time.
    assert np.allclose(near, near.mean(), rtol=0.01, atol=0)
