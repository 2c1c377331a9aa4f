from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which is not part of the repository."""
    if not DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return DATA


@pytest.fixture
def square():
    """Where the toy image is red."""
    mask = np.zeros((40, 60), bool)
    mask[10:30, 20:40] = True
    return mask


@pytest.fixture
def toy(square):
    """A dark, noisy 40 x 60 image with a red 20 x 20 square."""
    image = np.random.default_rng(0).integers(10, 40, (40, 60, 3), dtype=np.uint8)
    image[square, 0] += 180
    return image
