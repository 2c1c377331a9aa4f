"""Use an installed segcut as a new user would. Run it in an empty folder outside the checkout."""

import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import segcut

CHECKOUT = Path(__file__).resolve().parents[1]
COMMAND = Path(sys.executable).with_name("segcut")
assert not Path(segcut.__file__).is_relative_to(CHECKOUT / "src")

for arguments in (
    "demo -o photo.png",
    "cut photo.png --box 656,4,1100,400 -o cutout.png --mask mask.png",
    "score mask.png mask.png",
):
    subprocess.run([COMMAND, *arguments.split()], check=True)

editing = [COMMAND, "edit", "photo.png", "--no-browser"]
with subprocess.Popen(editing, stdout=subprocess.PIPE, text=True) as editor:
    try:
        address = editor.stdout.readline().strip()
        for file in (CHECKOUT / "src/segcut/editor/static").iterdir():
            assert urlopen(address + file.name, timeout=60).read() == file.read_bytes(), file.name
    finally:
        editor.terminate()
