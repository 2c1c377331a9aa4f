"""How much `segment` improves a coarse mask: the truth, shrunk 8 times and enlarged again."""

import numpy as np

import segcut
from benchmarks.datasets import samples
from benchmarks.measure import geometric_mean, ms, show, timed
from benchmarks.prompts import coarse_truth


def run():
    rows = []
    for dataset in "grabcut50", "gulshan102":
        for name, smooth in ("mask of blocks", False), ("smooth probabilities", True):
            figures = []
            for sample in samples(dataset):
                prior = coarse_truth(sample, smooth)
                seconds, result = timed(segcut.segment, sample.image, prior=prior)
                wrong = (sample.wrong(mask).sum() for mask in (prior > 0.5, result.mask))
                figures.append((seconds, *wrong))
            times, before, after = np.transpose(figures)
            counts = f"{before.mean():.0f}", f"{after.mean():.0f}"
            fewer = f"{1 - after.sum() / before.sum():.0%}"
            rows.append((dataset, name, *counts, fewer, ms(geometric_mean(times))))
    show("Priors", ["Images", "Prior", "Its wrong pixels", "Ours", "Fewer", "Time"], rows)
