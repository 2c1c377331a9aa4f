"""The Rayleigh-Ritz method: the best approximate eigenvectors in the span of a few blocks."""

import numpy as np

from segcut._jit import kernel, prefetch, uintp
from segcut.spectral._coarsen import Floats, Level
from segcut.spectral._lanes import WIDTH, load, repeat, store
from segcut.spectral._long_calls import eigh
from segcut.spectral._multigrid import multiply

_CANCELLING = 30.0  # Unit vectors that enter with larger factors than this cost digits.
_DEPENDENT = 1e-8  # Directions with less than this share of new content are left out.
_RUN = 48  # So many rows of two blocks stay in the fastest cache.
_WORK = 1 << 30  # Multiplications in one call of a kernel, so that Ctrl-C gets through.


def ritz(
    level: Level, blocks: list[Floats], scratch: Floats, known: Floats | None = None
) -> tuple[Floats, list[Floats], bool]:
    """The lowest Ritz values, the matrix by which each block enters their vectors, and whether
    those are orthonormal to full precision.

    The blocks' means are taken off. If the first holds Ritz vectors, `known` gives their values.
    If they span too few directions there are fewer values, and the matrices end in zeros.
    """
    width, ones = scratch.shape[1], np.ones(len(scratch))
    stiffness, overlap = np.zeros((2, len(blocks), len(blocks), width, width))
    for j, block in enumerate(blocks):
        if j == 0 and known is not None:
            stiffness[0, 0], overlap[0, 0] = np.diag(known), np.eye(width)
            continue
        _centre(block, level.mass, np.zeros((1, width)))
        multiply(level, np.zeros((1, width)), block, scratch)
        for i in range(j + 1):
            for rows in _runs(block):
                _add_inner(blocks[i][rows], ones[rows], scratch[rows], stiffness[i, j])
                _add_inner(blocks[i][rows], level.mass[rows], block[rows], overlap[i, j])
            stiffness[j, i], overlap[j, i] = stiffness[i, j].T, overlap[i, j].T
    stiffness, overlap = (
        np.concatenate(np.concatenate(parts, 1), 1) for parts in (stiffness, overlap)
    )

    lengths = np.sqrt(overlap.diagonal())[:, None]
    scale = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
    content, axes = eigh(scale * overlap * scale.T)
    kept = content > _DEPENDENT
    basis = scale * axes[:, kept] / np.sqrt(content[kept])
    values, vectors = eigh(basis.T @ stiffness @ basis)
    mixtures = np.zeros((len(basis), width))
    mixtures[:, : len(values)] = basis @ vectors[:, :width]
    is_sound = bool(np.abs(mixtures * lengths).max() < _CANCELLING)
    return values[:width].clip(0), np.split(mixtures, len(blocks)), is_sound


def mix(block: Floats, mixture: Floats, addend: Floats | None = None) -> None:
    """``block = block @ mixture + addend``, in place."""
    copy = np.empty((4, block.shape[1]))
    for rows in _runs(block):
        _mix(block[rows], mixture, copy[:0] if addend is None else addend[rows], copy)


def _runs(block: Floats) -> list[slice]:
    length = _WORK // block.shape[1] ** 2
    return [slice(start, start + length) for start in range(0, len(block), length)]


# On blocks this narrow, the kernels below take half of the time that BLAS does.


@kernel
def _centre(block: Floats, mass: Floats, sums: Floats) -> None:
    volume = 0.0
    for node in range(len(block)):
        volume += mass[node]
        for column in range(0, block.shape[1], WIDTH):
            part = repeat(mass[node]) * load(block, node, column)
            store(sums, 0, column, load(sums, 0, column) + part)
    for node in range(len(block)):
        for column in range(0, block.shape[1], WIDTH):
            mean = load(sums, 0, column) * repeat(1 / volume)
            store(block, node, column, load(block, node, column) - mean)


@kernel
def _add_inner(left: Floats, weights: Floats, right: Floats, total: Floats) -> None:
    """``total += left.T @ (weights * right)``, four rows of `total` at a time."""
    for start in range(0, len(left), _RUN):
        ahead = (start + _RUN) * left.shape[1]
        for row in range(0, left.shape[1], 4):
            for column in range(0, right.shape[1], WIDTH):
                a, b = load(total, row, column), load(total, row + 1, column)
                c, d = load(total, row + 2, column), load(total, row + 3, column)
                for node in range(uintp(start), uintp(min(start + _RUN, len(left)))):
                    prefetch(left, ahead)
                    prefetch(right, ahead)
                    ahead += 2
                    lanes = repeat(weights[node]) * load(right, node, column)
                    a = a + repeat(left[node, uintp(row)]) * lanes
                    b = b + repeat(left[node, uintp(row + 1)]) * lanes
                    c = c + repeat(left[node, uintp(row + 2)]) * lanes
                    d = d + repeat(left[node, uintp(row + 3)]) * lanes
                for offset, lanes in enumerate((a, b, c, d)):
                    store(total, row + offset, column, lanes)


@kernel
def _mix(block: Floats, mixture: Floats, addend: Floats, copy: Floats) -> None:
    """Four nodes at a time, whose old rows wait in `copy`. `addend` may be empty."""
    for start in range(0, len(block), 4):
        count = min(4, len(block) - start)
        for offset in range(count):
            for column in range(0, block.shape[1], WIDTH):
                store(copy, offset, column, load(block, start + offset, column))
        for column in range(0, block.shape[1], WIDTH):
            a = b = c = d = repeat(0.0)
            for row in range(uintp(len(mixture))):
                lanes = load(mixture, row, column)
                a, b = a + repeat(copy[0, row]) * lanes, b + repeat(copy[1, row]) * lanes
                c, d = c + repeat(copy[2, row]) * lanes, d + repeat(copy[3, row]) * lanes
            for offset, lanes in enumerate((a, b, c, d)):
                if offset < count:
                    if len(addend):
                        lanes = lanes + load(addend, start + offset, column)
                    store(block, start + offset, column, lanes)
