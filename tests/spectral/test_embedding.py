import pickle

import numpy as np
import pytest
from scipy import linalg, sparse
from skimage import data

from segcut.spectral import embedding, neighbour_affinity, pixel_affinity

PHOTO = data.coffee()[::14, ::17]  # About a thousand nodes: too many to be solved directly.


def from_edges(size, here, there, weights=1.0):
    half = sparse.csr_array((np.broadcast_to(weights, len(here)), (here, there)), (size, size))
    return half + half.T


def path(size, weights=1.0):
    return from_edges(size, np.arange(size - 1), np.arange(1, size), weights)


def graphs():
    random = np.random.default_rng(0)
    yield "4 neighbours", pixel_affinity(PHOTO, radius=1)
    yield "radius 3", pixel_affinity(PHOTO, radius=3)
    yield "sharp", pixel_affinity(PHOTO, scale=10, floor=1e-6)
    yield "no floor", pixel_affinity(PHOTO, scale=25, floor=0)
    yield "repeated values", pixel_affinity(np.zeros((10, 10, 10)), radius=1, spacing=(1, 1, 1))
    yield "points", neighbour_affinity(random.normal(size=(900, 5)))
    yield "uneven path", path(900, 10 ** random.uniform(-3, 3, 899))
    yield "star", from_edges(900, np.zeros(899, int), np.arange(1, 900))
    yield "expander", path(900) + from_edges(900, *random.integers(900, size=(2, 3000)))
    yield "loops", path(900) + sparse.diags_array(random.uniform(0, 9, 900))
    yield "components", sparse.block_diag([path(3), path(700), path(90, 1e-6)], "csr")
    yield "dense", (lambda half: half + half.T)(random.random((40, 40)))


@pytest.mark.parametrize("affinity", [pytest.param(graph, id=name) for name, graph in graphs()])
def test_it_agrees_with_a_dense_solver(affinity):
    weights = sparse.csr_array(affinity).toarray()
    degrees = np.diag(weights.sum(axis=1))
    expected = linalg.eigh(degrees - weights, degrees, eigvals_only=True)[1:8]
    values, vectors = found = embedding(affinity, 7)
    assert found.converged
    np.testing.assert_allclose(values, expected, rtol=1e-6, atol=1e-13)
    with_constant = np.c_[np.full(len(weights), degrees.sum() ** -0.5), vectors]
    np.testing.assert_allclose(with_constant.T @ degrees @ with_constant, np.eye(8), atol=1e-7)
    residual = (degrees - weights) @ vectors - degrees @ vectors * values
    assert np.abs(residual / np.sqrt(degrees.diagonal())[:, None]).max() < 1e-4


def test_a_large_lattice_has_its_known_values():
    def ring(size):
        return path(size) + from_edges(size, [0], [size - 1])

    waves = [1 - np.cos(2 * np.pi * np.arange(size) / size) for size in (150, 110)]
    expected = np.sort(np.add.outer(*waves), axis=None)[1:17] / 2
    found = embedding(sparse.kronsum(ring(150), ring(110)), 16)
    assert found.converged
    assert 0 <= found.values.sum() / expected.sum() - 1 < 0.005


def test_the_answer_repeats_with_its_signs_and_leaves_the_input_alone():
    affinity = pixel_affinity(PHOTO) * 7
    before = affinity.copy()
    first, second = embedding(affinity, 3), pickle.loads(pickle.dumps(embedding(affinity, 3)))
    assert np.array_equal(first.vectors, second.vectors) and first.error == second.error
    assert (affinity != before).nnz == 0
    heaviest = (affinity.sum(axis=1)[:, None] * first.vectors**2).argmax(axis=0)
    assert (first.vectors[heaviest, range(3)] > 0).all()


@pytest.mark.parametrize("factor", [1e-250, 1e250])
def test_the_unit_of_the_weights_does_not_matter(factor):
    np.testing.assert_allclose(embedding(path(9) * factor, 2)[0], embedding(path(9), 2)[0])


def test_components_come_first_and_a_lone_node_is_one():
    values, vectors = embedding(linalg.block_diag(np.ones((3, 3)), np.ones((4, 4)), 0), 3)
    np.testing.assert_allclose(values, [0, 0, 1])
    assert sorted(np.unique(vectors[:, :2], axis=0, return_counts=True)[1]) == [1, 3, 4]
    assert embedding(np.zeros((3, 3)), 2).values.tolist() == [0, 0]
    np.testing.assert_allclose(embedding([[0, 1], [1, 0]], 1).values, [2])


def test_stopping_early_is_reported(caplog):
    affinity = pixel_affinity(PHOTO)
    rough, exact = embedding(affinity, 5, iterations=1), embedding(affinity, 5)
    assert not rough.converged and "did not converge" in caplog.text
    assert 0 < rough.values.sum() / exact.values.sum() - 1 < rough.error
    assert embedding(affinity, 5, tolerance=0.1, iterations=1).converged


@pytest.mark.parametrize(
    ("affinity", "k", "message"),
    [
        ([[0, 1], [2, 0]], 1, "not symmetric"),
        ([[0, -1], [-1, 0]], 1, "negative"),
        ([[0, np.nan], [np.nan, 0]], 1, "NaN"),
        (np.ones((2, 3)), 1, "square"),
        (np.ones((2, 2), complex), 1, "real"),
        ([[1]], 1, "less than the number of nodes"),
        (np.ones((3, 3)), 0, "k must be"),
        (path(5000), 600, "limit"),
    ],
)
def test_bad_input_is_refused(affinity, k, message):
    with pytest.raises(ValueError, match=message):
        embedding(affinity, k)


@pytest.mark.parametrize("size", [30, 900])
def test_a_barely_attached_node_follows_its_neighbour(size):
    order = np.random.default_rng(0).permutation(size)
    affinity = path(size, np.r_[1e-90, 1e-60, np.ones(size - 3)])[order][:, order]
    vector = embedding(affinity, 1).vectors[np.argsort(order), 0]
    np.testing.assert_allclose(vector[:2], vector[2], rtol=0.05)


@pytest.mark.parametrize("k", [1, 7])
def test_a_value_that_hundreds_of_vectors_share(k):
    star = np.zeros((800, 800))
    star[0], star[:, 0], star[0, 0] = 1, 1, 2
    values, vectors = embedding(star, k)
    assert np.allclose(values, 1)
    assert np.allclose(vectors.T * star.sum(axis=1) @ vectors, np.eye(k))
