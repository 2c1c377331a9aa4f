"""Groups of pixels that share an integer key."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array
from segcut._jit import kernel, uintp
from segcut._pixels import MAX_PIXELS
from segcut.flow._runs import runs

_MAX_DIRECT = 1 << 20  # Keys below this can index a table themselves.
_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio scatters nearby keys.


class Binning:
    """The occupied bins of an integer array, numbered in order of first appearance.

    Attributes
    ----------
    index : array of int32
        Each pixel's bin.
    sizes : (bins,) array of int64
        The pixels in each bin.

    Examples
    --------
    >>> binning = Binning([70, -5, 70])
    >>> binning.index.tolist(), binning.sizes.tolist()
    ([0, 1, 0], [2, 1])
    """

    def __init__(self, keys: ArrayLike) -> None:
        array = as_array("bins", keys, MAX_PIXELS)
        if array.dtype.kind not in "bui":
            raise ValueError(f"bins must hold integers, not {array.dtype}")
        dtype = np.int32 if np.can_cast(array.dtype, np.int32) else np.int64
        flat = np.require(array, dtype, ["C", "W"]).ravel()
        self.index = np.empty(array.shape, np.int32)
        table = _Table(flat)
        for run in runs(flat.size):
            table.number(flat[run], self.index.ravel()[run])
        self.sizes = table.sizes[: table.bins].copy()

    def count(self, mask: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The pixels of `mask` in each bin."""
        if mask.shape != self.index.shape:
            raise ValueError(f"mask has shape {mask.shape}, but the bins have {self.index.shape}")
        counts = np.zeros_like(self.sizes)
        if mask.any():
            index, chosen = self.index.ravel(), mask.ravel()
            for run in runs(mask.size):
                _count(index[run], chosen[run], counts)
        return counts

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Give each pixel its bin's value."""
        index, spread = self.index.ravel(), np.empty(self.index.size, values.dtype)
        for run in runs(len(index), 1 << 16):  # `take` widens its indices, so these stay cached.
            spread[run] = values.take(index[run])
        return spread.reshape(self.index.shape)

    def sums_along(
        self, cost: Callable[[Any, Any], Any], rank: NDArray[np.intp], count: int
    ) -> NDArray[np.float64]:
        """For each mask ``rank <= k``, the sum over bins of `cost(its pixels there, bin's size)`.

        An empty bin must cost 0. `k` runs up to `count`, which no rank exceeds.
        """
        keys = self.index.astype(np.int64) * (count + 1) + rank
        pairs, joined = np.unique(keys, return_counts=True)
        bins, ranks = np.divmod(pairs, count + 1)
        sizes = self.sizes[bins]
        after = joined.cumsum() - (self.sizes.cumsum() - self.sizes)[bins]
        rises = cost(after, sizes) - cost(after - joined, sizes)
        return np.bincount(ranks, rises, count).cumsum()[:count]


class _Table:
    """Finds a key's bin: at the key's own slot if all are small, or else by hashing."""

    def __init__(self, keys: NDArray[Any]) -> None:
        greatest = int(keys.view(f"u{keys.itemsize}").max(initial=0))  # Negative ones are huge.
        self._is_direct, self.bins = greatest < min(_MAX_DIRECT, 16 * keys.size), 0
        self._allocate(greatest + 1 if self._is_direct else min(2 ** keys.size.bit_length(), 2**15))

    def number(self, keys: NDArray[Any], index: NDArray[np.int32]) -> None:
        """Write each key's bin to `index`, and count it."""
        while len(keys):
            arrays = self._slots, self._keys, self.sizes, index
            done, self.bins = _number(keys, self._is_direct, self.bins, *arrays)
            keys, index = keys[done:], index[done:]
            if len(keys):
                self._grow(keys.dtype)

    def _allocate(self, bins: int) -> None:
        self._slots = np.zeros(bins if self._is_direct else 2 * bins, np.int32)
        self._keys, self.sizes = np.empty((2, bins), np.int64)

    def _grow(self, dtype: np.dtype[Any]) -> None:
        known, sizes, self.bins = self._keys.astype(dtype), self.sizes, 0
        self._allocate(4 * len(known))
        for run in runs(len(known)):
            self.number(known[run], np.empty(len(known[run]), np.int32))
        self.sizes[: len(known)] = sizes


@kernel
def _number(
    keys: NDArray[np.integer],
    is_direct: bool,
    bins: int,
    slots: NDArray[np.int32],
    key_of_bin: NDArray[np.int64],
    sizes: NDArray[np.int64],
    index: NDArray[np.int32],
) -> tuple[int, int]:
    """Number keys until the table of bin + 1 is full. Return the keys done, and the bins."""
    for pixel in range(len(keys)):
        key = keys[pixel]
        slot = np.uint64(key)
        if not is_direct:
            slot = (slot * _FIBONACCI >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32)
            while slots[slot] and key_of_bin[uintp(slots[slot] - 1)] != key:
                slot = slot + np.uint64(1) & np.uint64(len(slots) - 1)
        if not slots[slot]:
            if bins == len(sizes):
                return pixel, bins
            key_of_bin[bins], sizes[bins] = key, 0
            bins += 1
            slots[slot] = bins
        index[pixel] = found = slots[slot] - 1
        sizes[uintp(found)] += 1
    return len(keys), bins


@kernel
def _count(index: NDArray[np.int32], mask: NDArray[np.bool_], counts: NDArray[np.int64]) -> None:
    for pixel in range(len(index)):
        if mask[pixel]:
            counts[uintp(index[pixel])] += 1
