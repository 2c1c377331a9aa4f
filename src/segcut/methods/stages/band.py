"""A cut on listed pixels, whose cost follows their number and not the image's size."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._jit import float32, int64, kernel, uintp
from segcut._pixels import Pixels
from segcut._prompts import FOREGROUND, UNMARKED
from segcut.flow import lattice_steps
from segcut.flow.network import Network
from segcut.methods.stages.scene import Odds
from segcut.mrf import Minimum

_UNITS = 2**20  # Of flow, to a cost of 1.
_LEAST_EXPONENT = -60  # Smaller weights would soon be slow subnormal numbers.


def cut_band(
    image: Pixels, fixed: NDArray[np.uint8], band: NDArray[np.intp], odds: Odds, smoothness: float
) -> Minimum:
    """Minimise a `Unary` of `-odds` plus a `Contrast`, with the variance that the band has.

    `band` lists, in order, the flat numbers of the pixels that are unmarked in `fixed`. All the
    others are background, unless they are marked as foreground.
    """
    (edges, weights), (ties, tie_weights) = _weighted_pairs(image, fixed, band, smoothness)
    tied, to_object = ties[:, 0], ties[:, 1] == FOREGROUND
    costs = np.bincount(tied, np.where(to_object, -tie_weights, tie_weights), len(band)) - odds

    network = Network(len(band), np.int32, edges=edges)
    network.excess[:] = _UNITS * costs
    network.listed[:, 0] = network.listed[:, 1] = _UNITS * weights
    labels, mask = network.solve(), fixed == FOREGROUND
    mask.ravel()[band] = labels

    parted = weights[np.not_equal(*labels.take(edges).T)], tie_weights[labels[tied] != to_object]
    terms = {
        "evidence": -float(odds[labels].sum(dtype=float)),
        "smoothness": float(np.concatenate(parted).sum(dtype=float)),
    }
    return Minimum(mask, sum(terms.values()), terms)


def _weighted_pairs(
    image: Pixels, fixed: NDArray[np.uint8], band: NDArray[np.intp], smoothness: float
) -> list[tuple[NDArray[np.int32], NDArray[np.float32]]]:
    """Pairs of neighbouring nodes, and then pairs of a node and a fixed neighbour's mark."""
    forward = np.array(lattice_steps(fixed.ndim, 8 if fixed.ndim == 2 else 6))
    room, lead = 2 * len(forward) * len(band), 3 - fixed.ndim
    pairs, (squared, scale) = np.empty((room, 2), np.int32), np.empty((2, room), np.float32)
    arrays = image.rows, fixed.reshape((1,) * lead + fixed.shape), band, pairs, squared
    front, back = 0, room
    for step in *forward, *-forward:
        new_front, new_back = _list_pairs(*arrays, *(0,) * lead, *step, front, back)
        scale[front:new_front] = scale[new_back:back] = smoothness / math.hypot(
            *step * image.spacing
        )
        front, back = new_front, new_back

    parts = slice(front), slice(back, room)
    variance = sum(float(squared[part].sum()) for part in parts) / max(front + room - back, 1)
    for part in parts:
        exponent = squared[part] * np.float32(-0.5 / max(variance, 1e-6))
        scale[part] *= np.exp(exponent.clip(_LEAST_EXPONENT, out=exponent), out=exponent)
    return [(pairs[part], scale[part]) for part in parts]


@kernel
def _list_pairs(
    colors: NDArray[Any],
    fixed: NDArray[np.uint8],
    band: NDArray[np.intp],
    pairs: NDArray[np.int32],
    squared: NDArray[np.float32],
    dz: int,
    dy: int,
    dx: int,
    front: int,
    back: int,
) -> tuple[int, int]:
    """Add the pairs of one step, and their squared changes: free ones at the `front`.

    Since the band is in order, the node `ahead` of each only ever moves on.
    """
    depth, height, width = fixed.shape
    offset, ahead = (dz * height + dy) * width + dx, 0
    row_start, z, y = -width, 0, 0
    for node in range(len(band)):
        pixel = band[node]
        if pixel >= row_start + width:
            row = pixel // width
            row_start, z, y = row * width, row // height + dz, row % height + dy
        x = pixel - row_start + dx
        if not (0 <= z < depth and 0 <= y < height and 0 <= x < width):
            continue
        partner = int64(fixed[uintp(z), uintp(y), uintp(x)])
        if partner != UNMARKED:
            back -= 1
            at = back
        elif offset > 0:
            while band[ahead] < pixel + offset:
                ahead += 1
            at, partner = front, ahead
            front += 1
        else:
            continue
        total = float32(0)
        for channel in range(colors.shape[1]):
            change = float32(colors[uintp(pixel), channel]) - colors[uintp(pixel + offset), channel]
            total += change * change
        pairs[uintp(at), 0], pairs[uintp(at), 1], squared[uintp(at)] = node, partner, total
    return front, back
