"""Recognising an image file by its content and handing it to a decoder."""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from segcut.io._decoded import Decoded
from segcut.io.picture import Picture

MAX_BYTES = 16 * 10**9  # The most pixels, in four channels of the deepest type.
BEST_DEFLATE_RATIO = 1032
TIFF_SIGNATURE = rb"II[*+]\0|MM\0[*+]"
# What a parser raises when it trips, with words that mean nothing to a user.
_STUMBLES = LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, struct.error

# How a file starts, and its decoder. AVIF is a kind of HEIF, so it comes first.
_SIGNATURES = [
    (rb"\xff\xd8\xff", "_pillow", "decode_jpeg"),
    (rb"\x89PNG", "_pillow", "decode_png"),
    (TIFF_SIGNATURE, "_tiff", "decode_tiff"),
    (rb"RIFF....WEBP", "_pillow", "decode_webp"),
    (rb"....ftyp(....)*avi[fs]", "_pillow", "decode_avif"),
    (rb"....ftyp(hei|hev|mif|msf)", "_heif", "decode_heif"),
    (rb"GIF8[79]a", "_pillow", "decode_gif"),
    (rb"BM", "_pillow", "decode_bmp"),
    (rb"P[1-6f]\s", "_pillow", "decode_netpbm"),
]


def read_image(path: str | PathLike[str]) -> Picture:
    """Read a JPEG, PNG, TIFF, WebP, AVIF, HEIF, GIF, BMP or Netpbm file, whatever its name.

    The picture is turned as its orientation tag says and keeps the file's bit depth.

    Raises
    ------
    ValueError
        If the file is missing, damaged, no image, a TIFF stack, or larger than `MAX_PIXELS`.
    """
    return decode(path).picture()


def decode(path: str | PathLike[str]) -> Decoded:
    """Read an image as it is stored."""
    with reading(path), Path(path).open("rb") as file:
        check_bytes(Path(path).stat().st_size, MAX_BYTES)
        return _decode(file)


def check_bytes(size: int, most: int) -> None:
    if size > most:
        raise ValueError(f"it is over the limit of {most // 10**9} GB")


@contextmanager
def reading(path: str | PathLike[str]) -> Iterator[None]:
    """Report whatever is wrong with a file as a `ValueError` that names it."""
    try:
        yield
    except (ImportError, MemoryError):
        raise  # no fault of the file
    except Exception as error:  # each codec has its own ways to complain about damage
        cause = getattr(error, "strerror", None) or str(error).strip()
        if not cause or isinstance(error, _STUMBLES):
            cause = "the file is damaged"
        raise ValueError(f"cannot read {path}: {cause}") from error


def _decode(file: BinaryIO) -> Decoded:
    if not file.seekable():
        raise ValueError("it is a pipe; save it as a file")
    start = file.read(64)
    file.seek(0)
    for signature, module, function in _SIGNATURES:
        if re.match(signature, start, re.DOTALL):
            return getattr(import_module(f"segcut.io.{module}"), function)(file)
    raise ValueError("not a JPEG, PNG, TIFF, WebP, AVIF, HEIF, GIF, BMP or Netpbm image")
