import json

import numpy as np
import pytest
from PIL import Image

from segcut.io import read_image, read_mask


@pytest.fixture
def stereo(segcut, toy, square):
    """Run the command beside right.png, in which the square lies at disparity 7."""
    right = np.roll(np.where(square[..., None], toy[::-1, ::-1] % 30, toy), -2, axis=1)
    right[np.roll(square, -7, axis=1)] = toy[square]
    Image.fromarray(right).save("right.png")
    Image.fromarray(right[1:]).save("short.png")
    return lambda line: segcut("stereo", *line.split())


def test_writes_the_files(stereo, square):
    run = stereo("toy.png right.png --near 5,9 --far 0,4 --mask m.png -o c.png --overlay o.png")
    assert run.status == 0 and "--near 5,9 --far 0,4" in run.out
    assert (read_mask("m.png").astype(bool) != square).sum() < 20
    assert read_image("c.png").alpha is not None
    assert read_image("o.png").pixels.shape == (40, 60, 3)


def test_reports_estimated_ranges_and_passes_settings_on(stereo):
    facts = json.loads(stereo("toy.png right.png --separation 0 --refine gmm --json").out)
    assert facts["far"][0] <= 2 <= facts["far"][1] < facts["near"][0] <= 7 <= facts["near"][1]
    assert set(facts["terms"]) == {"photo-consistency", "smoothness", "appearance"}


def test_transparent_pixels_are_background(stereo, toy):
    alpha = np.full((40, 60), 255, np.uint8)
    alpha[:20] = 0
    Image.fromarray(np.dstack([toy, alpha])).save("half.png")
    stereo("half.png right.png --mask m.png")
    assert not read_mask("m.png")[:20].any() and read_mask("m.png")[20:].any()


def test_identical_views_get_a_remark(stereo):
    run = stereo("toy.png toy.png")
    assert run.status == 0 and "nothing near" in run.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("toy.png short.png", "(39, 60, 3)"),
        ("toy.png none.png", "none.png"),
        ("right.png toy.png", "swapped"),
        ("toy.png right.png --near 5", "LO,HI"),
        ("toy.png right.png --near 4,9 --far 0,5", "overlaps"),
        ("toy.png right.png --cost best", "pixelwise"),
        ("toy.png right.png --mask right.png", "right.png"),
    ],
)
def test_unusable_input(line, message, stereo):
    run = stereo(line)
    assert run.status == 2 and message in run.err
