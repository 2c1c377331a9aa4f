"""Kernels that write terms into a network and fold the fixed pixels away.

The foreground is the sink side, so a node's excess is what foreground costs it over background.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import kernel, uintp
from segcut._prompts import BACKGROUND, UNMARKED


@kernel
def to_units(costs: NDArray[np.float64], scale: float, limit: float, out: NDArray[Any]) -> None:
    """Round costs to whole units, of at most `limit` in size."""
    for node in range(len(costs)):
        out[node] = min(max(np.rint(costs[node] * scale), -limit), limit)


@kernel
def add_band(
    weights: NDArray[np.float32],
    scale: float,
    seeds: NDArray[np.uint8],
    offset: int,
    band: int,
    bands: NDArray[Any],
    excess: NDArray[Any],
) -> None:
    """Join each node to node + offset. An edge to a fixed pixel becomes a terminal link."""
    for node in range(min(len(weights), len(seeds) - offset)):
        other = uintp(node + offset)
        weight = excess.dtype.type(np.rint(weights[node] * scale))
        if seeds[node] | seeds[other] == UNMARKED:
            bands[node, uintp(band), 0] += weight
            bands[node, uintp(band), 1] += weight
        elif seeds[node] == UNMARKED:
            excess[node] += weight if seeds[other] == BACKGROUND else -weight
        elif seeds[other] == UNMARKED:
            excess[other] += weight if seeds[node] == BACKGROUND else -weight


@kernel
def add_links(
    bins: NDArray[np.int32],
    seeds: NDArray[np.uint8],
    hub_of_bin: NDArray[np.uint32],
    share_of_bin: NDArray[Any],
    capacity: Any,
    hub: NDArray[np.uint32],
    links: NDArray[Any],
    excess: NDArray[Any],
) -> None:
    """Link each free pixel to its bin's hub, with the bin's share of flow already sent to it."""
    for node in range(len(bins)):
        if seeds[node] == UNMARKED:
            own_hub, share = hub_of_bin[uintp(bins[node])], share_of_bin[uintp(bins[node])]
            excess[node] += share
            if len(hub):
                hub[node] = own_hub
                links[node, 0] = (capacity + share) * (own_hub != 0)
                links[node, 1] = (capacity - share) * (own_hub != 0)
