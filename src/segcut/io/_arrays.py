"""Small operations on pixel arrays that need neither SciPy nor a compiler."""

import numpy as np

from segcut.matting._samples import cast, full_scale


def to_uint8(samples: np.ndarray) -> np.ndarray:
    """Map zero to 0 and full scale to 255."""
    if samples.dtype == np.uint8:
        return samples
    scaled = np.nan_to_num(samples.astype(np.float32)) / np.float32(full_scale(samples.dtype))
    return np.rint(scaled.clip(0, 1) * 255).astype(np.uint8)


def to_uint16(samples: np.ndarray, white: int) -> np.ndarray:
    """Stretch 10-bit or other deep samples, so that `white` becomes 65535."""
    return ((samples.astype(np.uint32) * 65535 + white // 2) // white).astype(np.uint16)


def unpremultiply(samples: np.ndarray) -> np.ndarray:
    """Divide the colours by the alpha in the last channel."""
    colours, alpha = samples[..., :-1], samples[..., -1:]
    opacity = np.where(alpha > 0, alpha / full_scale(samples.dtype), 1)
    return np.dstack([cast(colours / opacity, samples.dtype), alpha])


def list_values(values: np.ndarray, limit: int = 6) -> str:
    """Name the commonest of (N,) values or (N, 3) colours, for an error message."""
    if values.ndim == 2:
        values = to_uint8(values) @ np.array([1 << 16, 1 << 8, 1])
        form = "#{:06x}"
    else:
        form = "{:g}"
    distinct, counts = np.unique(values, return_counts=True)
    commonest = np.sort(distinct[np.argsort(-counts, kind="stable")[:limit]])
    names = ", ".join(map(form.format, commonest))
    return names if len(distinct) <= limit else f"{names} and {len(distinct) - limit} more"
