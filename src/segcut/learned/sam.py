"""SAM 2 as a source of priors: prompts in, the odds of each pixel out."""

import hashlib
import math
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage, special

from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import (
    BACKGROUND,
    FOREGROUND,
    Box,
    Window,
    as_prior,
    as_seeds,
    as_window,
    bounding_window,
    whole,
    within,
)
from segcut.features import principal_colors
from segcut.features.masks import parts
from segcut.features.scale import resize
from segcut.learned._sam_network import FIRST_CORNER, LAST_CORNER, OFF_OBJECT, ON_OBJECT, SamNetwork
from segcut.learned.names import BUILT_IN, Model, as_name, name_for

_SMALL = 1 / 6  # An object below this share of a large image's side is seen in a crop.
_LEAST_CROP = 1024  # The network's own size. A smaller crop would show it no more detail.
_CONTEXT = 3  # A crop is at least this many times as long as its object.
_KEPT = 16  # Embeddings, of 16 MB each.
_POINT_GAP = 0.08  # Between the points taken from a stroke, as a share of the view's side.
_MOST_POINTS = 16  # Of each label. The network was trained on few.
_HINT = 3.0  # The log odds that stand for a previous mask. Surer ones make the network stubborn.

_embeddings: dict[object, Any] = {}
_turn = threading.Lock()


@dataclass(frozen=True, eq=False)
class Answer:
    """The network's coarse log odds, which cover the window `view` of the image."""

    view: Window
    coarse: NDArray[np.float32]

    @property
    def cell(self) -> float:
        """The side of a coarse cell, in pixels."""
        return math.sqrt(math.prod(side.stop - side.start for side in self.view) / self.coarse.size)

    def odds(self, window: Window) -> NDArray[np.float32]:
        """The log odds of each pixel of a window that lies in the view."""
        shape = tuple(side.stop - side.start for side in self.view)
        return resize(self.coarse, shape, within(window, self.view))


def object_probability(
    image: Image,
    box: Box | None = None,
    *,
    seeds: ArrayLike | None = None,
    previous: ArrayLike | None = None,
    model: Model = "sam2",
) -> NDArray[np.float32]:
    """The network's own answer, with no cut: each pixel's probability of being on the object.

    Parameters
    ----------
    image, box, seeds, model
        As in `segcut.segment`, for one object. The network may ignore the seeds.
    previous : array of any size, optional
        A mask or probabilities to improve on, which cover the whole image.

    Examples
    --------
    >>> object_probability(photo, (68, 10, 490, 396)) > 0.5  # doctest: +SKIP
    """
    pixels = as_pixels(image)
    marks, everything = as_seeds(seeds, pixels.shape), whole(pixels.shape)
    window = None if box is None else as_window(box, pixels.shape)
    if window is None and not np.any(marks == FOREGROUND):
        raise ValueError("say where the object is, with a box or seeds on it")
    before = None if previous is None else resize(as_prior(previous, 2), pixels.shape, everything)
    view = view_of(window or everything, pixels.shape)
    answer = ask(checked_model(model, pixels), pixels, view, window, marks, before)
    probability = np.zeros(pixels.shape, np.float32)
    probability[view] = special.expit(answer.odds(view))
    return probability


def checked_model(model: Model, pixels: Pixels | None = None) -> str:
    """Load a model, so that whatever is wrong with it shows at once, and return its name."""
    network_for(name := as_name(model) if pixels is None else name_for(model, pixels.shape))
    return name


@lru_cache(maxsize=2)
def network_for(name: str) -> SamNetwork:
    return SamNetwork(BUILT_IN.get(name, name))


def view_of(window: Window, shape: tuple[int, ...]) -> Window:
    """What the network is shown of an object in `window`: the image, or a crop if it is small.

    Crops come from a grid of overlapping tiles, so that neighbours share an encoding.
    """
    length = max(side.stop - side.start for side in window)
    tile = max(2 ** math.ceil(math.log2(_CONTEXT * length)), _LEAST_CROP)
    if length > _SMALL * max(shape) or 1.5 * tile > max(shape):
        return whole(shape)
    starts = (
        max(min(round((side.start + side.stop) / tile - 1) * tile // 2, size - tile), 0)
        for side, size in zip(window, shape, strict=True)
    )
    return tuple(slice(at, min(at + tile, size)) for at, size in zip(starts, shape, strict=True))


def ask(
    model: str,
    pixels: Pixels,
    view: Window,
    box: Window | None,
    seeds: NDArray[np.uint8],
    previous: NDArray[Any] | None = None,
) -> Answer:
    """Prompt the network on a view. `seeds` and the `previous` probabilities cover the image."""
    network, marks = network_for(model), seeds[view]
    points, kinds = [], []
    if box is not None:
        rows, columns = within(box, view)
        points += [(columns.start - 0.5, rows.start - 0.5), (columns.stop - 0.5, rows.stop - 0.5)]
        kinds += [FIRST_CORNER, LAST_CORNER]
    for label, kind in (FOREGROUND, ON_OBJECT), (BACKGROUND, OFF_OBJECT):
        points += (found := _points_on(marks == label))
        kinds += [kind] * len(found)
    places = (np.array(points) + 0.5) * network.side / marks.shape[::-1] - 0.5
    hint = None
    if previous is not None:
        hint = _HINT * (2 * _squared(previous[view].astype(np.float32), network.side // 4) - 1)
    with _turn:
        return Answer(view, network.decode(_embedding(model, pixels[view]), places, kinds, hint))


def _embedding(model: str, pixels: Pixels) -> Any:
    """Recent ones are known by their pixels, so all prompts on an image share one."""
    key = model, pixels.values.shape, hashlib.sha256(pixels.values.data).digest()
    if (embedding := _embeddings.pop(key, None)) is None:
        network = network_for(model)
        embedding = network.encode(_squared(_as_rgb(pixels), network.side))
    _embeddings[key] = embedding
    if len(_embeddings) > _KEPT:
        del _embeddings[next(iter(_embeddings))]
    return embedding


def _as_rgb(pixels: Pixels) -> NDArray[np.uint8]:
    values = principal_colors(pixels).values
    if values.dtype != np.uint8:
        values = np.rint(values).astype(np.uint8)
    return values if values.shape[-1] == 3 else values.take([0, -1, 0], axis=-1)


def _squared(array: NDArray[Any], side: int) -> NDArray[Any]:
    picture = PIL.Image.fromarray(array)
    return np.asarray(picture.resize((side, side), PIL.Image.Resampling.BILINEAR))


def _points_on(marked: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """Points (x, y) spread along each stroke, and one for a click."""
    window = bounding_window(marked)
    if not marked[window].size:
        return []
    strokes = parts(marked[window])[0]
    points: list[tuple[float, float]] = []
    for rows, columns in ndimage.value_indices(strokes, ignore_value=0).values():
        along = max(rows, columns, key=np.ptp)
        count = 1 + int(np.ptp(along) / (_POINT_GAP * max(marked.shape)))
        chosen = np.argsort(along, kind="stable")[_spread(count, len(along))]
        points += zip(
            columns[chosen] + window[1].start, rows[chosen] + window[0].start, strict=True
        )
    return [points[at] for at in _spread(min(len(points), _MOST_POINTS), len(points))]


def _spread(count: int, length: int) -> NDArray[np.intp]:
    """The middles of `count` equal parts of a sequence."""
    return (2 * np.arange(count) + 1) * length // (2 * count)
