import numpy as np
import pytest

import segcut
from segcut._pixels import as_pixels
from segcut.features.superpixels import Superpixels, slic
from segcut.metrics import iou

Y, X = np.indices((150, 200))
RADIUS = np.hypot(Y - 75, X - 100)
BOX = 45, 20, 155, 130


def noise(deviation, channels=3):
    return np.random.default_rng(0).normal(0, deviation, (*RADIUS.shape, channels))


def picture(values):
    return values.clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    "truth",
    [
        RADIUS < 8,
        np.hypot(Y - 35, X - 60) < 11,
        (RADIUS > 45) & (RADIUS < 50),
        ((X % 12 < 3) | (Y % 12 < 3)) & (RADIUS < 50),
    ],
    ids=["small", "in a corner", "ring", "lattice"],
)
@pytest.mark.parametrize("deviation", [0, 10])
def test_on_a_plain_ground_the_object_need_not_fill_its_box(truth, deviation):
    image = picture(np.where(truth[..., None], [220, 60, 40], [20, 60, 90]) + noise(deviation))
    assert iou(segcut.segment(image, BOX).mask, truth) > 0.97


def test_a_box_on_noise_is_empty():
    assert segcut.segment(picture(100 + noise(10)), BOX).status == "empty"


def test_a_glint_does_not_replace_an_object_with_a_soft_edge():
    values = 80 + 100 * np.clip((58 - RADIUS) / 30, 0, 1) + X / 10
    values[74:77, 99:102] = 255
    assert segcut.segment(picture(values[..., None] + noise(3)), BOX).mask[RADIUS < 25].all()


def test_texture_parts_an_object_from_a_ground_of_its_own_colours():
    stripes = np.where(RADIUS < 48, X, Y) // 2 % 2
    image = picture(90 + 60 * stripes[..., None] + noise(3))
    assert iou(segcut.segment(image, BOX).mask, RADIUS < 48) > 0.8


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (60, 80), (3, 40, 40), (20, 20, 20)])
def test_superpixels_are_about_as_many_as_asked_and_follow_an_edge(shape):
    side = np.indices(shape)[-1] > 0.43 * shape[-1]
    pixels = as_pixels(side * np.uint8(200), (1,) * len(shape))
    patches = Superpixels(pixels, slic(pixels, 50, 10))
    assert min(side.size, 30) <= len(patches.sizes) <= 80
    assert set(patches.mean(side)) <= {0, 1}
