from . import appearance, features, flow, io, matting, mrf
from .matting import cutout
from .methods.grabcut import grabcut
from .methods.one_cut import one_cut
from .methods.segment import segment
from .methods.segmentation import Segmentation, Status
from .selection import Selection

__all__ = [
    "Segmentation",
    "Selection",
    "Status",
    "appearance",
    "cutout",
    "features",
    "flow",
    "grabcut",
    "io",
    "matting",
    "mrf",
    "one_cut",
    "segment",
]
