import itertools

import numpy as np
import pytest

from segcut import flow
from segcut.mrf import Binning, Contrast, Overlap, Pairwise, Solver, Unary


def submodular(rng, edges):
    e00, e01, e11 = rng.normal(size=(3, len(edges)))
    return Pairwise(edges, e00, e01, e00 + e11 - e01 + rng.random(len(edges)), e11)


def random_energy(rng, shape):
    size = int(np.prod(shape))
    image, spacing = rng.integers(0, 256, (*shape, 3), np.uint8), rng.uniform(1, 3, len(shape))
    terms = [
        Contrast(image, weight=rng.uniform(0, 2), spacing=spacing),
        Contrast(image[..., 0], weight=0.3, neighbours=2 * len(shape), spacing=spacing),
        Overlap(rng.integers(-2, 2, shape) * 10**12, weight=rng.choice([0.4, 1.5, 1e7])),
        Overlap(rng.integers(0, 3, shape), weight=rng.random()),
        submodular(rng, rng.integers(size, size=(12, 2))),
    ]
    chosen = [term for term in terms if rng.random() < 0.6]
    return sum(chosen, Unary(*rng.normal(size=(2, *shape))))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("shape", [(2, 4), (7, 1), (1, 6), (3, 4), (2, 2, 3), (9, 11)])
def test_the_minimum_agrees_with_enumeration(seed, shape, every_mask):
    rng = np.random.default_rng([seed, *shape])
    energy, seeds = random_energy(rng, shape), rng.integers(1, 3, shape)
    seeds.flat[rng.permutation(seeds.size)[:7]] = 0
    best = energy.minimize(seeds)
    assert best.energy == pytest.approx(min(map(energy.value, every_mask(seeds))), abs=1e-6)
    assert best.terms == energy.terms(best.mask)
    assert np.array_equal(best.mask[seeds > 0], seeds[seeds > 0] == 2)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("fixed_share", [0, 0.3, 0.85])
def test_hubs_and_folding_agree_with_the_plain_graph(seed, fixed_share):
    rng, shape = np.random.default_rng(seed), (30, 40)
    costs, bins = rng.integers(-9, 10, shape), rng.integers(0, 20 * 3**seed, shape)
    seeds = rng.integers(1, 3, shape) * (rng.random(shape) < fixed_share)
    potts = Contrast(np.zeros(shape), weight=2, neighbours=4)
    best = (Unary(costs) + potts + Overlap(bins, weight=2)).minimize(seeds)

    pulls = np.select([seeds == 1, seeds == 2], [10**6, -(10**6)], costs)
    pulls = np.r_[pulls.ravel(), np.zeros(bins.max() + 1, int)]
    edges = np.r_[flow.lattice_edges(shape), np.c_[np.arange(bins.size), bins.size + bins.ravel()]]
    cut = flow.min_cut(np.maximum(pulls, 0), np.maximum(-pulls, 0), edges, 2)
    assert np.array_equal(best.mask.ravel(), ~cut.source_side[: bins.size])


@pytest.mark.parametrize("seed", range(6))
def test_solving_again_equals_solving_afresh(seed):
    rng, shape = np.random.default_rng(seed), (12, 14)
    energy = random_energy(rng, shape)
    seeds = rng.integers(1, 3, shape) * (rng.random(shape) < 0.15 * seed)
    solver = Solver(energy, seeds)
    for extra in *rng.normal(size=(3, *shape)), 0.5, None:
        fresh = (energy + Unary(0 if extra is None else extra)).minimize(seeds)
        assert np.array_equal(solver.solve(extra), fresh.mask)


@pytest.mark.parametrize("shape", [(5, 7, 3), (5, 7, 1), (4, 120, 5)])
def test_contrast_follows_its_formula(shape):
    rng = np.random.default_rng(0)
    image, mask = rng.integers(0, 256, shape, np.uint8), rng.random(shape[:2]) < 0.5
    pairs = [
        (p, q)
        for p, q in itertools.combinations(np.ndindex(mask.shape), 2)
        if abs(p[0] - q[0]) <= 1 and abs(p[1] - q[1]) <= 1
    ]
    squares = np.array([np.square(image[p] - image[q].astype(float)).sum() for p, q in pairs])
    weights = np.exp(-squares / (2 * squares.mean())) / [np.hypot(*np.subtract(*x)) for x in pairs]
    expected = 3 * weights[[mask[p] != mask[q] for p, q in pairs]].sum()
    assert Contrast(image, weight=3).value(mask) == pytest.approx(expected, rel=1e-12)


def test_each_entry_of_a_pairwise_table_is_charged():
    term = Pairwise([[0, 1]], 1, 20, 300, 4)
    assert [term.value(z) for z in itertools.product([0, 1], repeat=2)] == [1, 20, 300, 4]


def test_ties_go_to_the_background():
    assert not (Unary(np.zeros((3, 3))) + Contrast(np.zeros((3, 3)))).minimize().mask.any()


@pytest.mark.parametrize("size", [1e-12, 2e7, 1e30])
def test_costs_of_any_size(size):
    best = (Unary([-size, size, -1, 1]) + Pairwise([[2, 3]], 0, 0.5, 0.5, 0)).minimize()
    assert best.mask.tolist() == [True, False, True, False]


def test_a_huge_edge_does_not_drown_small_costs():
    energy = Unary([-1e-3, 2e-3, -3e-3, 1e-3]) + Pairwise([[0, 1], [2, 3]], 0, 1e9, 1e9, 0)
    assert energy.minimize().mask.tolist() == [False, False, True, True]


def test_a_huge_edge_does_not_drown_a_lone_small_cost():
    costs = np.zeros(5000)
    costs[7] = -1e-3
    best = (Unary(costs) + Pairwise([[7, 8]], 0, 1e9, 1e9, 0)).minimize()
    assert np.flatnonzero(best.mask).tolist() == [7, 8]


def test_no_free_pixel():
    energy = Contrast(np.zeros((1, 2))) + Overlap([[0, 0]])
    assert energy.minimize([[1, 2]]).terms == {"smoothness": 1, "overlap": 1}


def test_more_bins_than_the_first_table_holds():
    keys = np.random.default_rng(0).integers(-(2**62), 2**62, 100_000).repeat(2)
    binning = Binning(keys)
    assert np.array_equal(binning.index, np.arange(100_000).repeat(2))
    assert set(binning.sizes) == {2}


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Pairwise([[0, 1]], 1, 0, 0, 1), "not submodular"),
        (lambda: Pairwise([[0, 1]], 0, [1, 1], 1, 0), "e01 has shape"),
        (lambda: (Unary([1, 2]) + Pairwise([[0, 2]], 0, 1, 1, 0)).minimize(), "names node 2"),
        (lambda: Pairwise([[0, 1]], 0, 1, 1, 0).minimize(), "no shape"),
        (lambda: Unary([np.nan]), "foreground must hold finite"),
        (lambda: Unary([1, 2]) + Unary([1, 2, 3]), "disagree on the shape"),
        (lambda: Unary([1, 2]).value([True]), "mask has shape"),
        (lambda: Unary([1, 2]).minimize([0, 3]), "seeds must be"),
        (lambda: Solver(Unary([1, 2])).solve([1, 2, 3]), "extra has shape"),
        (lambda: Overlap([0.5]), "bins must hold integers"),
        (lambda: Overlap([1], weight=-1), "weight must be"),
    ],
)
def test_bad_terms_are_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@pytest.mark.parametrize("seed", range(6))
def test_reduced_costs_bound_the_next_solve(seed):
    rng, shape = np.random.default_rng(seed), (12, 14)
    energy = random_energy(rng, shape)
    solver = Solver(energy)
    least, reduced = energy.value(solver.solve()), solver.reduced_costs()
    for change in 0.5 * rng.normal(size=(3, *shape)):
        bound = least + (np.minimum(reduced + change, 0) - np.minimum(reduced, 0)).sum()
        after = (energy + Unary(change)).minimize().energy
        assert least + np.minimum(change, 0).sum() < bound <= after + 1e-6


def test_the_floor_charges_a_boundary_on_any_edge():
    contrast = Contrast([[0, 255]], weight=3, variance=1, floor=0.1)
    assert contrast.value([[True, False]]) == pytest.approx(0.3)
    assert (Unary([[-0.2, 0.1]]) + contrast).minimize().mask.all()
