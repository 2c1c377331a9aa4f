"""What tells fur from grass, and a sharp object from a blurred background of its colour."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from segcut._prompts import whole
from segcut.features.color import SHADOW_FLOOR
from segcut.features.scale import Cells, resize
from segcut.methods.stages.scene import Scene

_FINE_CELLS = 250_000  # Finer detail than this is mostly noise.
_GAIN = 150.0  # Brings the logarithm's steps back to about one a grey level.


def texture(scene: Scene) -> list[NDArray[np.float32]]:
    """Three logarithms at each coarse pixel: fine roughness, coarse roughness, and the grain.

    The grain says whether detail runs along rows or columns.
    """
    fine = Cells.at_most(scene.pixels, _FINE_CELLS)
    values = fine.shrink(scene.pixels).values
    grey = sum(np.moveaxis(values, -1, 0), np.float32(0)) / values.shape[-1]
    grey = _GAIN * np.log(grey + SHADOW_FLOOR)
    factors = np.maximum(np.rint(np.divide(scene.cells.factors, fine.factors)), 1).astype(int)
    blocks, grid = Cells(fine.grid, fine.spacing, tuple(factors.tolist())), scene.cells.grid
    down, across = (
        resize(blocks.mean(np.abs(_steps(grey, axis))), grid, whole(grid)) + 1 for axis in (-2, -1)
    )
    steps = (_steps(scene.colors.values, axis) for axis in (-3, -2))
    coarse = sum(np.sqrt(np.einsum("...c,...c->...", step, step)) for step in steps)
    # The minimum keeps a lone edge from passing for texture.
    return [
        np.log(ndimage.minimum_filter(down + across, 2)),
        np.log(coarse + 1),
        np.log(down / across),
    ]


def _steps(values: NDArray[Any], axis: int) -> NDArray[Any]:
    return np.diff(values, axis=axis, append=values.take([-1], axis))
