from . import (
    appearance,
    batch,
    features,
    flow,
    io,
    learned,
    metrics,
    mrf,
    opencv,
    spectral,
)
from .matting import cutout
from .methods.active_contour import active_contour
from .methods.cluster_pixels import cluster_pixels
from .methods.entropy_cut import entropy_cut
from .methods.grabcut import grabcut
from .methods.match_shape import ShapeMatch, match_shape
from .methods.normalized_cut import normalized_cut
from .methods.one_cut import one_cut
from .methods.regions import Regions, regions
from .methods.salient_object import salient_object
from .methods.segment import segment
from .methods.segmentation import Segmentation, Status
from .methods.separate_colors import separate_colors
from .methods.stereo_foreground import StereoSegmentation, stereo_foreground
from .methods.suggest_box import suggest_box
from .methods.uncertainty import uncertainty
from .selection import Selection

__all__ = [
    "Regions",
    "Segmentation",
    "Selection",
    "ShapeMatch",
    "Status",
    "StereoSegmentation",
    "active_contour",
    "appearance",
    "batch",
    "cluster_pixels",
    "cutout",
    "entropy_cut",
    "features",
    "flow",
    "grabcut",
    "io",
    "learned",
    "match_shape",
    "metrics",
    "mrf",
    "normalized_cut",
    "one_cut",
    "opencv",
    "regions",
    "salient_object",
    "segment",
    "separate_colors",
    "spectral",
    "stereo_foreground",
    "suggest_box",
    "uncertainty",
]
