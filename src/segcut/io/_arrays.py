"""Small operations on pixel arrays that need neither SciPy nor a compiler."""

from functools import reduce

import numpy as np

from segcut.matting._samples import cast, full_scale


def to_uint8(samples: np.ndarray) -> np.ndarray:
    """Map zero to 0 and full scale to 255."""
    if samples.dtype == np.uint8:
        return samples
    white = full_scale(samples.dtype)
    scaled = np.nan_to_num(samples.clip(0, white).astype(np.float32)) / np.float32(white)
    return np.rint(scaled * 255).astype(np.uint8)


def to_uint16(samples: np.ndarray, white: int) -> np.ndarray:
    """Stretch 10-bit or other deep samples, so that `white` becomes 65535."""
    return ((samples.astype(np.uint32) * 65535 + white // 2) // white).astype(np.uint16)


def unpremultiply(samples: np.ndarray) -> np.ndarray:
    """Divide the colours by the alpha in the last channel."""
    colours, alpha = samples[..., :-1], samples[..., -1:]
    opacity = np.where(alpha > 0, alpha / full_scale(samples.dtype), 1)
    return np.dstack([cast(colours / opacity, samples.dtype), alpha])


def extremes(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's least and greatest channel. NumPy is slow to reduce along so short an axis."""
    planes = np.moveaxis(pixels, -1, 0)
    return reduce(np.minimum, planes), reduce(np.maximum, planes)


def packed(colours: np.ndarray) -> np.ndarray:
    """8-bit RGB as numbers 0xRRGGBB."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    return (red.astype(np.int32) << 8 | green) << 8 | blue


def list_values(values: np.ndarray, limit: int = 6) -> str:
    """Name the commonest of (N,) values or (N, 3) colours, for an error message."""
    if values.ndim == 2:
        values = packed(to_uint8(values))
        form = "#{:06x}"
    else:
        form = "{:g}"
    distinct, counts = np.unique(values, return_counts=True)
    commonest = np.sort(distinct[np.argsort(-counts, kind="stable")[:limit]])
    names = ", ".join(map(form.format, commonest))
    return names if len(distinct) <= limit else f"{names} and {len(distinct) - limit} more"
