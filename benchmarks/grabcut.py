"""GrabCut with each appearance model, beside cv2.grabCut with 5 iterations."""

from functools import partial

import numpy as np

from benchmarks.datasets import samples
from benchmarks.measure import geometric_mean, ms, show, timed
from benchmarks.peers import opencv_grabcut
from segcut.appearance import MODELS
from segcut.methods.grabcut import grabcut


def ours(image, box, appearance):
    return grabcut(image, box, appearance=appearance).mask


PROGRAMS = {f"segcut.grabcut, {name}": partial(ours, appearance=name) for name in MODELS}
PROGRAMS["cv2.grabCut"] = opencv_grabcut


def measure(program, sample):
    seconds, mask = timed(program, sample.image, sample.box, repeats=1)
    return seconds, sample.error(mask), sample.iou(mask)


def run():
    for dataset, stride in ("grabcut50", 1), ("gulshan102", 3):
        images = samples(dataset)[::stride]
        figures = [[measure(p, sample) for p in PROGRAMS.values()] for sample in images]
        times, errors, ious = np.transpose(figures)
        show(
            f"GrabCut from a box on {dataset} ({len(images)})",
            ["Program", "Geometric mean", "Speed over OpenCV", "Error", "IoU"],
            [
                (
                    name,
                    ms(geometric_mean(time)),
                    f"{geometric_mean(times[-1] / time):.1f}x",
                    f"{error.mean():.2f}%",
                    f"{iou.mean():.3f}",
                )
                for name, time, error, iou in zip(PROGRAMS, times, errors, ious, strict=True)
            ],
        )
