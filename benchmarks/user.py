"""A simulated user, who puts each next stroke in the largest wrong region."""

import numpy as np
from scipy import ndimage

from segcut._strokes import Stroke


def next_stroke(mask, truth):
    """The longest straight line through the region's deepest point that stays well inside it."""
    regions = [
        (ndimage.label(wrong)[0], label)
        for wrong, label in ((mask & (truth == 0), 1), (~mask & (truth == 255), 2))
    ]
    sizes = [np.bincount(labels.ravel())[1:] for labels, _ in regions]
    side = int(np.argmax([size.max(initial=0) for size in sizes]))
    labels, label = regions[side]
    depth = ndimage.distance_transform_edt(np.pad(labels == 1 + sizes[side].argmax(), 1))
    centre = np.array(np.unravel_index(depth.argmax(), depth.shape))
    least = max(depth.max() / 2, 1)

    def end(direction):
        path = np.rint(centre + np.arange(max(depth.shape))[:, None] * direction).astype(int)
        inside = depth[tuple(path.clip(0, np.subtract(depth.shape, 1)).T)] >= least
        return path[np.argmin(inside) - 1]

    directions = [np.array([np.sin(a), np.cos(a)]) for a in np.arange(16) * np.pi / 16]
    ends = max(([end(d), end(-d)] for d in directions), key=lambda e: np.hypot(*(e[0] - e[1])))
    return Stroke.checked(np.array(ends)[:, ::-1] - 1, label, min(3, least - 1), 2)
