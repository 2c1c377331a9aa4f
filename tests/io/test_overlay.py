import numpy as np
import pytest
from numpy.testing import assert_array_equal

from segcut.io import overlay


def test_object_is_untouched_and_outlined_and_the_rest_is_dim(toy, square):
    before, preview = toy.copy(), overlay(toy, square)
    assert_array_equal(toy, before)
    assert_array_equal(preview[square], toy[square])
    assert (preview[9, 20:40] == (255, 214, 10)).all()
    assert (preview[:9] < toy[:9] / 2).all()


@pytest.mark.parametrize("channels", [1, 2, 3, 5])
@pytest.mark.parametrize("dtype", [np.int16, np.float32, np.float64])
def test_any_type_is_stretched(square, dtype, channels):
    pixels = np.dstack([square * 3000 - 1000] * channels).astype(dtype)
    preview = overlay(pixels, square)
    assert (preview.shape, preview.dtype) == ((40, 60, 3), np.uint8)
    assert (preview[square] == 255).all()
    assert not preview[0].any()


@pytest.mark.parametrize("value", [0.0, np.nan, np.inf])
def test_flat_and_undefined_pixels(square, value):
    assert overlay(np.full(square.shape, value), square).shape == (40, 60, 3)


def test_prompts(toy, square):
    seeds = np.zeros(square.shape, np.uint8)
    seeds[20, [2, 25, 30]] = 1, 2, 3
    preview = overlay(toy, square, box=(99, 34.5, 15.5, 5), seeds=seeds)
    assert preview[20, [2, 25, 30]].argmax(axis=1).tolist() == [0, 1, 2]
    rows, columns = np.nonzero((preview == (64, 200, 255)).all(axis=2))
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (15, 5, 59, 34)


def test_outline_widens_with_the_picture():
    mask = np.tri(1200, dtype=bool)
    assert overlay(np.zeros(mask.shape, np.uint8), mask)[600].any(axis=1).sum() >= 4


def test_wrong_shape(toy, square):
    with pytest.raises(ValueError, match=r"mask must be \(40, 60\)"):
        overlay(toy, square.T)
