"""Damage files, and read them. Any outcome but a result or our own `ValueError` is a fault."""

import argparse
import logging
import multiprocessing
import resource
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from contextlib import chdir
from pathlib import Path
from random import Random

from fuzz.mutations import mutated
from fuzz.targets import TARGETS

MEMORY = 4 << 30
PATIENCE = 5  # Seconds of processor time for one case.


def fault_of(call):
    """What went wrong, in words that are the same for all cases of one kind."""
    try:
        call()
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "segcut" in Path(frame.filename).parts] or frames
        is_refusal = isinstance(error, ValueError) and ours[-1].line.startswith("raise")
        if is_refusal and isinstance(error.__cause__, Warning):  # A user would have seen it.
            return f"Warning: {error.__cause__}", error
        if is_refusal:
            return None
        return f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}", error
    return None


def fuzz(name, seed, cases, kept):
    """Run a target's cases in a child, and in another after each crash. Return the faults."""
    file, call = TARGETS[name]()
    call()  # The sound file must pass.
    sound, context = Path(file).read_bytes(), multiprocessing.get_context("fork")
    done, faults = context.RawValue("i", 0), context.RawValue("i", 0)

    def report(kind, details=""):
        faults.value += 1
        copy = shutil.copy(file, kept / f"{name}-{seed}-{done.value}-{Path(file).name}")
        print(f"  {kind} {details}: {copy}", flush=True)

    def work():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        warnings.simplefilter("error", RuntimeWarning)
        seen = set()
        while done.value < cases:
            Path(file).write_bytes(mutated(Random(f"{name} {seed} {done.value}"), sound))
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            if (fault := fault_of(call)) and fault[0] not in seen:
                seen.add(fault[0])
                report(fault[0], ascii(str(fault[1])[:100]))
            done.value += 1

    while done.value < cases:
        (child := context.Process(target=work)).start()
        child.join()
        if child.exitcode:
            report("Too slow" if child.exitcode == -signal.SIGPROF else f"Exit {child.exitcode}")
            done.value += 1
    return faults.value


def main():
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"by default all: {', '.join(TARGETS)}")
    parser.add_argument("--cases", type=int, default=2000, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if unknown := set(given.targets) - TARGETS.keys():
        parser.error(f"there is no target {unknown.pop()}")
    logging.disable()  # The codecs log what they think of each file.
    kept, faults = Path(tempfile.mkdtemp(prefix="fuzz-faults-")), 0
    for name in given.targets or TARGETS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            faults += fuzz(name, given.seed, given.cases, kept)
    print(f"{faults} faults")
    if not faults:
        kept.rmdir()
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
