"""A selection's steps and their results as JSON."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from segcut.io.outputs import atomic_write
from segcut.selection._actions import Record
from segcut.selection._results import checked_step

_FORMAT, _VERSION = "segcut-selection", 1
MAX_BYTES = 100_000_000


def as_bytes(
    shape: Sequence[int],
    steps: list[Record],
    spacing: Sequence[float] = (1.0, 1.0),
    *,
    model: str | None = None,
) -> bytes:
    content = {"format": _FORMAT, "version": _VERSION, "shape": shape, "spacing": spacing}
    if model:
        content["model"] = model
    text = json.dumps(content | {"steps": steps}, separators=(",", ":"))
    if len(text) >= MAX_BYTES:  # It could not be opened again.
        raise ValueError(f"the selection is over the limit of {MAX_BYTES // 10**6} MB for a file")
    return f"{text}\n".encode()


def write(path: str | PathLike[str], *content: Any, model: str | None = None) -> None:
    """Store what `as_bytes` makes of `content`."""
    with atomic_write(path) as file:
        file.write(as_bytes(*content, model=model))


def read(path: str | PathLike[str]) -> dict[str, Any]:
    if Path(path).stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
    return parse(Path(path).read_bytes())


def parse(data: bytes) -> dict[str, Any]:
    try:
        content = json.loads(data)
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error})") from None
    if not isinstance(content, dict) or content.get("format") != _FORMAT:
        raise ValueError("it is not a segcut selection")
    if content["version"] != _VERSION:
        raise ValueError(f"it has version {content['version']!r}; this segcut reads {_VERSION}")
    return content


def steps_for(content: dict[str, Any], shape: tuple[int, ...]) -> list[Record]:
    """A file's steps, checked against an image."""
    if (own := tuple(content["shape"])) != shape:
        raise ValueError(f"it is for shape {own}, not {shape}")
    return [checked_step(step, shape) for step in content["steps"]]


@contextmanager
def blamed(name: str | PathLike[str]) -> Iterator[None]:
    """Name a file in whatever goes wrong with its content."""
    try:
        yield
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"cannot open {name}: it is damaged ({error!r})") from None
    except (ValueError, OSError) as error:
        raise ValueError(f"cannot open {name}: {error}") from None
