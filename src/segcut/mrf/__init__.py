"""Energies as sums of terms, their values, and their minimisers."""

from segcut.mrf.binning import Binning
from segcut.mrf.builder import Builder
from segcut.mrf.contrast import Contrast
from segcut.mrf.energy import Energy, Minimum, Solver, Term
from segcut.mrf.overlap import Overlap
from segcut.mrf.pairwise import Pairwise
from segcut.mrf.unary import Unary

__all__ = [
    "Binning",
    "Builder",
    "Contrast",
    "Energy",
    "Minimum",
    "Overlap",
    "Pairwise",
    "Solver",
    "Term",
    "Unary",
]
