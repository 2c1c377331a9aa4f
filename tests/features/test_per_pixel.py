import numpy as np
import pytest
from numpy.testing import assert_allclose
from skimage.color import rgb2lab

from segcut.features import pixel_features

ALL = "color", "position", "texture"


def test_colour_is_cielab_in_any_type():
    image = np.random.default_rng(0).integers(256, size=(150, 130, 3), dtype=np.uint8)
    features = pixel_features(image)
    assert features.dtype == np.float32
    assert_allclose(features, rgb2lab(image), atol=1e-3)
    assert np.array_equal(pixel_features(np.asfortranarray(image / 255)), features)


def test_weights_and_order(toy):
    weights = {"texture": 2, "color": 0.5, "position": 3}
    parts = [weight * pixel_features(toy, name) for name, weight in weights.items()]
    assert_allclose(pixel_features(toy, weights), np.dstack(parts), rtol=1e-6)


def test_position_follows_the_spacing():
    position = pixel_features(np.zeros((10, 10, 5)), "position", spacing=(1, 1, 4))
    assert position[2, 3, 4].tolist() == [10, 15, 80]


def test_texture_tells_direction_and_size_but_not_brightness():
    def texture(image):
        return pixel_features(np.uint8(image), "texture")[30, 30]

    y, x = np.indices((60, 60))
    fine, turned, coarse = texture(x % 2 * 99), texture(y % 2 * 99), texture(x // 6 % 2 * 99)
    assert_allclose(texture(x % 2 * 99 + 100), fine, atol=1e-3)
    assert fine[0] == turned[2] > 30 and fine[2] == turned[0] == 0
    assert fine[-2] > 10 * fine[-1] and coarse[-1] > coarse[-2]
    assert not texture(0 * x + 7).round(3).any()


@pytest.mark.parametrize(
    ("shape", "spacing", "width"),
    [((1, 1), None, 9), ((1, 70, 3), None, 11), ((4, 5, 9), None, 11), ((3, 4, 5), (1, 1, 3), 9)],
)
def test_shapes(shape, spacing, width):
    features = pixel_features(np.random.default_rng(0).random(shape), ALL, spacing=spacing)
    assert features.shape == (*shape[: 3 if spacing else 2], width)
    assert np.isfinite(features).all()


@pytest.mark.parametrize("features", ["colour", (), None, [1], {"color": -1}, {"color": np.nan}])
def test_bad_features(toy, features):
    with pytest.raises(ValueError, match="color"):
        pixel_features(toy, features)


def test_tiles_join_without_seams(toy, monkeypatch):
    whole = pixel_features(toy, ("texture", "position", "color"))
    monkeypatch.setattr("segcut.features.per_pixel._TILE", {2: 16})
    assert np.allclose(pixel_features(toy, ("texture", "position", "color")), whole, atol=1e-4)
