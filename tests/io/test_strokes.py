import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.ndimage import binary_dilation, binary_erosion, gaussian_filter

from segcut.io import read_strokes

BLACK, WHITE, GREY = (0, 0, 0), (255, 255, 255), (128, 128, 128)
RED, GREEN, BLUE = (237, 28, 36), (34, 177, 76), (0, 0, 255)


@pytest.fixture
def seeds():
    seeds = np.zeros((60, 90), np.uint8)
    seeds[8:17, 10:80] = 1
    seeds[35:45, 30:60] = 2
    return seeds


def assert_follows(found, seeds):
    """Soft edges may move a stroke's border a little, and nothing else."""
    for label in (1, 2):
        assert (found[binary_erosion(seeds == label, iterations=3)] == label).all()
        assert binary_dilation(seeds == label, iterations=2)[found == label].all()


def test_indices(save, seeds):
    seeds[50:55, :20] = 3
    for array, palette in [
        (seeds, None),
        (seeds.astype(np.uint16), None),
        (np.dstack([seeds] * 3), None),
        (seeds, [BLACK, (128, 0, 0), (0, 128, 0), (128, 128, 0)]),
        (seeds, [BLACK, BLUE, RED, WHITE]),
    ]:
        found = read_strokes(save(array, palette=palette), (60, 90, 3))
        assert_array_equal(found, seeds, strict=True)


def test_palette_whose_colours_contradict_its_indices(save, seeds):
    assert_array_equal(read_strokes(save(seeds, palette=[BLACK, RED, GREEN]), seeds.shape), seeds)
    with pytest.raises(ValueError, match="mean different things"):
        read_strokes(save(seeds, palette=[BLACK, GREEN, RED]), seeds.shape)


@pytest.mark.parametrize("opacity", [255, 100])
@pytest.mark.parametrize("colours", [(RED, GREEN), (BLACK, WHITE), (RED, WHITE)])
def test_transparent_layer(save, seeds, colours, opacity):
    rgb = np.uint8(colours)[np.indices(seeds.shape)[0] // 30]
    alpha = gaussian_filter(np.uint8(seeds > 0) * opacity, 1.5)
    assert_follows(read_strokes(save(np.dstack([rgb, alpha])), seeds.shape), seeds)


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
@pytest.mark.parametrize("blur", [0, 1.5])
@pytest.mark.parametrize(
    "colours",
    [(BLACK, RED, GREEN), (WHITE, RED, GREEN), (BLACK, RED, WHITE), (WHITE, BLACK, GREEN)],
)
def test_plain_canvas(save, seeds, colours, blur, name):
    rgb = gaussian_filter(np.uint8(colours)[seeds], (blur, blur, 0))
    assert_follows(read_strokes(save(rgb, name), seeds.shape), seeds)


def test_blank_files_mark_nothing(save):
    for blank in (np.zeros((4, 4, 4), np.uint8), np.full((4, 4, 3), 255, np.uint8)):
        assert not read_strokes(save(blank), (4, 4)).any()


@pytest.mark.parametrize(
    ("colours", "listed"),
    [
        ((WHITE, BLUE, RED), "#0000ff, #ed1c24"),
        ((BLACK, RED, (255, 255, 0)), "no rule for #ffff00"),
        ((BLACK, GREY, WHITE), "no rule for #808080"),
        ((BLACK, (0, 0, 80), GREEN), "no rule for #000050"),
        ((BLACK, (64, 64, 64), WHITE), "no rule for #404040"),
        ((GREY, RED, GREEN), "no plain canvas"),
    ],
)
def test_other_colours_are_refused(save, seeds, colours, listed):
    with pytest.raises(ValueError, match=rf"file\.png.*{listed}.*object green or white"):
        read_strokes(save(np.uint8(colours)[seeds]), seeds.shape)


def test_wrong_size(save, seeds):
    with pytest.raises(ValueError, match=r"90 x 60.*60 x 40"):
        read_strokes(save(seeds), (40, 60))


def test_benchmark_scribbles(data):
    for path in data.glob("grabcut50/scribbles/*.png"):
        with Image.open(path) as image:
            assert_array_equal(read_strokes(path, image.size[::-1]), image)
