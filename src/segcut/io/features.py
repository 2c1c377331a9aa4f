"""Reading features that another program worked out for each pixel."""

from os import PathLike
from pathlib import Path

import numpy as np

from segcut.io.read import read_image, reading


def read_features(path: str | PathLike[str]) -> np.ndarray:
    """Read the array of a NumPy `.npy` file, or the pixels of a picture."""
    if Path(path).suffix.lower() != ".npy":
        pixels = read_image(path).pixels
        is_grey = pixels.ndim == 3 and (pixels == pixels[..., :1]).all()
        return pixels[..., 0] if is_grey else pixels
    with reading(path):
        return np.lib.format.open_memmap(path, "r")
