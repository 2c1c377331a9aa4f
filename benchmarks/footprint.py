"""Memory, start-up and the wait after Ctrl-C. Each is measured in a fresh process (Linux)."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import segcut
from benchmarks.datasets import DATA, samples
from benchmarks.measure import show


def peak_resident():
    """The most memory that this process has held, in bytes."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def peak_growth(function):
    """How far resident memory rises while `function` runs, in bytes."""
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak to the present size.
    before = peak_resident()
    function()
    return peak_resident() - before


def measure_large_cut(box_kind):
    sample = samples("hires")[0]
    image = sample.image
    height, width = image.shape[:2]
    box = sample.box if box_kind == "own" else (20, 20, width - 20, height - 20)
    segcut.one_cut(image[::9, ::9], np.divide(sample.box, 9))
    moments = [time.perf_counter()]

    def note(_):
        moments.append(time.perf_counter())

    grown = peak_growth(lambda: segcut.one_cut(image, box, progress=note))
    free = (box[2] - box[0]) * (box[3] - box[1])
    seconds, longest = time.perf_counter() - moments[0], np.diff(moments[1:]).max()
    print(f"{free / 1e6:.1f} M|{grown / free:.1f}|{seconds:.1f} s|{longest:.2f} s")


def python(*arguments, **environment):
    """The seconds that a process takes, and what it prints."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | environment)
    return time.perf_counter() - start, done.stdout.decode()


def run():
    show(
        "One-Cut on a 9.5-megapixel photograph",
        ["Free pixels", "Bytes a free pixel", "Time", "Longest wait between reports"],
        [python("-m", __name__, kind)[1].strip().split("|") for kind in ("own", "wide")],
    )
    with tempfile.TemporaryDirectory() as folder:
        photo = next(DATA.glob("grabcut50/images/llama.*"))
        box = next(sample.box for sample in samples("grabcut50") if sample.name == "llama")
        cut = (
            "cut",
            photo,
            "--box",
            ",".join(map(str, box)),
            "--method",
            "one-cut",
            "--mask",
            f"{folder}/mask.png",
        )
        runs = {"--help": ["--help"], "cut, first run": cut, "cut, later run": cut}
        rows = [
            (name, f"{python('-m', 'segcut', *arguments, NUMBA_CACHE_DIR=folder)[0]:.2f} s")
            for name, arguments in runs.items()
        ]
    show("Whole processes", ["Command", "Time"], rows)


if __name__ == "__main__":
    measure_large_cut(sys.argv[1])
