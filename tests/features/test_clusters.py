import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist

from segcut.features import fit_kmeans, fit_mean_shift
from segcut.features.clusters import Assignment

FITS = [lambda points: fit_kmeans(points, 4), fit_mean_shift]


def blobs(count=1001, features=3):
    truth = np.arange(count) % 4
    noise = np.random.default_rng(0).normal(size=(count, features))
    return noise + 30 * np.eye(4, features)[truth], truth


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("size", [(1001, 3), (50_000, 3), (600, 150)])
def test_blobs_with_their_means_and_inertia(fit, size):
    points, truth = blobs(*size)
    found = fit(points)
    means = np.array([points[truth == label].mean(axis=0) for label in range(4)])
    assert found.converged and np.array_equal(found.labels, truth)
    assert_allclose(found.means, means, atol=1e-4)
    assert found.inertia == pytest.approx(np.square(points - means[truth]).sum(), rel=1e-5)


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e12)])
def test_units_do_not_matter(fit, scale, offset):
    points, truth = blobs()
    assert np.array_equal(fit(points * scale + offset).labels, truth)


def test_kmeans_is_as_tight_as_scipys():
    points = np.random.default_rng(0).exponential(size=(3000, 2))
    centres, labels = kmeans2(points, 12, iter=50, minit="++", seed=0)
    assert fit_kmeans(points, 12).inertia < 1.01 * np.square(points - centres[labels]).sum()


def test_kmeans_finds_values_too_rare_for_its_sample():
    points = np.zeros((400_000, 1), np.uint8)
    points[[5, 70_001, 399_999], 0] = 9, 50, 200
    found = fit_kmeans(points, 6)
    assert (found.means.ravel().tolist(), found.inertia) == ([0, 9, 50, 200], 0)


def test_mean_shift_splits_where_the_unbinned_method_does():
    points, _ = blobs(2000, 2)
    points = np.random.default_rng(1).normal(points / 7, 1)  # Three blobs that touch.
    modes = points[:3].round()
    for _ in range(100):
        within = cdist(modes, points) <= 2
        modes = within @ points / within.sum(axis=1, keepdims=True)
    labels = fit_mean_shift(points, bandwidth=2).labels
    assert np.mean(labels == cdist(points, modes).argmin(axis=1)) > 0.98


def test_bandwidth_sets_the_scale():
    points = [[0], [1], [10], [11], [100], [101]]
    counts = [len(fit_mean_shift(points, bandwidth=size).means) for size in (0.1, 3, 30, 300)]
    assert counts == [6, 3, 2, 1]


@pytest.mark.parametrize("bandwidth", [0, -1, np.nan, 1e-300, 1e-3])
def test_a_useless_bandwidth_is_refused(bandwidth):
    with pytest.raises(ValueError, match="bandwidth"):
        fit_mean_shift(blobs(5000)[0], bandwidth=bandwidth)


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("points", [[], [[[1, 2]]], [[np.nan]], [[np.inf]], [[0], [1e30]], [["a"]]])
def test_bad_points(fit, points):
    with pytest.raises(ValueError, match=r"points|features"):
        fit(points)


@pytest.mark.parametrize(("centres", "features"), [(40, 1), (600, 3), (600, 12)])
def test_ruling_out_centres_changes_no_distance(centres, features):
    rows = np.random.default_rng(0).normal(size=(9000, features)).astype(np.float32).cumsum(axis=0)
    distances = cdist(rows, rows[:: len(rows) // centres] + 0.1, "sqeuclidean")
    found = Assignment(rows, rows[:: len(rows) // centres] + 0.1)
    assert_allclose(found.squared, distances.min(axis=1), rtol=1e-4)
    assert_allclose(distances[np.arange(len(rows)), found.nearest], found.squared, rtol=1e-4)
