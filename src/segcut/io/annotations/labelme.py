"""labelme: a JSON file of shapes for each image. A rectangle's mask is the shape after it."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from segcut._prompts import bounding_window, placed_in
from segcut.io.annotations import _fields as fields
from segcut.io.annotations._images import absolute
from segcut.io.annotations._png import from_png, to_png
from segcut.io.annotations._polygons import outlines
from segcut.io.annotations._rle import from_segmentation
from segcut.io.annotations._tree import FilePerImage, copy
from segcut.io.annotations.dataset import Encoded, Encoder, Entry, Piece
from segcut.io.outputs import atomic_write
from segcut.io.text import read_json


class Labelme(FilePerImage):
    format, suffixes = "labelme", (".json",)

    @staticmethod
    def recognises(file: Path) -> bool:
        return fields.has_keys(file, "shapes")

    def _read(self, file: Path, name: str, folders: list[Path]) -> Entry | None:
        document = read_json(file)
        if not isinstance(document, dict) or "shapes" not in document:
            return None
        if not isinstance(shapes := document["shapes"], list):
            raise ValueError(f'cannot read {file}: its "shapes" must be a list')
        targets = []
        for number, (place, masks) in enumerate(_rectangles(shapes), 1):
            if masks and not self._replace:
                self.kept += 1
            else:
                label, points = shapes[place].get("label") or "", shapes[place].get("points")
                targets.append(fields.target(number, label, _to_box, points))
        image, problem = self._image(file, document.get("imagePath"), folders)
        if problem and document.get("imageData"):
            problem += " (the copy in imageData is not used)"
        size = fields.recorded_size(document.get("imageWidth"), document.get("imageHeight"))
        return Entry(name, image, tuple(targets), size, problem=problem)

    def _image(self, file: Path, name: Any, folders: list[Path]) -> tuple[Path, str | None]:
        """`name` counts from the file, and may go up and then down into a folder of images."""
        path = absolute(file.parent / str(name).replace("\\", "/"))
        allowed = folders if self._images else [*folders, self._root]
        for folder in map(absolute, allowed):
            if path.is_relative_to(folder):
                image, problem = self._locate([path.relative_to(folder).as_posix()], [folder])
                if not problem:
                    return image, None
        return self._locate([name, file.stem], folders)

    def encoder(self, *, polygons: bool) -> Encoder:
        return partial(_encode, polygons=polygons)

    def _write(self, entry: Entry, content: Any, path: Path) -> None:
        if entry.image == self._root / entry.name:  # The file could not be read.
            copy(entry.image, path)
            return
        document = read_json(self._root / entry.name)
        shapes = document["shapes"]
        rectangles = list(_rectangles(shapes))
        added = zip(entry.targets, content, strict=True) if content is not None else []
        for target, outlined in reversed(list(added)):  # Backwards, so that places stay true.
            if outlined is not None:
                place, old = rectangles[int(target.id) - 1]
                shapes[place + 1 : place + 1 + len(old)] = _shapes(outlined, shapes[place], shapes)
        if entry.problem is None:
            image = entry.image.parent.resolve() / entry.image.name
            try:
                image = Path(os.path.relpath(image, path.parent.resolve()))
            except ValueError:  # No relative path leads to another drive.
                image = image.absolute()
            document["imagePath"] = image.as_posix()
        with atomic_write(path) as file:
            file.write(json.dumps(document, indent=2).encode() + b"\n")

    def _masks(self, entry: Entry, shape: tuple[int, int]) -> list[NDArray[np.bool_] | None]:
        shapes = read_json(self._root / entry.name)["shapes"] if entry.targets else []
        rectangles = list(_rectangles(shapes))
        found = (rectangles[int(target.id) - 1][1] for target in entry.targets)
        return [
            np.logical_or.reduce([_drawn(part, shape) for part in parts]) if parts else None
            for parts in found
        ]


def _kind(shape: Any) -> str:
    """Early versions knew polygons only, and did not say so."""
    if not isinstance(shape, dict):
        return ""
    return re.sub(r"\W", "", normalize("NFKC", str(shape.get("shape_type") or "polygon"))).lower()


def _rectangles(shapes: list[Any]) -> Iterator[tuple[int, list[Any]]]:
    """The place of each rectangle, and the shapes that make up its mask."""
    for place, shape in enumerate(shapes):
        if _kind(shape) == "rectangle":
            following = (shapes[at] for at in range(place + 1, len(shapes)))
            yield place, list(takewhile(partial(_is_mask_of, shape), following))


def _is_mask_of(rectangle: dict[str, Any], shape: Any) -> bool:
    if _kind(shape) not in ("mask", "polygon") or shape.get("label") != rectangle.get("label"):
        return False
    if rectangle.get("group_id") not in (None, shape.get("group_id")):
        return False
    try:
        box, inner = _to_box(rectangle.get("points")), _bounds(shape.get("points"))
    except ValueError:
        return False
    # A correction may reach past the box, so the centre decides.
    centres = [(inner[axis] + inner[axis + 2]) / 2 for axis in (0, 1)]
    return all(box[axis] - 1 <= centres[axis] <= box[axis + 2] + 1 for axis in (0, 1))


def _to_box(points: Any) -> fields.Corners:
    if not isinstance(points, list) or len(points) not in (2, 4):
        raise ValueError("a rectangle needs two or four corners")
    return _bounds(points)


def _bounds(points: Any) -> fields.Corners:
    pairs = points if isinstance(points, list) else []
    if not pairs or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise ValueError("its points must be pairs of numbers")
    x, y = ([fields.number(value) for value in axis] for axis in zip(*pairs, strict=True))
    return min(x), min(y), max(x), max(y)


def _encode(shape: tuple[int, int], pieces: Sequence[Piece | None], *, polygons: bool) -> Encoded:
    """For each piece, the points and PNG of each of its shapes."""

    def encode(piece: Piece) -> tuple[Any, str | None]:
        if not piece.mask.any():
            return [], "an empty mask has no shape"
        if polygons:
            return [[polygon.tolist(), None] for polygon in outlines(piece)], None
        tight = bounding_window(piece.mask)
        rows, columns = placed_in(tight, piece.window)
        corners = np.array([[columns.start, rows.start], [columns.stop - 1, rows.stop - 1]])
        return [[corners.tolist(), to_png(piece.mask[tight].astype(np.uint8))]], None

    return Encoded.of_each(pieces, encode)


def _shapes(outlined: list[Any], rectangle: dict[str, Any], others: list[Any]) -> list[Any]:
    """Copies of the rectangle with a new outline. Several parts need a group to be one object."""
    common = dict(rectangle)
    if len(outlined) > 1 and rectangle.get("group_id") is None:
        groups = [shape.get("group_id") for shape in others if isinstance(shape, dict)]
        common["group_id"] = 1 + max((id for id in groups if isinstance(id, int)), default=0)
    return [
        common | {"points": points, "shape_type": "mask" if png else "polygon", "mask": png}
        for points, png in outlined
    ]


def _drawn(part: dict[str, Any], shape: tuple[int, int]) -> NDArray[np.bool_]:
    if _kind(part) == "polygon":
        return from_segmentation([np.ravel(part["points"]).astype(float).tolist()], shape)
    left, top = map(int, _bounds(part["points"])[:2])
    patch = from_png(part["mask"])[max(-top, 0) :, max(-left, 0) :]
    mask = np.zeros(shape, bool)
    view = mask[max(top, 0) :, max(left, 0) :][: patch.shape[0], : patch.shape[1]]
    view[:] = patch[: view.shape[0], : view.shape[1]]
    return mask
