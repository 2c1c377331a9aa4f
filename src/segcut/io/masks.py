"""Reading a two-class mask in the forms that people and programs save one."""

from os import PathLike

import numpy as np

from segcut._pixels import is_grey
from segcut._prompts import as_prior
from segcut.io._arrays import extremes, list_values
from segcut.io.read import decode, reading
from segcut.matting._samples import full_scale

_NOISE = 0.15  # of full scale: how far lossy compression moves a value
_ROUNDING = 0.03  # and how far it moves a flat area
_MAX_LABELS = 8  # up to this many grey levels are labels, and more are a soft edge


def read_mask(path: str | PathLike[str]) -> np.ndarray:
    """Read a mask as an (H, W) boolean array that is True on the object.

    The object is the opaque part of a cut-out; whatever is not zero, in a file with one other
    value or colour; or the lighter half of a black and white picture with soft or noisy edges.

    Raises
    ------
    ValueError
        If the file is none of these, such as a label map or a trimap. The message lists its values.
    """
    decoded = decode(path)
    picture = decoded.picture()
    if picture.alpha is not None:
        opaque = picture.alpha > picture.alpha.max() / 2
        if not opaque.all():
            return opaque

    pixels = np.atleast_3d(picture.pixels)
    darkest, level = extremes(pixels)
    if not np.isfinite(pixels).all():
        raise ValueError(f"cannot read {path}: it holds NaN or infinite values")
    found: np.ndarray
    if (level - darkest).max() <= _NOISE * level.max():
        mask, found = _from_grey(level), level.ravel()
    else:
        mask = _from_zero_and_one_other(pixels)
        found = pixels.reshape(-1, 3) if pixels.shape[2] == 3 else pixels.ravel()
        if mask is None and decoded.indices is not None:
            indices = decoded.upright(decoded.indices)
            mask, found = _from_zero_and_one_other(indices), indices.ravel()
    if mask is None:
        raise ValueError(
            f"cannot tell object from background in {path}: it holds {list_values(found)}. "
            "Save the object as white (or 1) and the background as black (0)"
        )
    return mask


def read_prior(path: str | PathLike[str]) -> np.ndarray:
    """Read probabilities, as grey levels or a cut-out's alpha, or any mask, as float32 0 to 1."""
    picture = decode(path).picture()
    pixels, alpha = np.atleast_3d(picture.pixels), picture.alpha
    if alpha is not None and alpha.min() < alpha.max():
        values = alpha
    else:
        values = pixels[..., 0] if is_grey(pixels) else read_mask(path)
    with reading(path):
        return as_prior(values, 2)


def _from_zero_and_one_other(values: np.ndarray) -> np.ndarray | None:
    values = np.atleast_3d(values)
    mask = extremes(values != 0)[1]
    others = values[mask]
    return mask if not mask.all() and (others == others[:1]).all() else None


def _from_grey(level: np.ndarray) -> np.ndarray | None:
    marked, top = level != 0, level.max()
    if not np.any(marked & (level != top)) and (top == 1 or not marked.all()):
        return marked
    values, counts = np.unique(level, return_counts=True)

    # An 8-bit mask is sometimes saved in a deeper type without being rescaled.
    white = 255 if 2 < values[-1] <= 255 else full_scale(level.dtype)
    shade = values / white
    impurity = np.minimum(abs(shade), abs(shade - 1))
    light = shade > 0.5
    if len(values) > _MAX_LABELS:  # soft or noisy, but mostly black and white
        mostly_pure = counts[impurity <= _NOISE].sum() >= 0.7 * level.size
        clear = mostly_pure and max(shade[0], 1 - shade[-1]) <= _ROUNDING and impurity[-1] <= _NOISE
    else:  # several darks beside one white are labels and an "ignore" value
        clear = (impurity <= _ROUNDING).all() and light[-1] and (len(values) <= 2 or light[-2])
    return level > white / 2 if clear else None
