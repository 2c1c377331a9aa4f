"""The user's own features, brought to one scale and to a size that is quick to work on."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import finite_array

_SAMPLES = 1000  # For the principal axes.


def as_feature_grid(features: ArrayLike) -> NDArray[Any]:
    """Check the features of a picture, and give them an axis of channels."""
    array = finite_array("features", features)
    if array.ndim not in (2, 3) or not array.size:
        raise ValueError(f"features must be (h, w) or (h, w, F), not {array.shape}")
    return np.atleast_3d(array)


def standardized(grid: NDArray[Any], shape: tuple[int, ...], channels: int) -> NDArray[np.float32]:
    """An (h, w, F) grid, sampled down to at most `shape`, on at most `channels` principal axes.

    Two of the vectors are 1 apart, as a root mean square. Constant features become zeros.

    >>> standardized(np.array([[[5], [5], [9], [9]]]), (1, 2), 1).round(2).ravel()
    array([0.  , 1.41], dtype=float32)
    """
    rows, columns = (
        np.unique((2 * np.arange(size) + 1) * own // (2 * size))
        for own, size in zip(grid.shape[:2], shape, strict=True)
    )
    peak = max(abs(float(grid.min())), float(grid.max())) or 1

    def offsets(y: ArrayLike, x: ArrayLike) -> NDArray[Any]:
        return grid[np.asarray(y), np.asarray(x)].astype(float) / peak - origin

    origin = grid[rows[0], columns[0]].astype(float) / peak
    if grid.shape[2] <= channels:
        values = offsets(rows[:, None], columns)
    else:
        count = len(rows) * len(columns)
        chosen = np.random.default_rng(0).choice(count, min(count, _SAMPLES), replace=False)
        sample = offsets(rows[chosen // len(columns)], columns[chosen % len(columns)])
        axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][:channels].T
        values = np.array([offsets(row, columns) @ axes for row in rows])
    values /= np.sqrt(2 * values.var(axis=(0, 1)).sum()) or 1
    return values.astype(np.float32)
