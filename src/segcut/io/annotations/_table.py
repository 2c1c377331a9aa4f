"""A table of boxes as a spreadsheet saves it: finding its header, columns and numbers."""

import csv
import re
from collections.abc import Iterator
from functools import cached_property
from io import StringIO
from typing import NamedTuple

from segcut.io._switches import long_csv_cells
from segcut.io.annotations import _fields as fields

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 30  # The header is sought this far down.
_IMAGE = "filename file imagepath imagefile imagename image imgpath imgname img filepath path photo"
_IMAGE += " imageid id name"
_LABEL = "label class classname labelname category categoryname classid categoryid name"
_GROUPED = re.compile(r"-?[1-9]\d?[.,]\d{3}")  # No image is 100,000 pixels wide.
_WIDTH, _HEIGHT = "w width", "h height"
_LAYOUTS = [
    (fields.from_corners, ("xmin minx", "ymin miny", "xmax maxx", "ymax maxy")),
    (fields.from_corners, ("x0", "y0", "x1", "y1")),
    (fields.from_corners, ("x1", "y1", "x2", "y2")),
    (fields.from_corners, ("left", "top", "right", "bottom")),
    (fields.from_origin, ("x xmin left x0 x1", "y ymin top y0 y1", _WIDTH, _HEIGHT)),
    (
        fields.from_centre,
        (
            "cx xc xcenter xcentre centerx centrex",
            "cy yc ycenter ycentre centery centrey",
            _WIDTH,
            _HEIGHT,
        ),
    ),
]


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str
    """As it stands in the file, with its line end."""

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


class Table:
    """Raises ValueError if no header names an image and a box."""

    def __init__(self, text: str) -> None:
        self._lines = list(StringIO(text, newline=""))
        self.delimiter, self.header = self._find_header()
        self.label = self.column(_LABEL, but=self.image)
        self.id = self.column("id objectid annotationid boxid", but=self.image)

    def _find_header(self) -> tuple[str, Row]:
        for delimiter in _DELIMITERS:
            for row in _split(self._lines[:_TITLE_ROWS], delimiter, strict=False):
                self._names = [_plain(cell) for cell in row.cells]
                self.image = self.column(_IMAGE)
                for self._to_box, names in _LAYOUTS:
                    self._box = [self.column(choices, ("bbox", "box", "")) for choices in names]
                    if None not in (self.image, *self._box):
                        return delimiter, row
        raise ValueError(
            "its header must name the columns: the image (filename, image or id), and the box "
            "(xmin, ymin, xmax, ymax; x0, y0, x1, y1; or x, y, width, height)"
        )

    def column(
        self, choices: str, prefixes: tuple[str, ...] = ("",), but: int | None = None
    ) -> int | None:
        """The column with the first of these names that is there."""
        for name in (prefix + choice for prefix in prefixes for choice in choices.split()):
            if name in self._names and self._names.index(name) != but:
                return self._names.index(name)
        return None

    def rows(self) -> Iterator[Row]:
        """Every row of the file."""
        return _split(self._lines, self.delimiter, strict=True)

    def is_object(self, row: Row) -> bool:
        """Titles, blank rows, repeated headers and images without a box are none."""
        return (
            row.line > self.header.line
            and any(map(row.cell, self._box))
            and row.cells != self.header.cells
        )

    def box(self, row: Row) -> fields.Corners:
        try:
            if any(cell.strip() for cell in row.cells[len(self.header.cells) :]):
                raise ValueError("it has more cells than the header")
            return self._to_box([self._unambiguous(row.cell(column)) for column in self._box])
        except ValueError as error:
            raise ValueError(f"line {row.line} needs four numbers: {error}") from None

    def size(self, row: Row) -> tuple[float, float] | None:
        """The image's. Plain `width` and `height` are the box's, if they fit that."""
        columns = [self.column(name, ("image", "img", "")) for name in ("width", "height")]
        size = fields.recorded_size(*(self._unambiguous(row.cell(at)) for at in columns))
        if size is None or set(columns) & set(self._box):
            return None
        x0, y0, x1, y1 = self.box(row)
        return None if max(abs(x1 - x0 - size[0]), abs(y1 - y0 - size[1])) <= 1 else size

    def _unambiguous(self, cell: str) -> str:
        if _GROUPED.fullmatch(cell) and cell[-4] == self._grouping_mark:
            whole = cell.replace(cell[-4], "")
            raise ValueError(f"{cell} could be a decimal or {whole}; save without digit grouping")
        return cell

    @cached_property
    def _grouping_mark(self) -> str | None:
        """The mark that is unusual with this delimiter, unless a box shows it to be decimal."""
        mark = "." if self.delimiter == ";" else ","
        cells = (row.cell(at) for row in filter(self.is_object, self.rows()) for at in self._box)
        decimal = re.compile(rf"-?\d*[{mark}]\d+")
        is_decimal = any(decimal.fullmatch(cell) and not _GROUPED.fullmatch(cell) for cell in cells)
        return None if is_decimal else mark


def _plain(heading: str) -> str:
    """Without case, punctuation, or a unit in brackets."""
    return re.sub(r"[(\[].*|[\W_]", "", heading).lower()


def _split(lines: list[str], delimiter: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 0
    while True:
        try:
            with long_csv_cells():  # They may hold masks.
                cells = next(reader, None)
        except csv.Error as error:
            raise ValueError(f"line {start + 1} has a stray quote: {error}") from None
        if cells is None:
            return
        yield Row(start + 1, cells, "".join(lines[start : reader.line_num]))
        start = reader.line_num
