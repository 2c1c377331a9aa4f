"""Cuts, energies, colour models, and the classical methods that are made of them."""

from functools import partial

import numpy as np

import segcut
from segcut import appearance, flow, mrf, opencv
from segcut.features import color_bins

LEVELS = np.linspace(0, 1, 4)


def brightness(scene):
    return np.atleast_3d(scene.image).mean(axis=2) / 255


def colors(scene):
    return np.atleast_3d(scene.image).reshape(np.prod(scene.shape), -1)


def min_cut(scene):
    values, edges = brightness(scene).ravel(), flow.lattice_edges(scene.shape)
    return lambda: flow.min_cut(values, 1 - values, edges, 0.5)


def lattice(scene):
    values = brightness(scene)
    return lambda: flow.Lattice(values, 1 - values, 0.5, neighbours=8).solve()


def along_the_mask(scene):
    """All the flow runs inside the mask, which for the spiral is one very long path."""
    edges = flow.lattice_edges(scene.shape)
    edges, inside = edges[scene.mask.take(edges).all(axis=1)], np.flatnonzero(scene.mask)
    ends = inside[0], inside[len(inside) // 2] + (len(inside) < 2)
    return lambda: flow.cut_between(*ends, np.r_[edges, edges[:, ::-1]], 1)


def energy(term):
    def prepare(scene):
        evidence = mrf.Unary(0.5 - brightness(scene) - 0.2 * scene.mask)
        return lambda: (evidence + term(scene)).minimize()

    return prepare


def labelling(method):
    def prepare(scene):
        costs = np.abs(brightness(scene)[..., None] - LEVELS)
        return lambda: mrf.minimize(costs, None, 0.1, method, iterations=3)

    return prepare


def fit_and_cost(model):
    return lambda scene: lambda: model().fit(colors(scene)).cost(colors(scene))


def in_box(method, **options):
    return lambda scene: partial(method, scene.image, scene.box, **options)


def from_strokes(method):
    return lambda scene: partial(method, scene.image, seeds=scene.seeds)


def drop_in(scene):
    x0, y0, x1, y1 = scene.box
    rect = x0, y0, x1 - x0, y1 - y0
    return lambda: opencv.grabCut(scene.image, None, rect, None, None, 5, opencv.GC_INIT_WITH_RECT)


CALLS = {
    "flow.min_cut": min_cut,
    "flow.Lattice": lattice,
    "flow.cut_between": along_the_mask,
    "mrf.Contrast": energy(lambda scene: mrf.Contrast(scene.image)),
    "mrf.Pairwise": energy(lambda scene: mrf.Pairwise(flow.lattice_edges(scene.shape), 0, 1, 1, 0)),
    "mrf.HigherOrder": energy(lambda scene: mrf.HigherOrder.potts(color_bins(scene.image, 8), 9)),
    **{f"mrf.minimize, {name}": labelling(name) for name in ("expansion", "swap", "trws")},
    **{f"appearance, {name}": fit_and_cost(appearance.MODELS[name]) for name in ("gmm", "knn")},
    "one_cut, box": in_box(segcut.one_cut),
    "one_cut, strokes": from_strokes(segcut.one_cut),
    "grabcut, box": in_box(segcut.grabcut),
    "grabcut, strokes": from_strokes(segcut.grabcut),
    "opencv.grabCut": drop_in,
    "entropy_cut, parametric": in_box(segcut.entropy_cut),
    "entropy_cut, trust-region": in_box(segcut.entropy_cut, optimizer="trust-region"),
    "active_contour": in_box(segcut.active_contour),
    "separate_colors": lambda scene: partial(segcut.separate_colors, scene.image, 4),
    "suggest_box": lambda scene: partial(segcut.suggest_box, scene.image),
}
