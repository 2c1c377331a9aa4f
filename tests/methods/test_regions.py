import pickle

import numpy as np
import pytest
from skimage import data as photos
from skimage.measure import label

import segcut
from segcut import io, metrics
from segcut._pixels import Pixels
from segcut.features.scale import Cells
from segcut.methods.hierarchy.basins import basins, snapped


@pytest.fixture(scope="module")
def photo():
    return photos.coffee()[::3, ::3]


@pytest.fixture(scope="module")
def found(photo):
    return segcut.regions(photo)


def assert_is_partition(labels, count):
    """Connected regions, numbered from 1 in order of first appearance."""
    assert labels.max() == count
    assert (label(labels, connectivity=1) == labels).all()


@pytest.mark.parametrize(
    "form",
    [
        lambda toy: toy,
        lambda toy: toy[..., 0],
        lambda toy: toy[..., :2],
        lambda toy: np.dstack([toy, np.full(toy.shape[:2], 255, np.uint8)]),
        lambda toy: np.dstack([toy, toy]),
        lambda toy: toy.astype(np.uint16) * 257,
        lambda toy: toy.astype(np.uint16) * 16,
        lambda toy: toy.astype(np.int16) - 500,
        lambda toy: np.asfortranarray(toy / 255),
    ],
)
def test_the_toy_in_any_form(toy, square, form):
    image = form(toy)
    image.flags.writeable = False
    result = segcut.regions(image)
    assert (result.labels == 1 + square).all()
    assert result.status == "ok"


@pytest.mark.parametrize("count", [1, 2, 7, 100, 5000])
def test_any_number_of_connected_regions(found, count):
    assert_is_partition(found.cut(count).labels, count)


def test_cuts_are_nested(found):
    fine, coarse = found.cut(3000).labels, found.cut(6).labels
    assert len(np.unique(fine * 10 + coarse)) == 3000


@pytest.mark.parametrize("level", [0, 0.01, 0.1, 0.3, 0.7, 1])
def test_the_contour_map_holds_every_cut(found, level):
    cut = found.cut(level=level)
    assert ((found.boundaries > level) == metrics.label_boundaries(cut.labels)).all()
    assert cut.energy == found.boundaries[found.boundaries <= level].max()


def test_results_repeat(photo, found):
    again = pickle.loads(pickle.dumps(segcut.regions(photo, 9)))
    assert (again.labels == found.cut(9).labels).all()
    assert (again.cut().labels == found.labels).all()
    assert (again.boundaries == found.boundaries).all()
    assert (again.eigenvectors == found.eigenvectors).all()


def test_eigenvectors_are_orthonormal_over_the_pixels(found):
    rows = found.eigenvectors.reshape(-1, 16)
    assert np.allclose(rows.T @ rows / len(rows), np.eye(16), atol=1e-3)


def test_grey_in_three_channels_is_grey(photo):
    grey = photo[..., 1]
    assert (segcut.regions(grey).labels == segcut.regions(np.dstack([grey] * 3)).labels).all()


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (3, 1), (9, 7), (50, 70), (1, 3000), (3000, 2)])
def test_flat_and_noisy_images_of_any_shape(shape):
    flat = segcut.regions(np.full(shape, 9))
    assert (flat.n_segments, flat.boundaries.max()) == (1, 0)
    noisy = segcut.regions(np.random.default_rng(0).random((*shape, 3)))
    for result in flat, noisy:
        for count in 2, 5, 4000:
            assert_is_partition(result.cut(count).labels, min(count, np.prod(shape)))


def test_three_pixels():
    assert segcut.regions([[0, 0, 255]], 2).labels.tolist() == [[1, 1, 2]]


def test_texture_alone_parts_regions():
    y, x = np.indices((96, 128))
    stripes = np.where(x < 64, y, x) // 2 % 2 * 60 + np.random.default_rng(0).normal(
        100, 4, x.shape
    )
    assert metrics.iou(segcut.regions(stripes.astype(np.uint8), 2).labels == 2, x >= 64) > 0.9


def test_a_large_image_gets_its_full_size_outline():
    y, x = np.ogrid[:1101, :1303]
    disc = np.hypot(y - 500, x - 620) < 333
    image = np.random.default_rng(0).integers(30, 50, disc.shape, np.uint8) + np.uint8(150) * disc
    result = segcut.regions(image)
    assert (result.labels == 1 + disc).all()
    assert result.eigenvectors.shape[:2] == (367, 435)


@pytest.mark.parametrize("size", [1, 2, 7])
def test_snapping_keeps_each_basin_in_one_piece(size):
    random = np.random.default_rng(size)
    pixels = Pixels(random.integers(0, 256, (71, 85, 3), np.uint8), (1, 1))
    cells = Cells.of_size(pixels, size)
    coarse = basins(random.random(cells.grid))
    fine = snapped(coarse, cells, pixels)
    assert label(fine + 1, connectivity=1).max() == len(np.unique(fine)) == coarse.max() + 1


@pytest.mark.parametrize(("channels", "scale"), [(1, 1), (5, 1e-30), (200, 1e90)])
def test_features_show_what_colour_does_not(channels, scale):
    random = np.random.default_rng(0)
    part = np.zeros((12, 16), int)
    part[3:9, 4:11] = 1
    features = np.array([np.zeros(channels), np.ones(channels)])[part]
    features += random.normal(0, 0.05, features.shape)
    image, truth = random.integers(100, 110, (96, 128, 3)), np.kron(part, np.ones((8, 8))) > 0
    assert segcut.regions(image).n_segments == 1
    assert metrics.iou(segcut.regions(image, 2, features=features * scale).labels == 2, truth) > 0.9


def test_constant_features_change_nothing(photo, found):
    assert (segcut.regions(photo, features=np.ones((500, 9, 20))).labels == found.labels).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_segments": 0}, "n_segments"),
        ({"n_segments": 2.5}, "n_segments"),
        ({"n_segments": 10**6}, "100,000"),
        ({"level": 1.5}, "level"),
        ({"level": np.nan}, "level"),
        ({"n_segments": 2, "level": 0.5}, "not both"),
        ({"features": np.ones(4)}, "features"),
        ({"features": np.ones((0, 4))}, "features"),
        ({"features": [[np.nan]]}, "features"),
        ({"image": [[np.nan]]}, "NaN"),
        ({"image": np.ones((0, 3))}, "empty"),
    ],
)
def test_bad_input(toy, options, cause):
    with pytest.raises(ValueError, match=cause):
        segcut.regions(**{"image": toy} | options)


def test_agreement_with_people(data):
    scores = []
    for path in sorted(data.glob("bsds500/val/images/*.jpg"))[::15]:
        people = io.read_bsds_truth(path.parents[1] / "groundTruth" / f"{path.stem}.mat")
        labels = segcut.regions(io.read_image(path).pixels).labels
        scores.append(metrics.region_scores(labels, people.labels))
    assert metrics.pool_regions(scores).ods.covering > 0.55
