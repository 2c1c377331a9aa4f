"""`min_cut` beside PyMaxflow, from arrays of edges to the cut."""

import numpy as np
from scipy import ndimage
from skimage import data

from benchmarks.datasets import DATA
from benchmarks.measure import geometric_mean, ms, show, timed
from benchmarks.peers import pymaxflow_cut
from segcut import flow, io


def noisy_grid(picture, noise, smoothness, neighbours=None):
    values = np.clip(picture + np.random.default_rng(0).normal(0, noise, picture.shape), 0, 1)
    edges = flow.lattice_edges(picture.shape, neighbours)
    capacity = np.full(len(edges), float(smoothness))
    return values.ravel(), 1 - values.ravel(), edges, capacity, capacity


def blobs(shape, size):
    return ndimage.gaussian_filter(np.random.default_rng(1).normal(size=shape), size) > 0


def expansion_move(scene, disparities, alpha, smoothness=20.0):
    """The move to `alpha` from the best labels that smoothed matching costs give."""
    left, right = (
        io.read_image(next((DATA / "stereo" / scene).glob(f"{view}.*"))).pixels.astype(float)
        for view in ("left", "right")
    )
    costs = np.stack([np.abs(left - np.roll(right, d, 1)).sum(2) for d in range(disparities)], 2)
    costs = np.minimum(costs, 60)
    labels = ndimage.uniform_filter(costs, (5, 5, 1)).argmin(2).ravel()
    costs, edges = costs.reshape(len(labels), -1), flow.lattice_edges(left.shape[:2])
    first, second = labels[edges].T
    e00, e01, e10 = smoothness * np.array([first != second, first != alpha, second != alpha])
    change = costs[:, alpha] - costs[np.arange(len(labels)), labels]
    change += np.bincount(edges[:, 0], e10 - e00, len(labels))
    change -= np.bincount(edges[:, 1], e10, len(labels))
    return np.maximum(change, 0), np.maximum(-change, 0), edges, e01 + e10 - e00, 0 * e00


def random_sparse(nodes, edges_a_node, with_terminals):
    rng = np.random.default_rng(2)
    terminals = rng.random((2, nodes)) * (rng.random((2, nodes)) < with_terminals) / with_terminals
    edges = rng.integers(nodes, size=(edges_a_node * nodes, 2))
    edges = edges[edges[:, 0] != edges[:, 1]]
    return *terminals, edges, *rng.random((2, len(edges))) / edges_a_node


def shuffled(source, sink, edges, *capacities):
    """The same graph with its nodes renumbered within runs of 64, which hides the grid."""
    order = np.argsort(np.arange(len(source)) // 64 + np.random.default_rng(3).random(len(source)))
    return source[order], sink[order], np.argsort(order)[edges], *capacities


def problems():
    camera, horse = data.camera() / 255, ~data.horse()
    yield "denoising", "camera, 4 neighbours", noisy_grid(camera, 0.1, 0.2)
    yield "denoising", "horse, 4 neighbours", noisy_grid(horse, 0.5, 0.4)
    yield "denoising", "blobs, 8 neighbours", noisy_grid(blobs((800, 800), 12), 0.5, 0.2, 8)
    yield "denoising", "camera, grid hidden", shuffled(*noisy_grid(camera, 0.1, 0.2))
    yield "strongly smoothed", "camera", noisy_grid(camera, 0.1, 10)
    yield "strongly smoothed", "noise", noisy_grid(np.full((400, 400), 0.5), 0.3, 2)
    yield "3-D", "blobs, 6 neighbours", noisy_grid(blobs((80, 80, 80), 5), 0.6, 0.3)
    yield "3-D", "blobs, 26 neighbours", noisy_grid(blobs((50, 50, 50), 5), 0.6, 0.08, 26)
    yield "stereo expansion", "Tsukuba, to 5", expansion_move("tsukuba", 16, 5)
    yield "stereo expansion", "Tsukuba, to 11", expansion_move("tsukuba", 16, 11)
    yield "stereo expansion", "Teddy, to 32", expansion_move("teddy", 60, 32)
    yield "random sparse", "20,000 nodes", random_sparse(20_000, 5, 1)
    yield "random sparse", "200,000 nodes", random_sparse(200_000, 3, 1)
    yield "random sparse", "100,000 nodes, few terminals", random_sparse(100_000, 4, 0.05)


def run():
    rows, ratios = [], {}
    for family, name, (source, sink, edges, forward, backward) in problems():
        flow.min_cut(source, sink, edges, forward, backward)  # Compile.
        ours, cut = timed(flow.min_cut, source, sink, edges, forward, backward)
        theirs, (value, _) = timed(pymaxflow_cut, source, sink, *edges.T.copy(), forward, backward)
        np.testing.assert_allclose(cut.value, value, rtol=1e-9)
        ratios.setdefault(family, []).append(theirs / ours)
        rows.append((family, name, ms(ours), ms(theirs), f"{theirs / ours:.1f}x"))
    mean = geometric_mean([geometric_mean(family) for family in ratios.values()])
    rows.append(("all", "geometric mean over the families", "", "", f"{mean:.1f}x"))
    show("General graphs", ["Family", "Graph", "min_cut", "PyMaxflow", "Ratio"], rows)
