"""From the terms of an energy to a network over its free pixels."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import finite_array
from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED, Window
from segcut.flow._checks import node_ids
from segcut.flow.neighbours import Step, flat_offset, pairs_where
from segcut.flow.network import Network
from segcut.mrf import _fold
from segcut.mrf._layout import Layout
from segcut.mrf._units import Units, usual_size
from segcut.mrf.binning import Binning


class NeighbourWeights(Protocol):
    """What it costs to part each pair of neighbours on a lattice."""

    steps: list[Step]
    largest: float

    def in_window(self, window: Window) -> Iterator[tuple[Step, int, NDArray[np.float32], float]]:
        """The weights from a window's pixels to pixel + step, in runs; 0 if that lies outside.

        Each run comes as its step, its first flat pixel, its weights, and a factor for them.
        """

    def at(self, step: Step, pixels: NDArray[np.intp]) -> NDArray[np.float64]:
        """The weight from each of these flat pixel numbers to pixel + step."""


class _Edges(NamedTuple):
    tails: NDArray[Any]
    heads: NDArray[Any]
    forward: NDArray[Any]
    backward: NDArray[Any]


class Builder:
    """Collects the terms' graphs. Nodes are named by flat pixel numbers, and by `add_nodes`."""

    units: Units
    """Set by `build`."""

    def __init__(self, seeds: NDArray[np.uint8]) -> None:
        self.layout = Layout(seeds)
        self.seeds = seeds
        self._costs = np.zeros(self.layout.size)
        self._extra_costs = np.zeros(0)
        self._lattices: list[NeighbourWeights] = []
        self._edges: list[_Edges] = []
        self._overlap: tuple[Binning, float] | None = None
        self._magnitudes: list[float] = []

    def add_unary(self, foreground: NDArray[Any], background: NDArray[Any]) -> None:
        """Charge each pixel for its label. Both arrays broadcast to the image."""
        for costs, combine in (foreground, np.add), (background, np.subtract):
            if costs.ndim or costs:
                at_nodes = self.layout.take(costs)
                combine(self._costs, at_nodes, out=self._costs)
                self._magnitudes.append(usual_size(at_nodes))

    def add_nodes(self, costs: ArrayLike) -> NDArray[np.intp]:
        """Add free nodes that pay `costs` if they are foreground, and return their numbers."""
        first = self.seeds.size + len(self._extra_costs)
        self._extra_costs = np.append(self._extra_costs, finite_array("costs", costs))
        return np.arange(first, self.seeds.size + len(self._extra_costs))

    def add_edges(
        self, tails: ArrayLike, heads: ArrayLike, forward: ArrayLike, backward: ArrayLike
    ) -> None:
        """Charge `forward` if only the head is foreground, and `backward` if only the tail is."""
        nodes = self.seeds.size + len(self._extra_costs)
        ends = node_ids("tails", tails, nodes), node_ids("heads", heads, nodes)
        costs = finite_array("forward", forward), finite_array("backward", backward)
        if any(cost.min(initial=0) < 0 for cost in costs):
            raise ValueError("forward and backward must be 0 or more")
        self._edges.append(_Edges(*map(np.ravel, np.broadcast_arrays(*ends, *costs))))
        self._magnitudes.append(usual_size(self._edges[-1].forward, self._edges[-1].backward))

    def add_neighbours(self, weights: NeighbourWeights) -> None:
        """Charge for each pair of lattice neighbours whose labels differ."""
        if self.layout.is_lattice:
            self._lattices.append(weights)
            self._magnitudes.append(weights.largest)
            return
        is_free = self.seeds == UNMARKED
        for step in weights.steps:
            tails = pairs_where(is_free, step, np.logical_or)
            costs = weights.at(step, tails)
            self.add_edges(tails, tails + flat_offset(is_free.shape, step), costs, costs)

    def add_overlap(self, binning: Binning, weight: float) -> None:
        """Charge `weight` for each pixel that has its bin's less common label."""
        self._magnitudes.append(weight)
        if self._overlap is None:
            self._overlap = binning, weight
            return
        # A pixel has room for one hub link, so further ones are listed.
        _, lead = self._count_bins(binning)
        free = np.flatnonzero(self.seeds == UNMARKED)
        nodes = self.add_nodes(weight * lead)
        self.add_edges(free, nodes[binning.index.ravel()[free]], weight, weight)

    def build(self) -> Network:
        """Return the filled network. Its first `layout.size` nodes are pixels."""
        layout = self.layout
        costs = np.append(self._costs, self._extra_costs) if self._extra_costs.size else self._costs
        edges = self._fold_edges(costs)
        self.units = units = self._choose_units(costs, edges)
        steps = sorted({step for weights in self._lattices for step in weights.steps})
        offsets = [flat_offset(layout.window_shape, step) for step in steps]
        free, lead = self._count_bins(self._overlap[0]) if self._overlap else np.zeros((2, 0), int)
        # Fixed pixels that outvote the free ones settle a bin, and then it needs no hub.
        needs_hub = (np.abs(lead) < free) & (free > 1)
        hubs = int(np.count_nonzero(needs_hub))
        network = Network(
            len(costs) + hubs,
            units.dtype,
            lattice_size=layout.size if steps or hubs else 0,
            offsets=offsets,
            edges=np.stack([edges.tails, edges.heads], axis=1),
            hubs=hubs,
        )
        units.of(costs, network.excess[: len(costs)])
        del costs, self._costs
        network.listed[:, 0] = np.rint(edges.forward * units.scale)
        network.listed[:, 1] = np.rint(edges.backward * units.scale)
        bands, excess, seeds = network.bands, network.excess, layout.seeds
        for weights in self._lattices:
            for step, at, run, factor in weights.in_window(layout.window):
                band, scale = steps.index(step), factor * units.scale
                _fold.add_band(run, scale, seeds[at:], offsets[band], band, bands[at:], excess[at:])
        if self._overlap:
            self._add_hubs(network, *self._overlap, free, lead, needs_hub)
        return network

    def _choose_units(self, costs: NDArray[np.float64], edges: _Edges) -> Units:
        heaviest = max(
            sum(weights.largest for weights in self._lattices),
            self._overlap[1] if self._overlap else 0,
            float(edges.forward.max(initial=0)),
            float(edges.backward.max(initial=0)),
        )
        dearest = float(max(costs.max(initial=0), -costs.min(initial=0)))
        return Units(heaviest, dearest, min(filter(None, self._magnitudes), default=1.0))

    def _fold_edges(self, costs: NDArray[np.float64]) -> _Edges:
        """Return the edges between free nodes; add those with one fixed end to `costs`."""
        if not self._edges:
            return _Edges(*np.zeros((2, 0), int), *np.zeros((2, 0)))
        tails, heads, forward, backward = map(np.concatenate, zip(*self._edges, strict=True))
        self._edges.clear()
        node = self.layout.node_numbers(len(self._extra_costs))
        seeds = np.append(self.seeds, np.zeros(len(self._extra_costs), np.uint8))
        tail_seed, head_seed = seeds[tails], seeds[heads]
        for ends, own, other, if_foreground, if_background in (
            (heads, head_seed, tail_seed, forward, backward),
            (tails, tail_seed, head_seed, backward, forward),
        ):
            tied = np.flatnonzero((own == UNMARKED) & (other != UNMARKED))
            change = np.where(other[tied] == BACKGROUND, if_foreground[tied], -if_background[tied])
            np.add.at(costs, node[ends[tied]], change)
        kept = np.flatnonzero((tail_seed == UNMARKED) & (head_seed == UNMARKED) & (tails != heads))
        return _Edges(node[tails[kept]], node[heads[kept]], forward[kept], backward[kept])

    def _count_bins(self, binning: Binning) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each bin's free pixels, and the lead of its fixed background over fixed foreground."""
        free = binning.count(self.seeds == UNMARKED)
        return free, binning.sizes - free - 2 * binning.count(self.seeds == FOREGROUND)

    def _add_hubs(
        self,
        network: Network,
        binning: Binning,
        weight: float,
        free: NDArray[np.int64],
        lead: NDArray[np.int64],
        needs_hub: NDArray[np.bool_],
    ) -> None:
        """Thesis figure 4.1. A hub's terminal link starts out shared evenly among its members."""
        capacity = self.units.of_one(weight)
        share = np.clip(capacity * lead // np.maximum(free, 1), -capacity, capacity)
        hubs = np.arange(len(network.excess) - np.count_nonzero(needs_hub), len(network.excess))
        hub_of_bin = np.zeros(len(free), np.uint32)
        hub_of_bin[needs_hub] = hubs
        network.excess[hubs] = (capacity * lead - share * free)[needs_hub]
        bins, arrays = self.layout.take(binning.index), (network.hub, network.links, network.excess)
        _fold.add_links(bins, self.layout.seeds, hub_of_bin, share, capacity, *arrays)
