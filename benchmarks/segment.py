"""`segment` beside cv2.grabCut: accuracy from each kind of prompt, and speed."""

import numpy as np

import segcut
from benchmarks import prompts
from benchmarks.datasets import samples
from benchmarks.measure import geometric_mean, ms, show, timed
from benchmarks.peers import opencv_grabcut

DATASETS = "grabcut50", "gulshan102"
PROMPTS = {
    "box": lambda sample: {"box": sample.box},
    "strokes": lambda sample: {"seeds": sample.seeds},
    "tight box": lambda sample: {"box": prompts.tight_box(sample)},
    "15% looser box": lambda sample: {"box": prompts.loose_box(sample)},
    "jittered box": lambda sample: {"box": prompts.jittered_box(sample)},
}


def compare(images, prompt, stride):
    figures = []
    for sample in images:
        ours, result = timed(segcut.segment, sample.image, **prompt(sample))
        theirs, mask = timed(opencv_grabcut, sample.image, **prompt(sample), repeats=1)
        masks = result.mask, mask
        figures.append((ours, theirs / ours, *map(sample.error, masks), *map(sample.iou, masks)))
    times, ratios, *scores = np.transpose(figures)
    error, their_error, iou, their_iou = np.mean(scores, axis=1)
    return (
        f"{error:.2f}% / {their_error:.2f}%",
        f"{iou:.3f} / {their_iou:.3f}",
        f"{scores[2][:: 3 // stride].mean():.3f}",
        ms(geometric_mean(times)),
        f"{geometric_mean(ratios):.1f}x",
    )


def run():
    rows = []
    for name, prompt in PROMPTS.items():
        for dataset in DATASETS:
            # OpenCV takes a second an image, so the varied boxes are tried on the held-out third.
            stride = 1 if name in ("box", "strokes") else 3
            images = samples(dataset)[::stride]
            rows.append((name, f"{dataset} ({len(images)})", *compare(images, prompt, stride)))
    columns = ["Error, ours / OpenCV", "IoU, ours / OpenCV", "Held-out IoU", "Ours", "Speed"]
    show("segment beside cv2.grabCut", ["Prompt", "Images", *columns], rows)
