import numpy as np
import pytest
from PIL import Image, ImageCms


@pytest.fixture
def save(tmp_path):
    """Save an array with Pillow, as indices if a palette is given, and return the path."""

    def save(array, name="file.png", palette=None, **options):
        image = Image.fromarray(array)
        if palette is not None:
            image.putpalette(np.ravel(palette).tolist())
        image.save(tmp_path / name, **options)
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def profile():
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.fixture
def deep():
    """16-bit RGBA in which every bit matters."""
    return np.random.default_rng(0).integers(0, 2**16, (6, 9, 4), dtype=np.uint16)
