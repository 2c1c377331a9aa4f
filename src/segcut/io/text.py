"""Reading a whole text file, within a limit."""

import json
from pathlib import Path
from typing import Any

from segcut.io.read import reading

MAX_BYTES = 4 * 10**9
_BLOCK = 2**24


def read_bytes(path: Path) -> bytearray:
    data = bytearray()
    with path.open("rb") as file:
        size = path.stat().st_size  # A pipe has none.
        while max(size, len(data)) <= MAX_BYTES:
            if not (block := file.read(min(size + 1, _BLOCK) if size else _BLOCK)):
                return data
            data += block
    raise ValueError(f"it is over the limit of {MAX_BYTES // 10**9} GB")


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
