"""Index a filled network for push-relabel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import kernel, uintp
from segcut.flow._runs import runs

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


def index_rows(
    tail: NDArray[np.uint32], hub: NDArray[np.uint32], first_listed: int, nodes: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Counting sort of listed arcs by their tails, and of members by their hubs.

    Returns where the row of each node from `first_listed` starts, and the rows' entries.
    """
    pieces = [(tail, run, 0) for run in runs(len(tail))] + [(hub, run, 1) for run in runs(len(hub))]
    row_start = np.zeros(nodes - first_listed + 1, np.uint32)
    for owners, run, least in pieces:
        _count_rows(owners[run], least, first_listed, row_start)
    np.cumsum(row_start, dtype=np.uint32, out=row_start)
    entries = np.empty(row_start[-1], np.uint32)
    # Rows fill from their ends, which leaves `row_start` at their starts.
    for owners, run, least in reversed(pieces):
        _fill_rows(owners[run], least, first_listed, row_start, run.start, entries)
    return row_start, entries


@kernel
def _count_rows(
    owners: NDArray[np.uint32], least: int, first_listed: int, counts: NDArray[np.uint32]
) -> None:
    """An owner below `least` is none."""
    for owner in owners:
        if owner >= least:
            counts[uintp(owner - first_listed)] += 1


@kernel
def _fill_rows(
    owners: NDArray[np.uint32],
    least: int,
    first_listed: int,
    row_end: NDArray[np.uint32],
    first_entry: int,
    entries: NDArray[np.uint32],
) -> None:
    for at in range(len(owners) - 1, -1, -1):
        if owners[uintp(at)] >= least:
            row = uintp(owners[uintp(at)] - first_listed)
            row_end[row] -= 1
            entries[row_end[row]] = first_entry + at
