"""Images of any numeric type, brought to the one form that every method works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array, finite_array

MAX_PIXELS = 500_000_000
_MOST_UNEVEN = 1e6  # Between the spacings of two axes.
_FEW_CHANNELS = 16


@dataclass(frozen=True, eq=False)
class Pixels:
    """A checked image or volume.

    Attributes
    ----------
    values : (*shape, channels) array of uint8 or float32
        Contiguous and read-only, on a scale from 0 to 255.
    spacing : tuple of float
        The distance between neighbours along each axis; the smallest is 1.
    """

    values: NDArray[Any]
    spacing: tuple[float, ...]

    def __post_init__(self) -> None:
        # Kernels compile once for read-only arrays, and any array can be viewed as one.
        values = np.ascontiguousarray(self.values).view()
        values.flags.writeable = False
        object.__setattr__(self, "values", values)

    def __getitem__(self, window: tuple[slice, ...]) -> "Pixels":
        return Pixels(self.values[window], self.spacing)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape[:-1]

    @property
    def rows(self) -> NDArray[Any]:
        """The values as (pixels, channels)."""
        return self.values.reshape(-1, self.values.shape[-1])


Image = ArrayLike | Pixels


def as_pixels(image: Image, spacing: Sequence[float] | None = None) -> Pixels:
    """Check an (H, W) or (H, W, C) image, or a volume with one `spacing` an axis.

    An 8-bit picture is recognised in any type: as 0 to 255, times 257, or over 255. Other data
    is stretched from its least to its greatest value, and keeps its detail as float32.
    """
    if isinstance(image, Pixels):
        return image
    if getattr(image, "mode", None) in ("P", "PA", "CMYK"):  # Pillow's, whose values are not RGB.
        image = image.convert("RGB")  # type: ignore[union-attr]
    array, steps = as_array("image", image), _relative_spacing(spacing)
    if array.dtype.kind not in "buif":
        raise ValueError(f"image must be an array of real numbers, not of {array.dtype}")
    if array.ndim == len(steps):
        array = array[..., None]
    if array.ndim != len(steps) + 1:
        raise ValueError(
            f"image has shape {array.shape}, but {len(steps)} axes and optional channels are "
            "needed; a volume says so with one spacing an axis"
        )
    if len(steps) == 2 and len(array) in (1, 3, 4) and min(array.shape[1:]) > _FEW_CHANNELS:
        raise ValueError(f"image has shape {array.shape}, but its channels must come last")
    if not array.size:
        raise ValueError(f"image is empty: its shape is {np.shape(image)}")
    if array.size // array.shape[-1] > MAX_PIXELS:
        raise ValueError(f"image has shape {array.shape[:-1]}; the limit is {MAX_PIXELS:,} pixels")
    return Pixels(_to_common_scale(array), steps)


def is_grey(pixels: NDArray[Any]) -> bool:
    """Whether all channels, along the last axis, are the same."""
    first, *others = np.moveaxis(pixels, -1, 0)
    return all(np.array_equal(first, other) for other in others)


def _relative_spacing(spacing: Sequence[float] | None) -> tuple[float, ...]:
    if spacing is None:
        return (1.0, 1.0)
    steps = finite_array("spacing", spacing).astype(float)
    if steps.shape not in ((2,), (3,)) or steps.min() <= 0:
        raise ValueError(f"spacing must be 2 or 3 positive numbers, not {spacing!r}")
    if steps.max() > _MOST_UNEVEN * steps.min():
        raise ValueError(f"spacing {spacing!r} differs by more than {_MOST_UNEVEN:,.0f} times")
    return tuple((steps / steps.min()).tolist())


def _to_common_scale(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype == np.uint8:
        return array
    low, high = float(array.min()), float(array.max())
    if not np.isfinite(high - low):
        raise ValueError("image holds NaN or infinite values")
    unit = 1 / 255 if high <= 1 else 1 if high <= 255 else 257
    if low >= 0 and high <= 65535 and (levels := _eight_bit_levels(array, unit)) is not None:
        return levels
    stretched = np.empty(array.shape, np.float32)
    for part in _parts(array):
        stretched[part] = (array[part].astype(float) - low) / (high - low or 1) * 255
    return stretched


def _eight_bit_levels(array: NDArray[Any], unit: float) -> NDArray[np.uint8] | None:
    """`array / unit` if that is whole, up to the rounding of the array's own type."""
    precision = np.finfo(array.dtype).eps if array.dtype.kind == "f" else 0
    tolerance = max(float(precision), 1e-6)
    levels = np.empty(array.shape, np.uint8)
    for part in _parts(array):
        scaled = array[part].astype(np.float32) / np.float32(unit)
        levels[part] = whole = np.rint(scaled)
        if np.any(np.abs(scaled - whole) > tolerance * whole):
            return None
    return levels


def _parts(array: NDArray[Any]) -> list[slice]:
    """Runs of rows small enough that their temporaries stay in the cache."""
    rows = max(1, (1 << 16) // array[0].size)
    return [slice(start, start + rows) for start in range(0, len(array), rows)]
