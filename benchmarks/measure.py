"""Timing and tables."""

import time

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table


def timed(function, *arguments, **options):
    """The best time of up to three calls, in seconds, and the result. Slow calls run once."""
    times = []
    while len(times) < 3 and sum(times) < 1:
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
