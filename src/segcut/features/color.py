"""Colour features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import checked_count
from segcut._jit import inline, int32, kernel, uintp
from segcut._pixels import Image, Pixels, as_pixels
from segcut.flow._runs import runs
from segcut.mrf import Binning

MAX_BINS = 1024
SHADOW_FLOOR = 50.0  # Added before the logarithm, so that noise in black stays small.
_HUE_GAIN = 2.1
_PALETTE_BINS = {1: 1024, 2: 256, 3: 64}  # Steps a channel, by the number of channels.


def principal_colors(image: Image) -> Pixels:
    """The image in at most three channels, in which pixels can still share a colour.

    With more, the constant ones (an opaque alpha) are dropped. If more than three remain, they
    are projected on their first three principal axes.
    """
    pixels = as_pixels(image)
    if pixels.values.shape[-1] <= 3:
        return pixels
    rows = pixels.rows
    varying = [c for c, channel in enumerate(rows.T) if channel.min() < channel.max()] or [0]
    if len(varying) <= 3:
        return Pixels(pixels.values.take(varying, axis=-1), pixels.spacing)
    sample = rows[:: len(rows) // 50_000 + 1].astype(float)
    sample -= sample.mean(axis=0)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, :-4:-1]
    axes *= np.where(axes.sum(axis=0) < 0, -1, 1)  # An eigenvector's sign is arbitrary.
    colors = np.empty((len(rows), 3), np.float32)
    for run in runs(len(rows), 1 << 16):
        colors[run] = rows[run] @ axes.astype(np.float32)
    for channel in colors.T:
        channel -= channel.min()
    colors *= 255 / max(colors.max(), 255)
    return Pixels(colors.reshape(*pixels.shape, 3), pixels.spacing)


class OpponentColors:
    """A colour space, fitted to `sample`, in which shading counts for little and hue for much.

    It takes logarithms, which open up the shadows, and makes RGB a brightness and two colour
    differences. One scale for all channels then brings the sample between 0 and 255.
    """

    def __init__(self, sample: NDArray[Any]) -> None:
        self._axes = np.eye(sample.shape[-1], dtype=np.float32)
        if sample.shape[-1] == 3:
            red_green, yellow_blue = np.multiply(_HUE_GAIN, [(1, -1, 0), (0.5, 0.5, -1)])
            self._axes = np.array([(0.3, 0.6, 0.1), red_green, yellow_blue], np.float32).T
        channels = self._project(sample).reshape(-1, sample.shape[-1]).T.copy()
        self._low = channels.min(axis=1)
        self._scale = 255 / max(np.ptp(channels, axis=1).max(), 1e-3)

    def __call__(self, colors: NDArray[Any]) -> NDArray[np.float32]:
        """Convert colours, whose last axis holds the channels."""
        return ((self._project(colors) - self._low) * self._scale).clip(0, 255)

    def _project(self, colors: NDArray[Any]) -> NDArray[np.float32]:
        logarithms = np.log(np.add(colors, SHADOW_FLOOR, dtype=np.float32))
        return (logarithms.reshape(-1, len(self._axes)) @ self._axes).reshape(colors.shape)


def lab(colors: NDArray[Any]) -> NDArray[np.float32]:
    """RGB from 0 to 255 as CIELAB. Fewer channels are only brought to its scale, 0 to 100."""
    from skimage.color import rgb2lab

    shares = np.divide(colors, 255, dtype=np.float32)
    return rgb2lab(shares) if colors.shape[-1] == 3 else 100 * shares


def color_bins(image: Image, bins: int = 64) -> NDArray[np.int32]:
    """Number each pixel's cell in a grid of `bins` equal steps a channel.

    >>> color_bins(np.array([[0, 3, 4, 255]], np.uint8), 64).tolist()
    [[0, 0, 1, 63]]
    """
    bins = checked_count("bins", bins, MAX_BINS)
    pixels = principal_colors(image)
    cells = np.empty(pixels.shape, np.int32)
    _number_cells(pixels.values.ravel(), pixels.values.shape[-1], bins, cells.ravel())
    return cells


def palette_of(pixels: Pixels) -> tuple[Binning, NDArray[np.float32]]:
    """Group near-equal colours, so that the models see thousands of them and not millions."""
    pixels = principal_colors(pixels)
    palette = Binning(color_bins(pixels, _PALETTE_BINS[pixels.values.shape[-1]]))
    sums, index = np.zeros((pixels.rows.shape[1], len(palette.sizes))), palette.index.ravel()
    for run in runs(len(index), 1 << 20):
        cells = index[run].astype(np.intp)
        sums += [np.bincount(cells, channel, len(palette.sizes)) for channel in pixels.rows[run].T]
    return palette, (sums / palette.sizes).T.astype(np.float32, order="C")


@kernel
def _number_cells(values: NDArray[Any], channels: int, bins: int, cells: NDArray[np.int32]) -> None:
    # The loop vectorises where it knows the number of channels.
    if channels == 3:
        _number_cells_of(values, 3, bins, cells)
    else:
        _number_cells_of(values, channels, bins, cells)


@inline
def _number_cells_of(
    values: NDArray[Any], channels: int, bins: int, cells: NDArray[np.int32]
) -> None:
    per_level = np.float32(bins / 256)
    for pixel in range(len(cells)):
        cell = 0
        for channel in range(channels):
            value = np.float32(values[uintp(pixel * channels + channel)])
            cell = cell * bins + int32(value * per_level)
        cells[pixel] = cell
