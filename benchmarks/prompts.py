"""Prompts made from the truth."""

import numpy as np
from PIL import Image
from scipy import ndimage

from segcut._prompts import bounding_window
from segcut.features.masks import grow


def tight_box(sample):
    rows, columns = bounding_window(sample.truth == 255)
    return columns.start, rows.start, columns.stop, rows.stop


def moved_box(sample, shares):
    """The data set's box, each side moved outward by a share of the box's size."""
    x0, y0, x1, y1 = sample.box
    height, width = sample.truth.shape
    moves = np.multiply(shares, [x0 - x1, y0 - y1, x1 - x0, y1 - y0])
    return tuple(np.clip(np.rint(sample.box + moves), 0, [width, height] * 2).astype(int).tolist())


def loose_box(sample):
    return moved_box(sample, 0.075)


def jittered_box(sample):
    return moved_box(sample, np.random.default_rng(sample.box).uniform(-0.05, 0.05, 4))


def coarse_truth(sample, smooth, factor=8):
    """The truth, shrunk and enlarged again: as a mask of blocks, or as smooth probabilities."""
    full = Image.fromarray((sample.truth / 255).astype(np.float32))
    small = full.resize((full.width // factor, full.height // factor), Image.Resampling.BOX)
    if smooth:
        return np.asarray(small.resize(full.size, Image.Resampling.BILINEAR)).clip(0, 1)
    return np.asarray(small.resize(full.size, Image.Resampling.NEAREST)) > 0.5


def seeds_on_three_slices(truth, axis):
    """The object's core, and a ring well outside it, on slices at the quartiles of its voxels."""
    seeds = np.zeros(truth.shape, np.uint8)
    for index in np.percentile(np.nonzero(truth)[axis], [20, 50, 80]).round().astype(int):
        section, marks = truth.take(index, axis), np.moveaxis(seeds, axis, 0)[index]
        depth = ndimage.distance_transform_edt(section)
        gap = max(round(depth.max() / 2), 2)
        marks[grow(section, gap + 2) & ~grow(section, gap)] = 1
        marks[depth > depth.max() / 2] = 2
    return seeds
