"""What each ingredient of `segment` buys: the scores with its weight set to zero."""

from unittest import mock

import numpy as np

import segcut
from benchmarks.datasets import samples
from benchmarks.measure import show
from segcut.methods.stages import from_box, from_strokes, patchwork, refine, settle
from segcut.methods.stages.scene import Scene

WITHOUT = {
    "box": {
        "nothing": (from_box, {}),
        "barrier distances": (from_box, {"_BARRIER": 0, "_FRAMED_BARRIER": 0}),
        "first colour models": (from_box, {"_FIRST_COLOR": 0}),
        "layers in them": (from_box, {"layered_odds": Scene.color_odds}),
        "likeness of superpixels": (settle, {"_LOOKS": 0}),
        "texture": (patchwork, {"texture": lambda scene: [np.zeros(scene.colors.shape)] * 3}),
        "reaching the sides": (settle, {"_REACH": 0}),
        "neighbours": (settle, {"_VOTE": 0, "_DIFFUSION": 0}),
        "sharpening": (
            refine,
            dict.fromkeys(["_COLOR", "_LOCAL_COLOR", "_THIN", "_BIAS", "_SMOOTHNESS"], 0),
        ),
    },
    "seeds": {
        "nothing": (from_strokes, {}),
        "geodesic distances": (from_strokes, {"_GEODESIC": 0}),
        "straight distances": (from_strokes, {"_STRAIGHT": 0, "_RADIUS": 0}),
        "barrier distance": (from_strokes, {"_BARRIER": 0}),
        "colour models": (from_strokes, {"_COLOR": 0}),
    },
}


def run():
    datasets, rows = [samples("grabcut50"), samples("gulshan102")], []
    for prompt, cases in WITHOUT.items():
        for name, (stage, constants) in cases.items():
            with mock.patch.dict(vars(stage), constants):
                scores = [
                    [s.iou(segcut.segment(s.image, **{prompt: getattr(s, prompt)}).mask) for s in d]
                    for d in datasets
                ]
            rows.append((prompt, name, *(f"{np.mean(score):.3f}" for score in scores)))
    show("IoU without one ingredient", ["Prompt", "Left out", "grabcut50", "gulshan102"], rows)
