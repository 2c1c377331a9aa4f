"""From an image to its tree of regions."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from segcut._pixels import Pixels, is_grey
from segcut.features.boundaries.cues import Cues
from segcut.features.boundaries.given import GivenFeatures
from segcut.features.color import color_bins
from segcut.features.scale import Cells
from segcut.flow import Progress
from segcut.methods.hierarchy.basins import basins, pieces, snapped
from segcut.methods.hierarchy.embed import PatchVectors, coordinates, embed
from segcut.methods.hierarchy.graph import Cracks, RegionGraph, distances
from segcut.methods.hierarchy.merging import Merging
from segcut.methods.hierarchy.tree import Tree

_WORKING_PIXELS = 270_000
_TINY = 100  # The filters are wider than an image of so few pixels, so its colours must do.
_PATCHES = 600  # The basins merge into this many, for the eigenvectors.
_FEATURE_STEP = 3.0  # Evidence, in log odds, from a typical difference in the given features.
_SPECTRAL_STEP = 2.0  # Evidence from the eigenvectors' change across a border.
# A border's strength, in log odds, weighs its mean evidence and the smaller region's area,
_EVIDENCE, _AREA, _FULL_AREA, _OFFSET = 0.7, 0.4, 0.025, -1.65
# and how much the two regions differ as wholes.
_HISTOGRAMS, _EIGENVECTORS, _FEATURES = 0.5, 0.7, 3.0
_FEATURE_DRIFT = 2.0  # Features differ by this many of their usual steps within one thing.
# However sharp its outline, a region with this share of the image is at most even odds.
_SPECK, _CEILING_SLOPE = 2e-4, 0.45


def grow(
    pixels: Pixels, features: ArrayLike | None, progress: Progress | None
) -> tuple[Tree, PatchVectors]:
    """Split an image of at most three channels into basins, and merge them all."""
    if is_grey(pixels.values):
        pixels = Pixels(pixels.values[..., :1], pixels.spacing)
    cells = Cells.at_most(pixels, _WORKING_PIXELS)
    given = None if features is None else GivenFeatures(features, cells.grid)
    cues = Cues(cells.shrink(pixels), _FEATURE_STEP * given.steps if given else 0)
    if (size := cues.relief.size) <= _TINY:
        coarse = leaves = pieces(color_bins(pixels, 16))
    else:
        coarse = basins(cues.relief)
        leaves = snapped(coarse, cells, pixels, progress=progress)
    merging = Merging(_leaf_graph(coarse, leaves, cues, cells))
    merging.down_to(_PATCHES, _local_strength)

    graph, patches = merging.graph, merging.region_of[coarse]
    histograms = np.vstack([bins.votes(patches, len(graph)) for bins in cues.bins]).T / size
    planes = given.planes if given else ()
    sums = np.reshape([np.bincount(patches.ravel(), p.ravel()) for p in planes], (-1, len(graph)))
    graph = replace(graph, contents=(histograms, sums.T / size))
    shares, means = graph.means()
    solution = embed(graph, np.hstack([np.sqrt(shares), means]))
    points = coordinates(solution, graph.areas)
    steps = _SPECTRAL_STEP * np.sqrt(distances(points, graph.pairs))
    merging.graph = replace(
        graph,
        evidence=graph.evidence + steps * graph.lengths,
        contents=(*graph.contents, points * graph.areas[:, None]),
    )
    drift = _FEATURE_DRIFT * given.usual_step if given else 0
    merging.down_to(1, partial(_strength, drift=drift))

    levels = expit(np.maximum.accumulate(np.concatenate(merging.strengths))).astype(np.float32)
    return Tree(leaves, np.concatenate(merging.merges), levels), PatchVectors(patches, solution)


def _leaf_graph(
    coarse: NDArray[np.int32], leaves: NDArray[np.int32], cues: Cues, cells: Cells
) -> RegionGraph:
    """The borders are those at full size, so that every merge leaves a connected region."""
    cracks = Cracks(leaves)
    y, x = (at / factor for at, factor in zip(cracks.middles(), cells.factors, strict=True))
    odds, side = cues.log_odds(y, x, cracks.angles()), leaves.size**0.5
    lengths, evidence = np.bincount(cracks.border) / side, np.bincount(cracks.border, odds) / side
    return RegionGraph(np.bincount(coarse.ravel()) / coarse.size, cracks.pairs, lengths, evidence)


def _local_strength(graph: RegionGraph) -> NDArray[Any]:
    """Each border's log odds from its evidence. Small regions give way sooner."""
    size = np.log(np.minimum(graph.smaller_areas / _FULL_AREA, 1))
    return _EVIDENCE * graph.evidence / graph.lengths + _AREA * size + _OFFSET


def _strength(graph: RegionGraph, drift: float) -> NDArray[Any]:
    """Each border's log odds, which rise as the two regions differ."""
    shares, features, points = graph.means()
    strength = (
        _local_strength(graph)
        + _HISTOGRAMS * distances(np.sqrt(shares), graph.pairs)
        + _FEATURES * (distances(features, graph.pairs) - drift)
        + _EIGENVECTORS * np.sqrt(distances(points, graph.pairs))
    )
    # Without this soft ceiling, specks and slivers would be among the last few regions.
    ceiling = _CEILING_SLOPE * np.log(graph.smaller_areas / _SPECK)
    return -np.logaddexp(-strength, -ceiling)
