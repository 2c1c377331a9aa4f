"""A picture in memory."""

from dataclasses import dataclass

import numpy as np

from segcut._pixels import MAX_PIXELS
from segcut.io._arrays import full_scale


@dataclass(frozen=True, eq=False)
class Picture:
    """The pixels of an image file, the way up that a viewer shows them.

    Attributes
    ----------
    pixels : (H, W) or (H, W, C) array
        Grey, RGB or the channels of a TIFF, in the file's own depth and without alpha.
    alpha : (H, W) array or None
        Opacity, not premultiplied, in the type of `pixels`: from 0 to the type's largest
        integer, or to 1.0.
    icc_profile : bytes or None
        The colour profile that describes `pixels`.
    """

    pixels: np.ndarray
    alpha: np.ndarray | None = None
    icc_profile: bytes | None = None

    def __post_init__(self) -> None:
        pixels, alpha = self.pixels, self.alpha
        if pixels.ndim not in (2, 3) or pixels.size == 0 or pixels.dtype.kind not in "uif":
            raise ValueError(
                "pixels must be a non-empty (H, W) or (H, W, C) array of integers or floats, "
                f"not {pixels.shape} {pixels.dtype}"
            )
        if alpha is not None and (alpha.shape, alpha.dtype) != (pixels.shape[:2], pixels.dtype):
            raise ValueError(
                f"alpha must be {pixels.shape[:2]} {pixels.dtype} like the pixels, "
                f"not {alpha.shape} {alpha.dtype}"
            )

    def masked(self, mask: np.ndarray) -> "Picture":
        """The picture, transparent outside `mask` and blank there, so that nothing leaks."""
        opaque = self.pixels.dtype.type(full_scale(self.pixels.dtype))
        alpha = mask * (opaque if self.alpha is None else self.alpha)
        pixels = np.where(mask if self.pixels.ndim == 2 else mask[..., None], self.pixels, 0)
        return Picture(pixels, alpha, self.icc_profile)


def check_size(width: int, height: int) -> None:
    """Refuse a header that claims too much, before any memory is set aside for it."""
    if width * height > MAX_PIXELS:
        raise ValueError(
            f"{width} x {height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels"
        )


def profile_for(samples: np.ndarray, profile: bytes | None) -> bytes | None:
    """The profile, if its header names the colour space that the samples are in."""
    space = {1: b"GRAY", 3: b"RGB "}.get(np.atleast_3d(samples).shape[2])
    return profile if profile and profile[16:20] == space else None
