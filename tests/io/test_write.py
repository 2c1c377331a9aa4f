import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from segcut.io import Picture, read_image, read_mask, write_image, write_mask
from segcut.io.write import check_format


@pytest.mark.parametrize("with_alpha", [False, True])
@pytest.mark.parametrize(
    ("name", "dtype", "channels"),
    [("a.webp", "u1", 3), ("a.tif", "i2", 1), ("a.tiff", "f4", 3), ("a.tif", "u2", 2)]
    + [(n, d, c) for n in ("a.PNG", "a.tif") for d in ("u1", "u2") for c in (1, 3)]
    + [("a.tif", "u1", 4)],
)
def test_round_trip_is_exact(tmp_path, deep, profile, name, dtype, channels, with_alpha):
    pixels = deep[..., :channels].squeeze().astype(dtype)
    alpha = np.triu(deep[..., 3]).astype(dtype) if with_alpha else None
    write_image(tmp_path / name, Picture(pixels, alpha, profile))
    picture = read_image(tmp_path / name)
    assert_array_equal(picture.pixels, pixels, strict=True)
    assert_array_equal(picture.alpha, alpha, strict=True)
    assert picture.icc_profile == (profile if channels == 3 else None)


def test_jpeg_needs_a_background(tmp_path, toy, square, profile):
    path, cutout = tmp_path / "a.jpg", Picture(toy, np.uint8(square) * 255, profile)
    with pytest.raises(ValueError, match=r"a\.jpg.*background colour"):
        write_image(path, cutout)
    assert not path.exists()
    write_image(path, cutout, background=(0, 0, 255))
    picture = read_image(path)
    assert_allclose(picture.pixels, np.where(square[..., None], toy, (0, 0, 255)), atol=25)
    assert picture.icc_profile == profile


@pytest.mark.parametrize(("dtype", "scale"), [(np.uint8, 1), (np.uint16, 257)])
def test_background_is_blended(tmp_path, dtype, scale):
    grey = Picture(dtype([[100, 100, 100]]) * scale, dtype([[255, 51, 0]]) * scale)
    write_image(tmp_path / "a.png", grey, background=(0, 100, 200))
    expected = dtype([[[100, 100, 100], [20, 100, 180], [0, 100, 200]]]) * scale
    assert_array_equal(read_image(tmp_path / "a.png").pixels, expected)


@pytest.mark.parametrize("background", [(0, 0), (0, 0, 256), (0.5, 0.5, 0.5), "red"])
def test_bad_background(tmp_path, toy, background):
    with pytest.raises(ValueError, match="background must be"):
        write_image(tmp_path / "a.png", Picture(toy), background=background)


@pytest.mark.parametrize(
    ("name", "pixels", "advice"),
    [
        ("a.png", np.zeros((2, 2), np.float32), "float32; use .tif"),
        ("a.png", np.zeros((2, 2, 4), np.uint8), "4-channel uint8; use .tif"),
        ("a.jpg", np.zeros((2, 2), np.uint16), "uint16; use .png"),
        ("a.webp", np.zeros((1, 20000), np.uint8), "20000 x 1.*use .png"),
        ("a.xyz", np.zeros((2, 2), np.uint8), "must end in one of .png"),
    ],
)
def test_data_that_the_format_cannot_hold(tmp_path, name, pixels, advice):
    with pytest.raises(ValueError, match=advice):
        check_format(name, pixels=pixels)
    with pytest.raises(ValueError, match=advice):
        write_image(tmp_path / name, Picture(pixels))


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp", "a.bmp"])
def test_mask(tmp_path, square, name):
    write_mask(tmp_path / name, square)
    with Image.open(tmp_path / name) as image:
        assert_array_equal(image.convert("L"), square * 255)
    assert_array_equal(read_mask(tmp_path / name), square)


def test_mask_refuses_jpeg(tmp_path, square):
    with pytest.raises(ValueError, match="lossy"):
        write_mask(tmp_path / "a.jpg", square)


def test_alpha_must_match_the_pixels(toy, square):
    with pytest.raises(ValueError, match=r"alpha must be \(40, 60\) uint8"):
        Picture(toy, square)
