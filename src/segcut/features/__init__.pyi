from . import saliency
from .clusters import Clusters
from .color import color_bins, principal_colors
from .groups import feature_bins
from .kmeans import fit_kmeans
from .mean_shift import fit_mean_shift
from .per_pixel import pixel_features

__all__ = [
    "Clusters",
    "color_bins",
    "feature_bins",
    "fit_kmeans",
    "fit_mean_shift",
    "pixel_features",
    "principal_colors",
    "saliency",
]
