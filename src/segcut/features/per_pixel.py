"""A feature vector for each pixel: its colour, its position and the texture around it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import checked_weight
from segcut._pixels import Image, Pixels, as_pixels
from segcut.features.color import lab, principal_colors
from segcut.flow.neighbours import lattice_steps

FeatureNames = str | Sequence[str] | Mapping[str, float]
"""Any of "color", "position" and "texture", or a weight for each."""

MAX_VALUES = 1 << 30
_SPAN = 100  # The longest side counts as much as black against white.
_DIRECTIONS = {2: lattice_steps(2, 8), 3: lattice_steps(3, 6)}
_BLURS = 0, 1, 3  # The bands of texture lie between these, in pixels.
_WINDOW = 4  # Texture is averaged under a Gaussian of this many pixels.
_TEXTURE_GAIN = 2  # A mean deviation is half of the contrast between a pattern's two shades.
_BLOCK = 1 << 14  # Colours are converted this many at a time, to stay in the cache.


def pixel_features(
    image: Image, features: FeatureNames = "color", *, spacing: Sequence[float] | None = None
) -> NDArray[np.float32]:
    """Describe each pixel by numbers between which Euclidean distance is meaningful.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array, or a volume with `spacing`
    features : name, sequence of names, or mapping from name to weight
        At weight 1, each is on the scale of CIELAB, where black to white is 100.

        - "color": CIELAB; or one number a channel, if there are one or two.
        - "position": one number an axis. The longest side runs from 0 to 100.
        - "texture": the local contrast of lightness in four directions (three in a volume)
          and in two bands of size.

    Returns
    -------
    (*shape, F) array of float32
        The features, in the order given.

    Examples
    --------
    >>> pixel_features(np.uint8([[0, 255]]), {"color": 1, "position": 0.5}).tolist()
    [[[0.0, 0.0, 0.0], [100.0, 0.0, 25.0]]]
    """
    weights = _checked_weights(features)
    pixels = principal_colors(as_pixels(image, spacing))
    axes = len(pixels.shape)
    widths = {
        "color": pixels.values.shape[-1],
        "position": axes,
        "texture": len(_DIRECTIONS[axes]) + len(_BLURS) - 1,
    }
    ends = np.cumsum([0, *(widths[name] for name in weights)])
    if len(pixels.rows) * ends[-1] > MAX_VALUES:
        raise ValueError(
            f"image has {len(pixels.rows):,} pixels of {ends[-1]} features; "
            f"the limit is {MAX_VALUES:,} values"
        )
    result = np.empty((*pixels.shape, ends[-1]), np.float32)
    for (name, weight), (start, stop) in zip(weights.items(), pairwise(ends), strict=True):
        _WRITERS[name](pixels, weight, result[..., start:stop])
    return result


def _checked_weights(features: FeatureNames) -> dict[str, float]:
    names: Any = [features] if isinstance(features, str) or not np.iterable(features) else features
    if not len(names) or not all(isinstance(name, str) and name in _WRITERS for name in names):
        raise ValueError(f"features must name some of {', '.join(_WRITERS)}, not {features!r}")
    weights = names if isinstance(names, Mapping) else dict.fromkeys(names, 1)
    return {name: checked_weight(f"the weight of {name}", weights[name]) for name in weights}


def _lab_blocks(pixels: Pixels) -> Iterator[tuple[slice, NDArray[np.float32]]]:
    for start in range(0, len(pixels.rows), _BLOCK):
        block = slice(start, start + _BLOCK)
        yield block, lab(pixels.rows[block])


def _write_color(pixels: Pixels, weight: float, out: NDArray[np.float32]) -> None:
    rows = out.reshape(pixels.rows.shape)  # A view: only the last axis was sliced.
    for block, colors in _lab_blocks(pixels):
        rows[block] = weight * colors


def _write_position(pixels: Pixels, weight: float, out: NDArray[np.float32]) -> None:
    unit = weight * _SPAN / np.multiply(pixels.shape, pixels.spacing).max()
    for axis, index in enumerate(np.indices(pixels.shape, sparse=True)):
        out[..., axis] = index * (unit * pixels.spacing[axis])


def _write_texture(pixels: Pixels, weight: float, out: NDArray[np.float32]) -> None:
    lightness = np.empty(len(pixels.rows), np.float32)
    for block, colors in _lab_blocks(pixels):
        lightness[block] = colors[:, 0]
    for channel, detail in enumerate(_details(lightness.reshape(pixels.shape), pixels.spacing)):
        contrast = _blurred(np.abs(detail, out=detail), _WINDOW, pixels.spacing)
        np.multiply(contrast, weight * _TEXTURE_GAIN, out=out[..., channel])


def _details(
    lightness: NDArray[np.float32], spacing: tuple[float, ...]
) -> Iterator[NDArray[np.float32]]:
    """Deviations from the mean with a neighbour, and then differences of Gaussians."""
    padded = np.pad(lightness, 1, mode="edge")
    for step in _DIRECTIONS[lightness.ndim]:
        beside = tuple(slice(1 + s, 1 + s + n) for s, n in zip(step, lightness.shape, strict=True))
        length = math.hypot(*np.multiply(step, spacing))
        yield (lightness - padded[beside]) / (2 * length)
    for finer, coarser in pairwise(_blurred(lightness, blur, spacing) for blur in _BLURS):
        yield finer - coarser


def _blurred(
    plane: NDArray[np.float32], sigma: float, spacing: tuple[float, ...]
) -> NDArray[np.float32]:
    from scipy import ndimage

    return ndimage.gaussian_filter(plane, np.divide(sigma, spacing), truncate=2.5)


_WRITERS = {"color": _write_color, "position": _write_position, "texture": _write_texture}
