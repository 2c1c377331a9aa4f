"""Kernels that pass once over a caller's list of edges."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import inline, kernel, uintp

_BITS_KEPT = 30  # A float that would keep fewer significant bits on the grid is left off it.


@inline
def _snap(value: Any, shift: Any) -> Any:
    """Round to the last bit of `shift`. Sums of such numbers are exact, in any order."""
    return (value + shift) - shift if value * (1 << 52 - _BITS_KEPT) >= shift else value


@kernel
def snap(values: NDArray[Any], shift: Any, out: NDArray[Any]) -> None:
    """Round signed `values` to the last bit of `shift`; a `shift` of 0 only copies."""
    for at in range(len(values)):
        size = _snap(abs(values[at]), shift)
        out[at] = size if values[at] >= 0 else -size


@kernel
def net_terminals(
    source: NDArray[Any], sink: NDArray[Any], limit: Any, shift: Any, out: NDArray[Any]
) -> bool:
    """Add source minus sink capacity, up to `limit`. Tell whether some node has both infinite.

    The part that the two share is cut on either side.
    """
    contradicts = False
    for node in range(len(out)):
        net = source[node] - sink[node]
        contradicts |= net != net
        size = _snap(min(abs(net), limit), shift)
        out[node] += size if net >= 0 else -size
    return contradicts


@kernel
def survey(
    edges: NDArray[np.int64],
    forward: NDArray[Any],
    backward: NDArray[Any],
    band_of: NDArray[np.int8],
    load: NDArray[np.float64],
    is_listed: NDArray[np.bool_],
) -> None:
    """Add up the capacity that touches each node, and mark the edges that lie in no band.

    `band_of[distance]` is the band for nodes whose numbers differ by that much, or -1.
    """
    for edge in range(len(edges)):
        tail, head = edges[edge, 0], edges[edge, 1]
        both_ways = np.float64(forward[edge]) + backward[edge]
        load[uintp(tail)] += both_ways
        load[uintp(head)] += both_ways
        band = band_of[uintp(min(abs(head - tail), len(band_of) - 1))]
        is_listed[edge] = (band < 0) & (tail != head)


@kernel
def place(
    edges: NDArray[np.int64],
    forward: NDArray[Any],
    backward: NDArray[Any],
    band_of: NDArray[np.int8],
    shift: Any,
    bands: NDArray[Any],
    listed: NDArray[Any],
) -> int:
    """Write each edge to its band or to the next listed place, and return the places used.

    Self edges are dropped.
    """
    row = 0
    for edge in range(len(edges)):
        tail, head = edges[edge, 0], edges[edge, 1]
        there, back = _snap(forward[edge], shift), _snap(backward[edge], shift)
        band = band_of[uintp(min(abs(head - tail), len(band_of) - 1))]
        if band >= 0:
            start = uintp(min(tail, head))
            bands[start, uintp(band), uintp(head < tail)] += there
            bands[start, uintp(band), uintp(head > tail)] += back
        elif tail != head:
            listed[uintp(row), 0], listed[uintp(row), 1] = there, back
            row += 1
    return row


@kernel
def gather_cut(
    edges: NDArray[np.int64],
    forward: NDArray[Any],
    backward: NDArray[Any],
    source_side: NDArray[np.bool_],
    out: NDArray[Any],
) -> int:
    """Write the capacities of the arcs that leave the source side, and return their number."""
    count = 0
    for edge in range(len(edges)):
        tail_side = source_side[uintp(edges[edge, 0])]
        if tail_side != source_side[uintp(edges[edge, 1])]:
            out[uintp(count)] = forward[edge] if tail_side else backward[edge]
            count += 1
    return count
