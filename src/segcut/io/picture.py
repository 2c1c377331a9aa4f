"""A picture in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from segcut._display import as_png, shown_part
from segcut._pixels import MAX_PIXELS
from segcut._prompts import BACKGROUND, confined
from segcut.matting.layers import cut_layers, lay_on
from segcut.methods.segmentation import Segmentation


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

    def laid_on(self, background: Sequence[int]) -> "Picture":
        """The picture on a (red, green, blue) colour from 0 to 255, with no alpha left."""
        return self._with(lay_on(np.atleast_3d(self.pixels), self.alpha, background), None)

    def seeds(self, strokes: np.ndarray | None = None) -> np.ndarray | None:
        """The strokes, with the transparent pixels that they leave unmarked as background."""
        if self.alpha is None:
            return strokes
        return confined(
            np.zeros(self.alpha.shape, np.uint8) if strokes is None else strokes, self.alpha > 0
        )

    def visible(self, result: Segmentation) -> Segmentation:
        """The result, with the transparent pixels as background."""
        if self.alpha is None:
            return result
        labels = np.where(self.alpha > 0, result.labels, np.uint8(BACKGROUND))
        several = None if result.label_map is None else labels
        return replace(result, mask=labels > BACKGROUND, label_map=several)

    def _repr_png_(self) -> bytes:
        from segcut.io.previews import displayable

        shown = shown_part(np.atleast_3d(self.pixels)[..., 0])
        small = Picture(self.pixels[shown], None if self.alpha is None else self.alpha[shown])
        return as_png(displayable(small.laid_on((255, 255, 255)).pixels))

    def _with(self, pixels: np.ndarray, alpha: np.ndarray | None) -> "Picture":
        """New (H, W, C) pixels, with the profile if it still describes them."""
        profile = profile_for(pixels, self.icc_profile)
        return Picture(pixels[..., 0] if pixels.shape[2] == 1 else pixels, alpha, profile)


def cut_out(
    picture: Picture,
    mask: np.ndarray,
    *,
    trim: bool = False,
    pad: int = 0,
    background: Sequence[int] | None = None,
) -> Picture:
    """`segcut.cutout` for a picture, which keeps its channels and its colour profile.

    With a `background` the result has no alpha, and grey becomes RGB if that colour has a hue.
    """
    pixels = np.atleast_3d(picture.pixels)
    pixels, alpha = cut_layers(pixels, mask, alpha=picture.alpha, trim=trim, pad=pad)
    result = picture._with(pixels, alpha)
    return result if background is None else result.laid_on(background)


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
