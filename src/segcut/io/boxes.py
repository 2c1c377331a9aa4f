"""Reading a table of boxes."""

from os import PathLike
from pathlib import Path, PureWindowsPath

from segcut.io.annotations._table import Table
from segcut.io.read import reading
from segcut.io.text import read_text


def read_boxes(path: str | PathLike[str]) -> dict[str, tuple[float, ...]]:
    """Read a CSV file of boxes as (x0, y0, x1, y1) for each id, or else each file name's stem."""
    boxes: dict[str, tuple[float, ...]] = {}
    with reading(path):
        table = Table(read_text(Path(path)))
        ids = table.column("id")
        for row in filter(table.is_object, table.rows()):
            name = PureWindowsPath(row.cell(table.image)).stem if ids is None else row.cell(ids)
            if name in boxes:
                raise ValueError(f"it has two boxes for {name}")
            boxes[name] = table.box(row)
    return boxes
