"""Pascal VOC: an XML file for each image, and masks as palette PNGs beside their folder."""

import base64
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path, PureWindowsPath
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from segcut.io.annotations import _fields as fields
from segcut.io.annotations._images import folded
from segcut.io.annotations._png import from_png, to_png
from segcut.io.annotations._tree import Tree, copy, split_at_annotations
from segcut.io.annotations._xml import read_xml, text_of
from segcut.io.annotations.dataset import Encoded, Encoder, Entry, Piece, Target
from segcut.io.labels import read_labels
from segcut.io.outputs import atomic_write
from segcut.io.read import read_image
from segcut.io.text import read_lines

CLASSES = (
    *("aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair", "cow"),
    *("diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa"),
    *("train", "tvmonitor"),
)
# The bits of an index are dealt in turn to red, green and blue, from their highest bit down.
PALETTE = bytes(
    sum((index >> (3 * turn + channel) & 1) << (7 - turn) for turn in range(3))
    for index in range(256)
    for channel in range(3)
)
_MOST = 254  # Index 0 is the background, and 255 is "ignore".
_MASK_FOLDERS = "SegmentationObject", "SegmentationClass"
_LABEL_MAP = "labelmap.txt"


class Voc(Tree):
    format, suffixes = "voc", (".xml",)

    @staticmethod
    def recognises(file: Path) -> bool:
        return bool(re.search(r"<(\w+:)?annotation[\s>]", fields.glimpse(file), re.I))

    def _prepare(self, files: list[Path]) -> None:
        self._labels: set[str] = set()
        self._listed: list[str] = []
        self._old_masks: dict[str, list[Path]] = {}
        self._places: dict[str, tuple[Path, Path]] = {}  # Above and below Annotations/, no suffix.
        self._taken: set[str] = set()
        above = split_at_annotations(files[0].parent.absolute())[0]
        if (label_map := (above or self._root) / _LABEL_MAP).is_file():
            names = (line.partition(":")[0].strip() for line in read_lines(label_map))
            self._listed = [name for name in names if name and not name.startswith("#")][1:]
        for image_sets in self._finder.subfolders([self._root], ["ImageSets"]):
            for file in sorted(image_sets.rglob("*.txt")):
                self._copies[file.relative_to(self._root)] = file

    def _read(self, file: Path, name: str, folders: list[Path]) -> Entry | None:
        self._reserve_place(name)
        root = read_xml(file)
        if root.tag != "annotation":
            return None
        targets = tuple(_target(*item) for item in enumerate(root.findall("object"), 1))
        self._labels.update(target.label for target in targets if not target.problem)
        self._old_masks[name] = _masks_beside(file)
        if self._old_masks[name][0].is_file() and not self._replace:
            self.kept += len(targets)
            targets = ()
        # Renaming files leaves <filename> behind, so the file's own name comes first.
        recorded = text_of(root, "filename") or text_of(root, "path")
        agree = folded(PureWindowsPath(recorded).stem) == folded(file.stem)
        names = [recorded, file.stem] if agree else [file.stem, recorded]
        image, problem = self._locate(names, folders)
        if len(targets) > _MOST:
            problem = f"it has {len(targets)} objects, and a VOC mask holds {_MOST}"
        size = fields.recorded_size(text_of(root, "size/width"), text_of(root, "size/height"))
        return Entry(name, image, targets, size, problem=problem)

    def _reserve_place(self, name: str) -> None:
        file = Path(name)
        above, below = split_at_annotations(file.parent)
        above, below = (Path(), file.parent) if above is None else (above, below)
        stem = fields.unused(file.stem, self._taken, lambda stem: folded(f"{above / below}/{stem}"))
        self._taken.add(folded(f"{above / below}/{stem}"))
        self._places[name] = above, below / stem

    def classes(self) -> list[str]:
        """The names of the indices from 1."""
        standard = CLASSES if self._labels and set(map(folded, self._labels)) <= {*CLASSES} else ()
        known = self._listed or list(standard)
        seen = set(map(folded, known))
        others = {folded(label): label for label in sorted(self._labels, reverse=True)}
        names = known + [others[key] for key in sorted(others) if key not in seen]
        if len(names) > _MOST:
            raise ValueError(f"{self._source} has {len(names)} classes; a VOC mask holds {_MOST}")
        return names

    def encoder(self, *, polygons: bool) -> Encoder:
        self.classes()  # Too many are refused before any work is done.
        return _encode

    def _paths(self, entry: Entry, output: Path) -> list[Path]:
        above, below = self._places[entry.name]
        masks = [output / above / folder / f"{below}.png" for folder in _MASK_FOLDERS]
        return [output / above / "Annotations" / f"{below}.xml", *masks]

    def outputs(self, output: Path) -> list[Path]:
        paths = [path for entry in self.entries for path in self._paths(entry, output)]
        return [*paths, *(output / place for place in self._copies), output / _LABEL_MAP]

    def write(self, output: Path, content_of: Callable[[Entry], Any]) -> None:
        names = ["background", *self.classes()]
        index_of = {folded(name): index for index, name in enumerate(names)}
        self._make_room(output, [path for masks in self._old_masks.values() for path in masks])
        for entry in self.entries:
            annotation, *masks = self._paths(entry, output)
            copy(self._root / entry.name, annotation)
            self._write_masks(entry, content_of(entry), masks, index_of)
        for place, original in self._copies.items():
            copy(original, output / place)
        with atomic_write(output / _LABEL_MAP) as file:
            file.write(b"# label:color_rgb:parts:actions\n")
            for index, name in enumerate(names):
                color = ",".join(map(str, PALETTE[3 * index : 3 * index + 3]))
                file.write(f"{name}:{color}::\n".encode())

    def _write_masks(
        self, entry: Entry, objects: str | None, paths: list[Path], index_of: dict[str, int]
    ) -> None:
        old_masks = self._old_masks.get(entry.name, [])
        is_kept = bool(old_masks) and old_masks[0].is_file() and not self._replace
        if objects is None and not (is_kept or entry.targets or entry.problem):
            with suppress(ValueError):  # An image without objects is all background.
                objects = to_png(
                    np.zeros(read_image(entry.image).pixels.shape[:2], np.uint8), PALETTE
                )
        if is_kept or objects is None:
            for path, old in zip_longest(paths, old_masks):
                if old and old.is_file():
                    copy(old, path)
                else:
                    path.unlink(missing_ok=True)  # An earlier run's.
            return
        lookup = [0, *(index_of.get(folded(target.label), 0) for target in entry.targets)]
        classes = to_png(np.array(lookup, np.uint8)[from_png(objects)], PALETTE)
        for png, path in zip((objects, classes), paths, strict=True):
            with atomic_write(path) as file:
                file.write(base64.b64decode(png))

    def _masks(self, entry: Entry, shape: tuple[int, int]) -> list[NDArray[np.bool_] | None]:
        if not entry.targets or not (file := self._old_masks[entry.name][0]).is_file():
            return [None] * len(entry.targets)
        objects = read_labels(file)
        return [objects == int(target.id) for target in entry.targets]


def _target(number: int, element: Element) -> Target:
    corners = [text_of(element, f"bndbox/{tag}") for tag in ("xmin", "ymin", "xmax", "ymax")]
    label = " ".join(text_of(element, "name").split()) or "unnamed"
    if not all(corners):
        return fields.unusable(number, label, "it has no <bndbox> with xmin, ymin, xmax and ymax")
    return fields.target(number, label, _from_one_based, corners)


def _from_one_based(values: Any) -> fields.Corners:
    """Both ends are inside the box. A zero, which some tools write, is the first pixel too."""
    x0, y0, x1, y1 = fields.from_corners(values)
    return max(x0 - 1, 0), max(y0 - 1, 0), x1, y1


def _masks_beside(file: Path) -> list[Path]:
    above, below = split_at_annotations(file.parent.absolute())
    return [(above or file.parent) / name / below / f"{file.stem}.png" for name in _MASK_FOLDERS]


def _encode(shape: tuple[int, int], pieces: Sequence[Piece | None]) -> Encoded:
    if len(pieces) > _MOST:
        raise ValueError(f"a VOC mask holds {_MOST} objects, not {len(pieces)}")
    objects = np.zeros(shape, np.uint8)
    for index, piece in enumerate(pieces, 1):
        if piece is not None:
            objects[piece.window][piece.mask] = index
    return Encoded(to_png(objects, PALETTE), [None] * len(pieces))
