import numpy as np
import pytest

from segcut.io import Picture, cut_out, read_image, write_image
from segcut.matting import cutout


def test_depth_profile_and_alpha_reach_the_file(tmp_path, toy, square, profile):
    pixels, alpha = toy * np.uint16(250), np.full(square.shape, 40000, np.uint16)
    write_image(tmp_path / "a.png", cut_out(Picture(pixels, alpha, profile), square, trim=True))
    saved = read_image(tmp_path / "a.png")
    expected = cutout(np.dstack([pixels, alpha]), square, trim=True)
    np.testing.assert_array_equal(np.dstack([saved.pixels, saved.alpha]), expected)
    assert saved.icc_profile == profile


@pytest.mark.parametrize(
    ("background", "channels"), [(None, ()), ((9, 9, 9), ()), ((9, 0, 0), (3,))]
)
def test_grey_stays_grey_where_it_can(toy, square, background, channels):
    result = cut_out(Picture(toy[..., 0]), square, pad=1, background=background)
    assert result.pixels.shape == (42, 62, *channels)
    assert (result.alpha is None) == (background is not None)


@pytest.mark.parametrize("channels", [2, 4, 7])
def test_no_channel_is_taken_for_alpha(toy, square, channels):
    pixels = np.tile(toy, 3)[..., :channels].astype(np.float32)
    result = cut_out(Picture(pixels), square)
    np.testing.assert_array_equal(result.pixels[15:25, 25:35], pixels[15:25, 25:35])
    np.testing.assert_array_equal(result.alpha > 0.5, square)
