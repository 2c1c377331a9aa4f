"""A feature vector for each pixel: its colour, its position and the texture around it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import checked_weight
from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import Window, widened, within
from segcut.features.clusters import MAX_VALUES
from segcut.features.color import lab, principal_colors
from segcut.flow import Progress
from segcut.flow.neighbours import lattice_steps

FeatureNames = str | Sequence[str] | Mapping[str, float]
"""Any of "color", "position" and "texture", or a weight for each."""

MAX_WEIGHT = 1e9
_NAMES = "color", "position", "texture"
_SPAN = 100  # The longest side counts as much as black against white.
_DIRECTIONS = {2: lattice_steps(2, 8), 3: lattice_steps(3, 6)}
_BLURS = 0, 1, 3  # The bands of texture lie between these, in pixels.
_WINDOW = 4  # Texture is averaged under a Gaussian of this many pixels.
_TEXTURE_GAIN = 2  # A mean deviation is half of the contrast between a pattern's two shades.
_BLOCK = 1 << 14  # Colours are converted this many at a time, to stay in the cache.
_TILE = {2: 512, 3: 128}  # The image is described in tiles of this side, by its number of axes.
_REACH = 18  # A pixel's texture depends on those that are no further away.


def pixel_features(
    image: Image,
    features: FeatureNames = "color",
    *,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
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
    progress : callable, optional
        Told the fraction done from time to time. It may raise to cancel.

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
    outs = dict(zip(weights, np.split(result, ends[1:-1], axis=-1), strict=True))
    if "position" in outs:
        _write_position(pixels, weights["position"], outs.pop("position"))
    tiles = list(_tiles(pixels.shape)) if outs else []
    for done, tile in enumerate(tiles, 1):
        around = widened(tile, _REACH * ("texture" in outs), pixels.shape)
        colors, own = _lab(pixels[around]), within(tile, around)
        if "color" in outs:
            np.multiply(colors[own], weights["color"], out=outs["color"][tile])
        if "texture" in outs:
            contrasts = _texture(colors[..., 0].copy(), pixels.spacing)[own]
            np.multiply(contrasts, weights["texture"] * _TEXTURE_GAIN, out=outs["texture"][tile])
        if progress:
            progress(done / len(tiles))
    return result


def _checked_weights(features: FeatureNames) -> dict[str, float]:
    names: Any = features if isinstance(features, Collection) else [features]
    names = [names] if isinstance(names, str) else names
    if not len(names) or not all(isinstance(name, str) and name in _NAMES for name in names):
        raise ValueError(f"features must name some of {', '.join(_NAMES)}, not {features!r}")
    weights = names if isinstance(names, Mapping) else dict.fromkeys(names, 1)
    checked = {name: checked_weight(f"the weight of {name}", weights[name]) for name in weights}
    if max(checked.values()) > MAX_WEIGHT:
        raise ValueError(f"features must have weights of at most {MAX_WEIGHT:g}, not {features!r}")
    return checked


def _tiles(shape: tuple[int, ...]) -> Iterator[Window]:
    """Windows that tile an image, so that temporary arrays stay small and calls brief."""
    side = _TILE[len(shape)]
    for corner in product(*(range(0, size, side) for size in shape)):
        yield widened(tuple(slice(start, start + side) for start in corner), 0, shape)


def _lab(pixels: Pixels) -> NDArray[np.float32]:
    blocks = np.array_split(pixels.rows, len(pixels.rows) // _BLOCK + 1)
    return np.concatenate([lab(block) for block in blocks]).reshape(pixels.values.shape)


def _write_position(pixels: Pixels, weight: float, out: NDArray[np.float32]) -> None:
    unit = weight * _SPAN / np.multiply(pixels.shape, pixels.spacing).max()
    for axis, index in enumerate(np.indices(pixels.shape, sparse=True)):
        out[..., axis] = index * (unit * pixels.spacing[axis])


def _texture(lightness: NDArray[np.float32], spacing: tuple[float, ...]) -> NDArray[np.float32]:
    details = _details(lightness, spacing)
    return np.stack([_blurred(np.abs(detail), _WINDOW, spacing) for detail in details], axis=-1)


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
