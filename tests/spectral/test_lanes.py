import numba
import numpy as np
import pytest

from segcut.spectral._lanes import load, store


@numba.njit
def double(block, row, column):
    store(block, row, column, load(block, row, column) + load(block, row, column))


def test_lanes_stay_inside_their_array():
    block = np.ones((2, 10))
    double(block, 1, 2)
    for row, column in (2, 0), (-1, 0), (0, 3), (0, -1):
        with pytest.raises(IndexError):
            double(block, row, column)
    assert block.tolist() == [[1] * 10, [1, 1] + [2] * 8]


def test_lanes_need_contiguous_doubles():
    for block in np.ones((2, 8), np.float32), np.ones((2, 16))[:, ::2]:
        with pytest.raises(numba.TypingError):
            double(block, 0, 0)
