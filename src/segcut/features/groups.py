"""Bins for any features that a user brings (thesis 6.3)."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, finite_array
from segcut._pixels import MAX_PIXELS
from segcut.features.clusters import MAX_CLUSTERS, Points
from segcut.features.kmeans import kmeans_of


def feature_bins(
    features: ArrayLike, shape: tuple[int, ...], clusters: int = 256
) -> NDArray[np.intp]:
    """Number each pixel of an image of `shape` by its group of similar features.

    `features` covers the whole image at any resolution, with or without a last axis of channels.
    One integer a pixel is taken as the group itself. Anything else is sorted into at most
    `clusters` by k-means.

    >>> feature_bins([[0.1, 0.2, 9.0]], (1, 6), clusters=2).tolist()
    [[0, 0, 0, 0, 1, 1]]
    """
    clusters = checked_count("clusters", clusters, MAX_CLUSTERS)
    if not isinstance(shape, tuple | list) or not shape:
        raise ValueError(f"shape must be a tuple of sizes, not {shape!r}")
    pixels = math.prod(checked_count("each size in shape", size) for size in shape)
    checked_count("the number of pixels in shape", pixels, MAX_PIXELS)
    array = finite_array("features", features)
    if array.ndim - len(shape) not in (0, 1) or not array.size:
        raise ValueError(
            f"features has shape {array.shape}, but {len(shape)} axes and optional channels are "
            "needed"
        )
    grid = array.shape[: len(shape)]
    rows = array.reshape(np.prod(grid), -1)
    is_label = rows.shape[1] == 1 and rows.dtype.kind != "f"
    labels = rows if is_label else kmeans_of(Points("features", rows), clusters).labels
    centres = [
        (2 * np.arange(size) + 1) * own // (2 * size) for own, size in zip(grid, shape, strict=True)
    ]
    return labels.astype(np.intp).reshape(grid)[np.ix_(*centres)]
