"""Minimum s-t cuts. This layer knows nothing of images."""

from segcut.flow.graph import Cut, Graph, min_cut
from segcut.flow.lattice import Lattice, LatticeCut
from segcut.flow.neighbours import lattice_edges, lattice_steps
from segcut.flow.network import Progress
from segcut.flow.terminals import cut_between

__all__ = [
    "Cut",
    "Graph",
    "Lattice",
    "LatticeCut",
    "Progress",
    "cut_between",
    "lattice_edges",
    "lattice_steps",
    "min_cut",
]
