"""One-Cut on other images and at other bin counts: does any case fall off a cliff?"""

import numpy as np

from benchmarks.datasets import samples
from benchmarks.measure import geometric_mean, ms, show
from benchmarks.one_cut import beside_pymaxflow


def run():
    grabcut = samples("grabcut50")[1::4]  # PyMaxflow takes many seconds an image at few bins.
    cases = [("gulshan102", samples("gulshan102"), 64)]
    cases += [("grabcut50, every fourth", grabcut, bins) for bins in (8, 16, 32, 64, 128, 256)]
    rows = []
    for name, images, bins in cases:
        ours, theirs, gaps = np.transpose([beside_pymaxflow(image, bins)[:3] for image in images])
        ratios = f"{geometric_mean(theirs / ours):.1f}x", f"{min(theirs / ours):.1f}x"
        rows.append(
            (name, bins, ms(geometric_mean(ours)), ms(ours.max()), *ratios, f"{gaps.max():.0e}")
        )
    columns = ["Images", "Bins", "Ours", "Our slowest", "PyMaxflow over ours", "Least ratio"]
    show("One-Cut beside PyMaxflow", [*columns, "Energy gap"], rows)
