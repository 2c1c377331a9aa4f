import tracemalloc

import numpy as np
import pytest
from scipy import ndimage
from skimage import data as samples

import segcut
from segcut import io
from segcut.metrics import iou

BOX = (15, 5, 45, 35)


def painted(truth, seed=0):
    """A noisy grey-green picture in which `truth` is red."""
    image = np.random.default_rng(seed).integers(90, 120, (*truth.shape, 3), np.uint8)
    image[truth] += np.array([110, 0, 0], np.uint8)
    return image


@pytest.fixture
def disc():
    y, x = np.ogrid[:240, :320]
    return np.hypot(y - 117, x - 163) < 70


def test_the_toy_in_any_form_gives_the_square(any_toy, square):
    result = segcut.segment(any_toy, BOX)
    assert np.array_equal(result.mask, square)
    assert result.status == "ok"
    assert result.energy == pytest.approx(sum(result.terms.values()))


@pytest.mark.parametrize("seeds", [None, np.zeros((40, 60), int)])
def test_no_prompt_finds_the_salient_object(seeds, toy, square):
    result = segcut.segment(toy, seeds=seeds)
    assert np.array_equal(result.mask, square)
    assert result.terms == segcut.salient_object(toy).terms


@pytest.mark.parametrize(
    "box",
    [
        (0, 0, 60, 40),
        (1, 0, 60, 40),
        (3, 2, 58, 39),
        (44.5, 35, 15.2, -9),
        (20, 10, 40, 30),
        np.s_[:35, 15:],
    ],
)
def test_boxes_from_tight_to_the_whole_image(box, toy, square):
    assert np.array_equal(segcut.segment(toy, box).mask, square)


@pytest.mark.parametrize("box", [None, BOX])
@pytest.mark.parametrize(("foreground", "background"), [(1, 0), (4, 0), (1, 1), (4, 50), (0, 50)])
def test_clicks_and_strokes_of_one_class(box, foreground, background, toy, square):
    seeds = np.zeros(square.shape, int)
    seeds[20, 28 : 28 + foreground], seeds[3, 3 : 3 + background] = 2, 1
    assert np.array_equal(segcut.segment(toy, box, seeds=seeds).mask, square)


def test_a_click_picks_one_of_two_like_objects(disc):
    left, right = np.roll(disc, -80, 1), np.roll(disc, 80, 1)
    seeds = np.zeros(disc.shape, int)
    seeds[117, 83] = 2
    assert iou(segcut.segment(painted(left | right), seeds=seeds).mask, left) > 0.99


@pytest.mark.parametrize("with_prior", [False, True])
@pytest.mark.parametrize("box", [None, (80, 35, 245, 200)])
def test_seeds_always_hold_and_inputs_stay(box, with_prior, disc):
    rng, image = np.random.default_rng(0), painted(disc)
    seeds = rng.integers(1, 3, disc.shape, np.uint8) * (rng.random(disc.shape) < 0.001)
    before = image.copy(), seeds.copy()
    mask = segcut.segment(image, box, seeds=seeds, prior=disc if with_prior else None).mask
    assert np.array_equal(mask[seeds > 0], seeds[seeds > 0] == 2)
    assert np.array_equal(image, before[0])
    assert np.array_equal(seeds, before[1])


@pytest.mark.parametrize("shape", [(40, 60), (1, 1), (2, 30), (3, 3), (1, 50_000), (9000, 5)])
@pytest.mark.parametrize("noise", [0, 255])
def test_images_with_no_object(shape, noise):
    image = np.random.default_rng(0).integers(0, noise + 1, shape, np.uint8)
    click = np.zeros(shape, int)
    click[0, 0] = 2
    for prompt in (
        {"box": (0, 0, 30, 30)},
        {"box": (0, 0, 1, 1)},
        {"seeds": click},
        {"prior": click},
    ):
        result = segcut.segment(image, **prompt)
        assert result.mask.shape == shape
        assert np.isfinite(result.energy)


def test_a_flat_image_says_that_nothing_was_found():
    assert segcut.segment(np.full((40, 60), 7), BOX).status == "empty"


def test_a_photograph_repeats_in_every_type_and_a_moved_box_changes_little():
    photo, box = samples.coffee()[::4, ::4], (17, 2, 123, 99)
    forms = photo, photo, photo * np.uint16(257), photo / 255
    masks = [segcut.segment(form, box).mask for form in forms]
    assert all(np.array_equal(mask, masks[0]) for mask in masks)
    moved = segcut.segment(photo, (18, 2, 124, 99)).mask
    assert iou(moved, masks[0]) > 0.9  # The spoon, a twentieth of the object, may come or go.


@pytest.mark.parametrize("size", [200, 1600])
def test_an_antenna_stays_and_cost_follows_the_box(size):
    truth = np.zeros((3000, 4000), bool)
    part = truth[1000 : 1000 + size, 2000 : 2000 + size]
    part[size // 2 : -size // 10, size // 10 : -size // 10] = True
    part[size // 10 : size // 2, size // 2 + 1 : size // 2 + 3] = True
    image, box = painted(truth), (2000, 1000, 2000 + size, 1000 + size)
    assert np.array_equal(segcut.segment(image, box).mask, truth)
    tracemalloc.start()
    segcut.segment(image, box)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * truth.size + 60 * size**2


@pytest.mark.parametrize("kind", ["blocks", "small", "small uint8", "smooth", "shifted"])
def test_a_coarse_prior_snaps_to_the_edge(kind, disc):
    small = disc.reshape(30, 8, 40, 8).mean(axis=(1, 3))
    prior = {
        "blocks": np.kron(small > 0.5, np.ones((8, 8), bool)),
        "small": small > 0.5,
        "small uint8": (255 * small).astype(np.uint8),
        "smooth": ndimage.gaussian_filter(np.roll(disc, 1, 0) * 1.0, 4),
        "shifted": np.roll(disc, 2, 1),
    }[kind]
    assert (segcut.segment(painted(disc), prior=prior).mask != disc).sum() < 40


@pytest.mark.parametrize("visible", [True, False])
def test_a_perfect_prior_keeps_its_spur(visible, toy, square):
    prior = square.copy()
    prior[2:10, 30] = True
    image = np.where((prior & visible)[..., None], toy[20, 30], toy)
    assert np.array_equal(segcut.segment(image, prior=prior).mask, prior)


def test_an_empty_prior_is_empty_unless_more_is_said(toy, square):
    empty = np.zeros((5, 5))
    result = segcut.segment(toy, prior=empty)
    assert (result.status, result.mask.shape, result.mask.any()) == ("empty", square.shape, False)
    assert np.array_equal(segcut.segment(toy, BOX, prior=empty).mask, square)


def test_a_box_and_strokes_correct_a_prior(disc):
    left, right = np.roll(disc, -80, 1), np.roll(disc, 80, 1)
    image, seeds = painted(left | right), np.zeros(disc.shape, int)
    assert iou(segcut.segment(image, (0, 0, 163, 240), prior=left | right).mask, left) > 0.99
    seeds[117, 50:120], seeds[117, 210:280] = 2, 1
    assert iou(segcut.segment(image, seeds=seeds, prior=right).mask, left) > 0.99


@pytest.mark.parametrize("prompt", ["box", "seeds", "prior"])
def test_a_ball_is_round_in_millimetres(prompt):
    x, y, z = np.ogrid[-32:32, -32:32, -32:32:4]
    ball = x**2 + y**2 + z**2 < 20**2
    volume = 100 * ball + np.random.default_rng(0).normal(0, 15, ball.shape)
    seeds = np.zeros(ball.shape, int)
    seeds[28:36, 32, 8], seeds[4, 4:60, 8] = 2, 1
    given = {"box": np.s_[9:55, 9:55, 2:15], "seeds": seeds, "prior": ball[1::3, 1::3]}
    assert (
        iou(segcut.segment(volume, spacing=(1, 1, 4), **{prompt: given[prompt]}).mask, ball) > 0.97
    )


def test_video_frames_are_a_volume(disc):
    truth = np.stack([np.roll(disc[::2, ::2], 2 * frame, 1) for frame in range(6)])
    seeds = np.zeros(truth.shape, int)
    seeds[0, 58, 65:100], seeds[0, 8, 10:150] = 2, 1
    assert iou(segcut.segment(painted(truth), seeds=seeds, spacing=(1, 1, 1)).mask, truth) > 0.99


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"box": (70, 5, 90, 35)}, "60 x 40"),
        ({"seeds": np.zeros((3, 3), int)}, r"\(3, 3\).*\(40, 60\)"),
        ({"prior": np.ones(5)}, "prior must be a 2-D"),
        ({"prior": np.array([[-3.0, 4.0]])}, "prior holds values from -3.0 to 4.0"),
        ({"prior": np.full((2, 2), np.nan)}, "prior holds values from nan"),
    ],
)
def test_bad_prompts_are_named(arguments, message, toy):
    with pytest.raises(ValueError, match=message):
        segcut.segment(toy, **arguments)


def test_accuracy_on_photographs(data):
    folder, by_box, by_strokes = data / "grabcut50", [], []
    for line in (folder / "boxes.csv").read_text().split()[1::2]:
        name, *box = line.split(",")
        image = io.read_image(next(folder.glob(f"images/{name}.*"))).pixels
        truth = io.read_image(folder / "truth" / f"{name}.png").pixels
        seeds = io.read_strokes(folder / "scribbles" / f"{name}.png", image.shape)
        for scores, prompt in (
            (by_box, {"box": list(map(int, box))}),
            (by_strokes, {"seeds": seeds}),
        ):
            scores.append(iou(segcut.segment(image, **prompt).mask, truth, ignore=truth == 128))
    assert np.mean(by_box) > 0.86
    assert np.mean(by_strokes) > 0.86


def test_a_real_hole_stays_however_small(disc):
    disc[110:118, 160:168] = False
    assert np.array_equal(segcut.segment(painted(disc), (85, 40, 240, 195)).mask, disc)


def test_an_object_is_followed_beyond_the_strokes_around_it():
    truth = np.zeros((300, 900), bool)
    truth[130:170, 80:120] = truth[158:170, 80:240] = True
    seeds = np.zeros(truth.shape, int)
    seeds[140:146, 95:105] = 2
    seeds[[115, 185], 70:130] = seeds[120:150, [65, 135]] = 1
    assert iou(segcut.segment(painted(truth), seeds=seeds).mask, truth) > 0.95
