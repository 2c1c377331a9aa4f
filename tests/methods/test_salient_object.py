import itertools

import numpy as np
import pytest
from scipy import ndimage
from skimage import data as samples

import segcut
from segcut import io
from segcut.features.saliency import METHODS, saliency_map
from segcut.metrics import iou


def painted(truth):
    image = np.random.default_rng(0).integers(90, 120, (*truth.shape, 3), np.uint8)
    image[truth, 0] += 110
    return image


def thesis_energy(image, saliency, separation, mask):
    """E4 straight from equations 5.8 to 5.10, on a grey image."""
    pairs = [
        (p, q)
        for p, q in itertools.combinations(np.ndindex(image.shape), 2)
        if np.abs(np.subtract(p, q)).max() == 1
    ]
    squares = np.array([(float(image[p]) - float(image[q])) ** 2 for p, q in pairs])
    lengths = np.array([np.hypot(*np.subtract(p, q)) for p, q in pairs])
    weights = np.exp(-squares / (2 * squares.mean())) / lengths + 0.1
    boundary = weights @ [mask[p] != mask[q] for p, q in pairs]
    counts = [np.bincount(image[side] // 2, minlength=128) for side in (mask, ~mask)]
    return (
        (saliency.mean() - saliency)[mask].sum(),
        boundary,
        separation * np.minimum(*counts).sum(),
    )


@pytest.mark.parametrize("saliency", [None, *METHODS])
def test_the_toy_in_any_form_gives_the_square(saliency, any_toy, square):
    result = segcut.salient_object(any_toy, saliency)
    assert np.array_equal(result.mask, square)
    assert result.status == "ok"
    assert result.energy == pytest.approx(sum(result.terms.values()))


@pytest.mark.parametrize("separation", [0, 0.3])
@pytest.mark.parametrize("seed", range(3))
def test_a_given_map_gets_the_least_energy_of_all_labellings(seed, separation):
    rng = np.random.default_rng(seed)
    image, saliency = rng.choice(np.uint8([0, 1, 90, 200]), (2, 4)), rng.permutation(8) / 7
    saliency = saliency.reshape(2, 4)
    masks = np.reshape(list(itertools.product([False, True], repeat=8)), (-1, 2, 4))
    energies = [np.dot(thesis_energy(image, saliency, separation, m), (1, 0.05, 1)) for m in masks]
    result = segcut.salient_object(image, saliency, separation=separation, smoothness=0.05)
    assert min(energies) < -0.01
    assert result.energy == pytest.approx(min(energies), abs=1e-5)


def test_the_defaults_with_a_map_are_those_of_the_thesis():
    mask = np.zeros((8, 10), bool)
    mask[:, :5] = True
    image = (np.random.default_rng(0).integers(0, 20, mask.shape) + 150 * mask).astype(np.uint8)
    image[3, 1] = image[3, 8]
    result = segcut.salient_object(image, mask)
    unary, boundary, overlap = thesis_energy(image, mask * 1.0, 0.3, result.mask)
    assert overlap > 0
    assert result.terms == pytest.approx(
        {"saliency": unary, "smoothness": 3 * boundary, "overlap": overlap}
    )


@pytest.mark.parametrize(
    "form",
    [
        lambda blur: blur,
        lambda blur: blur > 0.5,
        lambda blur: (255 * blur).astype(np.uint8)[2::4, 2::4],
        lambda blur: (60_000 * blur - 30_000).astype(np.int16).repeat(3, axis=1),
        lambda blur: np.asfortranarray(blur + 1e9),
        lambda blur: (2 * blur - 1) * 1e308,
        lambda blur: blur.astype(np.float16).tolist(),
    ],
)
def test_a_map_of_any_size_type_and_range(form, toy, square):
    saliency = form(ndimage.gaussian_filter(square * 1.0, 3))
    before = np.copy(saliency)
    assert np.array_equal(segcut.salient_object(toy, saliency).mask, square)
    assert np.array_equal(saliency, before)


def test_a_setting_alone_asks_for_the_exact_energy_on_our_map(toy):
    alone = segcut.salient_object(toy, separation=0)
    assert alone.terms == segcut.salient_object(toy, saliency_map(toy), separation=0).terms


@pytest.mark.parametrize("level", [0, 0.1, 255])
def test_a_constant_map_finds_nothing(level, toy):
    result = segcut.salient_object(toy, np.full((7, 9), level))
    assert (result.status, result.mask.any(), result.energy) == ("empty", False, 0)


@pytest.mark.parametrize("seed", range(8))
def test_a_map_of_noise_finds_nothing_rather_than_everything(seed):
    noise = np.random.default_rng(seed).random((30, 40))
    assert segcut.salient_object(np.zeros((30, 40)), noise).status == "empty"


@pytest.mark.parametrize("saliency", [None, *METHODS])
@pytest.mark.parametrize(
    "shape", [(40, 60), (1, 1), (1, 2), (2, 30), (3, 3), (1, 30_000), (9000, 5)]
)
def test_flat_and_noisy_images_of_any_shape(shape, saliency):
    flat = segcut.salient_object(np.full((*shape, 3), 7), saliency)
    assert (flat.status, flat.mask.shape) == ("empty", shape)
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert np.isfinite(segcut.salient_object(noise, saliency).energy)


@pytest.mark.parametrize("shape", [(40, 60), (300, 400), (300, 400, 3)])
@pytest.mark.parametrize("levels", [3, 256])
def test_noise_holds_no_object(shape, levels):
    noise = np.random.default_rng(0).integers(0, levels, shape, np.uint8)
    assert segcut.salient_object(noise).status == "empty"


def test_a_smooth_ramp_holds_no_object():
    assert segcut.salient_object(np.indices((200, 300))[0]).status == "empty"


def test_an_object_no_stronger_than_the_noise():
    y, x = np.ogrid[:300, :400]
    disc = np.hypot(y - 140, x - 210) < 80
    image = disc + np.random.default_rng(0).normal(0, 1, disc.shape)
    assert iou(segcut.salient_object(image).mask, disc) > 0.9


@pytest.mark.parametrize(
    "window",
    [
        np.s_[60:, 70:130],
        np.s_[:90, 70:130],
        np.s_[40:110, :100],
        np.s_[20:36, 160:176],
        np.s_[12:138, 12:188],
    ],
    ids=["on the bottom", "from the top", "from a side", "small and off centre", "large"],
)
def test_objects_anywhere_in_the_frame(window):
    truth = np.zeros((150, 200), bool)
    truth[window] = True
    assert iou(segcut.salient_object(painted(truth)).mask, truth) > 0.98


def test_a_large_image_keeps_a_sharp_outline():
    y, x = np.ogrid[:1201, :1603]
    disc = np.hypot(y - 570, x - 830) < 350
    assert np.array_equal(segcut.salient_object(painted(disc)).mask, disc)


@pytest.mark.parametrize("saliency", [None, "ft"])
def test_seeds_hold(saliency, toy, square):
    seeds = np.zeros(square.shape, int)
    seeds[:, :8], seeds[10, 20], seeds[2, 55] = 1, 1, 2
    mask = segcut.salient_object(toy, saliency, seeds=seeds).mask
    assert np.array_equal(mask, (square & (seeds != 1)) | (seeds == 2))
    assert segcut.salient_object(toy, saliency, seeds=np.ones_like(seeds)).status == "empty"


def test_background_seeds_rule_out_an_object_and_keep_the_other():
    left, right = np.zeros((2, 150, 200), bool)
    left[50:100, 30:80] = right[50:100, 120:170] = True
    image, seeds = painted(left), np.zeros(left.shape, int)
    image[right, 2] += 110
    assert np.array_equal(segcut.salient_object(image).mask, left | right)
    seeds[75, 40:70] = 1
    assert np.array_equal(segcut.salient_object(image, seeds=seeds).mask, right)


@pytest.mark.parametrize("saliency", [None, *METHODS])
def test_a_ball_in_a_volume(saliency):
    x, y, z = np.ogrid[-32:32, -32:32, -32:32:4]
    ball = x**2 + y**2 + z**2 < 20**2
    volume = 100 * ball + np.random.default_rng(0).normal(0, 8, ball.shape)
    assert iou(segcut.salient_object(volume, saliency, spacing=(1, 1, 4)).mask, ball) > 0.95


def test_a_photograph_repeats_in_every_type():
    photo = samples.coffee()[::3, ::3]
    masks = [
        segcut.salient_object(form).mask for form in (photo, photo * np.uint16(257), photo / 255)
    ]
    assert masks[0].any()
    assert all(np.array_equal(mask, masks[0]) for mask in masks)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"saliency": "best"}, "saliency must be one of .*'sf'"),
        ({"saliency": np.ones((4, 4, 3))}, r"saliency must be a 2-D.*\(4, 4, 3\)"),
        ({"saliency": np.ones((0, 4))}, "saliency must be a 2-D"),
        ({"saliency": [[0, np.nan]]}, "saliency holds NaN"),
        ({"separation": -1}, "separation must be"),
        ({"smoothness": np.inf}, "smoothness must be"),
        ({"bins": 0}, "bins must be"),
        ({"seeds": np.zeros((3, 3), int)}, r"\(3, 3\).*\(40, 60\)"),
    ],
)
def test_bad_arguments_are_named(arguments, message, toy):
    with pytest.raises(ValueError, match=message):
        segcut.salient_object(toy, **arguments)


def test_accuracy_on_photographs(data):
    scores = []
    for path in sorted((data / "ecssd" / "images").iterdir())[::3]:
        mask = segcut.salient_object(io.read_image(path).pixels).mask
        truth = io.read_image(data / "ecssd" / "truth" / f"{path.stem}.png").pixels == 255
        scores.append((mask & truth).sum() / np.array([max(mask.sum(), 1), truth.sum()]))
    precision, recall = np.mean(scores, axis=0)
    assert 1.3 * precision * recall / (0.3 * precision + recall) > 0.75


def test_an_object_with_a_soft_outline_is_not_taken_for_noise():
    distance = np.hypot(*np.ogrid[-60:60, -80:80])
    cover = np.clip((55 - distance) / 30, 0, 1)[..., None]
    noise = np.random.default_rng(0).normal(0, 14, (120, 160, 3))
    image = (cover * (200, 140, 80) + (1 - cover) * (70, 120, 60) + noise).clip(0, 255)
    mask = segcut.salient_object(image.astype(np.uint8)).mask
    assert mask[distance < 20].all()
    assert not mask[distance > 58].any()


@pytest.mark.parametrize("bars", [((15, 15), (0, 0)), ((0, 0), (25, 20))])
@pytest.mark.parametrize("shade", [0, 255])
def test_a_letterbox_changes_nothing(toy, square, bars, shade):
    boxed = np.pad(toy, (*bars, (0, 0)), constant_values=shade)
    assert np.array_equal(segcut.salient_object(boxed).mask, np.pad(square, bars))
