"""Calls that need no box: many regions, their scores, and saliency, shapes and stereo."""

from functools import partial

import numpy as np

import segcut
from benchmarks.scaling.scenes import Scene
from segcut import features, metrics, spectral
from segcut._prompts import bounding_window
from segcut.features.saliency import METHODS, saliency_map

ALL_FEATURES = "color", "position", "texture"
PIXELS_A_NODE = 10  # A graph or a set of points is a tenth of the scene.


def on_image(function, *arguments, **options):
    return lambda scene: partial(function, scene.image, *arguments, **options)


def points(scene, pixels_a_point=PIXELS_A_NODE):
    return scene.image.reshape(-1, np.atleast_3d(scene.image).shape[2])[::pixels_a_point]


def on_graph(function, *arguments, **options):
    def prepare(scene):
        affinity = spectral.pixel_affinity(scene.image[::3, ::3])
        return partial(function, affinity, *arguments, **options)

    return prepare


def tones(scene):
    return np.atleast_3d(scene.image)[..., 0]


def tiles(scene):
    y, x = np.indices(scene.shape, sparse=True)
    return y // 16 * (scene.shape[1] // 16 + 1) + x // 16


def quarter(prepare):
    """A slow call gets a smaller scene, which keeps the run short."""
    return lambda scene: prepare(Scene(scene.kind, max(scene.pixels // 4, 32 * 24)))


def given_map(scene):
    return partial(segcut.salient_object, scene.image, scene.mask)


def shape(scene):
    return partial(segcut.match_shape, scene.image, scene.mask[bounding_window(scene.mask)])


def stereo(scene):
    """The scene's mask floats before the rest of it."""
    far, near = scene.shape[1] // 100, min(scene.shape[1] // 25 + 1, 200)
    right = np.roll(scene.image, -far, axis=1)
    right[np.roll(scene.mask, -near, axis=1)] = scene.image[scene.mask]
    return partial(segcut.stereo_foreground, scene.image, right)


def boundaries(function, **options):
    def prepare(scene):
        edges = metrics.label_boundaries(tones(scene) // 64)
        return partial(function, edges, metrics.label_boundaries(scene.mask), **options)

    return prepare


CALLS = {
    "regions": on_image(segcut.regions),
    "regions, boundaries": lambda scene: lambda: segcut.regions(scene.image, 10_000).boundaries,
    "normalized_cut": on_image(segcut.normalized_cut, 8),
    "cluster_pixels, k-means": on_image(segcut.cluster_pixels, 8),
    "cluster_pixels, mean shift": on_image(segcut.cluster_pixels, features=ALL_FEATURES),
    "salient_object": on_image(segcut.salient_object),
    "salient_object, a map, a quarter": quarter(given_map),
    **{f"saliency_map, {name}": on_image(saliency_map, name) for name in METHODS},
    "match_shape, a sixteenth": quarter(quarter(shape)),
    "stereo_foreground": stereo,
    "feature_bins": lambda scene: partial(features.feature_bins, scene.image, scene.shape),
    "pixel_affinity": on_image(spectral.pixel_affinity),
    "contour_affinity": lambda scene: (
        lambda: spectral.contour_affinity(spectral.boundary_strength(scene.image), radius=2)
    ),
    "superpixel_affinity": lambda scene: partial(
        spectral.superpixel_affinity, scene.image, tiles(scene)
    ),
    "gaussian_affinity, a 1,000th": lambda scene: partial(
        spectral.gaussian_affinity, points(scene, 1000)
    ),
    "neighbour_affinity, a tenth": lambda scene: partial(
        spectral.neighbour_affinity, points(scene)
    ),
    "Nystrom, a tenth": lambda scene: partial(spectral.Nystrom, points(scene)),
    "embedding, a ninth": on_graph(spectral.embedding, 8),
    "partition, a ninth": on_graph(spectral.partition, 3, method="recursive"),
    "leading_clusters, a ninth": on_graph(spectral.leading_clusters, 2, iterations=20),
    "mask_scores": lambda scene: partial(metrics.mask_scores, tones(scene) > 127, scene.mask),
    "region_scores": lambda scene: partial(metrics.region_scores, tones(scene), tiles(scene)),
    "boundary_scores": boundaries(metrics.boundary_scores),
}
