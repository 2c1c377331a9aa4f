"""Normalized cuts of an image (Shi and Malik 2000)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from segcut import spectral
from segcut._arguments import checked_choice, checked_count
from segcut._pixels import Image, Pixels, as_pixels
from segcut.features.boundaries.given import GivenFeatures
from segcut.features.color import principal_colors
from segcut.features.patches import Patches, are_patches
from segcut.features.per_pixel import pixel_features
from segcut.features.scale import Cells
from segcut.features.standardized import as_feature_grid
from segcut.features.superpixels import Superpixels
from segcut.flow import Progress
from segcut.learned.dino import as_features
from segcut.methods.hierarchy.basins import snapped
from segcut.methods.segmentation import Segmentation, Status
from segcut.mrf import Binning
from segcut.spectral.graph import Graph, as_graph
from segcut.spectral.partitions import checked_clusters
from segcut.spectral.point_affinities import as_points, scale_of

AFFINITIES = ("contour", "gaussian", "superpixels", "neighbours", "dense")
_AMONG_ALL_PAIRS = ("neighbours", "dense")
_CHROMA_GAIN = 2  # Shading and texture change lightness far more than hue.
_RADIUS, _BLUR = 3, 1
# Scales, over the root mean square gradient. With the mild one alone, cuts run through objects.
_SHARP, _MILD = 0.25, 0.6
_FLOOR, _TIE_BREAK = 2e-5, 0.01
_SUPERPIXELS = 1000
_FEATURE_SCALE = 0.3  # The least scale among all pairs of features, over their deviation.
_POSITION = 0.5  # Among all pairs, the image's length counts as this share of the colours' range.


def normalized_cut(
    image: Image,
    n_segments: int,
    *,
    method: str = "k-way",
    affinity: Any = "contour",
    features: ArrayLike | None = None,
    max_nodes: int = 50_000,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Split an image into segments that are tightly bound within and loosely tied to each other.

    The segments A lower ``sum of cut(A, not A) / assoc(A, all)``, which is the result's `energy`.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array, or a volume with `spacing`
    n_segments : int
        Exactly this many, or one a node if the graph has fewer nodes.
    method : "k-way" or "recursive"
        As in `spectral.partition`.
    affinity : str or (pixels, pixels) matrix
        "contour", "gaussian" and "superpixels" join nearby pixels. "neighbours" and "dense" join
        similar ones anywhere.
    features : (h, w) or (h, w, F) array, or "dinov2", optional
        Compared in place of a picture's colours. They cover all of it, at any resolution.
    max_nodes : int
        A larger image is shrunk to this many pixels, and `energy` is that of the shrunk graph.
        The boundaries are then fitted to the full-size picture.
    progress : callable, optional
        Told the fraction of the cut done from time to time. It may raise to cancel.

    Examples
    --------
    >>> image = np.zeros((20, 30), np.uint8)
    >>> image[:, 12:] = 200
    >>> normalized_cut(image, 2).labels[0, 10:14].tolist()
    [1, 1, 2, 2]
    """
    pixels = principal_colors(as_pixels(image, spacing))
    cells = Cells.at_most(pixels, checked_count("max_nodes", max_nodes))
    checked_clusters("n_segments", n_segments, len(pixels.rows), method)
    cut = partial(spectral.partition, clusters=n_segments, method=method, progress=progress)
    if not isinstance(affinity, str):
        labels, value, converged = cut(_given_graph(affinity, pixels.shape, features))
        return _result(labels.reshape(pixels.shape), value, converged)

    checked_choice("affinity", affinity, AFFINITIES)
    given = None if features is None else as_features(features, pixels)
    if given is not None and are_patches(given) and affinity not in _AMONG_ALL_PAIRS:
        # A network's features change everywhere, which would hide the outlines of things.
        given = Patches(as_feature_grid(given)).diffused()
    described = _describe(cells.shrink(pixels), given)
    matrix, nodes = _affinity(affinity, described, n_segments, with_position=features is None)
    labels, value, converged = cut(matrix)
    return _result(_enlarged(labels[nodes], cells, pixels), value, converged)


def _enlarged(labels: NDArray[np.int32], cells: Cells, pixels: Pixels) -> NDArray[np.int32]:
    """One label a pixel. A picture's boundaries follow its colours, by up to one cell."""
    blocks = cells.spread(labels)
    if cells.size == 1 or labels.ndim != 2:
        return blocks
    on_boundary = ndimage.maximum_filter(labels, 3) != ndimage.minimum_filter(labels, 3)
    fitted = np.where(cells.spread(on_boundary), snapped(labels, cells, pixels), blocks)
    return fitted if len(Binning(fitted).sizes) > labels.max() else blocks


def _describe(pixels: Pixels, features: ArrayLike | None) -> Pixels:
    """What is compared at each node, from 0 to 255."""
    if features is None:
        values = pixel_features(pixels)
        if values.shape[-1] == 3:
            values[..., 1:] *= _CHROMA_GAIN
    elif len(pixels.shape) == 2:
        values = np.moveaxis(GivenFeatures(features, pixels.shape).planes, 0, -1)
    else:
        raise ValueError("features are for pictures; pass a volume's as the channels of image")
    values = values - values.min(axis=tuple(range(len(pixels.shape))))
    return Pixels(values * (255 / (values.max() or 1)), pixels.spacing)


def _affinity(
    name: str, described: Pixels, n_segments: int, with_position: bool
) -> tuple[Any, NDArray[Any]]:
    """The named graph, and each pixel's node in it."""
    size = len(described.rows)
    nodes = np.arange(size).reshape(described.shape)
    if name == "gaussian":
        scale = _scale(spectral.boundary_strength(described, blur=0), _SHARP)
        return spectral.pixel_affinity(described, radius=_RADIUS, scale=scale), nodes
    if name == "contour":
        return _contours(described), nodes
    if name == "superpixels":
        if size > 4 * (count := max(_SUPERPIXELS, 4 * n_segments)):
            nodes = Superpixels.connected(described, count).labels
        return spectral.superpixel_affinity(described, nodes), nodes
    position = pixel_features(described.values[..., 0], "position", spacing=described.spacing)
    position *= _POSITION * 2.55 * with_position
    points = np.hstack([described.rows, position.reshape(size, -1)])
    if name == "neighbours":
        return spectral.neighbour_affinity(points), nodes
    # With a narrower scale, values interpolated between features would each stand alone.
    least = 0 if with_position else _FEATURE_SCALE * float(np.sqrt(points.var(axis=0).sum()))
    return spectral.Nystrom(points, scale=max(scale_of(as_points(points)), least)), nodes


def _contours(described: Pixels) -> Any:
    strength = spectral.boundary_strength(described, blur=_BLUR)
    scale = _scale(strength, _SHARP)
    unparted = spectral.contour_affinity(
        strength, radius=_RADIUS, scale=scale, floor=_FLOOR, spacing=described.spacing
    )
    # A contour is a few pixels wide. Only their colours tell on which side those belong.
    scale = _scale(spectral.boundary_strength(described, blur=0), _MILD)
    return unparted + _TIE_BREAK * spectral.pixel_affinity(described, scale=scale, floor=0)


def _scale(strength: NDArray[np.float32], share: float) -> float | None:
    return share * float(np.sqrt(np.square(strength).mean())) or None


def _given_graph(affinity: Any, shape: tuple[int, ...], features: ArrayLike | None) -> Graph:
    if features is not None:
        raise ValueError("features have no use beside a matrix for affinity")
    if len(graph := as_graph(affinity)) != np.prod(shape):
        raise ValueError(f"affinity has {len(graph):,} nodes, but the image has shape {shape}")
    return graph


def _result(labels: NDArray[Any], value: float, converged: bool) -> Segmentation:
    status = Status.OK if converged else Status.NOT_CONVERGED
    return Segmentation.of_labels(Binning(labels).index + 1, value, {"ncut": value}, status)
