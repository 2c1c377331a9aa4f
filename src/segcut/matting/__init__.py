"""From a hard mask to a cut-out with a soft, clean edge."""

from segcut.matting.layers import cut_layers, cutout, lay_on

__all__ = ["cut_layers", "cutout", "lay_on"]
