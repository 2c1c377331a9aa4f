"""Kernels that index a filled network for push-relabel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import kernel, uintp

_FORWARD = 0x55555555  # The even directions.


@kernel
def mark_open(
    lattice: NDArray[Any],
    links: NDArray[Any],
    offsets: tuple[int, ...],
    stored: NDArray[Any],
    bits: NDArray[Any],
) -> None:
    """Set the bit of each lattice direction and link that has capacity. `stored` is scratch."""
    directions = len(offsets)
    for node in range(len(bits)):
        row = 0
        for direction in range(directions):
            row |= (lattice[uintp(directions * node + direction)] > 0) << direction
        stored[node] = row
        bits[node] = row & _FORWARD
    # A backward arc is stored at the node that it leads to.
    for direction in range(1, directions, 2):
        offset = -offsets[direction]
        for node in range(offset, len(bits)):
            bits[uintp(node)] |= stored[uintp(node - offset)] & 1 << direction
    for node in range(len(links) // 2):
        own = (links[uintp(2 * node)] > 0) | (links[uintp(2 * node + 1)] > 0) << 1
        bits[node] |= own << directions


@kernel
def sort_into_rows(
    head: NDArray[np.uint32],
    hub: NDArray[np.uint32],
    first_listed: int,
    row_start: NDArray[np.uint32],
    entries: NDArray[np.uint32],
) -> None:
    """Counting sort of listed arcs by their tails, and of members by their hubs.

    `row_start` starts as zeros. A lattice node whose hub is 0 has none.
    """
    for arc in range(len(head)):
        row_start[uintp(head[arc] - first_listed)] += 1
    for member in range(len(hub)):
        if hub[member]:
            row_start[uintp(hub[member] - first_listed)] += 1
    for row in range(1, len(row_start)):
        row_start[row] += row_start[row - 1]
    # Rows fill from their ends, which leaves `row_start` at their starts.
    for arc in range(len(head) - 1, -1, -1):
        row = uintp(head[uintp(arc ^ 1)] - first_listed)
        row_start[row] -= 1
        entries[row_start[row]] = arc
    for member in range(len(hub) - 1, -1, -1):
        if hub[uintp(member)]:
            row = uintp(hub[uintp(member)] - first_listed)
            row_start[row] -= 1
            entries[row_start[row]] = member
