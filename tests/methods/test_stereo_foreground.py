import numpy as np
import pytest
from PIL import Image
from skimage.data import stereo_motorcycle

from segcut import stereo_foreground
from segcut.features import color_bins, disparity
from segcut.metrics import iou
from segcut.mrf import Contrast, Overlap, Unary

RANGES = {"near": (6, 12), "far": (0, 5)}
CARD = np.zeros((90, 120), bool)
CARD[25:65, 45:95] = True


@pytest.fixture
def pair():
    """Random dots: a card at disparity 9 before a wall at 2. Neither view alone shows it."""
    wall, card = np.random.default_rng(0).integers(0, 256, (2, 90, 122, 3), np.uint8)
    left, right = wall[:, :-2].copy(), wall[:, 2:].copy()
    left[CARD] = right[np.roll(CARD, -9, axis=1)] = card[:, :120][CARD]
    return left, right


@pytest.mark.parametrize(
    "options",
    [{}, {"separation": 0}, {"refine": "gmm"}, {"cost": "pixelwise", "smoothness": 10}],
    ids=str,
)
def test_finds_the_card(options, pair):
    result = stereo_foreground(*pair, **RANGES, **options)
    assert iou(result.mask, CARD) > 0.9
    assert (result.near, result.far, result.status) == ((6, 12), (0, 5), "ok")
    assert ("overlap" in result.terms) == ("separation" not in options)


def test_what_the_right_view_cannot_see_is_background(pair):
    mask = stereo_foreground(*pair, **RANGES).mask
    assert not mask[:, :12].any()
    assert mask[25:65, 38:45].mean() < 0.1


@pytest.mark.parametrize("given", [{}, {"near": (7, 10)}, {"far": (1, 3)}], ids=str)
def test_estimates_the_ranges_left_out(given, pair):
    result = stereo_foreground(*pair, **given)
    assert result.far[0] <= 2 <= result.far[1] < result.near[0] <= 9 <= result.near[1]
    assert all(getattr(result, name) == span for name, span in given.items())
    assert iou(result.mask, CARD) > 0.95
    again = stereo_foreground(*pair, near=result.near, far=result.far)
    assert np.array_equal(again.mask, result.mask)


def test_the_pixelwise_energy_is_the_thesis(pair):
    left, right = pair
    columns = np.arange(120)
    distances = [
        np.linalg.norm(left.astype(float) - right[:, np.maximum(columns - d, 0)], axis=2) / 4
        for d in range(13)
    ]
    energy = Unary(np.min(distances[6:], axis=0), np.min(distances[:6], axis=0))
    energy += Contrast(left, weight=2) + Overlap(color_bins(left, 8), weight=0.5)
    result = stereo_foreground(
        *pair, **RANGES, cost="pixelwise", smoothness=2, separation=0.5, bins=8
    )
    assert result.energy == pytest.approx(energy.minimize().energy)


def test_em_descends_and_mends_a_noisy_cut():
    rng = np.random.default_rng(0)
    left = rng.integers(80, 110, (90, 120, 3)) + CARD[..., None] * [90, 0, 0]
    right = np.roll(left, -2, axis=1)
    right[np.roll(CARD, -9, axis=1)] = left[CARD]
    views = left, right + rng.integers(-8, 9, right.shape)
    options = RANGES | {"cost": "pixelwise", "separation": 0, "smoothness": 0.2}
    told = []
    refined = stereo_foreground(*views, **options, refine="gaussian", progress=told.append)
    assert iou(refined.mask, CARD) > iou(stereo_foreground(*views, **options).mask, CARD) + 0.1
    assert len(refined.trace) > 1 and np.all(np.diff(refined.trace) < 0)
    assert refined.energy == refined.trace[-1] == sum(refined.terms.values())
    assert told == sorted(told) and told[-1] == 1


def test_any_numeric_type_gives_one_mask(pair):
    left, right = pair
    expected = stereo_foreground(left, right, **RANGES).mask
    for views in (left / 255, right / 255), (left, right.astype(np.uint16) * 257):
        assert np.array_equal(stereo_foreground(*views, **RANGES).mask, expected)


@pytest.mark.parametrize(
    "form",
    [
        lambda view: view[..., 0],
        lambda view: view[..., :2],
        lambda view: np.tile(view, 2),
        lambda view: np.asfortranarray(view.astype(np.int16) * 8 - 3000),
    ],
)
def test_other_channels_and_depths(form, pair):
    assert iou(stereo_foreground(*map(form, pair), **RANGES).mask, CARD) > 0.95


def test_a_change_of_exposure(pair):
    assert iou(stereo_foreground(pair[0], pair[1] // 2 + 20, **RANGES).mask, CARD) > 0.95


@pytest.mark.parametrize("ranges", [{}, RANGES], ids=str)
def test_a_blank_wall_is_far_and_a_blank_card_is_near(ranges, pair):
    cards = CARD[..., None], np.roll(CARD, -9, axis=1)[..., None]
    for blank in cards, [~card for card in cards]:
        views = [
            np.where(where, np.uint8(250), view) for where, view in zip(blank, pair, strict=True)
        ]
        assert iou(stereo_foreground(*views, **ranges).mask, CARD) > 0.9


def test_strips_join_without_seams(pair, monkeypatch):
    whole = stereo_foreground(*pair, **RANGES).mask
    monkeypatch.setattr(disparity, "_STRIP_MATCHES", 1)
    assert iou(stereo_foreground(*pair, **RANGES).mask, whole) > 0.995


def test_a_large_pair_is_cut_shrunk_and_then_sharpened(pair, monkeypatch):
    monkeypatch.setattr("segcut.methods.stereo_foreground._CUT_PIXELS", 3000)
    assert iou(stereo_foreground(*pair, **RANGES).mask, CARD) > 0.9


def test_a_large_job_is_shrunk_and_a_huge_one_refused(pair, monkeypatch):
    monkeypatch.setattr(disparity, "_FULL_SIZE_MATCHES", 1 << 20)
    *views, truth = (array.repeat(2, axis=0).repeat(2, axis=1) for array in (*pair, CARD))
    assert iou(stereo_foreground(*views, near=(11, 100), far=(0, 10)).mask, truth) > 0.95
    monkeypatch.setattr(disparity, "_MAX_STRIP_MATCHES", 1000)
    with pytest.raises(ValueError, match="the limit is 1,000"):
        stereo_foreground(*views)


@pytest.mark.parametrize("ranges", [{}, RANGES, {"near": (6, 12), "far": (3, 5)}], ids=str)
def test_views_without_depth_have_no_foreground(ranges, pair):
    flat = np.full((30, 40), 90, np.uint8)
    for views in (pair[0], pair[0]), (flat, flat), (flat, flat + 9):
        assert stereo_foreground(*views, **ranges).status == "empty"


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 3), (1, 300), (300, 1)])
def test_tiny_and_thin_views(shape):
    result = stereo_foreground(*np.random.default_rng(0).random((2, *shape)))
    assert result.mask.shape == shape and np.isfinite(result.energy)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"near": (5, 9), "far": (0, 5)}, "overlaps"),
        ({"near": (0, 3), "far": (5, 9)}, "larger disparity"),
        ({"near": (9, 6)}, "near .* is empty"),
        ({"far": (1.2, 1.8)}, "far .* is empty"),
        ({"far": (-2, 3)}, "far .* is negative"),
        ({"near": (0, 9)}, "no smaller disparity"),
        ({"near": (120, 130)}, "120 pixels wide"),
        ({"near": ()}, "two disparities"),
        ({"near": 5}, "two disparities"),
        ({"near": (5, np.nan)}, "two disparities"),
        ({"cost": "ssd"}, "cost"),
        ({"separation": -1}, "separation"),
        ({"refine": "yes"}, "refine"),
    ],
)
def test_bad_options(options, message, pair):
    with pytest.raises(ValueError, match=message):
        stereo_foreground(*pair, **options)


def test_bad_views(pair):
    left, right = pair
    with pytest.raises(ValueError, match=r"\(90, 120, 3\).*\(90, 119, 3\)"):
        stereo_foreground(left, right[:, 1:])
    with pytest.raises(ValueError, match="right image holds NaN"):
        stereo_foreground(left, right * np.nan)
    for ranges in {}, RANGES:
        with pytest.raises(ValueError, match="swapped"):
            stereo_foreground(right, left, **ranges)


def test_the_motorcycle():
    left, right, truth = stereo_motorcycle()
    result = stereo_foreground(left, right)
    known = np.isfinite(truth)
    assert 20 < result.near[0] < 45
    assert iou(result.mask[known], truth[known] >= result.near[0] - 0.5) > 0.95


@pytest.mark.parametrize(("name", "scale", "least"), [("tsukuba", 16, 8), ("teddy", 4, 27)])
def test_middlebury(name, scale, least, data):
    def read(part, mode):
        with Image.open(data / "stereo" / name / f"{part}.png") as image:
            return np.asarray(image.convert(mode))

    mask = stereo_foreground(read("left", "RGB"), read("right", "RGB"), far=(0, least - 1)).mask
    scored = read("nonocc", "L") == 255
    assert iou(mask[scored], read("disparity", "L")[scored] / scale >= least - 0.5) > 0.95
