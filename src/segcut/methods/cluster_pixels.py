"""The master recipe of segmentation: describe each pixel by features, and cluster those."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from segcut._arguments import as_array, checked_choice, checked_count
from segcut._pixels import Image, as_pixels
from segcut.features.clusters import MAX_CLUSTERS, Points
from segcut.features.kmeans import kmeans_of
from segcut.features.mean_shift import mean_shift_of
from segcut.features.per_pixel import FeatureNames, pixel_features
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.methods.segmentation import Segmentation, Status


def cluster_pixels(
    image: Image,
    n_segments: int | None = None,
    *,
    method: str | None = None,
    features: FeatureNames | NDArray[Any] = "color",
    bandwidth: float | None = None,
    iterations: int = 300,
    spacing: Sequence[float] | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Segment an image into clusters of similar pixels, which need not be connected.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array, or a volume with `spacing`
    n_segments : int, optional
        The number of clusters, for k-means. Fewer distinct features give fewer.
    method : "kmeans" or "mean-shift", optional
        By default k-means if `n_segments` is given, and otherwise mean shift, which chooses it.
    features : names, weights by name, or an (H, W) or (H, W, F) array
        Any of "color", "position" and "texture", as for `pixel_features`; or your own.
    bandwidth : float, optional
        The radius of mean shift's window, in the features' units. By default it follows the data.
    iterations : int
        After this many steps, the status is "not converged".
    progress : callable, optional
        Told the fraction done from time to time. It may raise to cancel.

    Returns
    -------
    Segmentation
        `labels` run from 1, in order of first appearance. `energy` is the sum of the features'
        squared distances from their clusters' means.

    Examples
    --------
    >>> cluster_pixels([[200, 10, 12, 205]], 2).labels.tolist()
    [[1, 2, 2, 1]]
    """
    _check_choice(method, n_segments, bandwidth)
    pixels = as_pixels(image, spacing)
    given: Any = features
    if (array := as_array("features", given)).ndim < 2:
        array = pixel_features(pixels, given, progress=part_of(progress, 0, 2))
    axes = len(pixels.shape)
    if array.shape[:axes] != pixels.shape or array.ndim > axes + 1 or not array.size:
        raise ValueError(f"features has shape {array.shape}, but the image has {pixels.shape}")
    points = Points("features", array.reshape(len(pixels.rows), -1))
    if n_segments is None:
        found = mean_shift_of(points, bandwidth, iterations)
    else:
        found = kmeans_of(points, int(n_segments), iterations)
    if progress:
        progress(1.0)
    return Segmentation.of_labels(
        found.labels.reshape(pixels.shape) + 1,
        found.inertia,
        {"within-cluster squares": found.inertia},
        Status.OK if found.converged else Status.NOT_CONVERGED,
    )


def _check_choice(method: str | None, n_segments: int | None, bandwidth: float | None) -> None:
    if method is not None:
        checked_choice("method", method, ("kmeans", "mean-shift"))
    if n_segments is None:
        if method == "kmeans":
            raise ValueError('k-means needs n_segments; method="mean-shift" chooses the number')
        return
    checked_count("n_segments", n_segments, MAX_CLUSTERS)
    if method == "mean-shift" or bandwidth is not None:
        raise ValueError("n_segments is for k-means; in mean shift, bandwidth sets the number")
