"""From a hard mask to a cut-out with a soft, clean edge."""

from segcut.matting.layers import cutout

__all__ = ["cutout"]
