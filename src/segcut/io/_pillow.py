"""Decoders built on Pillow, with other sources for the deep samples that it would cut to 8 bits.

They call Pillow's format classes and not `Image.open`, whose size limit is a global setting that
belongs to the host program.
"""

import logging
import re
import struct
from contextlib import suppress
from io import SEEK_END, BytesIO
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image

from segcut.io._arrays import to_uint16
from segcut.io._decoded import Decoded
from segcut.io._switches import no_exif_warnings
from segcut.io.picture import check_size
from segcut.io.read import BEST_DEFLATE_RATIO


def decode_jpeg(file: BinaryIO) -> Decoded:
    from PIL.JpegImagePlugin import JpegImageFile

    with no_exif_warnings():
        image = JpegImageFile(file)
    return from_pillow(image)


def decode_png(file: BinaryIO) -> Decoded:
    from PIL.PngImagePlugin import PngImageFile

    depth = file.read(25)[24:]
    most_bits = 8 * BEST_DEFLATE_RATIO * file.seek(0, SEEK_END)
    file.seek(0)
    image = PngImageFile(file)
    check_size(*image.size)
    if image.width * image.height > most_bits:
        raise ValueError("the file is truncated")
    # Pillow also overlooks the transparent level of grey with fewer than 8 bits.
    if depth == b"\x10" or (image.mode in ("1", "L") and image.has_transparency_data):
        from imagecodecs import apng_decode

        logging.getLogger("imagecodecs").addFilter(_is_not_about_interlacing)
        image.load()  # It checks the file, and finds any EXIF after the pixels.
        file.seek(0)
        return _with_metadata(image, apng_decode(file.read(), index=0))
    return from_pillow(image)


def decode_webp(file: BinaryIO) -> Decoded:
    from PIL.WebPImagePlugin import WebPImageFile

    return from_pillow(WebPImageFile(file))


def decode_avif(file: BinaryIO) -> Decoded:
    from PIL.AvifImagePlugin import AvifImageFile

    data = file.read()
    with no_exif_warnings():
        image = AvifImageFile(BytesIO(data))
    # Neither library tells the bit depth, which is in the "pixel information" box.
    box = re.search(rb"pixi\0{4}.(.)", data, re.DOTALL)
    if box and (depth := ord(box[1])) > 8:
        from imagecodecs import avif_decode

        check_size(*image.size)
        return _with_metadata(image, to_uint16(avif_decode(data, index=0), 2**depth - 1))
    return from_pillow(image)


def decode_gif(file: BinaryIO) -> Decoded:
    from PIL.GifImagePlugin import GifImageFile

    return from_pillow(GifImageFile(file))


def decode_bmp(file: BinaryIO) -> Decoded:
    from PIL.BmpImagePlugin import BmpImageFile

    return from_pillow(BmpImageFile(file))


def decode_netpbm(file: BinaryIO) -> Decoded:
    from PIL.PpmImagePlugin import PpmImageFile

    image = PpmImageFile(file)
    codec, _, offset, arguments = image.tile[0]
    white = arguments[-1] if codec != "raw" and isinstance(arguments, tuple) else 255
    if image.mode != "RGB" or white <= 255:
        return from_pillow(image)
    # After the header that Pillow has parsed comes a bare array, binary or as text.
    check_size(*image.size)
    file.seek(offset)
    body, count = file.read(), image.height * image.width * 3
    samples = np.frombuffer(body, ">u2", count) if codec == "ppm" else np.array(body.split(), "u2")
    return Decoded(to_uint16(samples.reshape(image.height, image.width, 3), white))


def from_pillow(image: Image.Image) -> Decoded:
    """Load an image of any mode as grey or RGB, with alpha if it has transparency."""
    check_size(*image.size)
    indices = np.asarray(image) if image.mode == "P" else None
    if image.mode == "I":  # how Pillow holds a 16-bit PGM
        samples = np.asarray(image).astype(np.uint16)
    elif image.mode == "CMYK":
        samples = np.asarray(_cmyk_to_rgb(image))
    else:
        mode = {"1": "L", "L": "L", "LA": "L", "F": "F"}.get(image.mode, "RGB")
        mode += "A" if image.has_transparency_data else ""
        samples = np.asarray(image if image.mode == mode else image.convert(mode))
    return _with_metadata(image, samples, indices)


def _is_not_about_interlacing(record: logging.LogRecord) -> bool:
    """libpng warns of every interlaced file that imagecodecs gives it, and decodes it well."""
    return "Interlace handling" not in record.getMessage()


def _cmyk_to_rgb(image: Image.Image) -> Image.Image:
    """Convert to sRGB through the image's profile, or by the plain formula without a usable one."""
    if profile := image.info.get("icc_profile"):
        from PIL import ImageCms

        srgb = ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):
            return ImageCms.buildTransform(BytesIO(profile), srgb, "CMYK", "RGB").apply(image)
    return image.convert("RGB")


def _with_metadata(
    image: Image.Image, samples: np.ndarray, indices: np.ndarray | None = None
) -> Decoded:
    has_alpha = np.atleast_3d(samples).shape[2] in (2, 4)
    return Decoded(samples, has_alpha, image.info.get("icc_profile"), _orientation(image), indices)


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation. Like a viewer, show the picture as stored if that is unreadable."""
    with no_exif_warnings(), suppress(SyntaxError, struct.error):
        return image.getexif().get(ExifTags.Base.Orientation, 1)
    return 1
