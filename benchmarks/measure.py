"""Timing and tables."""

import time

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table
from skimage import data

import segcut


def compile_kernels():
    """Keep compilation out of the timings."""
    photo, box = data.coffee(), (68, 10, 490, 396)
    for method in segcut.one_cut, segcut.grabcut, segcut.segment:
        method(photo, box)
    for appearance in segcut.appearance.MODELS:
        segcut.grabcut(photo, box, appearance=appearance)
    segcut.segment(photo, seeds=np.eye(400, 600, dtype=int) * 2)


def timed(function, *arguments, repeats=3, **options):
    """The best time of a few calls, in seconds, and the result. A second's worth is enough."""
    times = []
    while len(times) < repeats and sum(times) < 1:
        start = time.perf_counter()
        result = function(*arguments, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(values))))


def ms(seconds):
    return f"{1000 * seconds:.1f} ms"


def show(title, columns, rows):
    table = Table(*columns, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*map(str, row))
    console = Console(width=140)
    console.print(title, table, sep="\n")
