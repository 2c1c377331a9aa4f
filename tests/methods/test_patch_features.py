"""The methods on synthetic stand-ins for a network's features."""

import subprocess
import sys

import numpy as np
import pytest

import segcut
from segcut.features.patches import Patches, are_patches
from segcut.features.standardized import standardized
from segcut.learned import dino
from segcut.metrics import iou

PART = np.zeros((12, 16), bool)
PART[3:9, 4:11] = True
TRUTH = np.kron(PART, np.ones((8, 8), bool))
RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(2, 64))[PART * 1] + RANDOM.normal(0, 0.3, (12, 16, 64))
CAMOUFLAGED = RANDOM.integers(100, 110, (96, 128, 3))
METHODS = {
    "salient_object": lambda image, **given: segcut.salient_object(image, **given).mask,
    "one_cut": lambda image, **given: segcut.one_cut(image, (16, 8, 112, 88), **given).mask,
    "regions": lambda image, **given: segcut.regions(image, 2, **given).labels == 2,
    "normalized_cut": lambda image, **given: segcut.normalized_cut(image, 2, **given).labels == 2,
}
each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


@each_method
def test_features_show_a_camouflaged_object(method):
    assert iou(method(CAMOUFLAGED), TRUTH) < 0.6
    assert iou(method(CAMOUFLAGED, features=FEATURES), TRUTH) > 0.8


@each_method
def test_a_name_stands_for_the_networks_array(method, monkeypatch):
    monkeypatch.setattr(dino, "dino_features", lambda image, model: {"dinov2": FEATURES}[model])
    named = method(CAMOUFLAGED, features="dinov2")
    assert np.array_equal(named, method(CAMOUFLAGED, features=FEATURES))
    with pytest.raises(ValueError, match=r"features.*dinov2.*'dino'"):
        method(CAMOUFLAGED, features="dino")


@each_method
@pytest.mark.parametrize("grid", [(1, 1), (1, 2), (2, 2), (40, 1)])
def test_any_grid_works(method, grid):
    features = np.random.default_rng(0).normal(size=(*grid, 40))
    assert method(CAMOUFLAGED, features=features).shape == TRUTH.shape


@pytest.mark.parametrize("name", ["salient_object", "one_cut"])
def test_constant_features_change_nothing(name):
    image, method = CAMOUFLAGED + 60 * TRUTH[..., None], METHODS[name]
    assert np.array_equal(method(image, features=np.ones((9, 9, 40))), method(image))


def test_saliency_takes_a_depth_map_of_any_scale_and_keeps_seeds():
    seeds = np.zeros(TRUTH.shape, int)
    seeds[48, 60], seeds[2, 2] = 1, 2
    mask = segcut.salient_object(CAMOUFLAGED, features=TRUTH * -1e90, seeds=seeds).mask
    assert iou(mask, TRUTH) > 0.8 and mask[2, 2] and not mask[48, 60]


def test_noise_in_both_has_no_object():
    noise = np.random.default_rng(1).normal(size=FEATURES.shape)
    assert segcut.salient_object(np.zeros(TRUTH.shape), features=noise).status == "empty"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"features": np.ones(4)}, "features must be"),
        ({"features": FEATURES * np.nan}, "finite"),
        ({"features": FEATURES, "saliency": "sf"}, "cannot go with"),
        ({"features": FEATURES, "spacing": (1, 1, 1)}, "volume"),
    ],
)
def test_saliency_names_bad_features(options, cause):
    with pytest.raises(ValueError, match=cause):
        segcut.salient_object(CAMOUFLAGED, **options)


def test_only_long_vectors_on_a_coarse_grid_are_patches():
    shapes = (20, 30, 384), (20, 30, 3), (200, 300, 40), (20, 300)
    assert [are_patches(np.empty(shape)) for shape in shapes] == [True, False, False, False]


def test_principal_axes_keep_the_distances_of_low_rank_features():
    random = np.random.default_rng(0)
    grid = random.normal(size=(5, 6, 3)) @ random.normal(size=(3, 50)) + 100
    reduced, full = Patches(standardized(grid, (5, 6), 3)), Patches(grid)
    assert np.allclose(reduced.squared, full.squared, atol=1e-4)
    assert full.squared.mean() == pytest.approx(1)


def test_diffusion_levels_each_thing():
    level = Patches(FEATURES).diffused()
    gap = np.linalg.norm(level[PART].mean(axis=0) - level[~PART].mean(axis=0))
    assert max(level[PART].std(axis=0).max(), level[~PART].std(axis=0).max()) < 1e-3 * gap


@pytest.mark.parametrize("shape", [(1, 1), (400, 600), (1, 10**6), (5000, 7)])
def test_the_networks_work_is_bounded(shape):
    assert 500 < np.prod(dino._grid(*shape)) <= 600


def test_a_volume_is_refused_before_any_download():
    with pytest.raises(ValueError, match="volume"):
        segcut.learned.dino_features(np.zeros((4, 4, 4, 1)))
    with pytest.raises(ValueError, match="volume"):
        segcut.one_cut(
            np.zeros((4, 4, 4)), np.s_[1:3, 1:3, 1:3], spacing=(1, 1, 1), features="dinov2"
        )


def test_importing_loads_no_torch():
    code = "import segcut, sys; segcut.learned.dino_features; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
