"""The TIFF decoder."""

from dataclasses import replace
from math import prod
from typing import Any, BinaryIO

import numpy as np
from PIL import Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffFrame, TiffPage, TiffPageSeries

from segcut._pixels import MAX_PIXELS
from segcut.io._arrays import to_uint8, unpremultiply
from segcut.io._decoded import Decoded
from segcut.io._pillow import from_pillow
from segcut.io.picture import check_size
from segcut.matting._samples import full_scale

_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_PLAIN = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB)


def decode_tiff(file: BinaryIO) -> Decoded:
    with TiffFile(file) as tiff:
        series = _only_image(tiff)
        page = series.keyframe
        check_size(page.imagewidth, page.imagelength)
        if series.size > 4 * MAX_PIXELS:
            raise ValueError(
                f"its shape {series.shape} is over the limit of {4 * MAX_PIXELS:,} samples"
            )
        check_whole(page, tiff)
        samples = np.moveaxis(series.asarray(), [series.axes.index(a) for a in "YX"], [0, 1])
        samples = samples.reshape(page.imagelength, page.imagewidth, -1)
        decoded = interpret(samples, page)
        return replace(decoded, orientation=page.tags.valueof("Orientation", 1))


def check_whole(page: TiffPage | TiffFrame, tiff: TiffFile) -> None:
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
    # tifffile would fill in the strips that are missing.
    layout: Any = page.keyframe
    has_all_strips = len(page.dataoffsets) >= prod(layout.chunked)
    is_whole = has_all_strips or sum(page.databytecounts) >= layout.nbytes
    if max(ends) > tiff.filehandle.size or not (is_whole and any(page.databytecounts)):
        raise ValueError("the file is truncated")


def full_size_series(tiff: TiffFile) -> list[TiffPageSeries]:
    """The file's images and stacks, without their thumbnails."""
    if len(tiff.pages) == 0:  # Counting them also breaks a chain of pages that runs in a circle.
        raise ValueError("the file is truncated")
    return [series for series in tiff.series if not series.keyframe.is_reduced] or tiff.series


def count_planes(images: list[TiffPageSeries]) -> int:
    """Channels may be pages of their own, but they are not planes."""
    return sum(
        prod(size for axis, size in zip(each.axes, each.shape, strict=True) if axis not in "YXSC")
        for each in images
    )


def _only_image(tiff: TiffFile) -> TiffPageSeries:
    images = full_size_series(tiff)
    if (planes := count_planes(images)) > 1:
        raise ValueError(f"it is a stack of {planes} images; save the one you want on its own")
    return images[0]


def interpret(samples: np.ndarray, page: TiffPage) -> Decoded:
    """Turn (H, W, C) samples into grey, RGB or plain channels, with any alpha last."""
    if samples.dtype.kind == "c":
        raise ValueError("its samples are complex numbers")
    kind, profile = page.photometric, page.iccprofile
    if kind == PHOTOMETRIC.PALETTE and page.colormap is not None:
        indices = samples[..., 0].astype(np.uint16)
        palette = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
        return Decoded(palette.astype(np.uint8)[indices], profile=profile, indices=indices)
    if samples.dtype == bool:
        samples = samples * np.uint8(255)

    extras = page.extrasamples
    position = next((i - len(extras) for i, extra in enumerate(extras) if extra in _ALPHA), None)
    colours, alpha = samples, []
    if position is not None:
        colours, alpha = np.delete(samples, position, axis=2), [samples[..., position]]
        if extras[position] == EXTRASAMPLE.ASSOCALPHA:
            colours = unpremultiply(np.dstack([colours, *alpha]))[..., :-1]

    if kind == PHOTOMETRIC.MINISWHITE:
        colours = full_scale(colours.dtype) - colours
    elif kind == PHOTOMETRIC.SEPARATED and colours.shape[2] == 4:
        inks = Image.frombytes("CMYK", colours.shape[1::-1], to_uint8(colours).tobytes())
        inks.info["icc_profile"] = profile
        colours, alpha = from_pillow(inks).samples, [to_uint8(plane) for plane in alpha]
    elif kind not in _PLAIN and not (kind == PHOTOMETRIC.YCBCR and page.compression in (6, 7)):
        # The JPEG codec, compressions 6 and 7, has already turned YCbCr into RGB.
        raise ValueError(f"its colours are {PHOTOMETRIC(kind).name}; save it as RGB")
    return Decoded(np.dstack([colours, *alpha]) if alpha else colours, bool(alpha), profile)
