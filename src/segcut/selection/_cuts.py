"""What a step makes of the labels."""

from typing import Any, NamedTuple

import numpy as np

from segcut._pixels import Pixels
from segcut._prompts import (
    BACKGROUND,
    FOREGROUND,
    Window,
    bounding_window,
    joined,
    placed_in,
    seeds_for,
    whole,
    within,
)
from segcut.features.masks import Mask, parts_touching
from segcut.flow import Progress
from segcut.methods.grabcut import grabcut
from segcut.methods.one_cut import one_cut
from segcut.methods.segment import Preview, from_prompt
from segcut.methods.segmentation import Segmentation
from segcut.methods.stages.correct import correct
from segcut.methods.stages.from_model import from_model
from segcut.methods.stages.scene import Scene, region_around
from segcut.methods.stages.several import several_objects
from segcut.methods.with_model import with_model
from segcut.mrf.potts import Labels, present
from segcut.selection._actions import Method

Regions = dict[int, Window]
"""The region around each object in which it is corrected."""


class Outcome(NamedTuple):
    """The new labels of a window, and the terms of the last cut."""

    window: Window
    labels: Labels
    terms: dict[str, float]
    regions: Regions


class Mistake(NamedTuple):
    """The pixels of a window that a stroke shows to be `wrong`: they should have its `label`."""

    window: Window
    wrong: Mask
    label: int


class Canvas:
    """An image with its strokes and labels so far. Cuts read them, and change neither."""

    def __init__(self, pixels: Pixels, model: str | None) -> None:
        self.pixels, self.model = pixels, model
        self.seeds = np.zeros(pixels.shape, np.uint8)
        self.labels = np.full(pixels.shape, BACKGROUND, np.uint8)
        self.preview: Preview | None = None
        self._scene: Scene | None = None  # Only the last is kept, since each copies its region.

    def afresh(self, box: Window | None, method: Method, progress: Progress | None) -> Outcome:
        """Cut on the box and all the seeds."""
        pixels, seeds, regions = self.pixels, self.seeds, {}
        preview = self.preview if (is_single := seeds.max() <= FOREGROUND) else None
        if self.model and method.name == "segment":
            return _outcome_of(with_model(self.model, pixels, box, seeds, method.smoothness))

        def cut(marks: Labels) -> Segmentation:
            if method.name == "segment":
                result, self._scene = from_prompt(pixels, box, marks, method.smoothness, preview)
                regions[FOREGROUND] = self._scene.region
                return result
            function: Any = grabcut if method.name == "grabcut" else one_cut
            weight = method.smoothness * function.__kwdefaults__["smoothness"]
            return function(pixels, box, seeds=marks, smoothness=weight, progress=progress)

        if is_single or method.name == "one-cut":
            return _outcome_of(cut(seeds))._replace(regions=regions)
        return _outcome_of(several_objects(pixels, seeds, cut, jointly=box is not None))

    def salient(self) -> Outcome:
        """Cut out what stands out. Further objects' strokes keep their labels."""
        from segcut.methods.salient_object import salient_object  # It loads scipy.spatial.

        own = seeds_for(self.seeds, FOREGROUND)
        outcome = _outcome_of(
            with_model(self.model, self.pixels, None, own)
            if self.model
            else salient_object(self.pixels, seeds=own)
        )
        return outcome._replace(labels=np.maximum(outcome.labels, self.seeds))

    def with_new_object(self, label: int, regions: Regions, smoothness: float) -> Outcome:
        """Cut out an object by its first stroke. It takes only from the labels under that."""
        own = seeds_for(self.seeds, label)
        if self.model:
            result = with_model(self.model, self.pixels, None, own, smoothness)
        else:
            result, self._scene = from_prompt(self.pixels, None, own, smoothness)
            regions = regions | {label: self._scene.region}
        window = bounding_window(result.mask)
        before = self.labels[window]
        taken = result.mask[window] & _among(before, present(before[self.seeds[window] == label]))
        return Outcome(window, np.where(taken, np.uint8(label), before), result.terms, regions)

    def corrected(
        self, labels: Labels, mistake: Mistake, regions: Regions, smoothness: float
    ) -> Outcome:
        """Spread a stroke's label from where it is wrong, over the labels that it crosses there."""
        near, wrong, label = mistake
        crossed, subject = _crossed(labels, mistake)
        region = regions.get(subject) or bounding_window(labels == subject)
        if subject not in regions or joined(region, near) != region:
            region = region_around(joined(region, near), self.pixels)
        scene = self._scene
        if scene is None or (scene.region, scene.smoothness) != (region, smoothness):
            scene = self._scene = Scene(self.pixels, region, smoothness)

        before, marked = labels[region], np.zeros(scene.pixels.shape, bool)
        marked[within(near, region)] = wrong
        mask = before > BACKGROUND if label == BACKGROUND else before == label
        seeds = seeds_for(self.seeds[region], label)
        best = correct(scene, mask, marked, min(label, FOREGROUND), seeds)
        part = bounding_window(changed := best.mask != mask)
        taken = changed[part] & _among(before[part], crossed)
        after = np.where(taken, np.uint8(label), before[part])
        return Outcome(placed_in(part, region), after, best.terms, regions | {subject: region})

    def corrected_by_model(
        self, model: str, box: Window | None, mistake: Mistake, regions: Regions, smoothness: float
    ) -> Outcome:
        """Take the changes that the network makes at a stroke, and correct what it leaves wrong."""
        (near, wrong, label), labels, seeds = mistake, self.labels, self.seeds
        crossed, subject = _crossed(labels, mistake)
        own, before, marked = (
            seeds_for(seeds, subject),
            labels == subject,
            np.zeros_like(seeds, bool),
        )
        marked[near] = wrong
        if box and (subject != FOREGROUND or labels.max() > FOREGROUND):
            box = None  # It is around several objects.
        elif box and label == FOREGROUND:
            box = joined(box, near)
        best = from_model(model, self.pixels, box, own, previous=before, smoothness=smoothness)
        offered = (best.mask != before) & _among(labels, crossed) & (seeds != labels)
        labels = np.where(parts_touching(offered, marked), np.uint8(label), labels)

        if np.any(left := wrong & (labels[near] != label)):
            rest = self.corrected(labels, mistake._replace(wrong=left), regions, smoothness)
            labels[rest.window], regions = rest.labels, rest.regions
        return Outcome(whole(labels.shape), labels, best.terms, regions)


def _outcome_of(result: Segmentation) -> Outcome:
    return Outcome(whole(result.mask.shape), result.labels, result.terms, {})


def _crossed(labels: Labels, mistake: Mistake) -> tuple[Labels, int]:
    """The labels that a stroke takes from, and the object whose outline it moves."""
    crossed = present(labels[mistake.window][mistake.wrong])
    return crossed, int(crossed[0]) if mistake.label == BACKGROUND else mistake.label


def _among(labels: Labels, chosen: Labels) -> Mask:
    return np.logical_or.reduce([labels == label for label in chosen])
