"""What a person can do to a selection, and how each action is written down."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from segcut._arguments import checked_choice, checked_weight
from segcut._prompts import BACKGROUND, FOREGROUND, Window, as_window, within
from segcut._strokes import Stroke
from segcut.metrics._checks import as_mask
from segcut.mrf.potts import Labels
from segcut.selection._patch import runs_of

METHODS = "segment", "grabcut", "one-cut"
Record = dict[str, Any]


@dataclass(frozen=True)
class SetBox:
    window: Window


@dataclass(frozen=True)
class FindObject:
    """Cut out the object that stands out."""


@dataclass(frozen=True)
class SetMask:
    """Start from a mask: the lengths of its runs in reading order, the background's first."""

    runs: tuple[int, ...]

    @classmethod
    def of(cls, mask: ArrayLike, shape: tuple[int, ...]) -> "SetMask":
        if np.shape(mask) != shape:
            raise ValueError(f"mask has shape {np.shape(mask)}, but the image has shape {shape}")
        values, lengths = runs_of(as_mask("mask", mask))
        return cls((0,) * int(values[0]) + tuple(lengths.tolist()))

    def labels(self, shape: tuple[int, ...]) -> Labels:
        values = np.resize(np.array([BACKGROUND, FOREGROUND], np.uint8), len(self.runs))
        return values.repeat(self.runs).reshape(shape)


@dataclass(frozen=True)
class Erase:
    """Take away the strokes that a line touches."""

    line: Stroke

    def touched(self, actions: "tuple[Action, ...]", *grid: Any) -> set[Stroke]:
        """`grid` is the image's shape and spacing."""
        window, rubbed = self.line.footprint(*grid)
        found = set()
        for stroke in (action for action in actions if isinstance(action, Stroke)):
            own, painted = stroke.footprint(*grid)
            part = painted[within(window, own)]
            if part.size and np.any(part & rubbed[within(own, window)]):
                found.add(stroke)
        return found


@dataclass(frozen=True)
class Method:
    """How to cut. `smoothness` multiplies the method's own default."""

    name: str = "segment"
    smoothness: float = 1.0

    @classmethod
    def checked(cls, name: str, smoothness: float) -> "Method":
        return cls(
            checked_choice("method", name, METHODS), checked_weight("smoothness", smoothness)
        )


Action = SetBox | Stroke | FindObject | SetMask | Erase | Method


def as_record(action: Action) -> Record:
    """An action as JSON's types."""
    match action:
        case SetBox(window):
            return {"box": [[side.start, side.stop] for side in window]}
        case Stroke(points, label, radius):
            return {"stroke": {"points": list(map(list, points)), "label": label, "radius": radius}}
        case Erase(line):
            return {"erase": {"points": list(map(list, line.points)), "radius": line.radius}}
        case SetMask(runs):
            return {"mask": list(runs)}
        case Method():
            return {"method": asdict(action)}
    return {"find": {}}


def as_action(record: Any, shape: tuple[int, ...]) -> Action:
    """Check a record, for an image of `shape`."""
    match record:
        case {"box": [*sides]} if all(isinstance(side, list) and len(side) == 2 for side in sides):
            return SetBox(as_window([slice(start, stop) for start, stop in sides], shape))
        case {"stroke": {"points": points, "label": label, "radius": radius}}:
            return Stroke.checked(points, label, radius, len(shape))
        case {"erase": {"points": points, "radius": radius}}:
            return Erase(Stroke.checked(points, BACKGROUND, radius, len(shape)))
        case {"mask": [*runs]} if all(isinstance(run, int) and run >= 0 for run in runs):
            if sum(runs) == math.prod(shape):
                return SetMask(tuple(runs))
        case {"method": {"name": name, "smoothness": smoothness}}:
            return Method.checked(name, smoothness)
        case {"find": {}}:
            return FindObject()
    raise ValueError(f"a step is damaged: {str(record)[:80]}")
