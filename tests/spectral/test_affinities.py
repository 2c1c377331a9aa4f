import numpy as np
import pytest
from scipy.spatial.distance import cdist

from segcut import spectral

IMAGE = np.random.default_rng(0).integers(0, 256, (5, 6, 3), dtype=np.uint8)
POINTS = np.random.default_rng(1).normal(size=(300, 2))


@pytest.mark.parametrize(
    ("shape", "spacing", "radius"),
    [((5, 6), (1, 1), 1), ((5, 6), (1, 1), 2.3), ((9, 2), (1, 1), 3), ((3, 4, 3), (2, 1, 1), 2.5)],
)
def test_pixel_affinity_is_the_gaussian_of_each_near_pair(shape, spacing, radius):
    image = np.random.default_rng(0).integers(0, 256, (*shape, 2), dtype=np.uint8)
    places = np.argwhere(np.ones(shape)) * spacing
    near = (cdist(places, places) <= radius) & ~np.eye(len(places), dtype=bool)
    squares = cdist(image.reshape(-1, 2), image.reshape(-1, 2), "sqeuclidean")
    expected = near * (np.exp(-squares / (2 * squares[near].mean())) + 0.01)
    found = spectral.pixel_affinity(image, radius=radius, floor=0.01, spacing=spacing)
    np.testing.assert_allclose(found.toarray(), expected)


def test_a_contour_parts_only_the_pixels_on_its_two_sides():
    strength = np.zeros((5, 7))
    strength[:, 3] = 0.5
    affinity = spectral.contour_affinity(strength, radius=9, scale=0.25, floor=0).toarray()
    side = np.sign(np.arange(35) % 7 - 3)
    expected = np.where(np.outer(side, side) == 1, 1, np.exp(-2)) * (1 - np.eye(35))
    np.testing.assert_allclose(affinity, expected)


def test_boundary_strength_is_the_slope():
    ramp = np.arange(0, 90, 3, dtype=np.uint8) * np.ones((4, 1), np.uint8)
    np.testing.assert_allclose(spectral.boundary_strength(ramp)[:, 10:20], 3, rtol=1e-4)


def test_superpixels_pool_the_graph_of_their_mean_colours():
    labels = np.arange(30).reshape(5, 6) // 4
    painted = IMAGE.reshape(-1, 3)[labels]
    members = np.eye(8)[labels.ravel()]
    fine = spectral.pixel_affinity(painted, radius=1, scale=80)
    pooled = spectral.superpixel_affinity(painted, labels, scale=80)
    np.testing.assert_allclose(pooled.toarray(), members.T @ fine @ members)


def test_neighbours_are_the_nearest_both_ways():
    distances = cdist(POINTS, POINTS)
    near = (distances <= np.sort(distances)[:, [4]]) & (distances > 0)
    expected = (near | near.T) * np.exp(-(distances**2) / 2)
    found = spectral.neighbour_affinity(POINTS, 4, scale=1)
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-6)


@pytest.mark.parametrize("make", [spectral.gaussian_affinity, spectral.neighbour_affinity])
def test_the_scale_follows_the_data(make):
    assert abs(make(POINTS) - make(1000 * POINTS + 5)).max() < 1e-6


def test_nystrom_stands_for_the_dense_matrix():
    dense, thin = spectral.gaussian_affinity(POINTS, scale=1), spectral.Nystrom(POINTS, 80, scale=1)
    assert np.abs(thin.factor @ thin.factor.T - dense).mean() < 1e-4
    for ours, theirs in zip(spectral.embedding(thin, 4), spectral.embedding(dense, 4), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-3)
    for method in "k-way", "recursive":
        found = spectral.partition(thin, 3, method=method)
        assert found.ncut == pytest.approx(spectral.ncut_value(dense, found.labels), rel=1e-3)
        assert found.ncut < 1.02 * spectral.partition(dense, 3, method=method).ncut


def test_nystrom_gives_more_vectors_than_its_rank():
    values, vectors = spectral.embedding(spectral.Nystrom(np.zeros((6, 2))), 3)
    np.testing.assert_allclose(values, 1)
    np.testing.assert_allclose(6 * vectors.T @ vectors, np.eye(3), atol=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: spectral.pixel_affinity(IMAGE, radius=0.5), "radius"),
        (lambda: spectral.pixel_affinity(np.zeros((900, 900)), radius=50), "limit"),
        (lambda: spectral.pixel_affinity(IMAGE, scale=0), "scale"),
        (lambda: spectral.pixel_affinity(IMAGE, floor=-1), "floor"),
        (lambda: spectral.contour_affinity(IMAGE), "strength"),
        (lambda: spectral.contour_affinity([[np.nan]]), "strength"),
        (lambda: spectral.superpixel_affinity(IMAGE, np.zeros((2, 2), int)), "labels"),
        (lambda: spectral.superpixel_affinity(IMAGE, np.full((5, 6), -1)), "labels"),
        (lambda: spectral.gaussian_affinity(np.zeros((20_000, 1))), "limit"),
        (lambda: spectral.neighbour_affinity([[np.inf]]), "points"),
        (lambda: spectral.Nystrom(np.zeros((0, 2))), "points"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
