"""A CSV file with a row for each box, which gains a column of masks in COCO's form."""

import codecs
import csv
import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut.io.annotations import _fields as fields
from segcut.io.annotations._images import NO_IMAGE, ImageFinder
from segcut.io.annotations._one_file import OneFile
from segcut.io.annotations._rle import from_segmentation
from segcut.io.annotations._table import Row, Table
from segcut.io.annotations.dataset import Entry, Target
from segcut.io.outputs import atomic_write, check_outputs
from segcut.io.read import reading
from segcut.io.text import read_text

_COLUMN = "segmentation"


class CsvBoxes(OneFile):
    format, suffixes = "csv", (".csv", ".tsv")

    @staticmethod
    def recognises(file: Path) -> bool:
        try:
            Table(fields.glimpse(file))
        except ValueError:
            return False
        return True

    def __init__(
        self, source: Path, files: list[Path], *, images: Path | None, replace: bool
    ) -> None:
        file = fields.only_one(source, files, self.recognises, "table of boxes")
        with reading(file):
            self._table = table = Table(read_text(file))
            self._rows = list(table.rows())
        self.files, self.entries = [file], []
        self._mask_column = table.column(_COLUMN)
        finder = ImageFinder()
        folders = [images] if images else finder.around(file.parent)
        find = cache(partial(finder.find, folders=folders))
        # One image may be spelled in several ways. Those that are missing go by their problem.
        groups: dict[Path | str, dict[int, Target]] = defaultdict(dict)
        objects = ((at, row) for at, row in enumerate(self._rows) if table.is_object(row))
        for number, (place, row) in enumerate(objects, 1):
            if row.cell(self._mask_column) not in ("", "[]") and not replace:
                self.kept += 1
                continue
            try:
                image: Path | str = find(row.cell(table.image))
            except ValueError as error:
                image = str(error)
            groups[image][place] = self._target(number, row)
        targets = [target for group in groups.values() for target in group.values()]
        has_fractions = _are_fractions([t.box for t in targets if not t.problem])
        self._places: dict[str, list[int]] = {}
        for image, group in groups.items():
            first, size = self._rows[min(group)], None
            name = fields.unused(first.cell(table.image) or f"line {first.line}", self._places)
            self._places[name] = list(group)
            with suppress(ValueError):
                size = table.size(first)
            path, problem = (NO_IMAGE, image) if isinstance(image, str) else (image, None)
            self.entries.append(Entry(name, path, (*group.values(),), size, has_fractions, problem))

    def _target(self, number: int, row: Row) -> Target:
        id, label = row.cell(self._table.id) or str(number), row.cell(self._table.label)
        try:
            return Target(id, label, self._table.box(row))
        except ValueError as error:
            return fields.unusable(id, label, str(error))

    def write(self, output: Path, content_of: Callable[[Entry], Any]) -> None:
        check_outputs([output], self.files)
        contents = self._in_file_order(content_of, len(self._rows), output.parent)
        with self.files[0].open("rb") as original, atomic_write(output) as file:
            if original.read(3) == codecs.BOM_UTF8:  # Spreadsheets need it to show accents.
                file.write(codecs.BOM_UTF8)
            for row, content in zip(self._rows, contents, strict=True):
                file.write(self._updated(row, content).encode())

    def _updated(self, row: Row, content: Any) -> str:
        header = self._table.header
        if content is not None:  # It starts with a bracket, so no spreadsheet sees a formula.
            cell = json.dumps(content[0], separators=(",", ":"), sort_keys=True)
        elif self._mask_column is None and row.line >= header.line and row.cells:
            cell = _COLUMN if row.cells == header.cells else ""
        else:
            return row.text
        text = row.text.rstrip("\r\n")
        end = row.text[len(text) :]
        column = len(header.cells) if self._mask_column is None else self._mask_column
        if len(row.cells) <= column:
            padding = [""] * (column + 1 - len(row.cells))
            return text + self._joined([*padding, cell]) + end
        rest = row.cells[column + (self._mask_column is not None) :]
        return self._joined([*row.cells[:column], cell, *rest]) + end

    def _joined(self, cells: list[str]) -> str:
        line = StringIO()
        csv.writer(line, delimiter=self._table.delimiter).writerow(cells)
        return line.getvalue().removesuffix("\r\n")

    def _masks(self, entry: Entry, shape: tuple[int, int]) -> list[NDArray[np.bool_] | None]:
        cells = (self._rows[place].cell(self._mask_column) for place in self._places[entry.name])
        return [from_segmentation(json.loads(cell), shape) if cell else None for cell in cells]


def _are_fractions(boxes: list[fields.Corners]) -> bool:
    """In pixels, every box would lie within the image's first two."""
    return bool(boxes and np.max(boxes) < 2 and np.any(np.mod(boxes, 1)))
