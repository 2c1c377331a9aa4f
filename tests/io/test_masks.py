import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.ndimage import gaussian_filter

from segcut.io import read_mask


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("on", [True, np.uint8(1), np.uint8(255), np.uint16(255), np.uint16(65535)])
def test_zero_and_one_other_value(save, square, name, on):
    for mask in (square, square & False, square | True):
        assert_array_equal(read_mask(save(mask * on, name)), mask, strict=True)


@pytest.mark.parametrize("colour", [(1, 1, 1), (255, 255, 255), (128, 0, 0)])
def test_rgb_and_opaque_rgba(save, square, colour):
    rgb = square[..., None] * np.uint8(colour)
    assert_array_equal(read_mask(save(rgb)), square)
    assert_array_equal(read_mask(save(np.insert(rgb, 3, 255, axis=2))), square)


def test_palettes(save, square):
    black, white, red = (0, 0, 0), (255, 255, 255), (128, 0, 0)
    for indices, palette in [
        (square, [black, red]),
        (square, [white, red]),
        (~square, [white, black]),
    ]:
        assert_array_equal(read_mask(save(np.uint8(indices), palette=palette)), square)


def test_soft_and_noisy_edges(save, square):
    soft = gaussian_filter(square.astype(np.float32), 1.5)
    assert_array_equal(read_mask(save(soft, "a.tif")), soft > 0.5)
    assert_array_equal(read_mask(save(np.uint8(soft * 255 + 0.5))), soft > 0.5)
    for quality in (30, 75, 95, 100):
        assert_array_equal(
            read_mask(save(np.uint8(square) * 255, "a.jpg", quality=quality)), square
        )


def test_cutout(save, toy, square):
    assert_array_equal(read_mask(save(np.dstack([toy, np.uint8(square) * 255]))), square)


@pytest.mark.parametrize("values", [(0, 128, 255), (0, 1, 2), (1, 2), (0, 1, 255), (128,)])
def test_labels_are_listed(save, values):
    with pytest.raises(ValueError, match=r"file\.png.*" + ", ".join(map(str, values))):
        read_mask(save(np.uint8([values])))


def test_photographs_are_refused(save, toy):
    for pixels in (toy, toy[..., 0], np.arange(256, dtype=np.uint8)[None]):
        with pytest.raises(ValueError, match="more"):
            read_mask(save(pixels))
