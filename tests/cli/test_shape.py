import json

import numpy as np
import pytest
from PIL import Image

from segcut import io


@pytest.fixture(autouse=True)
def template(segcut, square):
    Image.fromarray(square).save("square.png")


def test_it_prints_the_pose_and_writes_the_files(segcut, square):
    done = segcut("shape", "toy.png", "square.png", "--mask", "m.png", "-o", "c.png", "--trim")
    assert done.status == 0
    assert "x 20, y 10, not flipped, at scale 1 and rotation 0" in done.out
    assert np.array_equal(io.read_mask("m.png"), square)
    assert io.read_image("c.png").pixels.shape[0] < 30


def test_scales_and_rotations_as_json(segcut):
    Image.fromarray(np.ones((10, 10), bool)).save("small.png")
    poses = "--scales", "1, 2,3", "--rotations", "-45,0", "--no-flip"
    facts = json.loads(segcut("shape", "toy.png", "small.png", *poses, "--json").out)
    assert facts["pose"] == {"x": 20, "y": 10, "flipped": False, "scale": 2, "rotation": 0}
    assert facts["area"] == 400 and facts["score"] < 0.01


def test_transparent_pixels_are_background(segcut, toy):
    alpha = np.full((40, 60), 255, np.uint8)
    alpha[10:12] = 0
    Image.fromarray(np.dstack([toy, alpha])).save("holed.png")
    assert segcut("shape", "holed.png", "square.png", "--mask", "m.png").status == 0
    mask = io.read_mask("m.png")
    assert mask.sum() == 360 and not mask[10:12].any()


def test_no_match_gets_advice(segcut):
    Image.new("L", (60, 40)).save("flat.png")
    assert "found no object of that shape" in segcut("shape", "flat.png", "square.png").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["black.png"], "template is empty"),
        (["square.png", "--scales", "5"], "does not fit"),
        (["square.png", "--scales", "big"], "--scales must be the numbers"),
        (["square.png", "--mask", "square.png"], "square.png"),
    ],
)
def test_unusable_input(segcut, arguments, message):
    Image.new("L", (9, 9)).save("black.png")
    done = segcut("shape", "toy.png", *arguments)
    assert done.status == 2 and message in done.err
