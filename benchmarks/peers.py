"""The programs that we compare with."""

import cv2
import maxflow
import numpy as np

from segcut import flow
from segcut.flow.neighbours import pair_slices


def pymaxflow_cut(source, sink, tails, heads, forward, backward):
    """Fill PyMaxflow's graph from ready arrays, in bulk, and return its flow and source side."""
    graph = maxflow.Graph[float](len(source), len(tails))
    nodes = graph.add_nodes(len(source))
    graph.add_edges(tails, heads, forward, backward)
    graph.add_grid_tedges(nodes, source, sink)
    return graph.maxflow(), ~graph.get_grid_segments(nodes)


def opencv_grabcut(image, box):
    x0, y0, x1, y1 = box
    labels = np.zeros(image.shape[:2], np.uint8)
    cv2.setRNGSeed(0)
    cv2.grabCut(image, labels, (x0, y0, x1 - x0, y1 - y0), None, None, 5, cv2.GC_INIT_WITH_RECT)
    return labels % 2 == 1


def reduced_one_cut_graph(image, in_box, bins=64, smoothness=6.0):
    """The One-Cut graph as arrays for `pymaxflow_cut`, with no nodes for fixed pixels.

    It is written straight from the formula, so it also checks our energy.
    """
    pixels, inside = int(in_box.sum()), in_box.ravel()
    edges = flow.lattice_edges(in_box.shape, 8)
    steps = flow.lattice_steps(2, 8)
    distance = np.concatenate(
        [np.full(in_box[pair_slices(step)[0]].size, np.hypot(*step)) for step in steps]
    )
    colors = image.reshape(-1, 3).astype(int)
    squared = np.square(colors[edges[:, 0]] - colors[edges[:, 1]]).sum(axis=1)
    weight = smoothness * np.exp(-squared / (2 * squared.mean())) / distance

    _, bin_of = np.unique(colors * bins // 256 @ [bins**2, bins, 1], return_inverse=True)
    within, outside = (
        np.bincount(bin_of[side], minlength=bin_of.max() + 1) for side in (inside, ~inside)
    )
    beta = 0.9 * pixels / np.minimum(within, outside).sum()
    node, bin_node = np.cumsum(inside) - 1, pixels + np.cumsum(within > 0) - 1

    ends_inside = inside[edges]
    kept, crossing = ends_inside.all(axis=1), ends_inside[:, 0] != ends_inside[:, 1]
    border = np.bincount(node[edges[crossing][ends_inside[crossing]]], weight[crossing], pixels)
    sink = np.r_[border, beta * outside[within > 0]]
    source = np.r_[np.ones(pixels), np.zeros(len(sink) - pixels)]
    tails = np.r_[node[edges[kept, 0]], np.arange(pixels)]
    heads = np.r_[node[edges[kept, 1]], bin_node[bin_of[inside]]]
    capacity = np.r_[weight[kept], np.full(pixels, beta)]
    return source, sink, tails, heads, capacity, capacity
