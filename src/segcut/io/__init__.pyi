from . import annotations
from .boxes import read_boxes
from .bsds import read_bsds_result, read_bsds_truth
from .dimacs import read_dimacs
from .features import read_features
from .labels import read_labels, write_labels
from .masks import read_mask, read_prior
from .picture import Picture, cut_out
from .plot import write_precision_recall
from .previews import overlay, overlay_labels
from .read import read_image
from .strokes import read_strokes
from .truth import read_truth
from .volumes.prompts import read_volume_mask, read_volume_prior, read_volume_seeds
from .volumes.read import is_volume, read_volume
from .volumes.volume import Volume
from .volumes.write import write_volume_labels, write_volume_mask
from .write import write_image, write_mask

__all__ = [
    "Picture",
    "Volume",
    "annotations",
    "cut_out",
    "is_volume",
    "overlay",
    "overlay_labels",
    "read_boxes",
    "read_bsds_result",
    "read_bsds_truth",
    "read_dimacs",
    "read_features",
    "read_image",
    "read_labels",
    "read_mask",
    "read_prior",
    "read_strokes",
    "read_truth",
    "read_volume",
    "read_volume_mask",
    "read_volume_prior",
    "read_volume_seeds",
    "write_image",
    "write_labels",
    "write_mask",
    "write_precision_recall",
    "write_volume_labels",
    "write_volume_mask",
]
