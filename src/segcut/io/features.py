"""Reading features that another program worked out for each pixel."""

from os import PathLike
from pathlib import Path

import numpy as np

from segcut._pixels import is_grey
from segcut.io.read import read_image, reading


def read_features(path: str | PathLike[str]) -> np.ndarray:
    """Read the array of a NumPy `.npy` file, or the pixels of a picture."""
    if Path(path).suffix.lower() != ".npy":
        pixels = read_image(path).pixels
        return pixels[..., 0] if pixels.ndim == 3 and is_grey(pixels) else pixels
    with reading(path):
        return np.lib.format.open_memmap(path, "r")
