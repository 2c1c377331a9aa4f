import numpy as np
import pytest
from skimage import transform

from segcut._pixels import as_pixels
from segcut.features.scale import Cells, resize


@pytest.mark.parametrize("channels", [(), (3,)])
@pytest.mark.parametrize(("shape", "factors"), [((7, 10), (3, 4)), ((5, 4, 7), (2, 1, 3))])
def test_block_means_and_spreading_them(shape, factors, channels):
    array = np.random.default_rng(0).integers(0, 256, shape + channels, np.uint8)
    cells = Cells(shape, (1,) * len(shape), factors)
    spread = cells.spread(cells.mean(array))
    for block in np.ndindex(cells.grid):
        window = tuple(slice(b * f, (b + 1) * f) for b, f in zip(block, factors, strict=True))
        assert np.allclose(spread[window], array[window].mean(axis=tuple(range(len(shape)))))


def test_blocks_are_about_as_long_each_way():
    assert Cells.at_most(as_pixels(np.zeros((64, 64, 16)), (1, 1, 4)), 4096).factors == (4, 4, 1)


def test_resize_agrees_with_scikit_image():
    small, window = np.random.default_rng(0).random((5, 7)), np.s_[3:30, 0:50]
    expected = transform.resize(small, (33, 50), order=1, mode="edge")
    assert np.allclose(resize(small, (33, 50), window), expected[window], atol=1e-6)
