"""Values that every format holds: numbers, boxes, sizes and names."""

import math
import reprlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from segcut.io.annotations.dataset import Target
from segcut.io.read import reading
from segcut.io.text import read_bytes, read_json

Corners = tuple[float, float, float, float]


def glimpse(path: Path) -> str:
    """The ASCII at a file's start: enough to tell what a file is meant to be, even a bad one."""
    try:
        with path.open("rb") as file:
            return file.read(2**14).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return ""


def has_keys(path: Path, *keys: str) -> bool:
    """Whether a file is a JSON object with these keys, or a damaged one with the first."""
    try:
        with reading(path):  # Searching is much quicker than parsing. The zeros are UTF-16's.
            if f'"{keys[0]}"'.encode() not in read_bytes(path).replace(b"\0", b""):
                return False
        document = read_json(path)
    except ValueError:
        return f'"{keys[0]}"' in glimpse(path)
    return isinstance(document, dict) and all(key in document for key in keys)


def number(value: Any) -> float:
    """A finite number, which may be text with a decimal comma."""
    try:
        result = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if isinstance(value, bool) or not math.isfinite(result):
        raise ValueError(f"{reprlib.repr(value)} is not a number")
    return result


def four_numbers(values: Any) -> Corners:
    if not isinstance(values, list | tuple) or len(values) != 4:
        raise ValueError(f"it needs four numbers, not {reprlib.repr(values)}")
    first, second, third, fourth = map(number, values)
    return first, second, third, fourth


def from_corners(values: Any) -> Corners:
    """A box from two opposite corners."""
    x0, y0, x1, y1 = four_numbers(values)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def from_origin(values: Any) -> Corners:
    """A box from x, y, width and height."""
    x, y, width, height = four_numbers(values)
    # Without rounding, a sum could pass a whole number by a hair, and the box gain a pixel.
    return from_corners((x, y, round(x + width, 9), round(y + height, 9)))


def from_centre(values: Any) -> Corners:
    """A box from its centre, width and height."""
    x, y, width, height = four_numbers(values)
    return from_origin((round(x - width / 2, 9), round(y - height / 2, 9), width, height))


def target(id: object, label: object, to_box: Callable[[Any], Corners], values: Any) -> Target:
    """An object with the box that `values` give, or with the reason why they give none."""
    try:
        return Target(str(id), str(label), to_box(values))
    except ValueError as error:
        return unusable(id, label, f"bad box: {error}")


def unusable(id: object, label: object, problem: str) -> Target:
    return Target(str(id), str(label), (0, 0, 0, 0), problem)


def recorded_size(width: Any, height: Any) -> tuple[float, float] | None:
    """Tools that do not know the size leave it out, or write zeros."""
    try:
        size = number(width), number(height)
    except ValueError:
        return None
    return size if min(size) > 0 else None


def unused(name: str, taken: Collection[str], key: Callable[[str], str] = str) -> str:
    """`name`, with a number if its `key` is taken."""
    candidate, count = name, 1
    while key(candidate) in taken:
        count = count + 1 if count < 9 else max(count + 1, len(taken))  # Never a long search.
        candidate = f"{name}-{count}"
    return candidate


def only_one(
    source: Path, files: list[Path], recognises: Callable[[Path], bool], kind: str
) -> Path:
    """For formats that keep a whole data set in one file."""
    if len(files) > 1:
        files = list(filter(recognises, files))
    if not files:
        raise ValueError(f"{source} holds no {kind}")
    if len(files) > 1:
        raise ValueError(
            f"{source} holds more than one {kind}, such as {files[0]} and {files[1]}: name one"
        )
    return files[0]
