import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

import segcut as library
from segcut import io
from segcut.cli import cut


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | environment
    )


def test_flow(segcut):
    Path("p.max").write_text("p max 4 3\nn 1 s\nn 4 t\na 1 2 5\na 2 3 2\na 3 4 7\n")
    assert segcut("flow", "p.max").out == "2\n"
    assert json.loads(segcut("flow", "p.max", "--json").out)["source_side"] == [1, 2]


def test_demo(segcut):
    assert segcut("demo").status == 0
    result = io.read_image("segcut-demo.png").pixels[:, 600:]
    assert 0.4 < (result == 255).all(axis=2).mean() < 0.6


def test_help_loads_nothing_heavy():
    done = python("-X", "importtime", "-m", "segcut", "--help")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "demo" in done.stdout
    assert "click" in loaded
    assert not loaded & {"numba", "numpy", "scipy", "PIL"}


def test_only_the_first_run_compiles_and_it_says_so(segcut, tmp_path):
    command = "-m", "segcut", "cut", "toy.png", "--box", "15,5,45,35", "--json"
    first, second = (python(*command, NUMBA_CACHE_DIR=str(tmp_path / "cache")) for _ in "12")
    assert "compiling" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_wrong_usage_is_one_line(segcut):
    for line, words in [
        ("cutt", "choose from cut, edit"),
        ("cut toy.png --msk m.png", "--mask"),
        ("cut toy.png --trim --mask m.png", "--trim is for the cut-out"),
        ("cut toy.png -o a.png --background nope", "--background"),
        ("batch .", "--output"),
        ("cut \x1b[2J.png", "cannot read \\x1b[2J.png"),
    ]:
        done = segcut(*line.split())
        assert (done.status, done.out, done.err.count("\n")) == (2, "", 1) and words in done.err


def test_each_setting_of_cut_is_an_argument_of_some_method():
    functions = (getattr(library, name) for name in cut._METHODS.values())
    taken = {name for function in functions for name in inspect.signature(function).parameters}
    assert {option.name for option in cut._SETTINGS} <= taken
