import numpy as np

from segcut.features import color_bins, principal_colors


def test_each_channel_is_binned(toy):
    assert np.array_equal(color_bins(toy, 16), toy // 16 @ [256, 16, 1])


def test_deep_data_keeps_its_detail():
    ramp = np.arange(4096, dtype=np.uint16).reshape(64, 64)
    assert len(np.unique(color_bins(ramp, 1024))) > 1000


def test_an_opaque_alpha_changes_nothing(toy):
    rgba = np.dstack([toy, np.full(toy.shape[:2], 255, np.uint8)])
    assert np.array_equal(color_bins(rgba), color_bins(toy))


def test_many_channels_keep_their_main_differences(toy, square):
    colors = principal_colors(np.tile(toy, 3)).values
    assert colors.shape == toy.shape
    assert colors[square, 0].min() > colors[~square, 0].max()
