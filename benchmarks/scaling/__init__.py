"""Every public call on tiny, usual and tenfold inputs of several kinds, with peak memory (Linux).

Each module of `AREAS` has `CALLS`: a name for each function that takes a `Scene`, prepares the
arguments, and returns the call to time. `python -m benchmarks.scaling WORD` prints every figure
of the calls whose names hold that word.
"""

import importlib
import logging
import multiprocessing
import time

from benchmarks.footprint import peak_growth
from benchmarks.measure import ms, show
from benchmarks.scaling.scenes import KINDS, Scene

AREAS = "objects", "energies", "regions", "files"
TINY, USUAL, TENFOLD = 32 * 24, 640 * 480, 10 * 640 * 480
PATIENCE = 120  # Seconds.


def calls():
    modules = [importlib.import_module(f"{__name__}.{area}") for area in AREAS]
    return {name: call for module in modules for name, call in module.CALLS.items()}


def measure(prepare, scene):
    """The seconds and the bytes that a call takes, in a forked process. A failure is infinite."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def work():
        prepare(Scene("photo", TINY))()  # A fresh fork is slow until it has touched its pages.
        call, start = prepare(scene), time.perf_counter()
        grown = peak_growth(call)
        sender.send((time.perf_counter() - start, grown))

    child = context.Process(target=work)
    child.start()
    child.join(PATIENCE)
    child.kill()
    return receiver.recv() if receiver.poll() else (float("inf"), float("inf"))


def figures(prepare, scenes):
    logging.getLogger("segcut").setLevel(logging.ERROR)
    for warm_up in Scene("grey", USUAL // 4), Scene("photo", USUAL // 4), Scene("photo", TINY):
        prepare(warm_up)()
    return {(scene.kind, scene.pixels): measure(prepare, scene) for scene in scenes}


def all_scenes(kinds=KINDS):
    scenes = [Scene(kind, pixels) for kind in kinds for pixels in (TINY, USUAL, TENFOLD)]
    for scene in scenes:
        _ = scene.image, scene.seeds  # Made once, before any fork.
    return scenes


def run():
    """The tenfold size is tried on the photograph, and on the kind that is otherwise slowest."""
    rows, scenes = [], {(scene.kind, scene.pixels): scene for scene in all_scenes()}
    for name, prepare in calls().items():
        found = figures(prepare, [scenes["photo", TINY], *(scenes[kind, USUAL] for kind in KINDS)])
        slowest = max(KINDS, key=lambda kind: found[kind, USUAL][0])
        for kind in {"photo", slowest}:
            found[kind, TENFOLD] = measure(prepare, scenes[kind, TENFOLD])
        peak = max(grown for _, grown in found.values())
        photo = [ms(found["photo", pixels][0]) for pixels in (TINY, USUAL, TENFOLD)]
        worst = [ms(found[slowest, pixels][0]) for pixels in (USUAL, TENFOLD)]
        rows.append((name, *photo, slowest, *worst, f"{peak / 1e6:.0f} MB"))
    columns = ["32 x 24", "0.3 MP", "3 MP", "Slowest kind", "Its 0.3 MP", "Its 3 MP", "Peak"]
    show("Growth with size", ["Call", *columns], rows)
