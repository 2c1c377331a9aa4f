"""Printing scores."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from segcut.cli._terminal import printable

Rows = dict[str, dict[str, float]]

_HEADINGS = {"iou": "IoU", "pri": "PRI", "vi": "VI", "box_error": "Box error"}


def print_table(images: Rows, totals: Rows) -> None:
    """A row an image, and the totals if there are several. The first total names the columns."""
    scores = list(next(iter(totals.values())))
    columns = [Column(_HEADINGS.get(key, key.title()), justify="right") for key in scores]
    table = Table("Image", *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for rows in images, totals if len(images) > 1 else {}:
        for name, row in rows.items():
            shown = Text(printable(name))  # Never read as markup.
            table.add_row(shown, *(f"{row[key]:.4f}" if key in row else "" for key in scores))
        table.add_section()
    Console(width=10_000).print(table)  # A narrow terminal must not cut digits off.
