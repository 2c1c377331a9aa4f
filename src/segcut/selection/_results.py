"""What came of a step. It is stored, so that a file opens alike whatever the methods become."""

import contextlib
import math
from typing import Any, NamedTuple

import numpy as np

from segcut._prompts import MAX_LABEL
from segcut.selection._actions import Record, as_action, as_record
from segcut.selection._patch import Patch


class Result(NamedTuple):
    """The change to the labels, and the terms of the last cut."""

    change: Patch
    terms: dict[str, float]

    def as_record(self) -> Record:
        return {
            "window": [[side.start, side.stop] for side in self.change.window],
            "add": self.change.values.tolist(),
            "lengths": self.change.lengths.tolist(),
            "terms": dict(self.terms),
        }


def result_in(step: Record, shape: tuple[int, ...]) -> Result | None:
    """Check the result that a step's record holds, if it holds one."""
    if "result" not in step:
        return None
    with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
        stored = step["result"]
        sides, values, lengths = (_integers(stored[key]) for key in ("window", "add", "lengths"))
        terms = {str(name): float(value) for name, value in dict(stored["terms"]).items()}
        starts, stops = sides.T
        if (
            sides.shape == (len(shape), 2)
            and np.all((starts >= 0) & (starts <= stops) & (stops <= shape))
            and values.shape == lengths.shape == (len(values),)
            and np.all((values > -MAX_LABEL) & (values < MAX_LABEL) & (lengths > 0))
            and lengths.sum(dtype=float) == math.prod(stops - starts)
            and all(map(math.isfinite, terms.values()))
        ):
            window = tuple(slice(*side) for side in sides.tolist())
            return Result(Patch(window, values.astype(np.int8), lengths), terms)
    raise ValueError("a step's result is damaged")


def checked_step(step: Any, shape: tuple[int, ...]) -> Record:
    """A step's record in its usual form, with its result if it has one."""
    record, result = as_record(as_action(step, shape)), result_in(step, shape)
    return record if result is None else record | {"result": result.as_record()}


def without_result(step: Record) -> Record:
    return {key: value for key, value in step.items() if key != "result"}


def _integers(numbers: Any) -> Any:
    array = np.array(numbers)
    return array.astype(np.intp, casting="safe" if array.size else "unsafe")
