"""From pixels to features and bins."""

from segcut._pixels import Pixels, as_pixels
from segcut.features.color import color_bins, principal_colors

__all__ = ["Pixels", "as_pixels", "color_bins", "principal_colors"]
