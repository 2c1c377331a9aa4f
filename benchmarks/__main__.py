"""Print our figures beside the peers', on one thread each."""

import argparse
import importlib
import os
import sys

SUITES = [
    "flow",
    "one_cut",
    "cliffs",
    "footprint",
    "grabcut",
    "segment",
    "ingredients",
    "priors",
    "corrections",
    "sizes",
    "scaling",
    "scaling.files",
    "matting",
    "saliency",
    "stereo",
    "thesis",
    "labelling",
    "spectral",
    "clustering",
    "regions",
    "editor",
    "drop_in",
    "uncertainty",
    "batch",
    "learned",
    "learned_features",
]

for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM":
    os.environ[variable] = "1"  # Read when the libraries load.

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {SUITES}; default: all")
chosen = parser.parse_args().suites or SUITES
if unknown := set(chosen) - set(SUITES):
    parser.error(f"no such suite: {', '.join(unknown)}")
if not (data := importlib.import_module("benchmarks.datasets").DATA).is_dir():
    sys.exit(f"The data sets are not in {data}; see docs/benchmarks.md.")
importlib.import_module("benchmarks.measure").compile_kernels()
for suite in chosen:
    importlib.import_module(f"benchmarks.{suite}").run()
