import numpy as np
import pytest

from segcut import flow
from segcut.flow.neighbours import pair_slices

LATTICES = [
    ((9,), 2),
    ((7, 8), 4),
    ((7, 8), 8),
    ((6, 1), 8),
    ((1, 1), 4),
    ((4, 5, 3), 6),
    ((4, 5, 3), 18),
    ((4, 1, 2), 26),
    ((4, 5, 3), 26),
    ((3, 2, 3, 4), 8),
]


def on_edges(planes, steps):
    return np.concatenate(
        [p[pair_slices(s)[0]].ravel() for p, s in zip(planes, steps, strict=True)]
    )


@pytest.mark.parametrize(("shape", "neighbours"), LATTICES)
@pytest.mark.parametrize("extras", [0, 3])
def test_a_lattice_equals_its_listed_graph(shape, neighbours, extras):
    rng, size = np.random.default_rng(neighbours), int(np.prod(shape))
    steps = flow.lattice_steps(len(shape), neighbours)
    forward, backward = rng.integers(0, 4, (2, len(steps), *shape))
    edges = rng.integers(size + extras, size=(10 * extras, 2))
    there, back = rng.integers(0, 9, (2, len(edges)))
    listed = (
        np.r_[flow.lattice_edges(shape, neighbours), edges],
        np.r_[on_edges(forward, steps), there],
        np.r_[on_edges(backward, steps), back],
    )
    source, sink = rng.integers(0, 3 * neighbours, (2, size + extras))
    lattice = flow.Lattice(
        source[:size].reshape(shape),
        sink[:size].reshape(shape),
        forward,
        backward,
        neighbours=neighbours,
        extra_source=source[size:],
        extra_sink=sink[size:],
        edges=edges,
        edge_capacity=there,
        edge_reverse=back,
    )
    for _ in range(5):
        cut, expected = lattice.solve(), flow.min_cut(source, sink, *listed)
        assert cut.value == expected.value
        assert np.array_equal(cut.source_side, expected.source_side[:size].reshape(shape))
        assert np.array_equal(cut.extra_source_side, expected.source_side[size:])
        source[:size], sink[:size] = rng.integers(0, 3 * neighbours, (2, size))
        lattice.set_terminals(source[:size].reshape(shape), sink[:size].reshape(shape))


def test_hard_constraints_on_a_lattice():
    source, sink = np.zeros((2, 3, 5))
    source[:, 0] = sink[:, -1] = np.inf
    capacity = np.full((2, 3, 5), np.inf)
    capacity[0, :, 2] = 0.25
    cut = flow.Lattice(source, sink, capacity).solve()
    assert cut.value == 0.75
    assert cut.source_side.sum(axis=1).tolist() == [3, 3, 3]


@pytest.mark.parametrize(("ndim", "neighbours"), [(2, 4), (2, 8), (3, 6), (3, 18), (3, 26)])
def test_steps_and_their_opposites_are_all_the_neighbours(ndim, neighbours):
    steps = flow.lattice_steps(ndim, neighbours)
    assert len({*steps, *(tuple(-np.array(step)) for step in steps)}) == neighbours


def test_bad_lattices_are_refused():
    ones = np.ones((3, 4))
    with pytest.raises(ValueError, match=r"neighbours must be one of \[4, 8\]"):
        flow.Lattice(ones, ones, 1, neighbours=6)
    with pytest.raises(ValueError, match="capacity has shape"):
        flow.Lattice(ones, ones, np.ones((3, 3, 4)))
