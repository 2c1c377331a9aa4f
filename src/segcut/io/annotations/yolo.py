"""YOLO: a text file for each image, with a row of class and fractions for each object."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segcut.io.annotations import _fields as fields
from segcut.io.annotations._polygons import bridged, is_only_a_box, outlines
from segcut.io.annotations._rle import from_segmentation
from segcut.io.annotations._tree import FilePerImage, copy, split_at_annotations
from segcut.io.annotations.dataset import Encoded, Encoder, Entry, Piece, Target
from segcut.io.outputs import atomic_write
from segcut.io.read import reading
from segcut.io.text import read_bytes, read_lines

_ROW = re.compile(r"^[ \t]*\d+(\.0*)?([ \t,;]+-?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?){4}", re.M)
_CLASS_LIST = re.compile(r"_?(classes|labels)\.txt|.*\.(names|labels)", re.I)
_NOTES = re.compile(r"(readme|licen[cs]e|notes|requirements)\b.*", re.I)
_LARGEST = 2  # A box may overhang, but a greater fraction must be in pixels.


class _Row(NamedTuple):
    line: int
    label: str
    numbers: list[str]
    confidence: list[str]

    @property
    def has_mask(self) -> bool:
        return len(self.numbers) > 4 and not is_only_a_box(self.numbers)


class Yolo(FilePerImage):
    format, suffixes = "yolo", (".txt",)

    @staticmethod
    def recognises(file: Path) -> bool:
        return not _NOTES.fullmatch(file.name) and bool(_ROW.search(fields.glimpse(file)))

    def _prepare(self, files: list[Path]) -> None:
        self._names: dict[str, str] = {}
        above = split_at_annotations(files[0].parent.absolute())[0]
        for folder in dict.fromkeys([files[0].parent, self._root, above or self._root]):
            for file in sorted(filter(Path.is_file, folder.iterdir())):
                if _CLASS_LIST.fullmatch(file.name) and not self.recognises(file):
                    names = filter(None, map(str.strip, read_lines(file)))
                    self._names = self._names or {str(at): name for at, name in enumerate(names)}
                elif file.suffix.lower() in (".yaml", ".yml"):
                    with reading(file):
                        self._names = _yaml_names(bytes(read_bytes(file))) or self._names
                else:
                    continue
                if file.is_relative_to(self._root):
                    self._copies[file.relative_to(self._root)] = file

    def _read(self, file: Path, name: str, folders: list[Path]) -> Entry | None:
        image, problem = self._locate([file.stem], folders)
        if problem and self._source != file and not self.recognises(file):
            return None  # A README, or a list of classes or images.
        rows = _rows(read_lines(file))
        targets = tuple(self._target(number, row) for number, row in self._chosen(rows))
        self.kept += len(rows) - len(targets)
        self._copies.pop(Path(name), None)
        return Entry(name, image, targets, has_fractions=True, problem=problem)

    def _chosen(self, rows: list[_Row]) -> list[tuple[int, _Row]]:
        return [(at, row) for at, row in enumerate(rows, 1) if self._replace or not row.has_mask]

    def _target(self, number: int, row: _Row) -> Target:
        return fields.target(number, self._names.get(row.label, row.label), _to_box, row.numbers)

    def encoder(self, *, polygons: bool) -> Encoder:
        return _encode

    def _write(self, entry: Entry, content: Any, path: Path) -> None:
        if content is None:
            copy(self._root / entry.name, path)
            return
        lines = read_lines(self._root / entry.name)
        rows = _rows(lines)
        for target, points in zip(entry.targets, content, strict=True):
            if points is not None:
                row = rows[int(target.id) - 1]
                lines[row.line] = " ".join([row.label, points or _no_area(target), *row.confidence])
        with atomic_write(path) as file:
            file.writelines(f"{line}\n".encode() for line in lines)

    def _masks(self, entry: Entry, shape: tuple[int, int]) -> list[NDArray[np.bool_] | None]:
        rows = _rows(read_lines(self._root / entry.name)) if entry.targets else []
        masks: list[NDArray[np.bool_] | None] = []
        for target in entry.targets:
            numbers = rows[int(target.id) - 1].numbers
            if target.problem or len(numbers) == 4:
                masks.append(None)
            else:
                points = np.array(numbers, float).reshape(-1, 2) * shape[::-1]
                masks.append(from_segmentation([points.ravel().tolist()], shape))
        return masks


def _yaml_names(data: bytes) -> dict[str, str]:
    """The `names` of a data.yaml, which are a list or are numbered. Other YAML files have none."""
    import yaml

    if re.search(rb"^kpt_shape:", data, re.M):
        raise ValueError("its rows hold key points, so they cannot hold masks")
    try:
        settings = yaml.load(data, yaml.BaseLoader)  # All is text: a class may be called "no".
    except yaml.YAMLError:  # Names only label the report, so they are not worth a refusal.
        return {}
    names = settings.get("names") if isinstance(settings, dict) else None
    if isinstance(names, list):
        names = {str(at): name for at, name in enumerate(names)}
    if not isinstance(names, dict):
        return {}
    return {at: name for at, name in names.items() if isinstance(name, str)}


def _rows(lines: list[str]) -> list[_Row]:
    """The rows that should be objects: not blank ones, comments, or titles above the first."""
    rows: list[_Row] = []
    first = None
    for at, line in enumerate(lines):
        words = re.findall(r"[^\s;]+", line.partition("#")[0])
        words = words[0].split(",") if len(words) == 1 else words
        if not any(words):
            continue
        label, *numbers = [word.rstrip(",").replace(",", ".") for word in words]
        numeric = sum(bool(re.match(r"-?\.?\d", word)) for word in numbers)
        if first is None and (label.isdigit() or numeric >= 4):
            first = len(rows)
        count = len(numbers) // 2 * 2 if len(numbers) > 4 else len(numbers)
        rows.append(_Row(at, label, numbers[:count], numbers[count:]))
    return rows[first:]


def _to_box(words: list[str]) -> fields.Corners:
    numbers = [fields.number(word) for word in words]
    if any(abs(number) > _LARGEST for number in numbers):
        raise ValueError(f"{max(numbers, key=abs):g} is no fraction of the image's size")
    if len(numbers) <= 4:
        return fields.from_centre(numbers)
    x, y = numbers[::2], numbers[1::2]
    return min(x), min(y), max(x), max(y)


def _encode(shape: tuple[int, int], pieces: Sequence[Piece | None]) -> Encoded:
    def encode(piece: Piece) -> tuple[str, str | None]:
        if not (polygons := outlines(piece)):
            return "", "an empty mask is written as a polygon of no area that spans the box"
        note = f"its {len(polygons)} parts are joined by bridges of no width"
        return _text(bridged(polygons) / shape[::-1]), note if len(polygons) > 1 else None

    return Encoded.of_each(pieces, encode)


def _no_area(target: Target) -> str:
    """Along two sides of the box and back: trainers misread a box row among segment rows."""
    x0, y0, x1, y1 = target.box
    return _text(np.clip([x0, y0, x1, y0, x1, y1, x1, y0], 0, 1))


def _text(fractions: NDArray[np.float64]) -> str:
    return " ".join(f"{fraction:.7f}" for fraction in fractions.ravel().tolist())
