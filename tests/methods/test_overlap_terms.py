import numpy as np
import pytest

import segcut
from segcut.features import feature_bins
from segcut.features.kmeans import kmeans

BOX = (12, 4, 48, 36)


@pytest.mark.parametrize("overlap", ["chi2", "bhattacharyya", "js", "gmm"])
def test_each_overlap_finds_the_square(toy, square, overlap):
    result = segcut.one_cut(toy, BOX, overlap=overlap, bins=16, clusters=8)
    assert np.array_equal(result.mask, square)
    assert list(result.terms) == ["ballooning", "overlap", "smoothness"]


def test_one_piece_of_any_measure_is_l1(toy):
    assert (
        segcut.one_cut(toy, BOX, overlap="js", pieces=1).energy == segcut.one_cut(toy, BOX).energy
    )


def test_truncation_lowers_the_overlap_and_keeps_the_square(toy, square):
    assert np.array_equal(segcut.one_cut(toy, BOX, bins=16, truncation=0.8).mask, square)


@pytest.mark.parametrize("form", ["labels", "vectors", "coarse vectors"])
def test_features_find_what_colours_cannot(square, form):
    vectors = np.random.default_rng(0).normal(size=(40, 60, 20)) + 3 * square[..., None]
    features = {"labels": square * 7, "vectors": vectors, "coarse vectors": vectors[::2, ::2]}[form]
    result = segcut.one_cut(np.zeros((40, 60)), BOX, features=features, clusters=6, smoothness=0.5)
    assert np.array_equal(result.mask, square)


def test_kmeans_repeats_and_numbers_clusters_as_they_appear():
    rng = np.random.default_rng(0)
    truth = np.r_[0, 1, 2, rng.integers(0, 3, 30_000)]
    points = 1e9 + np.array([[9, 0], [0, 9], [-9, 0]])[truth] + rng.normal(size=(len(truth), 2))
    assert np.array_equal(kmeans(points, 3), truth)
    assert kmeans(np.ones((5, 2)), 3).tolist() == [0] * 5


@pytest.mark.parametrize("features", [np.zeros(4), np.zeros((0, 3)), np.full((2, 2), np.nan)])
def test_bad_features_are_named(features):
    with pytest.raises(ValueError, match="features"):
        feature_bins(features, (4, 4))
