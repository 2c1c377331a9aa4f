"""A first guess from seeds alone, for methods that descend."""

import numpy as np
import scipy
from numpy.typing import NDArray

from segcut._prompts import UNMARKED


def nearest_seeds(seeds: NDArray[np.uint8], spacing: tuple[float, ...]) -> NDArray[np.uint8]:
    """Give each pixel the label of the nearest seed. There must be one."""
    nearest = scipy.ndimage.distance_transform_edt(
        seeds == UNMARKED, spacing, return_distances=False, return_indices=True
    )
    return seeds[tuple(nearest)]
