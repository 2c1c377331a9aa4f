"""The arrays that push-relabel works on: lattice arcs, hub links and listed arcs.

A node's signed `excess` stands for both of its terminal links. Flow moves downhill, from nodes
with an excess towards nodes with a deficit, until no such path is left.

Every edge owns two neighbouring slots of `residual`, so the reverse of arc `slot` is `slot ^ 1`.
Lattice directions pair up the same way. With K of them, direction K is a node's link to its hub
and K + 1 is the link back.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

UNREACHED = 1 << 31  # Heights from here up are outside the current round.


class State(NamedTuple):
    """A residual network. Nodes come in the order: lattice, plain, hubs."""

    excess: NDArray[Any]
    residual: NDArray[Any]  # Lattice edges, then hub links, then listed edges.
    height: NDArray[np.uint32]
    queue: NDArray[np.uint32]  # A ring with room for every node and two more.
    marks: NDArray[np.uint8]  # Scratch: the nodes to queue. Its length is a multiple of 8.

    open: NDArray[Any]  # A lattice node's directions that have residual left, one bit each.
    padded_height: NDArray[np.uint32]  # `height` with room for the neighbours off the lattice.
    padded_offsets: tuple[int, ...]  # A tuple, so that the loops over it unroll.
    offsets: NDArray[np.int64]  # Direction d leads to node + offsets[d] ...
    slot_offsets: NDArray[np.int64]  # ... through slot K * node + slot_offsets[d].

    hub: NDArray[np.uint32]  # One a lattice node, 0 for none; or empty.
    first_hub: int
    first_link_slot: int

    first_listed: int  # Nodes from here on have a row of `entries`.
    row_start: NDArray[np.uint32]
    row_cursor: NDArray[np.uint32]  # Where the row's last scan found its lowest neighbour.
    entries: NDArray[np.uint32]  # A hub's members, or any other node's listed arcs.
    tail: NDArray[np.uint32]  # The node that a listed arc leaves. It leads to `tail[arc ^ 1]`.
    first_listed_slot: int
