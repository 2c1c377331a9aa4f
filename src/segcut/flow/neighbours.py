"""Neighbourhoods on lattices of any dimension."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut._arguments import checked_count
from segcut.flow import _checks
from segcut.flow.network import MAX_BANDS, MAX_EDGES

Step = tuple[int, ...]


def lattice_steps(ndim: int, neighbours: int | None = None) -> list[Step]:
    """One of each opposite pair of steps to a node's neighbours, in lexical order.

    `neighbours` is 4 or 8 in a plane and 6, 18 or 26 in a volume. None means 2 * ndim.

    >>> lattice_steps(2, 8)
    [(0, 1), (1, -1), (1, 0), (1, 1)]
    """
    ndim = checked_count("a lattice's ndim", ndim, MAX_BANDS)
    neighbours = 2 * ndim if neighbours is None else checked_count("neighbours", neighbours)
    steps: list[Step] = []
    offered = []
    for moved in range(1, ndim + 1):
        if len(steps) + math.comb(ndim, moved) * 2 ** (moved - 1) > MAX_BANDS:
            break
        for axes in itertools.combinations(range(ndim), moved):
            for signs in itertools.product((1, -1), repeat=moved - 1):
                sign_of = dict(zip(axes, (1, *signs), strict=True))
                steps.append(tuple(sign_of.get(axis, 0) for axis in range(ndim)))
        if neighbours == 2 * len(steps):
            return sorted(steps)
        offered.append(2 * len(steps))
    raise ValueError(f"neighbours must be one of {offered} in {ndim}-D, not {neighbours!r}")


def flat_offset(shape: Sequence[int], step: Step) -> int:
    """How far `step` moves in the flattened lattice."""
    return sum(move * math.prod(shape[axis + 1 :]) for axis, move in enumerate(step))


def pair_slices(step: Step) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
    """Index the nodes from which `step` stays on the lattice, and the nodes where it lands."""
    kept = {0: slice(None), 1: slice(None, -1), -1: slice(1, None)}
    return tuple(kept[move] for move in step), tuple(kept[-move] for move in step)


def lattice_edges(shape: Sequence[int], neighbours: int | None = None) -> NDArray[np.int64]:
    """List a lattice's edges as (m, 2) flat node numbers, step by step.

    >>> lattice_edges((2, 2)).tolist()
    [[0, 1], [2, 3], [0, 2], [1, 3]]
    """
    shape = _checks.sides(shape)
    steps, size = lattice_steps(len(shape), neighbours), math.prod(shape)
    if size * len(steps) > MAX_EDGES:
        raise ValueError(f"shape {shape} has too many edges; the limit is {MAX_EDGES:,}")
    node = np.arange(size).reshape(shape)
    tails = [node[pair_slices(step)[0]] for step in steps]
    edges, first = np.empty((sum(part.size for part in tails), 2), np.int64), 0
    for step, part in zip(steps, tails, strict=True):
        pairs = edges[first : first + part.size].reshape(*part.shape, 2)
        pairs[..., 0] = part
        np.add(part, flat_offset(shape, step), out=pairs[..., 1])
        first += part.size
    return edges


def pairs_where(marks: NDArray[Any], step: Step, test: np.ufunc) -> NDArray[np.intp]:
    """The flat numbers of the nodes p for which `test(marks[p], marks[p + step])` holds."""
    here, there = pair_slices(step)
    chosen = np.zeros(marks.shape, bool)
    test(marks[here], marks[there], out=chosen[here])
    return np.flatnonzero(chosen)
