"""Reading strokes, given as indices or painted in colour."""

from os import PathLike

import numpy as np

from segcut._pixels import is_grey
from segcut._prompts import BACKGROUND, FOREGROUND, MAX_LABEL
from segcut.features.masks import grow
from segcut.io._arrays import extremes, list_values, to_uint8
from segcut.io.picture import Picture
from segcut.io.read import decode

_BLEND_WIDTH = 4  # pixels beside a stroke in which its colour may mix with another
_RULE = (
    "Paint the object green or white and the background red or black, on a transparent layer or "
    "a plain black or white canvas; or save a grey PNG with 0 unmarked, 1 background and 2 object"
)


def read_strokes(path: str | PathLike[str], shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Read strokes as seeds: 0 unmarked, 1 background, 2 foreground, 3 and up further objects.

    The file holds those numbers, as grey levels or palette indices, or else paint: green or white
    on the object and red or black on the background. Paint lies on a transparent layer, or on a
    plain black or white canvas whose own colour marks nothing.

    Parameters
    ----------
    path : path
    shape : (H, W) or (H, W, C), optional
        The shape of the image that the strokes belong to.

    Returns
    -------
    (H, W) uint8 array

    Raises
    ------
    ValueError
        If the size is not `shape`, or the colours are outside the rule. Blue is: papers pair it
        with red for the object, the opposite of what red means beside green.
    """
    decoded = decode(path)
    picture = decoded.picture()
    height, width = picture.pixels.shape[:2]
    if shape is not None and (height, width) != tuple(shape[:2]):
        raise ValueError(
            f"the strokes in {path} are {width} x {height} pixels, "
            f"but the image is {shape[1]} x {shape[0]}"
        )
    indices = None if decoded.indices is None else decoded.upright(decoded.indices)
    try:
        return _seeds(picture, indices)
    except ValueError as error:
        raise ValueError(f"cannot read the strokes in {path}: {error}. {_RULE}") from None


def _seeds(picture: Picture, indices: np.ndarray | None) -> np.ndarray:
    pixels, alpha = np.atleast_3d(picture.pixels), picture.alpha
    if pixels.shape[2] not in (1, 3):
        raise ValueError(f"it has {pixels.shape[2]} channels")
    rgb = np.broadcast_to(to_uint8(pixels), (*pixels.shape[:2], 3))
    if alpha is not None and not (painted := alpha > alpha.max() / 2).all():
        return _from_paint(rgb, painted)
    if _are_indices(pixels) and is_grey(pixels):
        return pixels[..., 0].astype(np.uint8)
    if indices is None or not _are_indices(indices):
        return _from_paint(rgb, _off_canvas(rgb))

    # A palette holds labels, unless it is paint that an encoder has numbered in its own order.
    try:
        seeds = _from_paint(rgb, _off_canvas(rgb))
    except ValueError:
        return indices.astype(np.uint8)
    if not np.array_equal(seeds, indices):
        raise ValueError(
            f"its palette indices ({list_values(indices.ravel())}) and their colours "
            f"({list_values(rgb.reshape(-1, 3))}) mean different things, so save it as RGB or grey"
        )
    return seeds


def _are_indices(values: np.ndarray) -> bool:
    if not 0 <= values.min() <= values.max() <= MAX_LABEL:
        return False
    return values.dtype.kind != "f" or bool((values % 1 == 0).all())


def _off_canvas(rgb: np.ndarray) -> np.ndarray:
    """Where an opaque picture differs clearly from its black or white canvas."""
    darkest, from_black = extremes(rgb)
    distance = min(from_black, 255 - darkest, key=lambda each: np.count_nonzero(each > 16))
    if np.mean(distance > 16) > 0.6:
        raise ValueError(f"it has no plain canvas, but {list_values(rgb.reshape(-1, 3))}")
    painted = distance > max(distance.max() * 0.4, 16)
    faint = (distance > 16) & ~grow(painted, _BLEND_WIDTH)
    if _is_flat(distance[faint]):
        raise ValueError(f"there is no rule for {list_values(rgb[faint], 1)}, which is too faint")
    return painted


def _is_flat(levels: np.ndarray) -> bool:
    """Whether most pixels share a level, as in a stroke but not in noise or a fading rim."""
    return 2 * np.bincount(levels, minlength=1).max() > max(len(levels), _BLEND_WIDTH**2)


def _from_paint(rgb: np.ndarray, painted: np.ndarray) -> np.ndarray:
    """Label the painted pixels by colour, leaving blends unmarked and refusing other colours."""
    colours = rgb[painted]
    red, green, blue = colours.T.astype(np.int16)
    dark, light = extremes(colours.astype(np.int16))
    chroma = light - dark
    grey = chroma < 64
    # A hue is within 20 degrees of red, or 45 of green, when the other two channels are close.
    is_red = ~grey & (red == light) & (3 * abs(green - blue) <= chroma)
    is_green = ~grey & (green == light) & (4 * abs(red - blue) <= 3 * chroma)
    is_black, is_white = grey & (light < 64), grey & (dark >= 192)
    seeds = np.zeros(painted.shape, np.uint8)
    seeds[painted] = np.select([is_red | is_black, is_green | is_white], [BACKGROUND, FOREGROUND])

    # Away from every stroke, only the fading rim of a soft white or black brush is expected.
    stray = ~grow(seeds > 0, _BLEND_WIDTH)[painted]
    unknown = stray if _is_flat(light[stray & grey]) else stray & ~grey
    if unknown.any():
        raise ValueError(
            f"its colours are {list_values(colours, 4)}; "
            f"there is no rule for {list_values(colours[unknown], 1)}"
        )
    return seeds
