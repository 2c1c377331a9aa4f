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


class OpenCVSession:
    """cv2.grabCut as its own sample uses it: 5 iterations, and again after each correction."""

    def __init__(self, image, box=None, seeds=None):
        self.image, self.models = image, np.zeros((2, 1, 65))
        self.labels = np.full(image.shape[:2], cv2.GC_BGD if box else cv2.GC_PR_BGD, np.uint8)
        if box:
            x0, y0, x1, y1 = box
            self.labels[y0:y1, x0:x1] = cv2.GC_PR_FGD
            if self.labels.all():  # It fails without background, so it gets the frame as we do.
                self.labels[[0, -1]] = self.labels[:, [0, -1]] = cv2.GC_BGD
        cv2.setRNGSeed(0)
        self.cut(seeds, cv2.GC_INIT_WITH_MASK)

    def cut(self, seeds, mode=cv2.GC_EVAL):
        if seeds is not None:
            self.labels[seeds == 1], self.labels[seeds == 2] = cv2.GC_BGD, cv2.GC_FGD
        cv2.grabCut(self.image, self.labels, None, *self.models, 5, mode)
        self.mask = self.labels % 2 == 1


def opencv_grabcut(image, box=None, seeds=None):
    return OpenCVSession(image, box, seeds).mask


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
