"""Our own map: an object is what edges, colours and textures set apart from the image's frame."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.distance import cdist

from segcut._pixels import Pixels
from segcut.features.color import OpponentColors
from segcut.features.distance import barrier_distance
from segcut.features.masks import Mask, frame_of
from segcut.features.saliency._shared import enlarged
from segcut.features.scale import Cells
from segcut.features.superpixels import Superpixels

# The weights of the cues; docs/saliency.md says how they were set.
_ESCAPE = 1.5
_BARRIER = 1.0
_RARITY = 0.45
_BIAS = -2.05

_CELLS = 20_000
_TEXTURE_CELLS = 250_000
_SUPERPIXELS = 400
_SMOOTH = 3.0  # Roughness below this is noise.
_CENTRAL = 2.0  # The centre's weight is exp(-this) at the middle of a side.
_LEAK = 1e-5  # A walk crosses even the strongest edge in the end.

# In usual steps of colour between neighbouring patches:
_TEXTURE = 2.0  # A factor of e in roughness counts this much.
_WALK_SCALE = 0.35  # Likeness falls by e over this distance for the walk,
_RARITY_SCALE = 0.2  # for rarity on the frame,
_CROP_SCALE = 0.5  # and for telling where the object is cropped.

_CROP_RATIO = 2.0  # A look on the frame is the object's if it is this much commoner at the centre.
_CROPPED = 0.02  # The trust that is left there.
_BOTTOM = 0.2  # The trust in the bottom of the frame: people and things stand on it.


def enclosure(pixels: Pixels) -> NDArray[np.float32]:
    """`enclosure_odds` as probabilities, at the image's size."""
    cells = Cells.at_most(pixels, _CELLS)
    coarse = cells.shrink(pixels)
    colors = Pixels(OpponentColors(coarse.values)(coarse.values), coarse.spacing)
    odds = enclosure_odds(pixels, cells, colors, np.zeros(cells.grid, bool))
    return enlarged(1 / (1 + np.exp(-odds)), cells)


def enclosure_odds(pixels: Pixels, cells: Cells, colors: Pixels, background: Mask) -> NDArray[Any]:
    """Evidence for the object in each cell, on the scale of log odds.

    `colors` is the image of the cells, in opponent colours. Known `background` joins the frame.
    """
    frame = frame_of(colors.shape)
    if not frame.any():  # Too small to have an inside.
        return np.full(colors.shape, _BIAS)
    patches = Superpixels.connected(colors, _SUPERPIXELS)
    touching = patches.touching()
    unlike = _unlikeness(patches, touching, _roughness(pixels, cells))
    central = centrality(patches.centres, colors.shape)
    outside = np.maximum(_trust_in_frame(frame, patches, unlike, central), background)
    exits = patches.most(outside)
    return (
        _ESCAPE * _log_ratio(escape_time(_walk_weights(unlike, touching), exits)[patches.labels])
        + _BARRIER * _log_ratio(barrier_distance(colors, outside == outside.max()))
        + _RARITY * np.log(_commoner(unlike / _RARITY_SCALE, central, exits))[patches.labels]
        + _BIAS
    )


def centrality(places: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """A weight for each row of indices, which is 1 at the image's centre."""
    return np.exp(-_CENTRAL * np.square((2 * places + 1) / shape - 1).sum(axis=1))


def with_doubtful_bottom(trust: NDArray[Any]) -> NDArray[Any]:
    """The trust in the frame as background, lowered along the bottom of a picture."""
    trust = trust.astype(float)
    if trust.ndim == 2:
        trust[-1, 1:-1] *= _BOTTOM
    return trust


def escape_time(weights: NDArray[Any], exits: NDArray[Any]) -> NDArray[Any]:
    """The mean number of steps in which a walk along `weights` leaves by the `exits`."""
    degrees = weights.sum(axis=1)
    return np.linalg.solve(np.diag(degrees + weights @ exits + _LEAK * exits) - weights, degrees)


def _trust_in_frame(
    frame: Mask, patches: Superpixels, unlike: NDArray[Any], central: NDArray[Any]
) -> NDArray[Any]:
    """Up to 1 on the frame, and less where the object may run out of the picture."""
    on_frame = patches.mean(frame) > 0
    is_cropped = np.zeros_like(on_frame)
    is_cropped[on_frame] = (
        _commoner(unlike[on_frame] / _CROP_SCALE, central, on_frame) > _CROP_RATIO
    )
    return with_doubtful_bottom(frame * np.where(is_cropped, _CROPPED, 1)[patches.labels])


def _roughness(pixels: Pixels, cells: Cells) -> NDArray[np.float32]:
    """Each cell's mean fine detail, which tells fur from sky and sharp from blurred."""
    fine = Cells.at_most(pixels, _TEXTURE_CELLS)
    values = fine.shrink(pixels).values
    grey = values @ np.full(values.shape[-1], 1 / values.shape[-1], np.float32)
    detail = np.abs(ndimage.laplace(grey))
    return cells.mean(detail) if fine.size == 1 else fine.spread(detail, cells)


def _unlikeness(patches: Superpixels, touching: Mask, roughness: NDArray[Any]) -> NDArray[Any]:
    """The distance of each pair in colour and texture, in usual steps between neighbours."""
    steps = cdist(patches.colors, patches.colors)[np.triu(touching, 1)]
    usual = steps.sum() / max(steps.size, 1) + 1e-3
    texture = _TEXTURE * np.log(patches.mean(roughness) + _SMOOTH)
    features = np.column_stack([patches.colors / usual, texture])
    return cdist(features, features)


def _walk_weights(unlike: NDArray[Any], touching: Mask) -> NDArray[Any]:
    """Links to patches up to two steps away, which are strong between like ones."""
    links = touching.astype(np.float32)
    weights = (links @ links > 0) * (np.exp(-unlike / _WALK_SCALE) + _LEAK)
    np.fill_diagonal(weights, 0)
    return weights


def _commoner(unlike: NDArray[Any], here: NDArray[Any], there: NDArray[Any]) -> NDArray[Any]:
    """How many times commoner each row's look is under one weighting of patches than another."""
    alike = np.exp(-unlike)
    first, second = (alike @ weights / weights.sum() + 1e-4 for weights in (here, there))
    return first / second


def _log_ratio(distance: NDArray[Any]) -> NDArray[Any]:
    return np.log(distance / (distance.mean() + 1e-6) + 0.1)
