"""What a batch is asked to do, which is kept with its report."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from dataclasses import replace as with_fields
from numbers import Integral
from pathlib import Path
from typing import Any

from segcut._arguments import checked_choice
from segcut.io.annotations import FORMATS
from segcut.io.outputs import atomic_write, check_outputs
from segcut.io.read import reading
from segcut.io.text import read_json

PROGRESS = "progress.sqlite"
_FORMAT, _VERSION = "segcut-batch", 1
_INPUTS = "source", "images", "strokes", "priors", "selections"
_FLAGS = "polygons", "replace", "masks", "trim"
_REPORT = "-report"


@dataclass(frozen=True)
class Job:
    """The arguments of `run` that decide the output."""

    source: Path
    output: Path
    images: Path | None = None
    format: str | None = None
    polygons: bool = False
    replace: bool = False
    strokes: Path | None = None
    priors: Path | None = None
    selections: Path | None = None
    masks: bool = False
    trim: bool = False
    pad: int = 0
    background: Sequence[int] | None = None
    model: str | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            checked_choice("format", self.format, (*FORMATS, "photos"))
        if not isinstance(self.pad, Integral) or int(self.pad) < 0:
            raise ValueError(f"pad must be a whole number of pixels, 0 or more, not {self.pad!r}")
        if not isinstance(self.model, str | None):
            raise ValueError(f"model must be a name, not {self.model!r}")
        plain: dict[str, Any] = {name: bool(getattr(self, name)) for name in _FLAGS}
        plain |= {"pad": int(self.pad), "background": _as_color(self.background)}
        for name, value in plain.items():  # As JSON holds them, and the same on each reading.
            object.__setattr__(self, name, value)

    def absolute(self) -> "Job":
        """Workers and later runs may have another working folder."""
        given: dict[str, Any] = {name: getattr(self, name) for name in (*_INPUTS, "output")}
        given.update((name, path and _absolute(path)) for name, path in given.items())
        return with_fields(self, **given)

    @property
    def report(self) -> Path:
        return report_folder(self.output)

    def check_report(self) -> None:
        """Raise unless the report's folder is free, or is one that a batch has begun."""
        check_outputs([self.report], folders=True)
        is_ours = (self.report / PROGRESS).exists() or _our_content(self.report / "job.json")
        if not is_ours and any(self.report.glob("[!.]*")):
            raise ValueError(
                f"cannot write {self.report}: it holds files that are not a segcut report"
            )

    def refuse(self, names: list[str], reason: str) -> None:
        """Raise if any of these arguments was given."""
        for field in fields(self):
            if field.name in names and getattr(self, field.name) != field.default:
                raise ValueError(f"{field.name} {reason}")

    def save(self) -> None:
        """Paths are kept relative to the report, so that a project can be moved whole.

        The output is not kept at all: the report's own name says which it is.
        """
        content = asdict(self)
        del content["output"]
        for name in _INPUTS:
            if (path := content[name]) is not None:
                is_near = path.anchor == self.report.anchor
                content[name] = os.path.relpath(path, self.report) if is_near else str(path)
        with atomic_write(self.report / "job.json") as file:
            file.write(json.dumps({"file": _FORMAT, "version": _VERSION, "job": content}).encode())

    @classmethod
    def saved_at(cls, path: Path) -> "Job | None":
        """The job that wrote an output or a report folder, if there is one."""
        for report in _absolute(path), report_folder(path):
            if (content := _our_content(file := report / "job.json")) is None:
                continue
            with reading(file):
                if not (name := report.name.removesuffix(_REPORT)) or name == report.name:
                    raise ValueError(f"its folder must be named like the output, plus {_REPORT}")
                if content.get("version") != _VERSION:
                    raise ValueError("another version of segcut wrote it; run the batch again")
                try:
                    given = content["job"]
                    named = (key for key in _INPUTS if key == "source" or given[key] is not None)
                    paths = {key: report / given[key] for key in named}
                    return cls(**given | paths, output=report.with_name(name)).absolute()
                except (KeyError, TypeError):
                    raise ValueError("it is damaged; run the batch again") from None
        return None


def report_folder(output: Path) -> Path:
    """Beside the output, which so holds nothing but the data set."""
    return Path(f"{_absolute(output)}{_REPORT}")


def _as_color(given: Any) -> tuple[int, ...] | None:
    if given is None:
        return None
    with suppress(TypeError, ValueError):
        if len(given) == 3 and all(value in range(256) for value in given):
            return tuple(map(int, given))
    raise ValueError(f"background must be (red, green, blue) from 0 to 255, not {given!r}")


def _our_content(file: Path) -> dict[str, Any] | None:
    """None if the file is missing, or some other program's."""
    with suppress(ValueError):
        if isinstance(content := read_json(file), dict) and content.get("file") == _FORMAT:
            return content
    return None


def _absolute(path: Path) -> Path:
    """Unlike `resolve`, it keeps the name of a link."""
    return Path(os.path.abspath(path))  # noqa: PTH100
