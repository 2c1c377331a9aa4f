import numpy as np
import pytest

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
