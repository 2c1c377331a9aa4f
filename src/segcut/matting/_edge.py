"""Opacity and true colour near an outline, from I = alpha F + (1 - alpha) B."""

import numpy as np
from numpy.typing import NDArray

from segcut._pixels import as_pixels
from segcut.features import principal_colors
from segcut.matting._band import Band

WIDTH = 6  # of the band, each side of the outline; its last ring keeps the mask's value
_NOISE = 0.3  # the variance of a colour, on a scale to 255, that says nothing about alpha
_STEPS, _MOMENTUM = 8, 0.7  # enough to cross the band; more lets alpha follow texture
_SEPARATION = 4.0  # colour is half trusted where the sides' squared distance is this many variances
_SNAP, _SNAP_A_RING = 0.01, 0.02  # alpha this near to 0 or 1 is noise, more so off the outline
_BLUR = np.outer([1, 4, 1], [1, 4, 1]).ravel().astype(np.float32) / 36  # sigma is about 0.6

Floats = NDArray[np.floating]


def estimate_alpha(band: Band, colors: NDArray) -> Floats:
    """The opacity of the band's pixels, given their (N, C) colours.

    It follows the colours as far as they tell the two sides apart, and elsewhere is the mask,
    slightly blurred.
    """
    guide = _three_channels(colors)
    hard = (band.depth > 0).astype(np.float32)
    blurred = hard[band.windows] @ _BLUR
    trust = _trust(band, guide)
    # A pixel changes sides only on clear evidence, and never if it is all there is of a thin part.
    thin = (band.depth > 0) & (band.depth[band.windows].max(axis=1) == 1)
    slack = np.where(thin, 0, trust**4 / 2)
    low, high = hard * (0.5 - slack), 1 - (1 - hard) * (0.5 - slack)
    last = abs(band.depth) == WIDTH
    low[last] = high[last] = hard[last]
    alpha = blurred + trust * (_follow_colors(band, guide, hard, low, high) - blurred)
    snap = _SNAP + _SNAP_A_RING * (abs(band.depth) - 1).clip(0, 3).astype(np.float32)
    return ((alpha.clip(low, high) - snap) / (1 - 2 * snap)).clip(0, 1)


def estimate_foreground(band: Band, colors: Floats, alpha: Floats) -> Floats:
    """The object's own colours: the least change to nearby F and B that explains each pixel."""
    front, back = _side_means(band, colors)
    alpha = alpha[:, None]
    unexplained = colors - alpha * front - (1 - alpha) * back
    return front + unexplained * (alpha / (alpha**2 + (1 - alpha) ** 2))


def _three_channels(colors: NDArray) -> Floats:
    """The colours as (N, 3), on a scale to 255 whatever their type."""
    rows = principal_colors(as_pixels(colors[None])).rows
    return rows[:, np.arange(3) % rows.shape[1]].astype(np.float32, order="C")


def _follow_colors(band: Band, guide: Floats, alpha: Floats, low: Floats, high: Floats) -> Floats:
    """Make alpha more nearly a linear function of colour in every window, within bounds.

    One pass of the guided filter is a gradient step on the energy of closed-form matting.
    """
    mean = band.mean(guide)
    covariance = band.mean(_outer(guide)) - _outer(mean)
    precision = np.linalg.inv(covariance + _NOISE * np.eye(3, dtype=np.float32))
    ahead = alpha
    for _ in range(_STEPS):
        level = band.mean(ahead)
        moment = band.mean(guide * ahead[:, None]) - mean * level[:, None]
        slope = np.einsum("nij,nj->ni", precision, moment)
        fitted = _dot(band.mean(slope), guide) + band.mean(level - _dot(slope, mean))
        previous, alpha = alpha, fitted.clip(low, high)
        ahead = alpha + _MOMENTUM * (alpha - previous)
    return alpha


def _trust(band: Band, guide: Floats) -> Floats:
    """Near 1 where the two sides differ by much more than each varies, and near 0 where not."""
    front, back = _side_means(band, np.column_stack([guide, _dot(guide, guide)]))
    variance = sum(side[:, 3] - _dot(side[:, :3], side[:, :3]) for side in (front, back))
    gap = (front - back)[:, :3]
    signal, noise = _dot(gap, gap), _SEPARATION * (variance + _NOISE)
    return signal**2 / (signal**2 + noise**2)


def _side_means(band: Band, values: Floats) -> tuple[Floats, Floats]:
    """Local means of (N, C) values over the object and over the background.

    The two rings beside the outline are likely mixed, so they count for less.
    """
    depth = band.depth[:, None].astype(values.dtype)
    weights = [(sign * depth).clip(0, 3) ** 2 for sign in (1, -1)]
    front, back = (
        band.mean(weight * values, WIDTH) / band.mean(weight, WIDTH) for weight in weights
    )
    return front, back


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("ni,ni->n", first, second)


def _outer(vectors: Floats) -> Floats:
    return np.einsum("ni,nj->nij", vectors, vectors)
