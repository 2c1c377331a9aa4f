"""Colour models: probability densities that are fitted to samples (thesis chapter 2)."""

from segcut._arguments import checked_choice
from segcut.appearance.components import mixture_components
from segcut.appearance.histogram import Histogram, Parzen
from segcut.appearance.mixture import Gaussian, GaussianMixture
from segcut.appearance.model import Appearance
from segcut.appearance.neighbours import NearestNeighbours

__all__ = [
    "MODELS",
    "Appearance",
    "Gaussian",
    "GaussianMixture",
    "Histogram",
    "NearestNeighbours",
    "Parzen",
    "as_appearance",
    "mixture_components",
]

MODELS: dict[str, type[Appearance]] = {
    "histogram": Histogram,
    "gaussian": Gaussian,
    "gmm": GaussianMixture,
    "parzen": Parzen,
    "knn": NearestNeighbours,
}


def as_appearance(appearance: str | Appearance) -> Appearance:
    """The model itself, or the one of that name in `MODELS` with its default settings."""
    if isinstance(appearance, Appearance):
        return appearance
    return MODELS[checked_choice("appearance", appearance, MODELS)]()
