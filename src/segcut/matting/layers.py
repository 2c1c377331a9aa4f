"""Cut-outs: softening the edge, cropping, and laying the result on a colour."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array
from segcut._pixels import MAX_PIXELS
from segcut._prompts import bounding_window, widened, within
from segcut.matting._samples import cast, full_scale, real_type

_LARGEST = 1e30  # Sums of greater samples could overflow.
_STRIP = 2_000_000  # Pixels.
_REACH = 24  # No pixel has a say further away than this.


def cutout(
    image: ArrayLike,
    mask: ArrayLike,
    *,
    trim: bool = False,
    pad: int = 0,
    background: Sequence[int] | None = None,
) -> NDArray:
    """Cut an object out, with a soft edge that is free of the background's colour.

    Only pixels within five steps of the mask's outline are estimated. Deeper ones are the
    image's own, and fully transparent ones are zero.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Grey or RGB, with or without alpha. White and opaque are the type's largest integer, or 1.0.
    mask : (H, W) array
        True on the object; or zero and one other value.
    trim : bool
        Crop to what is visible. An empty cut-out keeps its size.
    pad : int
        Transparent pixels to add on each side, after trimming.
    background : (red, green, blue) from 0 to 255, optional
        A colour to lay the cut-out on, which makes it opaque.

    Returns
    -------
    (H, W, 4) array
        RGBA in the type of `image`, not premultiplied.

    Examples
    --------
    >>> image = np.array([[[255, 0, 0]] * 8 + [[153, 102, 0]] + [[0, 255, 0]] * 8], np.uint8)
    >>> (cutout(image, image[..., 0] > 127)[0, 7:9] / 255).round(1).tolist()
    [[1.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 0.6]]
    """
    array = as_array("image", image)
    if array.ndim < 2 or array.shape[2:] not in [(), (1,), (2,), (3,), (4,)]:
        raise ValueError(f"image must be grey or RGB, with or without alpha, not {array.shape}")
    array = np.atleast_3d(array)
    pixels, alpha = (array, None) if array.shape[2] % 2 else (array[..., :-1], array[..., -1])
    pixels, alpha = cut_layers(pixels, mask, alpha=alpha, trim=trim, pad=pad)
    if background is not None:
        pixels = lay_on(pixels, alpha, background)
        alpha.fill(full_scale(alpha.dtype))
    red, green, blue = np.broadcast_to(np.moveaxis(pixels, 2, 0), (3, *alpha.shape))
    return np.stack([red, green, blue, alpha], axis=2)


def cut_layers(
    pixels: NDArray,
    mask: ArrayLike,
    *,
    alpha: NDArray | None = None,
    trim: bool = False,
    pad: int = 0,
) -> tuple[NDArray, NDArray]:
    """`cutout` for any number of channels: (H, W, C) pixels and (H, W) alpha, in and out."""
    _check_image(pixels, alpha)
    inside = _as_mask(mask, pixels.shape[:2])
    if isinstance(pad, bool) or not isinstance(pad, int | np.integer) or pad < 0:
        raise ValueError(f"pad must be a whole number of pixels, 0 or more, not {pad!r}")
    if pad and (len(pixels) + 2 * int(pad)) * (pixels.shape[1] + 2 * int(pad)) > MAX_PIXELS:
        raise ValueError(f"pad of {pad} takes the image over the limit of {MAX_PIXELS:,} pixels")

    pixels, alpha = _soften(pixels, alpha, inside)
    if trim and alpha.any():
        window = bounding_window(alpha > 0)
        pixels, alpha = pixels[window].copy(), alpha[window].copy()
    if pad:
        pixels, alpha = np.pad(pixels, [(pad, pad), (pad, pad), (0, 0)]), np.pad(alpha, pad)
    return pixels, alpha


def lay_on(pixels: NDArray, alpha: NDArray | None, background: Sequence[int]) -> NDArray:
    """Lay (H, W, C) pixels on a colour from 0 to 255. Grey stays grey unless that has a hue."""
    color = as_array("background", background)
    if color.shape != (3,) or not all(value in range(256) for value in color.tolist()):
        raise ValueError(f"background must be (red, green, blue) from 0 to 255, not {background!r}")
    if alpha is None:
        return pixels
    if (color == color[0]).all():
        color = color[:1]
    elif pixels.shape[2] not in (1, 3):
        raise ValueError(f"background must be a grey for a picture of {pixels.shape[2]} channels")
    white = full_scale(pixels.dtype)
    color = color / 255 * white
    result = np.where(alpha[..., None] > 0, pixels, cast(color, pixels.dtype))
    soft = np.nonzero((alpha > 0) & (alpha < white))
    opacity = alpha[soft][:, None] / white
    result[soft] = cast(pixels[soft] * opacity + color * (1 - opacity), pixels.dtype)
    return result


def _soften(
    pixels: NDArray, alpha: NDArray | None, mask: NDArray[np.bool_]
) -> tuple[NDArray, NDArray]:
    """Work in overlapping strips, which bounds the memory and lets Ctrl-C through."""
    if alpha is None:
        alpha = np.broadcast_to(pixels.dtype.type(full_scale(pixels.dtype)), mask.shape)
    cut, opacity = np.zeros(pixels.shape, pixels.dtype), np.zeros(mask.shape, pixels.dtype)
    window = bounding_window(mask, _REACH)
    axis = int(np.argmax(mask[window].shape))
    side, step = window[axis], max(_STRIP // max(min(mask[window].shape), 1), 4 * _REACH)
    for start in range(side.start, side.stop, step):
        strip = (*window[:axis], slice(start, min(start + step, side.stop)), *window[axis + 1 :])
        seen = widened(strip, _REACH, mask.shape)
        layers = _softened_strip(pixels[seen], alpha[seen], mask[seen])
        cut[strip], opacity[strip] = (layer[within(strip, seen)] for layer in layers)
    return cut, opacity


def _softened_strip(
    pixels: NDArray, alpha: NDArray, mask: NDArray[np.bool_]
) -> tuple[NDArray, NDArray]:
    """Copy what is under the mask, then estimate the band around its outline."""
    from segcut.matting import _band, _edge  # Reading and writing files need no compiler.

    dtype = pixels.dtype
    cut, opacity = np.zeros(pixels.shape, dtype), np.zeros(mask.shape, dtype)
    visible = alpha > 0  # The colour of any other pixel means nothing.
    np.copyto(cut, pixels, where=(mask & visible)[..., None])
    np.copyto(opacity, alpha, where=mask & visible)

    band = _band.band_around(mask, visible, _edge.WIDTH)
    if len(band.depth):
        colors, before = pixels[band.where], alpha[band.where]
        soft = _edge.estimate_alpha(band, colors)
        clean = _edge.estimate_foreground(band, colors.astype(real_type(dtype)), soft)
        clean = cast(clean.clip(colors.min(), colors.max()), dtype)
        opacity[band.where] = after = np.where(soft == 1, before, cast(soft * before, dtype))
        cut[band.where] = np.select([soft[:, None] == 1, after[:, None] > 0], [colors, clean])
    return cut, opacity


def _check_image(pixels: NDArray, alpha: NDArray | None) -> None:
    if pixels.dtype.kind not in "uif" or not pixels.size:
        raise ValueError(f"image must hold integers or floats, not {pixels.shape} {pixels.dtype}")
    if len(pixels) * pixels.shape[1] > MAX_PIXELS:
        raise ValueError(f"image has shape {pixels.shape}; the limit is {MAX_PIXELS:,} pixels")
    layers = [pixels] if alpha is None else [pixels, alpha]
    if pixels.dtype.kind == "f" and not all(
        abs(float(end)) <= _LARGEST for layer in layers for end in (layer.min(), layer.max())
    ):
        raise ValueError(f"image holds NaN or infinite values, or ones beyond {_LARGEST:g}")


def _as_mask(mask: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    array = as_array("mask", mask)
    if array.shape != shape:
        raise ValueError(f"mask has shape {array.shape}, but the image has shape {shape}")
    if array.dtype == bool:
        return array
    if array.dtype.kind not in "uif" or np.any((array != 0) & (array != max(array.max(), 1))):
        raise ValueError("mask must be boolean, or hold only zero and one greater value")
    return array != 0
