import numpy as np
import pytest
from scipy import ndimage
from skimage import data

from segcut import io
from segcut.matting import cutout, layers

RED, GREEN = np.array([255, 0, 0]), np.array([0, 255, 0])


def red_on_green(coverage):
    return np.rint(coverage[..., None] * RED + (1 - coverage[..., None]) * GREEN).astype(np.uint8)


@pytest.fixture
def disc():
    """How much of each pixel a disc covers."""
    y, x = np.mgrid[:480, :480]
    return (np.hypot(y - 237, x - 243) < 150).reshape(60, 8, 60, 8).mean(axis=(1, 3))


def test_a_hard_edge_stays_hard(disc):
    mask = disc > 0.5
    np.testing.assert_array_equal(cutout(red_on_green(mask), mask), mask[..., None] * [*RED, 255])


def test_an_antialiased_edge_is_recovered_without_a_fringe(disc):
    result = cutout(red_on_green(disc), disc > 0.5)
    assert abs(result[..., 3] / 255 - disc).max() < 0.04
    assert abs(result[result[..., 3] > 0, :3] - RED).max() <= 8


@pytest.mark.parametrize("threshold", [0, 0.99])
def test_a_mask_that_is_slightly_off_is_put_right(disc, threshold):
    result = cutout(red_on_green(disc), disc > threshold) / 255
    assert abs(result[..., 3] - disc).max() < 0.1
    assert (result[..., 1] * result[..., 3]).max() < 0.03


@pytest.mark.parametrize("dtype", ["u1", "u2", ">u2", "i2", "u4", "i8", "u8", "f2", "f4", "f8"])
def test_the_type_and_the_interior_are_kept_and_the_outside_is_blank(toy, square, dtype):
    image = toy.astype(dtype) / np.array(255, dtype) if "f" in dtype else toy.astype(dtype)
    image.flags.writeable = False
    result = cutout(image, square)
    opaque = 1 if "f" in dtype else np.iinfo(dtype).max
    assert result.dtype.str[1:] == dtype[-2:]
    np.testing.assert_array_equal(result[15:25, 25:35, :3], image[15:25, 25:35])
    assert (result[15:25, 25:35, 3] == opaque).all()
    assert not result[result[..., 3] == 0].any()
    np.testing.assert_allclose(
        result[..., 3] / opaque, cutout(toy, square)[..., 3] / 255, atol=0.01
    )
    assert (cutout(image, square, background=(255, 255, 255))[0, 0] >= 0.999 * opaque).all()


def test_grey_is_as_rgb(toy, square):
    grey = toy[..., 0]
    np.testing.assert_array_equal(cutout(grey, square), cutout(np.dstack([grey] * 3), square))


def test_layout_and_the_mask_type_do_not_matter(toy, square):
    other = cutout(np.asfortranarray(toy), np.asfortranarray(square * np.uint8(255)))
    np.testing.assert_array_equal(other, cutout(toy, square))


@pytest.mark.parametrize("channels", [1, 3])
def test_transparency_is_respected(toy, square, channels):
    alpha = np.full(square.shape, 100, np.uint8)
    alpha[:, :25] = 0
    result = cutout(np.dstack([toy[..., :channels], alpha]), square)
    assert not result[:, :25].any()
    assert (result[15:25, 25:35, 3] == 100).all()
    assert result[..., 3].max() == 100


def test_cutting_a_cut_out_changes_nothing(disc):
    once = cutout(red_on_green(disc), disc > 0.5)
    np.testing.assert_array_equal(cutout(once, once[..., 3] > 0), once)


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize(("contrast", "least"), [(True, 250), (False, 127)])
def test_thin_parts_stay(square, width, contrast, least):
    thin = np.eye(40, 60, 40, bool)
    thin[:8, 30 : 30 + width] = thin[35, 5] = True
    mask = square | thin
    mask[8:10, 30 : 30 + width] = True
    assert cutout(red_on_green(mask * contrast), mask)[thin, 3].min() >= least


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (30, 30)])
def test_empty_full_and_random_masks(shape):
    rng = np.random.default_rng(0)
    image = rng.integers(0, 256, (*shape, 3), np.uint8)
    assert not cutout(image, np.zeros(shape, bool)).any()
    assert cutout(image, np.zeros(shape, bool), trim=True).shape == (*shape, 4)
    full = cutout(image, np.ones(shape, bool))
    np.testing.assert_array_equal(full, np.dstack([image, np.full(shape, 255)]))
    assert np.isfinite(cutout(image / 255, rng.random(shape) > 0.5)).all()


def test_trim_pad_and_background(square):
    result = cutout(red_on_green(square), square, trim=True, pad=3, background=(0, 0, 200))
    expected = np.where(np.pad(np.ones((20, 20, 1)), [(3,), (3,), (0,)]), RED, [0, 0, 200])
    np.testing.assert_array_equal(result[..., :3], expected)
    assert (result[..., 3] == 255).all()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("image", np.zeros((40, 60, 5))),
        ("image", np.zeros(40)),
        ("image", np.zeros((0, 60))),
        ("image", np.full((40, 60), np.nan)),
        ("image", np.zeros((40, 60), complex)),
        ("mask", np.zeros((60, 40), bool)),
        ("mask", np.linspace(0, 1, 2400).reshape(40, 60)),
        ("pad", -1),
        ("pad", 1.5),
        ("pad", 10**6),
        ("background", "red"),
    ],
)
def test_bad_input(toy, square, name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        cutout(**{"image": toy, "mask": square, name: value})


@pytest.mark.parametrize("number", range(1, 26, 3))
def test_alpha_beats_the_hard_and_the_blurred_mask(data, number):
    image, alpha = (
        io.read_image(data / "matting" / folder / f"GT{number:02}.png").pixels
        for folder in ("images", "alpha")
    )
    truth = np.atleast_3d(alpha)[..., 0] / 255
    mask = truth > 0.5
    ours = abs(cutout(image, mask)[..., 3] / 255 - truth)
    for sigma in 0, 0.5, 0.75, 1, 1.5, 2, 3:
        theirs = abs(ndimage.gaussian_filter(mask * 1.0, sigma) - truth)
        assert ours.mean() < theirs.mean()
        assert (ours**2).mean() < (theirs**2).mean()


@pytest.mark.parametrize("turn", [0, 1])
def test_strips_leave_no_seams(monkeypatch, turn):
    image = np.rot90(data.chelsea(), turn)
    mask = ndimage.gaussian_filter(image[..., 0], 4) > 150
    whole = cutout(image, mask)
    monkeypatch.setattr(layers, "_STRIP", 1)
    strips = cutout(image, mask)
    assert np.array_equal(strips[..., 3], whole[..., 3])
    assert np.mean(strips != whole) < 1e-3  # Colours are clipped to the range of their own strip.
