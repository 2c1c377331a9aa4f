"""The cache of compiled kernels, as fresh processes meet it."""

import os
import resource
import subprocess
import sys

import pytest

SCRIPT = """
import sys, segcut
print(segcut.mrf.Binning([5, 5, 9]).sizes, "numba.np.linalg" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    def run(script=SCRIPT, **options):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", script]
        return subprocess.run(
            command, capture_output=True, text=True, check=True, env=environment, **options
        ).stdout

    return run


def test_cached_code_needs_no_compiler_and_damaged_code_is_replaced(run, tmp_path):
    assert [run(), run()] == ["[2 1] True\n", "[2 1] False\n"]
    for file in tmp_path.rglob("*.nb[ic]"):
        file.write_bytes(file.read_bytes()[:100])
    assert [run(), run()] == ["[2 1] True\n", "[2 1] False\n"]


def test_a_full_disk_does_not_fail_the_call(run, tmp_path):
    printed = run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    assert printed == "[2 1] True\n"
    assert {file.suffix for file in tmp_path.rglob("*.*.*") if file.is_file()} <= {".nbi"}


def test_it_runs_with_no_writable_folder(run, tmp_path):
    refusal = """
from numba.core import caching
def refuse(locator): raise OSError
caching._CacheLocator.ensure_cache_path = refuse
"""
    assert run(refusal + SCRIPT) == "[2 1] True\n"
    assert not any(tmp_path.iterdir())
