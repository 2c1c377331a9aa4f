import numpy as np
import pytest
from scipy import ndimage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from skimage.morphology import thin

from segcut import metrics
from segcut.metrics import Counts, _matching, boundary_curve, boundary_scores, pool_boundaries
from segcut.metrics._thinning import thinned


def rows(*numbers):
    """Horizontal lines on an image whose tolerance is 3.75 pixels."""
    edges = np.zeros((300, 400), bool)
    edges[list(numbers)] = True
    return edges


def assign(distances, radius):
    """The size and length of the best matching, by a dense solver."""
    lengths = distances[linear_sum_assignment(np.where(distances <= radius, distances, 1e6))]
    return (lengths <= radius).sum(), lengths[lengths <= radius].sum()


@pytest.mark.parametrize("seed", range(40))
def test_the_matching_is_the_largest_and_then_the_shortest(seed):
    rng = np.random.default_rng(seed)
    edges, person = rng.random((2, 24, 31)) < rng.uniform(0.1, 0.3, (2, 1, 1))
    radius = rng.uniform(0.5, 5)
    (used,) = _matching.matched(edges, [person], radius)
    distances = cdist(np.argwhere(edges), np.argwhere(person))
    size, length = assign(distances, radius)
    assert used.sum() == size
    assert assign(distances[used], radius) == pytest.approx((size, length))


@pytest.mark.parametrize("blur", [0, 0.7, 1.5, 4])
def test_thinning_agrees_with_scikit_image(blur):
    for noise in np.random.default_rng(0).normal(0.02, 1, (5, 50, 60)):
        blobs = ndimage.gaussian_filter(noise, blur) > 0
        assert np.array_equal(thinned(blobs), thin(blobs))


def test_lines_match_within_the_tolerance():
    assert boundary_scores(rows(50), rows(53)).f == 1
    assert boundary_scores(rows(50), rows(54)).f == 0
    assert boundary_scores(rows(50), rows(54), tolerance=0.01).f == 1


def test_a_doubled_line_is_half_wrong_but_a_thick_one_is_not():
    doubled = boundary_scores(rows(49, 51), [rows(50)])
    assert (doubled.precision, doubled.recall) == (0.5, 1)
    assert boundary_scores(rows(49, 50, 51), [rows(50)]).f > 0.99


def test_recall_pools_the_people_and_any_of_them_makes_a_pixel_right():
    scores = boundary_scores(rows(10, 50, 90), np.array([rows(10, 200), rows(50, 200)]))
    assert scores == Counts(marked=1200, right=800, wanted=1600, found=800)


def test_empty_and_tiny_maps():
    assert boundary_scores(rows(), rows()).f == boundary_scores([[1]], [[1]]).f == 1
    assert boundary_scores(rows(), rows(5)).f == boundary_scores(rows(5), rows()).f == 0


@pytest.mark.parametrize("scale", [np.float32, lambda soft: np.uint8(255 * soft)])
def test_a_soft_map_over_thresholds(scale):
    curve = boundary_curve(scale(0.6 * rows(10) + 0.3 * rows(90)), rows(10), thresholds=3)
    assert [(point.precision, point.recall) for point in curve] == [(0.5, 1), (1, 1), (0, 0)]


def test_a_map_is_on_at_the_threshold():
    assert boundary_curve(7.0 * rows(10), rows(10), thresholds=[7])[0].f == 1


def test_pooling():
    good, loose, tight = Counts(10, 10, 10, 10), Counts(30, 10, 10, 10), Counts(2, 2, 10, 2)
    pooled = pool_boundaries([[good, tight], [loose, good]], thresholds=[0.2, 0.4])
    assert [(point.precision, point.recall) for point in pooled.curve] == [(0.5, 1), (1, 0.6)]
    assert pooled.ois.f == 1
    assert pooled.ods.f > 0.75 and 0.3 < pooled.ods.threshold < 0.4  # Between the two points.
    assert pooled.area == pytest.approx(0.41 * 0.75)


def test_labels_and_contour_maps():
    labels = np.array([[1, 1, 1], [1, 2, 2], [1, 2, 2]])
    boundaries = [[1, 1, 1], [1, 0, 0], [1, 0, 0]]
    assert metrics.label_boundaries(labels).tolist() == boundaries
    ucm2 = np.zeros((7, 7))
    ucm2[2, 2:] = ucm2[2:, 2] = 0.5
    assert (2 * metrics.ucm_strength(ucm2)).tolist() == boundaries
    assert np.array_equal(metrics.ucm_regions(ucm2, 0.4), labels)
    assert (metrics.ucm_regions(ucm2, 0.5) == 1).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: boundary_scores(rows(1) / 2, rows(1)), "edges.*0.5.*boundary_curve"),
        (lambda: boundary_scores(rows(1), [rows(1).T]), r"\(400, 300\).*\(300, 400\)"),
        (lambda: boundary_scores(rows(1), []), "at least one person"),
        (lambda: boundary_scores(rows(1), rows(1), tolerance=-1), "tolerance"),
        (lambda: boundary_curve(rows(1) * 9.0, rows(1)), "from 0 to 9"),
        (lambda: boundary_curve(rows(1) * np.nan, rows(1)), "strength.*finite"),
        (lambda: boundary_curve(rows(1), rows(1), thresholds=0), "thresholds"),
        (lambda: pool_boundaries([]), "at least one image"),
        (lambda: metrics.ucm_strength(rows(1)), "2H"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_nearly_equal_distances_along_a_strip():
    edges, person = np.random.default_rng(0).random((2, 3, 60_000)) < [[[0.021]], [[0.02]]]
    assert boundary_scores(edges, person, tolerance=0.04).recall == 1
