import numpy as np
import pytest

from segcut._pixels import as_pixels
from segcut.flow import lattice_edges
from segcut.methods.stages.band import cut_band
from segcut.mrf import Contrast, Unary


@pytest.mark.parametrize("shape", [(9, 13), (1, 20), (20, 1), (12, 2), (4, 5, 6)])
def test_a_band_is_cut_as_the_energy_would_be(shape):
    random = np.random.default_rng(0)
    pixels = as_pixels(random.integers(0, 256, (*shape, 3)), (2, 1, 1.5)[: len(shape)])
    fixed, odds = random.choice(np.uint8([0, 0, 0, 1, 2]), shape), random.normal(0, 2, shape)
    edges = lattice_edges(shape, 8 if len(shape) == 2 else 6)
    ends = pixels.rows[edges[(fixed.take(edges) == 0).any(axis=1)]].astype(float)
    variance = np.square(ends[:, 0] - ends[:, 1]).sum(axis=1).mean()
    expected = (Unary(-odds) + Contrast(pixels, weight=1.5, variance=variance)).minimize(fixed)

    band = np.flatnonzero(fixed == 0)
    assert np.array_equal(cut_band(pixels, fixed, band, odds.take(band), 1.5).mask, expected.mask)
