"""Our best split of an image into many regions: a hierarchy that can be cut anywhere."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import checked_count, checked_weight
from segcut._pixels import Image
from segcut.features.color import principal_colors
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.learned.dino import as_features
from segcut.methods.hierarchy.embed import PatchVectors
from segcut.methods.hierarchy.grow import grow
from segcut.methods.hierarchy.tree import Tree
from segcut.methods.segmentation import Segmentation, Status

DEFAULT_LEVEL = 0.3
MAX_SEGMENTS = 100_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Regions(Segmentation):
    """One cut through a hierarchy of regions.

    `labels` run from 1 in order of first appearance, and each region is connected through its
    pixels' sides. `energy` is the level of the strongest boundary that was merged away.
    """

    _tree: Tree = field(repr=False)
    _vectors: PatchVectors = field(repr=False)

    @cached_property
    def n_segments(self) -> int:
        """The number of regions."""
        return int(self.labels.max())

    @cached_property
    def boundaries(self) -> NDArray[np.float32]:
        """The whole hierarchy as an (H, W) ultrametric contour map, from 0 to 1.

        `boundaries > level` is the outline of `cut(level=level)`: a pixel is on it if the
        2 x 2 block that starts there holds more than one region.
        """
        return self._tree.contour_map()

    @cached_property
    def eigenvectors(self) -> NDArray[np.float32]:
        """Up to 16 eigenvectors, the smoothest first, as (h, w, k) at the working size."""
        return self._vectors.painted()

    def cut(self, n_segments: int | None = None, *, level: float | None = None) -> "Regions":
        """Other regions from the same hierarchy. The arguments are as for `regions`."""
        _check(n_segments, level)
        return _cut(self._tree, self._vectors, n_segments, level)


def regions(
    image: Image,
    n_segments: int | None = None,
    *,
    level: float | None = None,
    features: ArrayLike | None = None,
    progress: Progress | None = None,
) -> Regions:
    """Split an image into regions by colour, texture and outline, with no trained model.

    Local contrast gives a watershed. Its basins merge, the weakest border first, and
    eigenvectors of the regions' graph strengthen the borders that part the image as a whole.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
    n_segments : int, optional
        Exactly this many regions, or one a pixel if the image has fewer pixels.
    level : float, optional
        In place of a number: keep the boundaries that are stronger than this, from 0 to 1.
        With neither, it is 0.3.
    features : (h, w) or (h, w, F) array, or "dinov2", optional
        A further cue, such as depth or a network's features, that covers the whole image at any
        resolution. Only ratios of distances between its vectors count.
    progress : callable, optional
        Told the fraction done from time to time. It may raise to cancel.

    Examples
    --------
    >>> image = np.zeros((30, 60), np.uint8)
    >>> image[:, 20:], image[:, 40:] = 60, 255
    >>> found = regions(image)
    >>> found.labels[0, ::20].tolist(), found.cut(2).labels[0, ::20].tolist()
    ([1, 2, 3], [1, 1, 2])
    """
    _check(n_segments, level)
    pixels = principal_colors(image)
    if len(pixels.shape) != 2:
        raise ValueError(f"image must be a picture, not a volume of shape {pixels.shape}")
    given = None if features is None else as_features(features, pixels)
    # Enlarging the basins, which reports, is about two thirds of the work on a large image.
    found = _cut(*grow(pixels, given, part_of(progress, 0, 1.5)), n_segments, level)
    if progress:
        progress(1.0)
    return found


def _check(n_segments: int | None, level: float | None) -> None:
    if n_segments is not None and level is not None:
        raise ValueError("give n_segments or level, not both")
    if n_segments is not None:
        checked_count("n_segments", n_segments, MAX_SEGMENTS)
    if level is not None and checked_weight("level", level) > 1:
        raise ValueError(f"level must be from 0 to 1, not {level!r}")


def _cut(tree: Tree, vectors: PatchVectors, n_segments: int | None, level: float | None) -> Regions:
    count = n_segments or tree.count_at(DEFAULT_LEVEL if level is None else level)
    labels, reached = tree.labels(min(int(count), tree.leaves.size)), tree.level_at(int(count))
    status = Status.OK if vectors.solution.converged else Status.NOT_CONVERGED
    return Regions.of_labels(
        labels, reached, {"level": reached}, status, _tree=tree, _vectors=vectors
    )
