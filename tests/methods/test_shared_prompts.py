import numpy as np
import pytest
from PIL import Image

import segcut

BOX = (15, 5, 45, 35)


@pytest.mark.parametrize("method", [segcut.one_cut, segcut.grabcut])
@pytest.mark.parametrize("box", [None, BOX])
@pytest.mark.parametrize("foreground", [0, 1, 4])
@pytest.mark.parametrize("background", [0, 1, 50])
def test_few_seeds_or_one_class(method, box, foreground, background, toy, square):
    seeds = np.zeros(square.shape, int)
    seeds[20, 28 : 28 + foreground], seeds[3, 3 : 3 + background] = 2, 1
    if box or seeds.any():
        assert np.array_equal(method(toy, box, seeds=seeds).mask, square)


def test_a_palette_image_is_read_by_its_colours(toy):
    indexed = Image.fromarray(toy).quantize(64)
    expected = segcut.one_cut(np.asarray(indexed.convert("RGB")), (15, 5, 45, 35))
    assert segcut.one_cut(indexed, (15, 5, 45, 35)).energy == expected.energy


def test_channels_that_come_first_are_refused(toy):
    with pytest.raises(ValueError, match="channels must come last"):
        segcut.segment(np.moveaxis(toy, -1, 0))
