"""What every decoder returns, and how it becomes a picture."""

from dataclasses import dataclass

import numpy as np

from segcut.io.picture import Picture, profile_for


@dataclass(frozen=True, eq=False)
class Decoded:
    """An image as its file stores it."""

    samples: np.ndarray  # (H, W) or (H, W, C), with any alpha last
    has_alpha: bool = False
    profile: bytes | None = None
    orientation: int = 1  # as in EXIF
    indices: np.ndarray | None = None  # (H, W), if the samples came from a palette

    def picture(self) -> Picture:
        """The image as displayed."""
        samples = np.atleast_3d(self.samples)
        alpha = self.upright(samples[..., -1]) if self.has_alpha else None
        colours = samples[..., :-1] if self.has_alpha else samples
        pixels = self.upright(colours[..., 0] if colours.shape[2] == 1 else colours)
        return Picture(pixels, alpha, profile_for(pixels, self.profile))

    def upright(self, array: np.ndarray) -> np.ndarray:
        """Apply the orientation; the result is contiguous, writable and in native byte order."""
        if self.orientation in (5, 6, 7, 8):
            array = array.swapaxes(0, 1)
        if self.orientation in (2, 3, 6, 7):
            array = array[:, ::-1]
        if self.orientation in (3, 4, 7, 8):
            array = array[::-1]
        return np.require(array, array.dtype.newbyteorder("="), ["C", "W"])
