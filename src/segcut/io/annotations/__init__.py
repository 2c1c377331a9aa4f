"""Data sets of boxes, read and written again with masks: COCO, VOC, YOLO, labelme and CSV."""

from segcut.io.annotations.dataset import Annotations, Encoded, Encoder, Entry, Piece, Target
from segcut.io.annotations.read import FORMATS, detect_format, read_dataset

__all__ = [
    "FORMATS",
    "Annotations",
    "Encoded",
    "Encoder",
    "Entry",
    "Piece",
    "Target",
    "detect_format",
    "read_dataset",
]
