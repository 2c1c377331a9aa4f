from . import appearance, features, flow, io, mrf
from .methods.one_cut import one_cut
from .methods.segmentation import Segmentation, Status

__all__ = ["Segmentation", "Status", "appearance", "features", "flow", "io", "mrf", "one_cut"]
