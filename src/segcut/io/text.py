"""Reading a whole text file, within a limit."""

import json
from pathlib import Path
from typing import Any

from segcut.io.read import check_bytes, reading

MAX_BYTES = 4 * 10**9
_BLOCK = 2**20


def read_bytes(path: Path) -> bytearray:
    data = bytearray()
    with path.open("rb") as file:
        check_bytes(path.stat().st_size, MAX_BYTES)
        while block := file.read(_BLOCK):
            data += block
            check_bytes(len(data), MAX_BYTES)  # A pipe does not tell its size beforehand.
    return data


def read_json(path: Path) -> Any:
    with reading(path):
        try:
            # The hook returns to Python after each object, which lets Ctrl-C through.
            return json.loads(read_bytes(path), object_hook=lambda record: record)
        except RecursionError:
            raise ValueError("its JSON is nested too deeply") from None
        except json.JSONDecodeError as error:
            raise ValueError(f"it is not valid JSON: {error}") from None
        except UnicodeDecodeError:
            raise ValueError("it is not Unicode text; save it as UTF-8") from None


def read_text(path: Path) -> str:
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError("it is not UTF-8 text (perhaps UTF-16 or ANSI); save it as UTF-8")
    return text


def read_lines(path: Path) -> list[str]:
    with reading(path):
        return read_text(path).splitlines()
