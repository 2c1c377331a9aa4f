"""COCO's run-length encoding: down the columns, and zeros first."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut.io.annotations.dataset import Piece

_NUMBER = "[P-o]{0,7}[0-O]"
_FARTHEST = 4  # Image sizes. Filling a polygon takes memory for its whole outline.


def to_rle(piece: Piece, shape: tuple[int, int]) -> dict[str, Any]:
    """What pycocotools makes of the whole mask, at the cost of the piece alone.

    >>> to_rle(Piece(np.s_[0:2, 0:2], np.array([[1, 0], [1, 1]], bool)), (2, 3))
    {'size': [2, 3], 'counts': '021O1'}
    """
    from pycocotools import mask as coco

    height, width = map(int, shape)
    top, left = (side.start for side in piece.window)
    columns, rows = np.nonzero(np.diff(piece.mask.T, prepend=False, append=False))
    changes, repeats = np.unique((columns + left) * height + rows + top, return_counts=True)
    # A run that reaches the foot of one column goes on at the head of the next.
    changes = changes[(repeats == 1) & (changes < height * width)]
    runs = np.diff(changes, prepend=0, append=height * width).tolist()
    packed = coco.frPyObjects({"size": [height, width], "counts": runs}, height, width)
    return {"size": [height, width], "counts": packed["counts"].decode()}


def from_segmentation(segmentation: Any, shape: tuple[int, int]) -> NDArray[np.bool_]:
    """Decode RLE, packed or not, or a list of polygons as x, y, x, y, ...

    pycocotools trusts its input with memory, so it sees only polygons that have been checked.
    """
    if isinstance(segmentation, list):
        segmentation = _filled(segmentation, shape)
    if tuple(segmentation["size"]) != tuple(shape):
        raise ValueError(f"the mask has shape {segmentation['size']}, and the image {shape}")
    counts = segmentation["counts"]
    runs = counts if isinstance(counts, list) else _unpacked(counts)
    if min(runs) < 0 or sum(runs) != shape[0] * shape[1]:
        raise ValueError("the mask's runs do not add up to the image's size")
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(shape, order="F")


def _filled(polygons: list[Any], shape: tuple[int, int]) -> dict[str, Any]:
    from pycocotools import mask as coco

    # It takes four numbers for a box, and they enclose nothing anyway.
    outlines = [np.array(polygon, float).ravel() for polygon in polygons if len(polygon) > 4]
    if not all(len(each) > 4 and (abs(each) <= _FARTHEST * max(shape)).all() for each in outlines):
        raise ValueError("a polygon of the mask is damaged, or lies far outside the image")
    if not outlines:
        return {"size": shape, "counts": [shape[0] * shape[1]]}
    merged = coco.merge(coco.frPyObjects([each.tolist() for each in outlines], *shape))
    return {"size": shape, "counts": merged["counts"].decode()}


def _unpacked(text: str) -> list[int]:
    """Signed numbers in groups of five bits. From the fourth on, each adds to the last but one.

    >>> _unpacked("021O1")
    [0, 2, 1, 1, 2]
    """
    if not re.fullmatch(f"(?:{_NUMBER})*+", text):
        raise ValueError("the mask's packed runs are damaged")
    runs: list[int] = []
    for number in re.findall(_NUMBER, text):
        value = sum((ord(letter) - 48) % 32 << 5 * at for at, letter in enumerate(number))
        if (ord(number[-1]) - 48) & 16:
            value -= 1 << 5 * len(number)
        runs.append(value + (runs[-2] if len(runs) > 2 else 0))
    return runs
