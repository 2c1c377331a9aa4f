"""The picture inside the plain bars that video frames and screenshots often have."""

import numpy as np

from segcut._pixels import Pixels
from segcut._prompts import Window, whole

_SAMPLES = 64  # Along each line.
_RINGING = 8  # JPEG disturbs a bar by this many levels, and by more within as many pixels of it.
_SPANNED = 0.8  # The share of a bar's length along which the picture must stand out from it.


def between_bars(pixels: Pixels) -> Window:
    """The window between two opposite bars of one colour, or else the whole image.

    A margin on all four sides is no letterbox: it may be the ground behind a rectangular object.
    """
    window = list(whole(pixels.shape))
    for axis in (0, 1) if len(window) == 2 else ():
        lines = pixels.values.swapaxes(axis, 0)
        lines = lines[:, :: lines.shape[1] // _SAMPLES + 1].astype(np.float32)
        differs = np.any(np.abs(lines - lines[0, 0]) > _RINGING, axis=-1)
        held = np.flatnonzero(differs.any(axis=1))
        if len(held) <= 4 * _RINGING or held[0] == 0 or held[-1] == len(lines) - 1:
            continue
        ends = differs[[held[_RINGING], held[-1 - _RINGING]]]
        reaches_sides = differs[:, 0].any() and differs[:, -1].any()
        is_picture = np.ptp(lines[held[_RINGING] : held[-_RINGING]], axis=1).max() > 4 * _RINGING
        if ends.mean() >= _SPANNED and reaches_sides and is_picture:
            full = np.flatnonzero(differs.mean(axis=1) > 0.5)
            window[axis] = slice(int(full[0]), int(full[-1]) + 1)
    return tuple(window)
