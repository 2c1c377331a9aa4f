"""The steps of a selection, and the seeds and labels that they add up to."""

from dataclasses import dataclass, field, replace

import numpy as np

from segcut._prompts import (
    BACKGROUND,
    FOREGROUND,
    MAX_LABEL,
    Window,
    bounding_window,
    placed_in,
    whole,
)
from segcut._strokes import Stroke
from segcut.features.masks import Mask
from segcut.flow import Progress
from segcut.selection._actions import Action, Erase, FindObject, Method, SetBox, SetMask
from segcut.selection._cuts import Canvas, Mistake, Outcome, Regions
from segcut.selection._patch import Patch
from segcut.selection._results import Result

MAX_STEPS = 5000


@dataclass(frozen=True)
class Step:
    """An action, and all that came of it. `kept` lists the prompts that have not been erased."""

    action: Action
    method: Method
    seeds: Patch
    result: Result
    kept: tuple[Action, ...] = ()
    regions: Regions = field(default_factory=dict)

    @property
    def start(self) -> Action | None:
        """The latest prompt that cuts anew, which later strokes correct."""
        return next((a for a in reversed(self.kept) if not isinstance(a, Stroke)), None)

    @property
    def box(self) -> Window | None:
        return start.window if isinstance(start := self.start, SetBox) else None

    @property
    def cuts_anew(self) -> bool:
        """The classical methods know no corrections: they minimise again with each stroke."""
        return self.method.name != "segment" and not isinstance(self.start, FindObject | SetMask)

    def is_of(self, action: Action, known: Result | None) -> bool:
        return self.action == action and (not known or known.change.equals(self.result.change))


class History:
    """An action that fails or is cancelled leaves no trace."""

    def __init__(self, canvas: Canvas, method: Method) -> None:
        self.canvas, nothing = canvas, Patch.empty(canvas.labels.ndim)
        self._origin = Step(method, method, nothing, Result(nothing, {}))
        self.done: list[Step] = []
        self.undone: list[Step] = []

    @property
    def last(self) -> Step:
        return self.done[-1] if self.done else self._origin

    def do(
        self, action: Action, progress: Progress | None = None, known: Result | None = None
    ) -> None:
        """Nothing is cut if the result is `known` already."""
        if len(self.done) >= MAX_STEPS:
            raise ValueError(f"a selection holds at most {MAX_STEPS:,} steps")
        last, nothing = self.last, self._origin.seeds
        step = replace(
            last, action=action, seeds=nothing, result=Result(nothing, last.result.terms)
        )
        if isinstance(action, Erase | Method):
            step = self._rewritten(step, progress, cuts=not known)
        else:
            step = self._prompted(replace(step, kept=(*step.kept, action)), progress, not known)
        self.undone = [replace(step, result=self._checked(known), regions={}) if known else step]
        self.redo()

    def undo(self) -> None:
        self._move(self.done, self.undone, -1)

    def redo(self) -> None:
        self._move(self.undone, self.done, 1)

    def _move(self, source: list[Step], target: list[Step], sign: int) -> None:
        if source:
            target.append(step := source.pop())
            step.seeds.add_to(self.canvas.seeds, sign)
            step.result.change.add_to(self.canvas.labels, sign)

    def _checked(self, known: Result) -> Result:
        after = self.canvas.labels[known.change.window].copy()
        replace(known.change, window=whole(after.shape)).add_to(after)
        if after.size and not BACKGROUND <= after.min() <= after.max() <= MAX_LABEL:
            raise ValueError("a step's result does not follow from those before it")
        return known

    def _rewritten(self, step: Step, progress: Progress | None, cuts: bool) -> Step:
        """Play the prompts again, without some strokes or by another method."""
        action, kept, method, canvas = step.action, step.kept, step.method, self.canvas
        if isinstance(action, Erase):
            touched = action.touched(kept, canvas.pixels.shape, canvas.pixels.spacing)
            kept = tuple(a for a in kept if not (isinstance(a, Stroke) and a in touched))
        elif isinstance(action, Method):
            method = action
        if (kept, method) == (step.kept, step.method):
            return step
        again = History(Canvas(canvas.pixels, canvas.model), method)
        # A cut that starts anew makes all earlier ones needless.
        starts = [at for at, prompt in enumerate(kept) if not isinstance(prompt, Stroke)]
        first = len(kept) - 1 if replace(step, method=method).cuts_anew else max(starts, default=0)
        for at, prompt in enumerate(kept):
            if progress:
                progress(at / len(kept))
            again.do(prompt, progress, None if cuts and at >= first else self._origin.result)
        window = whole(canvas.pixels.shape)
        seeds = Patch.between(canvas.seeds, window, again.canvas.seeds)
        change = Patch.between(canvas.labels, window, again.canvas.labels)
        result = Result(change, again.last.result.terms)
        return replace(again.last, action=action, seeds=seeds, result=result)

    def _prompted(self, step: Step, progress: Progress | None, cuts: bool) -> Step:
        if not isinstance(stroke := step.action, Stroke):
            return self._with(step, self._started(step, progress) if cuts else None)
        pixels, seeds = self.canvas.pixels, self.canvas.seeds
        window, painted = stroke.footprint(pixels.shape, pixels.spacing)
        if not painted.any():
            raise ValueError(f"points lie outside the image, whose shape is {pixels.shape}")
        patch = Patch.between(
            seeds, window, np.where(painted, np.uint8(stroke.label), seeds[window])
        )
        patch.add_to(seeds)
        try:
            outcome = self._stroked(step, stroke.label, window, painted, progress) if cuts else None
        finally:
            patch.add_to(seeds, -1)
        return self._with(replace(step, seeds=patch), outcome)

    def _with(self, step: Step, outcome: Outcome | None) -> Step:
        if outcome is None:
            return step
        change = Patch.between(self.canvas.labels, outcome.window, outcome.labels)
        return replace(step, result=Result(change, outcome.terms), regions=outcome.regions)

    def _started(self, step: Step, progress: Progress | None) -> Outcome:
        if isinstance(step.start, SetMask):
            seeds = self.canvas.seeds
            labels = np.where(seeds > 0, seeds, step.start.labels(seeds.shape))
            return Outcome(whole(labels.shape), labels, {}, {})
        if isinstance(step.start, FindObject):
            return self.canvas.salient()
        return self.canvas.afresh(step.box, step.method, progress)

    def _stroked(
        self, step: Step, label: int, window: Window, painted: Mask, progress: Progress | None
    ) -> Outcome | None:
        """The cut that a stroke calls for, once it is among the seeds."""
        earlier = {a.label if isinstance(a, Stroke) else FOREGROUND for a in step.kept[:-1]}
        if step.cuts_anew or earlier <= {BACKGROUND}:
            return self._started(step, progress)
        canvas, settings = self.canvas, (step.regions, step.method.smoothness)
        if label > BACKGROUND and label not in step.regions and not np.any(canvas.labels == label):
            return canvas.with_new_object(label, *settings)
        wrong = painted & (canvas.labels[window] != label)
        if not wrong.any():
            return None
        part = bounding_window(wrong)
        mistake = Mistake(placed_in(part, window), wrong[part], label)
        if canvas.model:
            return canvas.corrected_by_model(canvas.model, step.box, mistake, *settings)
        return canvas.corrected(canvas.labels, mistake, *settings)
