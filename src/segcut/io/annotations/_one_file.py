"""What COCO and CSV share: one file for all images, with masks in COCO's forms."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from segcut.io.annotations._polygons import outlines
from segcut.io.annotations._rle import to_rle
from segcut.io.annotations.dataset import Annotations, Encoded, Encoder, Entry, Piece


class OneFile(Annotations):
    _places: dict[str, list[int]]
    """By an entry's name, where in the file its targets stand."""

    def encoder(self, *, polygons: bool) -> Encoder:
        return partial(_encode, polygons=polygons)

    def outputs(self, output: Path) -> list[Path]:
        return [output]

    def _in_file_order(
        self, content_of: Callable[[Entry], Any], count: int, folder: Path
    ) -> Iterator[Any]:
        """The content for each of the file's `count` objects, or None.

        Results come image by image and objects in any order, so they pass through a scratch file.
        """
        offsets = {}
        with tempfile.TemporaryFile(dir=folder) as spool:
            for entry in self.entries:
                if (contents := content_of(entry)) is not None:
                    for place, content in zip(self._places[entry.name], contents, strict=True):
                        offsets[place] = spool.tell()
                        spool.write(json.dumps(content).encode() + b"\n")
            for place in range(count):
                if place in offsets:
                    spool.seek(offsets[place])
                    yield json.loads(spool.readline())
                else:
                    yield None


def _encode(shape: tuple[int, int], pieces: Sequence[Piece | None], *, polygons: bool) -> Encoded:
    """For each piece, its segmentation and area."""

    def encode(piece: Piece) -> tuple[Any, str | None]:
        area = int(np.count_nonzero(piece.mask))
        if polygons and area:  # pycocotools fails on an empty list of polygons.
            return [[polygon.ravel().tolist() for polygon in outlines(piece)], area], None
        note = "an empty mask has no polygon, so it is written as RLE" if polygons else None
        return [to_rle(piece, shape), area], note

    return Encoded.of_each(pieces, encode)
