"""A scene as a graph of superpixels: which of them look alike, and which are joined."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut.features.distance import changes
from segcut.features.superpixels import Superpixels, slic
from segcut.methods.stages.scene import Scene
from segcut.methods.stages.texture import texture

Matrix = NDArray[np.floating[Any]]

_PATCHES = 450
_LAYER = 0.34  # Background counts for less over this difference in height, in box sides.

# A link falls by a factor of e over these differences between two patches' means:
_COLOR_STEP = 0.63  # in usual steps between pixels,
_TEXTURE_STEP = 0.44  # and in the logarithms of `texture`.
_FLAT = 0.2  # Added to each step across a border, so that its logarithm is finite.


class Patchwork(Superpixels):
    """Superpixels that each lie under one kind of seed.

    Attributes
    ----------
    seeds : (n,) array of uint8
    areas : (n,) array
        In units of a square or cube whose side is `length`.
    textures : (n, 3) array
    links : (n, n) array
        The length of each border, over the strength of the edge along it.
    """

    def __init__(self, scene: Scene, seeds: NDArray[np.uint8], length: float) -> None:
        image, usual_step = scene.colors, np.sqrt(scene.variance) + 1e-3
        super().__init__(image, 3 * slic(image, _PATCHES, usual_step) + seeds)
        self.seeds = self.most(seeds)
        volume = np.prod(image.spacing) / length**seeds.ndim
        self.areas = self.sizes * volume
        self.textures = np.column_stack([self.mean(plane) for plane in texture(scene)])
        self._heights = self.centres[:, :1] * image.spacing[0] / length * (seeds.ndim == 2)

        count = len(self.sizes)
        pairs, faces, edges = [], [], []
        for axis, steps in enumerate(changes(image.values)):
            lines, steps = self.labels.swapaxes(axis, 0), steps.swapaxes(axis, 0)
            crossing = lines[:-1] != lines[1:]
            ends = lines[:-1][crossing], lines[1:][crossing]
            pairs.append(np.minimum(*ends) * count + np.maximum(*ends))
            faces.append(np.full(len(pairs[-1]), volume * length / image.spacing[axis]))
            edges.append(np.log(steps[crossing] / usual_step + _FLAT))
        borders, border_of = np.unique(np.concatenate(pairs), return_inverse=True)
        first, second = np.divmod(borders, count)
        edge = np.bincount(border_of, np.concatenate(edges)) / np.bincount(border_of)
        looks = np.c_[self.colors / (_COLOR_STEP * usual_step), self.textures / _TEXTURE_STEP]
        edge += np.linalg.norm(looks[first] - looks[second], axis=1)
        weights = np.bincount(border_of, np.concatenate(faces)) * np.exp(-edge)
        self.links = np.zeros((count, count))
        self.links[first, second] = self.links[second, first] = weights

    def likeness(
        self, asked: NDArray[np.intp], brightness: float, hue: float, roughness: float, grain: float
    ) -> tuple[Matrix, Matrix]:
        """How like each other patch the `asked` ones look: anywhere, and at about their height.

        The four numbers are the differences that count as much as each other.
        """
        scales = [brightness, *[hue] * (self.colors.shape[1] - 1), roughness, roughness, grain]
        looks = np.c_[self.colors, self.textures] / scales
        apart = np.ones((len(asked), len(looks)), np.float32)
        apart[np.arange(len(asked)), asked] = np.inf  # A patch is no evidence for itself.
        for column in looks.T[np.isfinite(scales)].astype(np.float32):
            apart += np.square(column[asked, None] - column)
        heights = (self._heights / _LAYER).astype(np.float32)
        return _falloff(apart), _falloff(apart + np.square(heights[asked] - heights.T))


def _falloff(squares: Matrix) -> Matrix:
    """A bell with long tails, which ends before numbers become subnormal and slow."""
    return np.exp(2 - 2 * np.sqrt(np.minimum(squares, 400)))
