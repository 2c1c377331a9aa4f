"""Cuts between two nodes of a graph, as DIMACS files and SciPy pose them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from segcut._arguments import checked_count
from segcut.flow import _checks
from segcut.flow.graph import Cut, min_cut
from segcut.flow.network import MAX_NODES, Progress


def cut_between(
    source: int,
    sink: int,
    arcs: Any,
    capacity: ArrayLike | None = None,
    *,
    nodes: int | None = None,
    progress: Progress | None = None,
) -> Cut:
    """Find the minimum cut that parts node `source` from node `sink`.

    Parameters
    ----------
    source, sink : int
        Two different nodes.
    arcs : (m, 2) array of int, or (n, n) sparse matrix
        One-way arcs. Entry (i, j) of a matrix is the capacity from i to j.
    capacity : (m,) array
        The capacities of listed arcs.
    nodes : int, optional
        The number of nodes. By default, the matrix's size or as many as are named.
    progress : callable, optional
        As in `min_cut`.

    Examples
    --------
    >>> cut_between(0, 2, [[0, 1], [1, 2], [0, 2]], [5, 2, 1]).value
    3
    """
    if nodes is not None:
        nodes = checked_count("nodes", nodes, MAX_NODES)
    elif hasattr(arcs, "tocoo"):
        nodes = checked_count("the side of arcs", arcs.shape[0], MAX_NODES)
    for name, node in ("source", source), ("sink", sink):
        if _checks.node_ids(name, node, nodes or MAX_NODES).shape:
            raise ValueError(f"{name} must be one node, not {node!r}")
    if source == sink:
        raise ValueError(f"source and sink are both node {source}")
    arcs, capacity, _ = _checks.weighted_edges(arcs, capacity, None, nodes or MAX_NODES)
    nodes = nodes or int(max(arcs.max(initial=0), source, sink)) + 1
    tail, head = arcs.T
    leaves, enters = (tail == source) & (head != source), (head == sink) & (tail != sink)
    if capacity.dtype.kind == "i" and capacity[leaves | enters].sum(dtype=float) >= 2**62:
        raise ValueError("capacity at the source and the sink adds up to more than 2**62")
    from_source, to_sink = np.zeros((2, nodes), capacity.dtype)
    with np.errstate(over="ignore"):
        np.add.at(from_source, head[leaves], capacity[leaves])
        np.add.at(to_sink, tail[enters], capacity[enters])
    # The two nodes end up without edges. Each is tied to its terminal; direct arcs count once.
    from_source[source], to_sink[source] = 1, 0
    to_sink[sink] = np.inf if capacity.dtype.kind == "f" else from_source[sink] + 1
    inner = (tail != source) & (tail != sink) & (head != source) & (head != sink)
    return min_cut(from_source, to_sink, arcs[inner], capacity[inner], 0, progress=progress)
