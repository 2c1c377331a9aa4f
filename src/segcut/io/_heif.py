"""The HEIF decoder."""

from typing import BinaryIO

import numpy as np
import pi_heif

from segcut.io._arrays import to_uint16, unpremultiply
from segcut.io._decoded import Decoded
from segcut.io.picture import check_size


def decode_heif(file: BinaryIO) -> Decoded:
    """Decode the primary image, which libheif itself turns upright."""
    image = pi_heif.open_heif(file, convert_hdr_to_8bit=False, hdr_to_16bit=False)
    check_size(*image.size)
    samples = np.array(image)
    if samples.dtype != np.uint8:
        samples = to_uint16(samples, 2 ** image.info["bit_depth"] - 1)
    if image.premultiplied_alpha:
        samples = unpremultiply(samples)
    return Decoded(samples, image.has_alpha, image.info.get("icc_profile"))
