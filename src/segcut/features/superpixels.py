"""An image as a few hundred compact patches, so that every pair of them can be compared."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import float32, kernel, uintp
from segcut._pixels import Pixels
from segcut.flow.neighbours import lattice_steps, pair_slices
from segcut.mrf import Binning

_ITERATIONS = 3
_COMPACTNESS = 0.12  # Of connected ones: this share of the colours' range counts as their width.


class Superpixels:
    """The groups of pixels that share a key.

    Attributes
    ----------
    labels : array of int
        Each pixel's superpixel, from 0.
    sizes : (n,) array of int
    colors : (n, channels) array
        Their mean colours.
    centres : (n, axes) array
        Their mean indices.
    """

    def __init__(self, pixels: Pixels, keys: NDArray[Any]) -> None:
        groups = Binning(keys)
        self.labels, self.sizes = groups.index.astype(np.intp), groups.sizes
        self.colors = np.column_stack([self.mean(channel) for channel in pixels.rows.T])
        self.centres = np.column_stack([self.mean(index) for index in np.indices(pixels.shape)])

    @classmethod
    def connected(cls, pixels: Pixels, count: int) -> "Superpixels":
        """About `count` SLIC superpixels, each in one piece."""
        from skimage import segmentation

        if count < len(pixels.rows) < 4 * count:  # SLIC might make one of each pixel.
            count = len(pixels.rows) // 4
        labels = segmentation.slic(
            pixels.values,
            count,
            compactness=_COMPACTNESS,
            max_num_iter=_ITERATIONS,
            spacing=pixels.spacing,
            convert2lab=False,
        )
        return cls(pixels, labels)

    def mean(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each superpixel's mean of one value a pixel."""
        return np.bincount(self.labels.ravel(), values.ravel()) / self.sizes

    def most(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each superpixel's greatest of one value a pixel, which is 0 or more."""
        greatest = np.zeros(len(self.sizes), values.dtype)
        np.maximum.at(greatest, self.labels.ravel(), values.ravel())
        return greatest

    def touching(self) -> NDArray[np.bool_]:
        """An (n, n) matrix that is True for neighbours, and on its diagonal."""
        touching = np.eye(len(self.sizes), dtype=bool)
        for here, there in map(pair_slices, lattice_steps(self.labels.ndim)):
            touching[self.labels[here], self.labels[there]] = True
        return touching | touching.T


def slic(pixels: Pixels, count: int, compactness: float) -> NDArray[np.intp]:
    """Number about `count` local clusters of colour (Achanta et al. 2012), which may be in pieces.

    A change of colour by `compactness` counts as much as a cluster's width. `segment` uses this
    because scikit-image's takes several times as long to import as `segment` takes to run.
    """
    shape = np.array(pixels.shape)
    lengths, grid = shape * np.array(pixels.spacing), np.ones(len(shape), int)
    for done, axis in enumerate(np.argsort(lengths)):  # A short axis leaves more to the others.
        width = (np.sort(lengths)[done:].prod() * grid.prod() / count) ** (1 / (len(shape) - done))
        grid[axis] = np.clip(round(lengths[axis] / width), 1, shape[axis])
    places = np.indices(pixels.shape, sparse=True)
    tiles = [place * n // size for place, n, size in zip(places, grid, shape, strict=True)]
    labels = np.ravel_multi_index(tiles, grid)

    lead = (1,) * (3 - len(shape))
    values = pixels.values.astype(np.float32).reshape(*lead, *pixels.values.shape)
    reach = np.r_[lead, shape / grid].astype(np.float32)
    centres = np.empty((math.prod(grid), 4 + values.shape[-1]), np.float32)
    owners, least = labels.reshape(values.shape[:3]), np.empty(values.shape[:3], np.float32)
    for _ in range(_ITERATIONS):
        centres.fill(0)
        least.fill(np.inf)
        _sum_clusters(values, owners, centres)
        centres /= np.maximum(centres[:, 3:4], 1)
        _claim_pixels(values, centres, reach, (np.float32(compactness) / reach) ** 2, least, owners)
    return labels


@kernel
def _sum_clusters(
    values: NDArray[np.float32], owners: NDArray[np.intp], sums: NDArray[np.float32]
) -> None:
    """A cluster's row holds the sums of z, y, x, 1 and each channel."""
    for z in range(values.shape[0]):
        for y in range(values.shape[1]):
            for x in range(values.shape[2]):
                owner = uintp(owners[z, y, x])
                sums[owner, 0] += z
                sums[owner, 1] += y
                sums[owner, 2] += x
                sums[owner, 3] += 1
                for channel in range(values.shape[3]):
                    sums[owner, 4 + channel] += values[z, y, x, channel]


@kernel
def _claim_pixels(
    values: NDArray[np.float32],
    centres: NDArray[np.float32],
    reach: NDArray[np.float32],
    cost: NDArray[np.float32],
    least: NDArray[np.float32],
    owners: NDArray[np.intp],
) -> None:
    """Each cluster takes the pixels within `reach` that it fits better than any before it."""
    planes, rows, columns, channels = values.shape
    for owner in range(len(centres)):
        if centres[owner, 3] == 0:
            continue
        at_z, at_y, at_x = centres[owner, 0], centres[owner, 1], centres[owner, 2]
        for z in range(max(int(at_z - reach[0]), 0), min(int(at_z + reach[0]) + 2, planes)):
            for y in range(max(int(at_y - reach[1]), 0), min(int(at_y + reach[1]) + 2, rows)):
                away = cost[0] * (float32(z) - at_z) ** 2 + cost[1] * (float32(y) - at_y) ** 2
                for x in range(
                    max(int(at_x - reach[2]), 0), min(int(at_x + reach[2]) + 2, columns)
                ):
                    pixel = uintp(z), uintp(y), uintp(x)
                    misfit = away + cost[2] * (float32(x) - at_x) ** 2
                    for channel in range(channels):
                        misfit += (values[(*pixel, channel)] - centres[owner, 4 + channel]) ** 2
                    if misfit < least[pixel]:
                        least[pixel], owners[pixel] = misfit, owner
