"""The range of a sample type."""

import numpy as np


def full_scale(dtype: np.dtype) -> float:
    """The value of white, and of opaque."""
    return np.iinfo(dtype).max if dtype.kind in "ui" else 1


def cast(values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """Convert floats to `dtype`, rounding and clipping if that holds integers."""
    if dtype.kind in "ui":
        # As a float, the largest integer may round up and out of range.
        top = np.nextafter(values.dtype.type(np.iinfo(dtype).max + 1), 0)
        values = np.rint(values).clip(np.iinfo(dtype).min, top)
    return values.astype(dtype)


def real_type(dtype: np.dtype) -> np.dtype:
    """A float type in which to compute with samples of `dtype`."""
    return np.result_type(dtype, np.float32)
