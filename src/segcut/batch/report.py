"""A batch's report: a row an object, and a contact sheet with the least certain masks first."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from segcut import io
from segcut._prompts import Window, whole, widened
from segcut.io.outputs import atomic_write
from segcut.io.previews import displayable

_THUMBNAIL = 200  # Pixels along the longer side.
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>segcut report</title>
<style>
body { margin: 24px; background: #131417; color: #e9ebef; font: 14px/1.4 system-ui, sans-serif }
h1 { margin: 0; font-size: 22px } p, small, td + td { color: #a0a6b1 }
td { padding: 2px 16px 2px 0 }
table { margin-bottom: 20px } td:first-child { color: #ff8f8f }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(200px, 1fr)); gap: 12px }
figure { margin: 0; border-radius: 10px; background: #1e2025; overflow: hidden;
  overflow-wrap: anywhere; content-visibility: auto; contain-intrinsic-size: auto 270px }
img { display: block; width: 100%; height: 200px; object-fit: contain; background: #000 }
meter { display: block; width: 100%; height: 12px } figcaption { padding: 6px 10px 8px }
small { display: block }
</style>
"""


class Row(NamedTuple):
    """One object. `status` is a `Status`, "corrected" or "failed"."""

    image: str
    id: str
    label: str
    status: str
    uncertainty: float | None = None
    area: int | None = None
    note: str = ""

    @property
    def title(self) -> str:
        """The image, and which of its objects this is."""
        which = " ".join(filter(None, (self.label, self.id)))
        return f"{self.image} · {which}" if which else self.image


def thumbnail_name(key: str, position: int) -> str:
    return f"thumbnails/{key}-{position}.jpg"


def thumbnail(values: NDArray[Any], mask: NDArray[np.bool_], box: Window | None) -> bytes:
    """A small JPEG of the mask on its box and a margin, or on the whole image."""
    window = (
        whole(mask.shape) if box is None else widened(box, 0.08 * max(mask[box].shape), mask.shape)
    )
    shape = mask[window].shape
    every = (slice(None, None, max(max(shape) // (2 * _THUMBNAIL), 1)),) * 2
    size = [max(round(side * _THUMBNAIL / max(shape)), 1) for side in shape[::-1]]
    small, cover = (
        np.asarray(Image.fromarray(array).resize((size[0], size[1]), Image.Resampling.BOX))
        for array in (displayable(values[window][every]), mask[window][every] * np.uint8(255))
    )
    Image.fromarray(io.overlay(small, cover > 127)).save(file := BytesIO(), "JPEG", quality=80)
    return file.getvalue()


def write_table(path: Path, rows: Iterable[Row]) -> None:
    with _text_file(path, "utf-8-sig") as file:  # Spreadsheets need the mark to read UTF-8.
        writer = csv.writer(file)
        writer.writerow(Row._fields)
        writer.writerows(map(_not_a_formula, row) for row in rows)


def write_sheet(
    path: Path, name: str, failures: Iterable[Row], masks: Iterable[tuple[str, int, Row]]
) -> None:
    with _text_file(path, "utf-8") as file:
        file.write(f"{_HEAD}<h1>{escape(name)}</h1>\n<p>The least certain masks come first. ")
        file.write(
            "<code>segcut edit</code> on the output opens them in this order.</p>\n<table>\n"
        )
        for row in failures:
            file.write(f"<tr><td>Failed: {escape(row.title)}<td>{escape(row.note)}\n")
        file.write("</table>\n<main>\n")
        for key, position, row in masks:
            facts = (
                f"uncertainty {row.uncertainty:.2f}",
                row.status.removeprefix("ok"),
                row.note,
            )
            file.write(
                f'<figure><img loading="lazy" alt="" src="{thumbnail_name(key, position)}">'
                f'<figcaption><meter value="{row.uncertainty}" low="0.4" high="0.7" optimum="0">'
                "</meter>"
                f"{escape(row.title)}<small>{escape(', '.join(filter(None, facts)))}</small>"
                "</figcaption></figure>\n"
            )
        file.write("</main></html>\n")


@contextmanager
def _text_file(path: Path, encoding: str) -> Iterator[TextIO]:
    with (
        atomic_write(path) as file,
        TextIOWrapper(file, encoding, "backslashreplace", "") as text,
    ):
        yield text


def _not_a_formula(cell: Any) -> Any:
    is_risky = isinstance(cell, str) and (
        cell.lstrip()[:1] in tuple("=+-@") or cell[:1] in tuple("\t\r")
    )
    return f"'{cell}" if is_risky else cell
