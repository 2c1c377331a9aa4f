import numpy as np
import pytest
from scipy.stats import multivariate_normal

from segcut.appearance import Gaussian, GaussianMixture

WEIGHTS = np.array([0.5, 0.3, 0.2])
MEANS = np.array([[60, 60, 60], [180, 90, 70], [100, 170, 190]])
COVARIANCES = np.array(
    [[[90, 70, 0], [70, 90, 0], [0, 0, 40]], 60 * np.eye(3), 30 + 50 * np.eye(3)]
)
PARTS = [multivariate_normal(*pair, seed=0) for pair in zip(MEANS, COVARIANCES, strict=True)]
COLORS = np.vstack([part.rvs(int(9000 * w)) for part, w in zip(PARTS, WEIGHTS, strict=True)])
NOISE = 4 * np.eye(3)


def test_costs_and_responsibilities_are_scipys():
    model = GaussianMixture.from_parameters(WEIGHTS, MEANS, COVARIANCES)
    joint = WEIGHTS * np.transpose([part.pdf(COLORS) for part in PARTS])
    assert np.allclose(model.cost(COLORS), -np.log(joint.sum(axis=1)))
    assert np.allclose(model.responsibilities(COLORS), joint / joint.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("channels", [1, 3, 6])
def test_one_gaussian_has_the_weighted_moments(channels):
    random = np.random.default_rng(0)
    colors, weights = random.integers(0, 256, (50, channels)), random.random(50)
    model = Gaussian().fit(colors, weights)
    assert np.allclose(model.means, np.average(colors, 0, weights))
    spread = np.cov(colors.T, aweights=weights, ddof=0)
    assert np.allclose(model.covariances, spread + 4 * np.eye(channels))


def test_the_fit_recovers_a_mixture():
    model = GaussianMixture(3).fit(COLORS)
    order = np.argsort(-model.weights)
    assert np.allclose(model.weights[order], WEIGHTS, atol=0.01)
    assert np.allclose(model.means[order], MEANS, atol=1)
    assert np.allclose(model.covariances[order], COVARIANCES + NOISE, atol=6)


def test_the_fit_is_stable_under_reordering_and_a_lost_sample():
    costs = GaussianMixture().fit(COLORS).cost(COLORS)
    assert np.abs(GaussianMixture().fit(COLORS[:0:-1]).cost(COLORS) - costs).mean() < 0.01


def test_a_fit_goes_on_from_the_present_components():
    start = GaussianMixture.from_parameters(WEIGHTS[::-1], MEANS[::-1] + 9, COVARIANCES[::-1])
    assert np.allclose(start.fit(COLORS).means, MEANS[::-1], atol=1)


def test_components_come_and_go_with_the_samples():
    flat = GaussianMixture().fit(np.full((9, 3), 50))
    assert flat.weights.tolist() == [1]
    assert len(flat.fit(COLORS).weights) == 5
    assert np.allclose(flat.fit(COLORS).fit(np.full((9, 3), 50)).covariances, NOISE)


def test_components_of_zero_weight_are_left_out():
    model = GaussianMixture.from_parameters([0, 2], MEANS[:2], [0 * NOISE, NOISE])
    assert (model.components, model.weights.tolist()) == (2, [1])
    assert np.array_equal(model.means, MEANS[1:2])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": [1, 1]}, "weights must be 3"),
        ({"weights": [1, -1, 1]}, "weights must be 3"),
        ({"weights": [0, 0, 0]}, "weights must not"),
        ({"means": MEANS[:, :2]}, "must have shapes"),
        ({"means": MEANS * np.nan}, "must hold finite"),
        ({"covariances": 0 * COVARIANCES}, "positive definite"),
    ],
)
def test_bad_parameters_are_named(change, message):
    parameters = {"weights": WEIGHTS, "means": MEANS, "covariances": COVARIANCES}
    with pytest.raises(ValueError, match=message):
        GaussianMixture.from_parameters(**parameters | change)
