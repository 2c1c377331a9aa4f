import itertools

import numpy as np
import pytest
from scipy import linalg

from segcut import spectral

each_method = pytest.mark.parametrize("method", ["k-way", "recursive"])


def naive_ncut(weights, labels):
    groups = (np.equal(labels, label) for label in set(labels))
    return sum(weights[group][:, ~group].sum() / weights[group].sum() for group in groups)


def noisy_blocks(sizes, seed):
    labels = np.repeat(range(len(sizes)), sizes)
    half = np.random.default_rng(seed).random((len(labels), len(labels)))
    return (half + half.T) * np.where(labels[:, None] == labels, 1, 0.1), labels


def test_the_value_is_the_definition():
    weights, _ = noisy_blocks([4, 5], 0)
    labels = [7, -1, 7, 3, 3, 7, -1, 3, 3]
    assert spectral.ncut_value(weights, labels) == pytest.approx(naive_ncut(weights, labels))


@each_method
@pytest.mark.parametrize("sizes", [(3, 6), (2, 2, 3)])
def test_plain_clusters_reach_the_least_value_of_all(method, sizes):
    weights, _ = noisy_blocks(sizes, 1)
    everything = itertools.product(range(len(sizes)), repeat=len(weights))
    least = min(naive_ncut(weights, each) for each in everything if len(set(each)) == len(sizes))
    assert spectral.partition(weights, len(sizes), method=method).ncut == pytest.approx(least)


@pytest.mark.parametrize("seed", range(5))
def test_a_two_way_cut_is_no_worse_than_any_threshold(seed):
    weights = noisy_blocks([12], seed)[0] ** 6
    vector = spectral.embedding(weights, 1).vectors[:, 0]
    least = min(naive_ncut(weights, vector > level) for level in np.sort(vector)[:-1])
    assert spectral.partition(weights, 2, method="recursive").ncut <= least + 1e-12


@each_method
def test_components_come_first(method):
    weights = linalg.block_diag(np.ones((3, 3)), 0, np.ones((4, 4)))
    found = [spectral.partition(weights, parts, method=method) for parts in range(1, 10)]
    assert found[1].labels.tolist() == [0, 0, 0, 0, 1, 1, 1, 1]
    assert found[2].labels.tolist() == [0, 0, 0, 1, 2, 2, 2, 2] and found[2].ncut == 0
    assert [each.labels.max() + 1 for each in found] == [1, 2, 3, 4, 5, 6, 7, 8, 8]
    assert all(np.count_nonzero(each.labels == each.labels[3]) == 1 for each in found[2:])


@each_method
@pytest.mark.parametrize("make", [spectral.gaussian_affinity, spectral.neighbour_affinity])
def test_two_rings_are_told_apart(method, make):
    angles, radii = np.linspace(0, 4 * np.pi, 300), np.repeat([1, 3], 150)
    points = radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    points += np.random.default_rng(0).normal(0, 0.05, points.shape)
    assert np.array_equal(spectral.partition(make(points), 2, method=method).labels, radii == 3)


@pytest.mark.parametrize("sizes", [(5, 5, 5), (300, 350, 400)])
def test_leading_eigenvectors_show_the_clusters(sizes):
    weights, labels = noisy_blocks(sizes, 0)
    found = spectral.leading_clusters(weights, 3)
    assert np.array_equal(found.labels, labels) and found.converged


def test_leading_clusters_report_an_early_stop():
    affinity = spectral.pixel_affinity(np.zeros((40, 40)))
    assert not spectral.leading_clusters(affinity, 2, iterations=1).converged


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="labels"):
        spectral.ncut_value(np.ones((3, 3)), [0, 1])
    with pytest.raises(ValueError, match="clusters"):
        spectral.partition(np.ones((3, 3)), 0)
    with pytest.raises(ValueError, match="method"):
        spectral.partition(np.ones((3, 3)), 2, method="best")
