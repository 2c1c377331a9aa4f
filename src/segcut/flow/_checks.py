"""Turn a caller's capacities and edges into the few array types that kernels take."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array
from segcut.flow.network import MAX_EDGES, MAX_NODES


def sides(shape: Any) -> tuple[int, ...]:
    """Check the shape of a lattice."""
    array = as_array("shape", shape)
    if array.ndim != 1 or array.dtype.kind not in "ui" or array.min(initial=0) < 0:
        raise ValueError(f"shape must hold whole numbers, 0 or more, not {shape!r}")
    if math.prod(side or 1 for side in array.tolist()) > MAX_NODES:
        raise ValueError(f"shape {shape} has too many nodes; the limit is {MAX_NODES:,}")
    return tuple(array.tolist())


def capacities(name: str, values: ArrayLike, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """Check capacities and return them as int64 or float64. A single number fills `shape`."""
    array = as_array(name, values, MAX_NODES)
    if array.dtype.kind not in "buif":
        raise ValueError(f"{name} must hold real numbers below 2**63, not {array.dtype}")
    if shape is not None and array.shape != shape and array.ndim:
        raise ValueError(f"{name} has shape {array.shape}, but {shape} is needed")
    if array.size and not array.min() >= 0:
        raise ValueError(f"{name} holds {array.min()}; capacities must be 0 or more")
    if array.dtype == np.uint64 and array.max(initial=0) >= 2**63:
        raise ValueError(f"{name} holds {array.max()}; integer capacities must be below 2**63")
    # An empty list has a float type, which must not turn an integer graph into a float one.
    dtype = np.float64 if array.dtype.kind == "f" and array.size else np.int64
    if shape is not None and array.shape != shape:
        return np.full(shape, array, dtype)
    return np.require(array, dtype, ["C", "W"])


def node_ids(name: str, values: ArrayLike, nodes: int) -> NDArray[np.int64]:
    """Check that `values` are numbers of nodes."""
    array = as_array(name, values)
    if array.size and array.dtype.kind not in "ui":
        raise ValueError(f"{name} must hold integer node numbers, not {array.dtype}")
    ids = np.require(array, np.int64, ["C", "W"])
    if (
        ids.size and ids.ravel().view(np.uint64).max() >= nodes
    ):  # As unsigned, negative ones are huge.
        wrong = array.min() if array.min() < 0 else array.max()
        raise ValueError(f"{name} names node {wrong}, but there are {nodes} nodes, from 0")
    return ids


def edge_list(edges: ArrayLike, nodes: int) -> NDArray[np.int64]:
    """Check an (m, 2) list of node pairs."""
    array = as_array("edges", edges)
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(f"edges must have shape (m, 2), not {array.shape}")
    if array.size > 2 * MAX_EDGES:
        raise ValueError(f"edges has {len(array):,} rows; the limit is {MAX_EDGES:,}")
    return node_ids("edges", array, nodes).reshape(-1, 2)


def weighted_edges(
    edges: Any, capacity: ArrayLike | None, reverse: ArrayLike | None, nodes: int, prefix: str = ""
) -> tuple[NDArray[np.int64], NDArray[Any], NDArray[Any]]:
    """Return edges and their capacities both ways, from arrays or from a sparse matrix."""
    if hasattr(edges, "tocoo"):
        if capacity is not None or reverse is not None:
            raise ValueError(
                f"a sparse matrix holds its own capacities; leave out {prefix}capacity"
            )
        if edges.shape != (nodes, nodes):
            raise ValueError(f"edges is a {edges.shape} matrix, but there are {nodes} nodes")
        matrix = edges.tocoo()
        edges, capacity, reverse = np.stack([matrix.row, matrix.col], 1), matrix.data, 0
    pairs = edge_list(edges, nodes)
    if capacity is None and len(pairs):
        raise ValueError(f"{prefix}capacity is needed with a list of edges")
    forward = capacities(f"{prefix}capacity", 0 if capacity is None else capacity, (len(pairs),))
    if reverse is None or reverse is capacity:
        return pairs, forward, forward
    return pairs, forward, capacities(f"{prefix}reverse", reverse, (len(pairs),))
