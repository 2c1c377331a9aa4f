"""Writing pictures and masks in the format that a file's extension names."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from segcut._arguments import as_array
from segcut.io.outputs import atomic_write
from segcut.io.picture import Picture, profile_for


@dataclass(frozen=True)
class _Format:
    name: str
    alpha: bool = True
    lossless: bool = True
    dtypes: tuple[str, ...] = ("uint8",)
    max_side: int = 2**31 - 1
    options: dict[str, Any] = field(default_factory=dict)  # for Pillow

    def holds(self, pixels: np.ndarray) -> bool:
        return self is _TIFF or (
            pixels.dtype.name in self.dtypes
            and np.atleast_3d(pixels).shape[2] in (1, 3)
            and max(pixels.shape[:2]) <= self.max_side
        )


_PNG = _Format("PNG", dtypes=("uint8", "uint16"), options={"compress_level": 1})
_TIFF = _Format("TIFF")
_JPEG = _Format(
    "JPEG", alpha=False, lossless=False, max_side=65500, options={"quality": 95, "subsampling": 0}
)
_WEBP = _Format(
    "WebP", max_side=16383, options={"lossless": True, "exact": True, "method": 1, "quality": 20}
)
_FORMATS = {
    ".png": _PNG,
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".webp": _WEBP,
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".bmp": _Format("BMP", alpha=False),
}


def check_format(
    path: str | PathLike[str],
    *,
    alpha: bool = False,
    mask: bool = False,
    pixels: np.ndarray | None = None,
) -> None:
    """Raise `ValueError` unless the format that `path` names can hold what is meant for it.

    Parameters
    ----------
    path : path
    alpha : bool
        Whether transparency has to be stored.
    mask : bool
        Whether the file is a mask, which has to be stored exactly.
    pixels : array, optional
        Pixels whose type, channels and size have to fit.
    """
    form = _format(path)
    if alpha and not form.alpha:
        problem = "has no transparency; give a background colour, or use .png"
    elif mask and not form.lossless:
        problem = "is lossy and would change the mask; use .png"
    elif pixels is not None and not form.holds(pixels):
        height, width, channels = np.atleast_3d(pixels).shape
        problem = (
            f"cannot hold {width} x {height} pixels of {channels}-channel {pixels.dtype.name}; "
            f"use {'.png or .tif' if _PNG.holds(pixels) else '.tif'}"
        )
    else:
        return
    raise ValueError(f"cannot write {path}: {form.name} {problem}")


def write_image(
    path: str | PathLike[str], picture: Picture, *, background: Sequence[int] | None = None
) -> None:
    """Write a picture with its depth, alpha and colour profile. Only JPEG changes the pixels.

    Parameters
    ----------
    path : path
        Ends in .png, .tif, .tiff, .webp, .jpg, .jpeg or .bmp, in any letter case.
    picture : Picture
    background : (red, green, blue) from 0 to 255, optional
        A colour to lay the picture on, which makes it opaque. JPEG and BMP need one if the
        picture has alpha.
    """
    if not isinstance(picture, Picture):
        raise ValueError(f"picture must be a Picture, not {type(picture).__name__}")
    if background is not None:
        picture = picture.laid_on(background)
    pixels, alpha = np.atleast_3d(picture.pixels), picture.alpha
    check_format(path, alpha=alpha is not None, pixels=pixels)
    form = _format(path)
    if form is _WEBP:  # has no grey
        pixels = np.broadcast_to(pixels, (*pixels.shape[:2], 3))
    profile = profile_for(pixels, picture.icc_profile)
    samples = pixels if alpha is None else np.dstack([pixels, alpha])
    samples = samples[..., 0] if samples.shape[2] == 1 else samples
    samples = np.ascontiguousarray(samples, samples.dtype.newbyteorder("="))
    with atomic_write(path) as file:
        if form is _TIFF:
            _write_tiff(file, samples, alpha is not None, profile)
        elif samples.dtype == np.uint16:
            _write_deep_png(file, samples, profile)
        else:
            from PIL import Image

            Image.fromarray(samples).save(file, form.name, icc_profile=profile, **form.options)


def write_mask(path: str | PathLike[str], mask: np.ndarray) -> None:
    """Write an (H, W) mask as 8-bit grey: 255 where it is true and 0 elsewhere."""
    check_format(path, mask=True)
    array = as_array("mask", mask)
    if array.ndim != 2 or not array.size or array.dtype.kind not in "buif":
        raise ValueError(f"mask must be (H, W) booleans, not {array.shape} {array.dtype}")
    write_image(path, Picture(array.astype(bool, copy=False) * np.uint8(255)))


def lossless_suffix(pixels: np.ndarray) -> str:
    """That of the commonest format that keeps these pixels, and transparency, exactly."""
    return ".png" if _PNG.holds(pixels) else ".tif"


def _format(path: str | PathLike[str]) -> _Format:
    if form := _FORMATS.get(Path(path).suffix.lower()):
        return form
    raise ValueError(f"cannot write {path}: the name must end in one of {', '.join(_FORMATS)}")


def _write_tiff(file: BinaryIO, samples: np.ndarray, alpha: bool, profile: bytes | None) -> None:
    import tifffile

    colours = np.atleast_3d(samples).shape[2] - alpha
    extras = ["unspecified"] * (0 if colours == 3 else colours - 1) + ["unassalpha"] * alpha
    tifffile.imwrite(
        file,
        samples,
        photometric="rgb" if colours == 3 else "minisblack",
        planarconfig="contig" if samples.ndim == 3 else None,
        extrasamples=extras,
        iccprofile=profile,
        compression="zlib",
        compressionargs={"level": 1},
        metadata=None,
    )


def _write_deep_png(file: BinaryIO, samples: np.ndarray, profile: bytes | None) -> None:
    """Pillow cannot write 16-bit colour and imagecodecs cannot add a profile, so use both."""
    from imagecodecs import png_encode
    from PIL.PngImagePlugin import putchunk

    data = png_encode(samples, level=1)
    header_end = 33  # the signature and the IHDR chunk
    file.write(data[:header_end])
    if profile:
        putchunk(file, b"iCCP", b"ICC profile\0\0" + zlib.compress(profile))
    file.write(data[header_end:])
