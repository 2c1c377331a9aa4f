"""The command as a process: Ctrl-C, a full disk and a closed pipe."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

CUT = "cut", "toy.png", "--box", "15,5,45,35"
# Each says that it is stuck, in a way that no exception would end.
STUCK = {
    "in a library call": "print(flush=True); hashlib.pbkdf2_hmac('sha1', b'', b'', 2**31 - 1)",
    "in code that swallows exceptions": """
    while True:
        try: print(flush=True); time.sleep(60)
        except BaseException: pass""".lstrip(),
}


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, *arguments], **options)


@pytest.mark.parametrize("where", STUCK)
def test_ctrl_c_ends_a_write_quietly_and_keeps_the_old_file(segcut, where):
    script = f"""
import hashlib, signal, time
from PIL import Image
from segcut.cli import main
def save(image, file, *_, **__):
    file.write(b"half")
    {STUCK[where]}
Image.Image.save = save
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""
    Path("m.png").write_bytes(b"old")
    with start("-c", script, *CUT, "--mask", "m.png") as process:
        process.stdout.readline()
        assert len(list(Path().iterdir())) == 3
        process.send_signal(signal.SIGINT)
        try:
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and b"Traceback" not in errors
    assert sorted(map(str, Path().iterdir())) == ["m.png", "toy.png"]
    assert Path("m.png").read_bytes() == b"old"


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.bmp", "a.tif", "a.webp"])
def test_a_disk_that_fills_at_the_last_byte(segcut, name):
    assert segcut(*CUT, "--overlay", name).status == 0
    before, limits = Path(name).read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) - 1, limits[1]))
    try:
        done = segcut(*CUT, "--overlay", name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (done.status, done.err) == (1, f"segcut: {name}: File too large\n")
    assert Path(name).read_bytes() == before and len(list(Path().iterdir())) == 2


def test_a_full_disk_stops_a_batch(segcut, monkeypatch):
    def save(*_, **__):
        raise OSError(28, "No space left on device")

    Path("photos").mkdir()
    Path("toy.png").rename("photos/toy.png")
    monkeypatch.setattr(Image.Image, "save", save)
    done = segcut("batch", "photos", "-o", "out")
    assert done.status == 1 and done.err.endswith("toy.png: No space left on device\n")
    assert not done.out and not any(Path("out").iterdir())


def test_a_closed_pipe_is_no_news(segcut, square):
    Image.fromarray(square * np.uint8(255)).save("m.png")
    reader, writer = os.pipe()
    os.close(reader)
    for extra in [], ["--json"]:
        command = "-m", "segcut", "score", "m.png", "m.png", *extra
        with start(*command, stdout=writer, env=os.environ | {"PYTHONUNBUFFERED": ""}) as process:
            assert (process.stderr.read(), process.wait()) == (b"", 1)
    os.close(writer)
