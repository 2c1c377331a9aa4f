import csv

import numpy as np
import pytest

import segcut
from segcut import io

BOX = (15, 5, 45, 35)


def test_the_toy_in_any_form_gives_the_square(any_toy, square):
    result = segcut.one_cut(any_toy, BOX)
    assert np.array_equal(result.mask, square)
    assert np.array_equal(result.labels, 1 + square)
    assert result.status == "ok"
    assert result.energy == pytest.approx(sum(result.terms.values()))


@pytest.mark.parametrize("bins", [10, 64])
def test_one_picture_has_one_energy_in_every_type(toy, bins):
    forms = (
        toy,
        toy * np.uint16(257),
        toy / 255,
        np.float32(toy / 255),
        np.float16(toy / 255),
        toy * 1.0,
    )
    assert len({segcut.one_cut(form, BOX, bins=bins).energy for form in forms}) == 1


@pytest.mark.parametrize(
    "box",
    [
        (0, 0, 60, 40),
        (-9, -9, 99, 99),
        (15.7, 5.2, 44.1, 34.9),
        (45, 35, 15, 5),
        (15, -20, 45, 35),
        np.array(BOX),
        np.s_[5:35, 15:45],
        np.s_[:35, 15:],
    ],
)
def test_boxes_as_people_give_them(box, toy, square):
    assert np.array_equal(segcut.one_cut(toy, box).mask, square)


def test_fractions_round_outward(toy):
    assert segcut.one_cut(toy, (15.9, 5.9, 44.1, 34.1)).terms["ballooning"] == 30 * 30 - 400


@pytest.mark.parametrize("box", [(20, 5, 20, 35), (20.5, 5, 20.5, 35), (70, 5, 90, 35)])
def test_an_empty_box_is_named_with_the_image_size(box, toy):
    with pytest.raises(ValueError, match=rf"box \({box[0]}, 5, .* 60 x 40 image"):
        segcut.one_cut(toy, box)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"image": np.full((9, 9), np.nan)}, "image holds NaN"),
        ({"image": np.empty((0, 5))}, "image is empty"),
        ({"image": np.zeros(5)}, "image has shape"),
        ({"image": "photo.jpg"}, "image must be an array"),
        ({"box": (1, 2, 3)}, "box must be"),
        ({"box": (1, 2, 3, np.nan)}, "box must be"),
        ({"box": None}, "with a box or seeds"),
        ({"seeds": np.zeros((30, 60), int)}, r"\(30, 60\).*\(40, 60\)"),
        ({"seeds": np.full((40, 60), 255)}, r"values are \[255\]"),
        ({"seeds": np.ones((40, 60), bool)}, "seeds must be"),
        ({"bins": 0}, "bins must be"),
        ({"smoothness": -1}, "smoothness must be"),
        ({"overlap": "l3"}, "overlap must be"),
        ({"spacing": (1, 0)}, "spacing must be"),
    ],
)
def test_bad_input_is_named(change, message, toy):
    with pytest.raises(ValueError, match=message):
        segcut.one_cut(**{"image": toy, "box": BOX} | change)


def test_no_colour_shared_with_the_outside(toy, square):
    result = segcut.one_cut(toy, (20, 10, 40, 30))
    assert np.array_equal(result.mask, square)
    assert result.status == "fills box"
    assert np.isfinite(result.energy)


@pytest.mark.parametrize("shape", [(40, 60), (1, 1), (2, 30)])
def test_a_flat_image_says_that_nothing_was_found(shape):
    result = segcut.one_cut(np.full(shape, 7), (0, 0, 30, 30))
    assert result.status in ("empty", "fills box")
    assert np.isfinite(result.energy)


def test_seeds_hold_against_colour_and_box_and_inputs_stay(toy, square):
    seeds = np.zeros(square.shape, np.uint8)
    seeds[20, 30], seeds[7, 17], seeds[0, 0] = 1, 2, 2
    before = toy.copy(), seeds.copy()
    mask = segcut.one_cut(toy, BOX, seeds=seeds).mask
    assert np.array_equal(mask, np.where(seeds, seeds == 2, square))
    assert np.array_equal(toy, before[0])
    assert np.array_equal(seeds, before[1])


def test_a_small_photograph_repeats_and_a_moved_box_changes_little():
    from skimage import data

    photo = data.coffee()[::6, ::6]
    masks = [segcut.one_cut(photo, (11, 1, 82, 66)).mask for _ in range(8)]
    assert all(np.array_equal(mask, masks[0]) for mask in masks)
    assert np.mean(segcut.one_cut(photo, (12, 1, 83, 66)).mask != masks[0]) < 0.05


def test_a_thin_antenna_in_a_large_photograph_stays():
    image = np.random.default_rng(0).integers(100, 120, (3000, 4000, 3), np.uint8)
    truth = np.zeros(image.shape[:2], bool)
    truth[1100:1180, 2040:2160] = truth[1020:1100, 2100:2102] = True
    image[truth, 0] += 100
    assert np.array_equal(segcut.one_cut(image, (2000, 1000, 2200, 1200)).mask, truth)


def test_a_ball_in_a_volume_with_spacing():
    x, y, z = np.ogrid[-32:32, -32:32, -32:32:4]
    ball = x**2 + y**2 + z**2 < 20**2
    volume = 100 * ball + np.random.default_rng(0).normal(0, 10, ball.shape)
    result = segcut.one_cut(volume, np.s_[8:56, 8:56, 2:15], spacing=(1, 1, 4))
    assert np.mean(result.mask != ball) < 0.001


def test_the_published_optimum_of_every_grabcut_image(data):
    def table(name):
        lines = (data / "grabcut50" / name).read_text().splitlines()
        return {row.pop("id"): row for row in csv.DictReader(lines)}

    boxes, optima = table("boxes.csv"), table("one-cut-optimum.csv")
    assert len(optima) == 49
    for name, row in optima.items():
        image = io.read_image(next(data.glob(f"grabcut50/images/{name}.*"))).pixels
        result = segcut.one_cut(image, [int(end) for end in boxes[name].values()])
        assert result.energy == pytest.approx(float(row["energy"]), rel=1e-7), name
