import tracemalloc

import numpy as np
import pytest
from skimage.data import coffee

from segcut import io
from segcut.appearance import MODELS, GaussianMixture, as_appearance
from segcut.methods.grabcut import grabcut
from segcut.mrf import Contrast, Unary

BOX = (15, 5, 45, 35)
CUP = (22, 3, 164, 132)
each_appearance = pytest.mark.parametrize("appearance", MODELS)


@pytest.fixture(scope="module")
def photo():
    return coffee()[::3, ::3]


@pytest.fixture
def strokes(photo):
    seeds = np.zeros(photo.shape[:2], np.uint8)
    seeds[20:110, 90], seeds[5:125, [8, 185]] = 2, 1
    return seeds


@each_appearance
def test_the_toy_in_any_form_gives_the_square(appearance, any_toy, square):
    result = grabcut(any_toy, BOX, appearance=appearance)
    assert np.array_equal(result.mask, square)
    assert result.status == "ok"


@pytest.mark.parametrize("box", [(0, 0, 60, 40), (45, 35, 15.5, -9), np.s_[5:35, 15:]])
def test_boxes_as_people_give_them(box, toy, square):
    assert np.array_equal(grabcut(toy, box).mask, square)


def test_one_picture_has_one_trace_on_every_call_and_in_every_type(photo):
    forms = photo, photo, photo * np.uint16(257), photo / 255
    assert len({grabcut(form, CUP).trace for form in forms}) == 1


def test_a_moved_box_changes_little(photo):
    assert np.mean(grabcut(photo, CUP).mask != grabcut(photo, np.add(CUP, 1)).mask) < 0.02


@each_appearance
@pytest.mark.parametrize("box", [CUP, None])
def test_the_energy_falls(box, appearance, photo, strokes):
    result = grabcut(photo, box, seeds=None if box else strokes, appearance=appearance)
    assert len(result.trace) > 1
    assert np.all(np.diff(result.trace) < 0)
    assert list(result.terms) == ["appearance", "smoothness"]
    assert result.energy == result.trace[-1] == sum(result.terms.values())


def test_it_stops_on_convergence_and_says_when_it_could_not(photo):
    full, cut_short = (grabcut(photo, CUP, iterations=count) for count in (1000, 2))
    assert (full.status, cut_short.status) == ("ok", "not converged")
    assert cut_short.trace == full.trace[:2]
    assert len(full.trace) < 20


@each_appearance
def test_one_iteration_from_strokes_is_the_boykov_jolly_cut(appearance, photo, strokes):
    image = photo // 4 * 4  # Colours that the palette keeps exactly.
    models = [as_appearance(appearance).fit(image[strokes == label]) for label in (2, 1)]
    costs = [model.cost(image.reshape(-1, 3)).reshape(strokes.shape) for model in models]
    best = (Unary(*costs) + Contrast(image, weight=9)).minimize(strokes)
    result = grabcut(image, seeds=strokes, appearance=appearance, smoothness=9, iterations=1)
    assert np.array_equal(result.mask, best.mask)
    assert result.energy == pytest.approx(best.energy)


def test_a_model_brings_its_own_settings(photo):
    one = grabcut(photo, CUP, appearance=GaussianMixture(components=1))
    assert one.trace == grabcut(photo, CUP, appearance="gaussian").trace


def test_a_lone_stroke_picks_its_own_object(toy, square):
    toy[10:30, 45:55, 2] += 180
    seeds = np.zeros(square.shape, int)
    seeds[20, 22:38] = 2
    assert np.array_equal(grabcut(toy, seeds=seeds).mask, square)


def test_seeds_hold_against_colour_and_box_and_inputs_stay(toy, square):
    seeds = np.zeros(square.shape, np.uint8)
    seeds[20, 30], seeds[7, 17], seeds[0, 0] = 1, 2, 2
    before = toy.copy(), seeds.copy()
    assert np.array_equal(grabcut(toy, BOX, seeds=seeds).mask, np.where(seeds, seeds == 2, square))
    assert np.array_equal(toy, before[0])
    assert np.array_equal(seeds, before[1])


@each_appearance
@pytest.mark.parametrize("label", [1, 2])
def test_seeds_that_cover_everything(label, appearance, toy):
    result = grabcut(toy, seeds=np.full((40, 60), label), appearance=appearance)
    assert np.all(result.labels == label)


@each_appearance
@pytest.mark.parametrize("shape", [(40, 60), (1, 1), (2, 30)])
def test_a_flat_image_says_that_nothing_was_found(shape, appearance):
    result = grabcut(np.full(shape, 7), (0, 0, 30, 30), appearance=appearance)
    assert result.status in ("empty", "fills box")
    assert np.isfinite(result.energy)


def test_a_box_with_no_background_in_it_is_filled(toy):
    assert grabcut(toy, (20, 10, 40, 30)).status == "fills box"


def test_a_small_box_in_a_large_photograph_needs_little_and_keeps_an_antenna():
    image = np.random.default_rng(0).integers(100, 120, (3000, 4000, 3), np.uint8)
    truth = np.zeros(image.shape[:2], bool)
    truth[1100:1180, 2040:2160] = truth[1020:1100, 2100:2102] = True
    image[truth, 0] += 100
    box = (2000, 1000, 2200, 1200)
    assert np.array_equal(grabcut(image, box).mask, truth)
    tracemalloc.start()
    grabcut(image, box)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * truth.size


def test_a_ball_in_a_volume_with_spacing():
    x, y, z = np.ogrid[-32:32, -32:32, -32:32:4]
    ball = x**2 + y**2 + z**2 < 20**2
    volume = 100 * ball + np.random.default_rng(0).normal(0, 10, ball.shape)
    result = grabcut(volume, np.s_[8:56, 8:56, 2:15], spacing=(1, 1, 4))
    assert np.mean(result.mask != ball) < 0.001


def test_progress_rises_to_one_and_can_cancel(photo):
    fractions = []
    grabcut(photo, CUP, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        grabcut(photo, CUP, progress=lambda _: 1 / 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"image": np.full((9, 9), np.nan)}, "image holds NaN"),
        ({"box": (70, 5, 90, 35)}, "box .* 60 x 40 image"),
        ({"box": None}, "with a box or seeds"),
        ({"seeds": np.zeros((30, 60), int)}, "seeds has shape"),
        ({"appearance": "kde"}, "appearance must be"),
        ({"smoothness": -1}, "smoothness must be"),
        ({"iterations": 0}, "iterations must be"),
        ({"iterations": 2.5}, "iterations must be"),
        ({"spacing": (1, 0)}, "spacing must be"),
    ],
)
def test_bad_input_is_named(change, message, toy):
    with pytest.raises(ValueError, match=message):
        grabcut(**{"image": toy, "box": BOX} | change)


def test_the_error_on_the_grabcut_images_is_below_opencvs(data):
    folder, errors = data / "grabcut50", []
    for line in (folder / "boxes.csv").read_text().split()[1:]:
        name, *corners = line.split(",")
        if name != "cross":
            x0, y0, x1, y1 = box = [int(corner) for corner in corners]
            mask = grabcut(io.read_image(next(folder.glob(f"images/{name}.*"))).pixels, box).mask
            truth = io.read_image(folder / "truth" / f"{name}.png").pixels
            errors.append(np.sum(truth == 255 * ~mask) / ((x1 - x0) * (y1 - y0)))
    assert np.mean(errors) < 0.082
