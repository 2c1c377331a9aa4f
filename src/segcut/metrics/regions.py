"""Region scores, as in the Berkeley benchmark (Arbelaez et al. 2011)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut.metrics._checks import People, as_labels, as_people, as_table
from segcut.mrf import Binning


@dataclass(frozen=True)
class RegionScores:
    """How well regions agree with people's.

    Attributes
    ----------
    covering : float
        The best IoU of each person's region with one of the result's, weighted by its area.
    pri : float
        The probabilistic Rand index: the share of pixel pairs that both join, or both part.
    vi : float
        The variation of information, in bits. Less is better.
    pixels : int
        All the people's pixels together: the weight of `covering` when images are pooled.
    """

    covering: float
    pri: float
    vi: float
    pixels: int = field(repr=False)


def region_scores(labels: ArrayLike, human_labels: People) -> RegionScores:
    """Compare labels with one person's or several people's, in any dimension.

    A region is all the pixels of one label, connected or not. Scores are means over the people.

    >>> region_scores([[1, 1, 1, 1]], [[7, 7, 0, 0]]).vi
    1.0
    """
    regions = Binning(as_labels("labels", labels))
    people = as_people("human_labels", human_labels, regions.index.shape)
    scores = [_compare(regions, Binning(as_labels("human_labels", each))) for each in people]
    covering, pri, vi = np.mean(scores, axis=0).tolist()
    return RegionScores(covering, pri, vi, regions.index.size * len(people))


def _compare(ours: Binning, theirs: Binning) -> tuple[float, float, float]:
    """Covering, Rand index and VI, from the sizes of the regions' intersections."""
    pixels, count = ours.index.size, len(theirs.sizes)
    keys = (ours.index * np.int64(count) + theirs.index).ravel()
    pairs = Binning(keys)
    key_of_pair = np.empty_like(pairs.sizes)
    key_of_pair[pairs.index] = keys
    shared, (our, their) = pairs.sizes.astype(float), np.divmod(key_of_pair, count)
    our_size, their_size = ours.sizes[our], theirs.sizes[their]

    best_iou = np.zeros(count)
    np.maximum.at(best_iou, their, shared / (our_size + their_size - shared))
    disputed_pairs = shared @ (our_size + their_size - 2 * shared)
    bits = shared @ np.log2(our_size / shared * their_size / shared)
    rand = 1 - disputed_pairs / max(pixels * (pixels - 1), 1)
    return float(best_iou @ theirs.sizes / pixels), float(rand), float(bits / pixels)


@dataclass(frozen=True)
class PooledRegions:
    """Region scores of a data set.

    Attributes
    ----------
    curve : tuple of RegionScores
        At each setting. Covering pools the people and images; PRI and VI are means over images.
    ods : RegionScores
        Each score at its own best setting for the whole data set.
    ois : RegionScores
        Each score with every image at its own best setting.
    """

    curve: tuple[RegionScores, ...]
    ods: RegionScores
    ois: RegionScores


def pool_regions(scores: Sequence[RegionScores | Sequence[RegionScores]]) -> PooledRegions:
    """Pool each image's `region_scores`: one, or a list with one for each setting.

    >>> pool_regions([region_scores([1, 1], [1, 1]), region_scores([1, 1], [1, 2])]).ods
    RegionScores(covering=0.75, pri=0.5, vi=0.5)
    """
    table = as_table(scores, RegionScores)
    curve = tuple(map(_mean, zip(*table, strict=True)))
    return PooledRegions(curve, ods=_best(curve), ois=_mean([_best(row) for row in table]))


def _columns(scores: Sequence[RegionScores]) -> NDArray[np.float64]:
    return np.transpose([(each.covering, each.pri, each.vi, each.pixels) for each in scores])


def _mean(images: Sequence[RegionScores]) -> RegionScores:
    covering, pri, vi, pixels = _columns(images)
    pooled = float(np.average(covering, weights=pixels))
    return RegionScores(pooled, float(pri.mean()), float(vi.mean()), int(pixels.sum()))


def _best(settings: Sequence[RegionScores]) -> RegionScores:
    covering, pri, vi, _ = _columns(settings).tolist()
    return RegionScores(max(covering), max(pri), min(vi), settings[0].pixels)
