"""Calls that cut out objects from prompts, correct them, and lift them off their background."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import segcut


def with_objects(scene):
    """Clicks on 62 objects along the middle row, as far as there is room."""
    seeds = scene.seeds * (scene.seeds == 1)
    columns = np.linspace(scene.box[0], scene.box[2] - 1, 62).astype(int)
    seeds[scene.shape[0] // 2, columns] = np.arange(2, 64)
    return partial(segcut.segment, scene.image, scene.box, seeds=seeds)


def volume(scene):
    """As many voxels as the scene has pixels, in 16 slices."""
    voxels = np.stack([scene.image[::4, ::4]] * 16)
    x0, y0, x1, y1 = (end // 4 for end in scene.box)
    return partial(segcut.segment, voxels, np.s_[2:14, y0:y1, x0:x1], spacing=(2, 1, 1))


def started(scene):
    selection = segcut.Selection(scene.image)
    selection.set_mask(scene.mask)
    return selection


def across(scene):
    x0, y0, x1, y1 = scene.box
    return [((x0 + x1) / 2, (y0 + y1) / 2), (x1, y1)]


def scribble(scene):
    points = np.random.default_rng(0).uniform(0, scene.shape[::-1], (2000, 2))
    return partial(started(scene).add_stroke, points, 1, radius=0)


def erase(scene):
    selection = started(scene)
    selection.add_stroke(across(scene), 1)
    selection.add_stroke([(0, 0)], 2)
    return partial(selection.erase, [(0, 0)])


def save_and_load(scene):
    selection = started(scene)

    def call():
        with tempfile.TemporaryDirectory() as folder:
            selection.save(path := Path(folder) / "work.json")
            segcut.Selection.load(path, scene.image)

    return call


CALLS = {
    "segment, box": lambda s: partial(segcut.segment, s.image, s.box),
    "segment, strokes": lambda s: partial(segcut.segment, s.image, seeds=s.seeds),
    "segment, prior": lambda s: partial(segcut.segment, s.image, prior=s.mask),
    "segment, 62 objects": with_objects,
    "segment, volume": volume,
    "Selection.add_stroke": lambda s: partial(started(s).add_stroke, across(s), 1),
    "Selection.add_stroke, 2,000 far points": scribble,
    "Selection.erase": erase,
    "Selection.save and load": save_and_load,
    "cutout": lambda s: partial(segcut.cutout, s.image, s.mask),
    "uncertainty": lambda s: partial(segcut.uncertainty, s.image, s.mask, s.box),
}
