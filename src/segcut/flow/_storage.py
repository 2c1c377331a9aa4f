"""From checked edges to a filled network: which lie in bands, and which numbers hold them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segcut.flow import _edge_kernels
from segcut.flow._runs import runs
from segcut.flow.network import MAX_BANDS, Network

MAX_FLOAT_LOAD = 1e300
_MAX_INTEGER_LOAD = 2**61  # A node's excess can reach three times its load.
_LEAST_GRID = 256  # Nodes.
_SAMPLE = np.random.default_rng(0).random(512)  # Where to look for a grid in a list of edges.


class Edges(NamedTuple):
    """Listed pairs, and bands that join each node i to i + offset."""

    pairs: NDArray[np.int64]
    capacities: list[NDArray[Any]]  # Forward and backward in turn: of the pairs, then each band.
    offsets: tuple[int, ...] = ()

    def listed(self, run: slice) -> tuple[NDArray[Any], ...]:
        return self.pairs[run], self.capacities[0][run], self.capacities[1][run]

    def bands(self) -> list[tuple[int, NDArray[Any], NDArray[Any]]]:
        return list(zip(self.offsets, self.capacities[2::2], self.capacities[3::2], strict=True))


class Survey:
    """A first pass over edges, whose capacities have one type.

    Attributes
    ----------
    common : list of int
        The differences of node numbers that recur as on a grid. Such pairs need no list.
    load : float
        No node is touched by more capacity.
    """

    def __init__(self, nodes: int, edges: Edges) -> None:
        self.nodes, self.edges = nodes, edges
        self.common = [] if edges.offsets else _common_offsets(edges.pairs, nodes)
        self.band_of = np.full(max(self.common, default=0) + 2, -1, np.int8)
        self.band_of[self.common] = range(len(self.common))
        load, self.is_listed = np.zeros(nodes), np.empty(len(edges.pairs), bool)
        for run in runs(len(edges.pairs)):
            _edge_kernels.survey(*edges.listed(run), self.band_of, load, self.is_listed[run])
        # A node starts and ends at most one edge of each band.
        band_load = 2 * sum(float(array.max(initial=0)) for array in edges.capacities[2:])
        self.load = float(load.max(initial=0)) + band_load


class Storage:
    """The surveyed edges in a network that holds no flow and no excess yet.

    Attributes
    ----------
    limit : int or float
        A terminal capacity that no node's edges can outweigh.
    shift : int or float
        Rounds floats to a grid on which no sum up to `limit` is rounded again.
    """

    def __init__(self, survey: Survey) -> None:
        edges, is_listed = survey.edges, survey.is_listed
        in_lattice = survey.nodes if survey.common else 0
        self.network = network = Network(
            survey.nodes,
            self._choose_numbers(edges.capacities[0].dtype, survey.load),
            lattice_size=len(edges.capacities[2]) if edges.offsets else in_lattice,
            offsets=edges.offsets or survey.common,
            edges=edges.pairs if is_listed.all() else edges.pairs.compress(is_listed, axis=0),
        )
        row = 0
        for run in runs(len(edges.pairs)):
            places = network.bands, network.listed[row:]
            row += _edge_kernels.place(*edges.listed(run), survey.band_of, self.shift, *places)
        for band, (_, *both_ways) in enumerate(edges.bands()):
            for way, capacity in enumerate(both_ways):
                for run in runs(len(capacity)):
                    _edge_kernels.snap(capacity[run], self.shift, network.bands[run, band, way])

    def snap(self, values: NDArray[Any]) -> NDArray[Any]:
        """Round `values` as the capacities were, so that sums with them are exact."""
        flat = values.flatten()
        _edge_kernels.snap(flat, self.shift, flat)
        return flat.reshape(values.shape)

    def _choose_numbers(self, dtype: np.dtype[Any], load: float) -> type:
        """Set `limit` and `shift`, and return the type for residuals."""
        most = MAX_FLOAT_LOAD if dtype.kind == "f" else _MAX_INTEGER_LOAD
        if load >= most:
            raise ValueError(
                f"capacity adds up to {load:.3g} at one node; the limit for {dtype} is {most:.3g}"
            )
        if dtype.kind == "f":
            self.limit: float = 2 * load or 1.0
            self.shift: float = 2.0 ** math.frexp(2 * self.limit)[1]
            return np.float64
        self.limit, self.shift = 2 * int(load) + 1, 0
        return np.int32 if load < 2**31 else np.int64


def _common_offsets(pairs: NDArray[np.int64], nodes: int) -> list[int]:
    if nodes < _LEAST_GRID or len(pairs) < nodes // 2:
        return []
    sample = pairs.take((_SAMPLE * len(pairs)).astype(np.intp), axis=0)
    offsets, counts = np.unique(np.abs(sample[:, 1] - sample[:, 0]), return_counts=True)
    fill = counts / len(sample) * len(pairs) / nodes
    return offsets[(fill > 1 / 4) & (counts > 8) & (offsets > 0)][:MAX_BANDS].tolist()
