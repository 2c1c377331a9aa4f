import numpy as np
import pytest
from skimage import data

from segcut import cluster_pixels
from segcut.features import pixel_features
from segcut.metrics import iou

EACH_METHOD = pytest.mark.parametrize("n_segments", [2, None])


@EACH_METHOD
@pytest.mark.parametrize(
    "form", [np.asfortranarray, lambda toy: toy[..., 0], lambda toy: toy * np.int16(9) - 900]
)
def test_the_toy(toy, square, form, n_segments):
    image = form(toy)
    image.flags.writeable = False
    result = cluster_pixels(image, n_segments)
    assert result.status == "ok" and np.array_equal(result.labels, square + 1)


@EACH_METHOD
def test_the_energy_is_the_sum_of_squares_and_results_repeat(n_segments):
    photo, names = data.coffee()[::2, ::2], {"color": 1, "position": 0.5}
    result, again = (cluster_pixels(photo, n_segments, features=names) for _ in range(2))
    parts = [pixel_features(photo, names)[result.labels == k] for k in np.unique(result.labels)]
    squares = sum(len(part) * part.var(axis=0, dtype=float).sum() for part in parts)
    assert result.energy == sum(result.terms.values()) == pytest.approx(squares, rel=1e-5)
    assert np.array_equal(result.labels, again.labels)


@EACH_METHOD
def test_it_says_when_it_has_not_converged(n_segments):
    assert (
        cluster_pixels(data.coffee()[::4, ::4], n_segments, iterations=1).status == "not converged"
    )


@EACH_METHOD
@pytest.mark.parametrize("shape", [(1, 1), (1, 1, 3), (30, 40, 3), (1, 5000)])
def test_a_flat_image_is_one_segment(shape, n_segments):
    result = cluster_pixels(np.full(shape, 77), n_segments, features=("color", "texture"))
    assert (result.labels == 1).all() and result.labels.shape == shape[:2]
    assert (result.energy, result.status) == (0, "ok")


def test_texture_parts_what_colour_cannot():
    y, x = np.indices((80, 160))
    stripes = np.where(x < 80, y, x) % 2
    assert iou(cluster_pixels(stripes, 2, features="texture").labels == 1, x < 80) > 0.95
    assert iou(cluster_pixels(stripes, 2).labels == 1, x < 80) < 0.5


@EACH_METHOD
def test_the_users_own_features(toy, square, n_segments):
    for own in square.T.reshape(40, 60), np.dstack([square, -3.0 * square]):
        labels = cluster_pixels(toy, n_segments, features=own).labels
        assert np.array_equal(labels == 2, np.atleast_3d(own)[..., 0])


@EACH_METHOD
def test_a_volume(toy, square, n_segments):
    labels = cluster_pixels(np.stack([toy] * 3), n_segments, spacing=(4, 1, 1)).labels
    assert np.array_equal(labels, np.stack([square + 1] * 3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "kmeans"}, "needs n_segments"),
        ({"method": "other"}, "method must be"),
        ({"n_segments": 2, "method": "mean-shift"}, "n_segments is for k-means"),
        ({"n_segments": 2, "bandwidth": 3}, "n_segments is for k-means"),
        ({"n_segments": 0}, "n_segments"),
        ({"n_segments": 2.5}, "n_segments"),
        ({"iterations": 0}, "iterations"),
        ({"features": np.zeros((60, 40, 2))}, r"\(60, 40, 2\).*\(40, 60\)"),
        ({"features": np.full((40, 60), np.nan)}, "features must be finite"),
        ({"features": np.full((40, 60), 1j)}, "features"),
    ],
)
def test_bad_input(toy, options, message):
    with pytest.raises(ValueError, match=message):
        cluster_pixels(toy, **options)
