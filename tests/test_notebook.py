from io import BytesIO

import numpy as np
from PIL import Image

import segcut
from segcut.mrf import Unary, minimize


def shown(result):
    return np.asarray(Image.open(BytesIO(result._repr_png_())))


def test_one_object_shows_as_its_mask(toy, square):
    assert np.array_equal(shown(segcut.segment(toy, (15, 5, 45, 35))), 255 * square)


def test_each_label_shows_in_a_colour_of_its_own(toy, square):
    for result in segcut.regions(toy, 2), minimize(np.dstack([square, ~square]) * 9):
        picture = shown(result)
        assert len(np.unique(picture.reshape(-1, 3), axis=0)) == 2
        assert np.any(picture[20, 30] != picture[0, 0])


def test_a_large_volume_shows_its_fullest_slice_shrunk_and_a_graph_shows_nothing():
    costs = np.ones((3, 4, 1600))
    costs[1] = -1
    assert np.array_equal(shown(Unary(costs).minimize()), np.full((2, 800), 255))
    assert Unary([1, -1]).minimize()._repr_png_() is None


def test_a_cut_out_shows_on_white(toy, square):
    picture = shown(segcut.io.cut_out(segcut.io.Picture(toy), square))
    assert picture[0, 0].tolist() == [255] * 3 and np.array_equal(picture[20, 30], toy[20, 30])
