"""Colour evidence against a background that lies in level layers, such as sky, trees and ground."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut.appearance.histogram import blurred
from segcut.methods.stages.scene import MOST_ODDS, Odds, Scene

_LAYERS = 24
_BIN = 8  # The side of a colour bin.
_BLUR = 0.9  # In layers and in bins.
_SHARED = 10  # Each layer borrows this many pixels from all, which matters where it has few.
_RARE = 1e-4  # The probability of a colour that was never seen.


def layered_odds(scene: Scene, on_object: NDArray[Any], on_background: NDArray[Any]) -> Odds:
    """Like `Scene.color_odds`, but each pixel is compared with the background at its own height.

    What an object hides is most like what lies to its left and right. A volume has no such
    direction, and gets the plain odds.
    """
    if on_object.ndim != 2:
        return scene.color_odds(on_object, on_background)
    bins = np.moveaxis((scene.colors.values / _BIN).astype(np.intp), -1, 0)
    height = len(on_object)
    layer = np.arange(height)[:, None] * min(_LAYERS, height) // height
    ratio = _likelihood(on_object, 0 * layer, *bins) / _likelihood(on_background, layer, *bins)
    return np.log(ratio).clip(-MOST_ODDS, MOST_ODDS)


def _likelihood(weights: NDArray[Any], layer: NDArray[np.intp], *bins: NDArray[np.intp]) -> Odds:
    """The probability of each pixel's colour in its layer, from a blurred histogram."""
    shape = [int(index.max()) + 1 for index in (layer, *bins)]
    cell = np.ravel_multi_index((layer, *bins), shape)
    counts = np.bincount(cell.ravel(), weights.ravel(), math.prod(shape)).astype(np.float32)
    counts = blurred(counts.reshape(shape), _BLUR).reshape(shape[0], -1)
    counts += _SHARED * counts.sum(axis=0) / (counts.sum() + 1e-20)
    counts /= counts.sum(axis=1, keepdims=True) + 1e-20
    return counts.take(cell) + _RARE
