"""One-Cut from image array to mask, beside PyMaxflow on the ready graph and cv2.grabCut."""

import numpy as np

import segcut
from benchmarks.datasets import samples
from benchmarks.measure import geometric_mean, ms, show, timed
from benchmarks.peers import opencv_grabcut, pymaxflow_cut, reduced_one_cut_graph


def beside_pymaxflow(sample, bins=64):
    """Our time, PyMaxflow's time, the relative gap between the energies, and our result."""
    ours, result = timed(segcut.one_cut, sample.image, sample.box, bins=bins)
    graph = reduced_one_cut_graph(sample.image, sample.in_box, bins)
    theirs, (optimum, _) = timed(pymaxflow_cut, *graph)
    return ours, theirs, abs(result.energy / optimum - 1), result


def run():
    figures = []
    for sample in samples("grabcut50"):
        ours, pymaxflow, gap, result = beside_pymaxflow(sample)
        opencv, mask = timed(opencv_grabcut, sample.image, sample.box)
        figures.append(
            (ours, pymaxflow, opencv, sample.error(result.mask), sample.error(mask), gap)
        )
    ours, pymaxflow, opencv, our_error, opencv_error, gaps = np.transpose(figures)
    show(
        f"One-Cut on grabcut50, 64 bins; energies differ by at most {gaps.max():.0e}",
        ["Program", "Geometric mean", "Over ours", "Least ratio", "Error"],
        [
            (
                name,
                ms(geometric_mean(times)),
                f"{geometric_mean(times / ours):.1f}x",
                f"{min(times / ours):.1f}x",
                f"{error.mean():.2f}%",
            )
            for name, times, error in [
                ("segcut.one_cut", ours, our_error),
                ("PyMaxflow", pymaxflow, our_error),
                ("cv2.grabCut", opencv, opencv_error),
            ]
        ],
    )
