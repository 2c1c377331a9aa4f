"""Images that nothing was tuned to, at any size, each with a box, strokes and a rough mask."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from benchmarks.datasets import samples

KINDS = "photo", "flat", "noisy", "grey", "elongated", "spiral", "huge box", "tiny box"


@dataclass
class Scene:
    kind: str
    pixels: int

    @cached_property
    def shape(self):
        height = round(np.sqrt(self.pixels * (1 / 400 if self.kind == "elongated" else 3 / 4)))
        height = max(height, 4)
        return height, self.pixels // height

    @cached_property
    def image(self):
        if self.kind == "flat":
            return np.full((*self.shape, 3), 128, np.uint8)
        if self.kind == "noisy":
            return np.random.default_rng(0).integers(0, 256, (*self.shape, 3), np.uint8)
        if self.kind == "spiral":
            return np.where(self.mask[..., None], np.uint8([220, 60, 40]), np.uint8([20, 60, 90]))
        photo = Image.fromarray(samples("hires")[3].image).resize(self.shape[::-1])
        return np.asarray(photo.convert("L") if self.kind == "grey" else photo)

    @cached_property
    def box(self):
        height, width = self.shape
        if self.kind == "huge box":
            return 1, 1, width - 1, height - 1
        if self.kind == "tiny box":
            return width // 2 - 4, height // 2 - 4, width // 2 + 4, height // 2 + 4
        return width // 5, height // 5, width - width // 5, height - height // 5

    @cached_property
    def mask(self):
        """An ellipse in the box. A spiral's arm is 3 pixels wide at any size."""
        x0, y0, x1, y1 = self.box
        y, x = np.indices(self.shape, np.float32, sparse=True)
        y, x = y - (y0 + y1 - 1) / 2, x - (x0 + x1 - 1) / 2
        inside = np.hypot(y / (y1 - y0), x / (x1 - x0)) < 0.45
        if self.kind == "spiral":
            inside &= (np.hypot(y, x) - np.arctan2(y, x) * 6 / np.pi) % 12 < 3
        return inside

    @cached_property
    def seeds(self):
        """A stroke on the object's middle row, and one along the top of the image."""
        seeds = np.zeros(self.shape, np.uint8)
        row = self.shape[0] // 2
        seeds[0], seeds[row] = 1, 2 * self.mask[row]
        return seeds
