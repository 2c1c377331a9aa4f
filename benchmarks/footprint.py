"""Memory, start-up and the wait after Ctrl-C. Each is measured in a fresh process (Linux)."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import segcut
from benchmarks.datasets import samples
from benchmarks.measure import geometric_mean, show
from segcut import io

PEER = """
import sys, cv2
x0, y0, x1, y1 = map(int, sys.argv[3:])
box = x0, y0, x1 - x0, y1 - y0
mask = cv2.grabCut(cv2.imread(sys.argv[1]), None, box, None, None, 5, cv2.GC_INIT_WITH_RECT)[0]
cv2.imwrite(sys.argv[2], mask % 2 * 255)
"""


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
        whole_processes(Path(folder))


def whole_processes(folder, rounds=3):
    """`segcut cut` beside a script around cv2.grabCut, on each 640 x 480 image of grabcut50."""
    photos = [sample for sample in samples("grabcut50") if sample.image.shape[:2] == (480, 640)]
    # Both programs keep their bytecode, as they do when installed.
    caches = {
        "NUMBA_CACHE_DIR": folder,
        "PYTHONPYCACHEPREFIX": folder,
        "PYTHONDONTWRITEBYTECODE": "",
    }

    def commands(sample):
        photo, box = folder / f"{sample.name}.jpg", ",".join(map(str, sample.box))
        io.write_image(photo, io.Picture(sample.image))
        cut = "-m", "segcut", "cut", photo, "--box", box
        peer = "-c", PEER, photo, folder / "peer.png", *sample.box
        return peer, (*cut, "--mask", folder / "mask.png"), (*cut, "-o", folder / "cutout.png")

    peer, mask, cutout = commands(photos[0])
    runs = {"cut --mask, first run": mask, "cut -o, next": cutout}
    runs["--help"] = "-m", "segcut", "--help"
    rows = [(name, f"{python(*command, **caches)[0]:.2f} s") for name, command in runs.items()]
    show("Whole processes", ["Command", "Time"], rows)

    python(*peer, **caches)
    times = {
        sample.name: np.min(
            [[python(*each, **caches)[0] for each in commands(sample)] for _ in range(rounds)],
            axis=0,
        )
        for sample in photos
    }
    times["Geometric mean"] = [
        geometric_mean(column) for column in zip(*times.values(), strict=True)
    ]
    show(
        "Whole processes on a 640 x 480 JPEG, caches warm",
        ["Photograph", "cv2.grabCut script", "cut --mask", "cut -o", "Speed of --mask"],
        [
            (name, *(f"{each:.2f} s" for each in row), f"{row[0] / row[1]:.2f}x")
            for name, row in times.items()
        ],
    )


if __name__ == "__main__":
    measure_large_cut(sys.argv[1])
