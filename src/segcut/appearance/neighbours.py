"""The k-nearest-neighbour density (thesis 2.2)."""

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import checked_count
from segcut.appearance.histogram import Histogram


class NearestNeighbours(Histogram):
    """Samples over volume, in a cube around each colour that grows until it holds `k` of them.

    Samples are gathered on a grid of `bins` steps a channel, so the time is linear in them and
    does not grow with `k`. A weight counts as that many samples.

    >>> model = NearestNeighbours(k=2).fit([[10], [20], [30], [200]])
    >>> model.cost([[20], [60], [120]]).argsort().tolist()
    [0, 1, 2]
    """

    def __init__(self, k: int = 50, bins: int = 32) -> None:
        super().__init__(bins)
        self.k = checked_count("k", k)

    def _spread(self, counts: NDArray[np.float32]) -> NDArray[np.float32]:
        from scipy.ndimage import uniform_filter

        wanted = 0.999 * min(self.k, float(counts.sum()))  # The filter's sums are not exact.
        density, is_short, radius = counts.copy(), counts < wanted, 0
        while is_short.any():
            radius += 1 + radius // 4  # Far from all samples, coarse steps will do.
            side = 2 * radius + 1
            mean = uniform_filter(counts, side, mode="constant")
            np.copyto(density, mean, where=is_short)
            is_short &= (mean * side**counts.ndim < wanted) & (radius < self.bins)
        return density
