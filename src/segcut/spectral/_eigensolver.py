"""The lowest eigenvectors of a connected graph: exact on a coarse copy, then refined by LOBPCG."""

from typing import NamedTuple

import numpy as np

from segcut.flow import Progress
from segcut.spectral._coarsen import Floats, Level
from segcut.spectral._lanes import WIDTH
from segcut.spectral._multigrid import DENSE_NODES, Multigrid, dense_eigenpairs, multiply, relax
from segcut.spectral._subspace import mix, ritz

_COARSEST = 300
_NEGLIGIBLE = 1e-15  # An error in an eigenvalue that is lost in the rounding of the degrees.
_SHIFT = 0.02  # Times the highest value sought; it keeps the preconditioner far from singular.
_COARSE_TOLERANCE = 0.2
_FIRST_RATE = 0.75  # Cautious: a vector that the coarse graphs missed takes a few steps to show.
_SWEEPS = 4
_MARGIN = 1.3  # About the factor by which coarse values stray.


class Effort(NamedTuple):
    """When to stop, and whom to tell meanwhile. The fields are arguments of `embedding`."""

    tolerance: float
    iterations: int
    progress: Progress | None


def lowest_eigenpairs(level: Level, count: int, effort: Effort) -> tuple[Floats, Floats, float]:
    """`count` values and vectors after the constant one, and the relative error of their sum."""
    # Spare vectors catch those that change places from one level to the next.
    width = -(-(count + max(count // 4, 3)) // WIDTH) * WIDTH
    size, smallest = len(level.mass), max(_COARSEST, 8 * width)
    if size <= 2 * smallest or (size <= DENSE_NODES and len(level.weights) > size**2 / 8):
        return *dense_eigenpairs(level, count), 0.0

    grid = Multigrid(level, smallest)
    width = _widened(grid.values, count, width)
    values, block = grid.values[:width], grid.vectors[:, :width]
    for depth in reversed(range(len(grid.parents))):
        values, block = _start(
            grid.levels[depth], values, block.take(grid.parents[depth], 0), width
        )
        values, error = _refine(grid, depth, values, block, count, effort)
    return values[:count], block[:, :count], error


def _widened(values: Floats, count: int, width: int) -> int:
    """Up to twice the width, where the coarsest values lie too close for their order to be sure."""
    for wider in range(width, min(2 * width, len(values)) + 1, WIDTH):
        width = wider
        if values[width - 1] >= _MARGIN * values[count - 1]:
            break
    return width


def _start(level: Level, values: Floats, block: Floats, width: int) -> tuple[Floats, Floats]:
    """Ritz pairs from the eigenpairs of the level below."""
    if len(values) == width:
        values = _rotate(level, block, _smooth(level, values, block))
    # A hub can draw nearly all nodes into one group, and smoothing can make vectors alike.
    if missing := width - len(values):
        noise = np.random.default_rng(0).standard_normal((len(block), missing))
        block = np.hstack([block[:, : len(values)], noise / np.sqrt(level.mass)[:, None]])
        values = _rotate(level, block, np.empty_like(block))
    return values, block


def _rotate(level: Level, block: Floats, scratch: Floats) -> Floats:
    """Turn a block into its Ritz vectors, and return their values."""
    values, (mixture,), _ = ritz(level, [block], scratch)
    mix(block, mixture)
    return values


def _smooth(level: Level, values: Floats, block: Floats) -> Floats:
    """Even out the steps between groups, by a rough inverse iteration. Return its scratch."""
    shift = _SHIFT * values[-1] + _NEGLIGIBLE
    target = np.einsum("n,nc,c->nc", level.mass, block, values + shift)
    for sweep in range(_SWEEPS):
        relax(level, shift, target, block, sweep % 2 == 1)
    return target


def _refine(
    grid: Multigrid,
    depth: int,
    values: Floats,
    block: Floats,
    count: int,
    effort: Effort,
) -> tuple[Floats, float]:
    """Improve `block` in place by LOBPCG (Knyazev 2001). Return its values and their error."""
    level, scratch, correction = grid.levels[depth], np.empty_like(block), np.zeros_like(block)
    step, fall, error = None, np.inf, np.inf
    tolerance = max(effort.tolerance, _COARSE_TOLERANCE) if depth else effort.tolerance
    for iteration in range(effort.iterations):
        multiply(level, values[None], block, scratch)
        grid.solve(depth, _SHIFT * values[count - 1] + _NEGLIGIBLE, scratch, correction)
        before = values[:count].sum()
        blocks = [block, correction] if step is None else [block, correction, step]
        values, mixtures, is_sound = ritz(level, blocks, scratch, values)
        if step is not None:
            mix(step, mixtures[2])
        mix(correction, mixtures[1], step)
        mix(block, mixtures[0], correction)
        if not is_sound:  # The next step would trust the block, and magnify its errors.
            values = _rotate(level, block, scratch)

        # What is left to fall is the rest of a geometric series.
        total = values[:count].sum()
        fall, last_fall = max(before - total - count * _NEGLIGIBLE, 0), fall
        rate = np.clip(fall / last_fall, 0.25, 0.95) if iteration else _FIRST_RATE
        error = float(fall * rate / (1 - rate) / max(total, _NEGLIGIBLE))
        if effort.progress:
            effort.progress(
                len(block) / len(grid.levels[0].mass) * (iteration + 1) / (iteration + 2)
            )
        if error <= tolerance:
            break
        step, correction = correction, np.empty_like(block) if step is None else step
        correction.fill(0)
    return values, error
