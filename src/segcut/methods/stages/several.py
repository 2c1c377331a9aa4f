"""Several objects: each is cut out on its own, and a multi-label cut settles what they contest."""

import itertools
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._pixels import Pixels
from segcut._prompts import BACKGROUND, UNMARKED, bounding_window, seeds_for
from segcut.features.masks import Mask, grow, parts, parts_touching
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.stages.refine import fixed_outside, refine
from segcut.methods.stages.scene import Odds, Scene, region_around
from segcut.mrf.potts import Labels, PottsEnergy, present

# The cues weigh as they do between an object's strokes and the background's.
_GEODESIC = 0.85
_STRAIGHT = 1.4
_COLOR = 0.6  # Half, since two objects' odds add up.
_SMOOTHNESS = 8.0
_CUTS = 2
_SPECK = 0.05  # Of an object's largest part. A smaller one with no stroke is likely a highlight.

Bits = NDArray[np.unsignedinteger[Any]]


def several_objects(
    pixels: Pixels, seeds: Labels, cut: Callable[[Labels], Segmentation], *, jointly: bool
) -> Segmentation:
    """Segment by seeds of any labels, given a method that will `cut` out one object.

    A box or a prior speaks of all the objects at once, so with one they are cut out `jointly`.
    """
    objects = present(seeds)
    objects = objects[objects > BACKGROUND]
    bits: Bits = np.zeros(objects[-1] + 1, np.min_scalar_type(1 << len(objects) - 1))
    bits[objects] = 1 << np.arange(len(objects))
    labels, terms, status = np.full(seeds.shape, BACKGROUND, np.uint8), Counter[str](), Status.OK
    claims: Bits = np.zeros(seeds.shape, bits.dtype)  # Of the objects that claim each pixel.
    for label in [BACKGROUND] if jointly else objects:
        result = cut(seeds_for(seeds, label))
        terms.update(result.terms)
        window = bounding_window(result.mask)
        mask = result.mask[window]
        labels[window][mask] = label
        if jointly:
            status = result.status
            claims[window], labels[window] = _claims_on_parts(mask, seeds[window], bits)
        else:
            claims[window][mask] |= bits[label]

    labels = np.where(seeds == UNMARKED, labels, seeds)
    region = region_around(bounding_window(labels > BACKGROUND), pixels, 0)
    if np.any(claims[region] & (claims[region] - 1)):
        _settle(Scene(pixels, region), labels[region], seeds[region], claims[region], bits)
    return Segmentation.of_labels(labels, sum(terms.values()), dict(terms), status)


def _claims_on_parts(mask: Mask, seeds: Labels, bits: Bits) -> tuple[Bits, Labels]:
    """The objects seeded in a part claim it, or all if there is none. Also give one claimant."""
    numbers, sizes = parts(mask)
    claims, labels = np.zeros(len(sizes), bits.dtype), np.full(len(sizes), len(bits) - 1, np.uint8)
    marked = seeds > BACKGROUND
    np.bitwise_or.at(claims, numbers[marked], bits[seeds[marked]])
    labels[numbers[marked]] = seeds[marked]
    claims[claims == 0] = bits.sum()
    claims[0], labels[0] = 0, BACKGROUND
    return claims[numbers], labels[numbers]


def _settle(scene: Scene, labels: Labels, seeds: Labels, claims: Bits, bits: Bits) -> None:
    """Give each contested pixel of `labels` to one of the objects that claim it."""
    cells, objects = scene.cells, np.flatnonzero(bits).astype(np.uint8)
    marked, covered = (
        cells.reduce(np.bitwise_or, each)[..., None] & bits[objects] > 0
        for each in (bits[seeds], claims)
    )
    coarse = _coarse_cut(scene, objects, marked, covered)
    bodies = [
        parts_touching(coarse == label, marked[..., at], or_share=_SPECK)
        for at, label in enumerate(objects)
    ]
    # Each body goes on over specks and the background, so that a border runs out to the outline.
    _, nearest = ndimage.distance_transform_edt(~np.any(bodies, axis=0), return_indices=True)
    extended = coarse[tuple(nearest)]
    start, claims = cells.spread(extended), claims * (seeds == UNMARKED)
    np.copyto(labels, start, where=claims & bits[start] > 0)

    around = {label: grow((extended == label) & (coarse > BACKGROUND)) for label in objects}
    for pair in map(list, itertools.combinations(objects, 2)):
        if (border := around[pair[0]] & around[pair[1]]).any():
            blocks = bounding_window(border, margin=4)
            window, nearby = cells.part(blocks)
            part, both = labels[window], bits[pair].sum()
            in_pair = (part == pair[0]) | (part == pair[1])
            free = nearby.spread(grow(border[blocks])) & in_pair & (claims[window] & both == both)
            first = np.where(in_pair, part, start[window]) == pair[0]
            fixed = fixed_outside(free, first, np.zeros_like(part))
            cover = extended[blocks] == pair[0]
            best = refine(scene.pixels[window], nearby, cover, fixed, is_patch=True)
            part[free] = np.where(best.mask[free], *pair)


def _coarse_cut(scene: Scene, objects: Labels, marked: Mask, covered: Mask) -> Labels:
    """Cut on nearness to each object's strokes, and on colour models that are refitted in turn."""
    free, strokes = np.asarray(covered.any(axis=-1)), list(np.moveaxis(marked, -1, 0))
    allowed = np.where(marked.any(axis=-1, keepdims=True), marked, covered)[free]
    distances = np.stack([_remoteness(scene, stroke)[free] for stroke in strokes], axis=1)
    energy, masks = PottsEnergy(scene.boundary(_SMOOTHNESS)), strokes
    labels = np.full(free.shape, BACKGROUND, np.uint8)
    for _ in range(_CUTS):
        taken = np.any(masks, axis=0)
        odds = np.stack([scene.color_odds(mask, taken & ~mask)[free] for mask in masks], axis=1)
        costs = np.where(allowed, distances - _COLOR * odds, np.inf)
        labels[free] = objects[costs.argmin(axis=1)]
        labels = energy.relabel(labels, free, objects, costs)[0]
        masks = [labels == label for label in objects]
    return labels


def _remoteness(scene: Scene, stroke: Mask) -> Odds:
    geodesic = scene.geodesic(np.where(stroke, 0, np.inf))
    straight = ndimage.distance_transform_edt(~stroke, scene.colors.spacing)
    return _GEODESIC * np.log(geodesic + 3) + _STRAIGHT * np.log(straight + 3)
