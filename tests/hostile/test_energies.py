"""Cuts, energies, colour models and the methods made of them, on odd and wrong arguments."""

import itertools
import math
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segcut
from segcut import appearance, flow, mrf, opencv
from tests.hostile.strategies import (
    EXTREMES,
    arrays,
    attempt,
    boxes,
    counts,
    images,
    mostly,
    numbers,
    seeds,
    shapes,
)

JUNK = st.sampled_from([*EXTREMES, None, "1", [], [[1], [1, 2]], [1j], np.ones((2, 1, 2))])


def values(shape, high=9):
    return mostly(arrays(shape, high), JUNK | st.floats(0, high))


def edge_lists(nodes, count):
    return mostly(arrays((count, 2), max(nodes - 1, 0), [int, np.uint8, ">i4"]), values((count, 2)))


def choices(*names):
    return mostly(st.sampled_from(names), JUNK)


def some(data, **options):
    """A few of these options, so that most calls have only one thing wrong."""
    names = data.draw(st.lists(st.sampled_from(sorted(options)), max_size=3, unique=True))
    return {name: data.draw(options[name], label=name) for name in names}


def every_mask(shape):
    return np.reshape(list(itertools.product([False, True], repeat=math.prod(shape))), (-1, *shape))


@given(st.data(), st.integers(0, 5), st.integers(0, 8))
def test_a_cut_is_the_cheapest(data, nodes, count):
    source, sink = data.draw(values((nodes,))), data.draw(values((nodes,)))
    edges, capacity = data.draw(edge_lists(nodes, count)), data.draw(values((count,)))
    if (cut := attempt(flow.min_cut, source, sink, edges, capacity)) is None:
        return
    pairs = np.reshape(edges, (-1, 2)).astype(int)
    source, sink, capacity = (np.array(part, float) for part in (source, sink, capacity))

    def cost(side):
        parted = side[pairs[:, 0]] != side[pairs[:, 1]]
        return np.where(side, sink, source).sum() + np.where(parted, capacity, 0).sum()

    least = min(map(cost, every_mask(source.shape))) if source.size else 0
    assert cut.value == pytest.approx(least)
    assert cost(cut.source_side) == pytest.approx(least)


@given(st.data(), st.integers(0, 8))
def test_a_cut_between_two_nodes_parts_them(data, count):
    ends = [data.draw(counts(0, 4)) for _ in "st"]
    arcs, capacity = data.draw(edge_lists(5, count)), data.draw(values((count,)))
    if cut := attempt(flow.cut_between, *ends, arcs, capacity, **some(data, nodes=counts(4, 7))):
        assert cut.source_side[ends].tolist() == [True, False]


@given(st.data(), shapes(1, 5) | shapes(2, 5) | shapes(3, 3))
def test_a_changed_lattice_equals_a_fresh_one(data, shape):
    first, second = ([data.draw(values(shape)) for _ in "st"] for _ in range(2))
    capacity = data.draw(values(shape))
    options = some(data, neighbours=counts(4, 8), reverse=values(shape), extra_source=JUNK)
    if (lattice := attempt(flow.Lattice, *first, capacity, **options)) is None:
        return
    attempt(lattice.solve)
    changed = attempt(lambda: lattice.set_terminals(*second) or True)
    terminals = [np.broadcast_to(part, lattice.shape) for part in (second if changed else first)]
    warm = attempt(lattice.solve)
    cold = attempt(lambda: flow.Lattice(*terminals, capacity, **options).solve())
    assert not cold or warm.value == pytest.approx(cold.value)


@given(st.lists(counts(0, 4), max_size=4) | JUNK, st.none() | counts(2, 8))
def test_lattice_edges_join_neighbours(shape, neighbours):
    edges = attempt(flow.lattice_edges, shape, neighbours)
    if edges is not None and edges.size:
        places = np.unravel_index(edges, np.array(shape))
        assert np.all(np.abs(np.diff(places)).max(axis=0) == 1)


@st.composite
def energies(draw, shape):
    data, size = draw(st.data()), math.prod(shape)
    groups, weight = mostly(arrays(shape, 2, [int, np.uint8]), values(shape)), numbers(0, 9)
    overlap = {
        "measure": choices("chi2", "js"),
        "pieces": counts(1, 4),
        "truncation": numbers(0, 1),
    }
    contrast = {"neighbours": counts(4, 4), "variance": weight, "floor": weight}
    thetas = dict.fromkeys(["theta_0", "theta_1", "theta_max", "w0", "w1"], weight)
    kinds = [
        (mrf.Unary, [values(shape), values(shape)], {"name": st.just("more")}),
        (mrf.Contrast, [images(shape)], contrast | {"weight": weight}),
        (mrf.Overlap, [groups], overlap | {"weight": weight}),
        (mrf.HigherOrder, [groups], thetas),
        (mrf.HigherOrder.potts, [groups], {"weight": weight}),
        (mrf.Pairwise, [edge_lists(size, 3), st.just(0), weight, values((3,))], {}),
    ]
    terms = [mrf.Unary(np.random.default_rng(size).normal(0, 3, shape))]
    for kind, arguments, options in draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=3)):
        chosen = some(data, **options) if options else {"e11": 0}
        terms.append(attempt(kind, *map(draw, arguments), **chosen))
    return attempt(mrf.Energy, [term for term in terms if term])


@given(st.data(), shapes(2, 2))
def test_a_minimum_is_the_least(data, shape):
    energy, fixed = data.draw(energies(shape)), data.draw(st.none() | seeds(shape))
    if not (energy and (best := attempt(energy.minimize, fixed))):
        return
    fixed = np.zeros(shape) if fixed is None else fixed
    masks = every_mask(shape)
    allowed = [energy.value(m) for m in masks if np.all((fixed == 0) | (m == (fixed == 2)))]
    assert best.energy == pytest.approx(min(allowed), abs=1e-6 * np.abs(allowed).max())
    attempt(energy.value, data.draw(values(shape)))
    attempt(mrf.Solver(energy).solve, data.draw(values(shape)))


@given(st.data(), shapes(2, 3))
def test_hard_terms_are_scored_truly_and_bounded(data, shape):
    energy = data.draw(energies(shape))
    balance = attempt(
        mrf.Balance, data.draw(mostly(st.just(shape), JUNK)), weight=data.draw(numbers(0, 9))
    )
    hard = data.draw(st.sampled_from([balance, attempt(mrf.Entropy, data.draw(arrays(shape, 2)))]))
    if not (energy and hard and (energy := attempt(energy.__add__, hard))):
        return
    descent = some(data, start=values(shape), iterations=counts(1, 3))
    for minimize, options in (
        (mrf.dual_decomposition, {}),
        (mrf.trust_region, descent),
        (mrf.auxiliary_cuts, descent),
    ):
        if best := attempt(minimize, energy, **options):
            assert best.energy == pytest.approx(energy.value(best.mask))
            assert best.lower_bound is None or best.lower_bound <= best.energy


@given(st.data(), shapes(2, 4), st.integers(1, 4), choices("expansion", "swap", "trws", "bp"))
def test_a_labelling_is_scored_truly_and_no_worse_than_its_start(data, shape, labels, method):
    size, steps = math.prod(shape), np.abs(np.subtract.outer(range(labels), range(labels)))
    edges = data.draw(st.none() | edge_lists(size, 6))
    costs = data.draw(values((*shape, labels) if edges is None else (size, labels)))
    distance = st.just(steps) | values((labels, labels))
    problem = some(data, weights=numbers(0, 9), distance=distance, neighbours=counts(4, 4))
    options = some(data, start=arrays(shape, labels - 1), iterations=counts(1, 3))
    if best := attempt(mrf.minimize, costs, edges, method=method, **problem, **options):
        assert best.energy == mrf.labelling_energy(best.labels, costs, edges, **problem)
        assert math.isfinite(best.energy)
        assert best.energy <= best.trace[0] + 1e-9 * abs(best.trace[0])


MODELS = st.one_of(
    st.tuples(st.just(appearance.Histogram), counts(1, 20)),
    st.tuples(st.just(appearance.Parzen), numbers(8, 300)),
    st.tuples(st.just(appearance.NearestNeighbours), counts(1, 9), counts(1, 8)),
    st.tuples(st.just(appearance.GaussianMixture), counts(1, 6)),
)


@given(st.data(), MODELS, st.integers(0, 9), st.integers(1, 4))
def test_a_fitted_model_gives_finite_costs(data, recipe, count, channels):
    colors, others = (data.draw(values((count, channels), 255)) for _ in range(2))
    model = attempt(*recipe)
    if model and (model := attempt(model.fit, colors, data.draw(st.none() | values((count,))))):
        costs = attempt(model.cost, others)
        assert costs is None or (costs.shape == (len(others),) and np.isfinite(costs).all())


@given(
    values((2,)),
    values((2, 2)),
    values((2, 2, 2)) | numbers(0, 9).map(lambda v: [[[v, 0], [0, 1]]] * 2),
)
def test_a_given_mixture_gives_finite_costs(weights, means, covariances):
    if model := attempt(appearance.GaussianMixture.from_parameters, weights, means, covariances):
        assert np.isfinite(model.cost([[0, 255]])).all()


COMMON = {"smoothness": numbers(0, 50), "spacing": st.tuples(numbers(1, 3), numbers(1, 3))}
OPTIONS = {
    "one_cut": {
        "bins": counts(1, 300),
        "separation": numbers(0, 2),
        "overlap": choices("chi2", "bhattacharyya", "js", "gmm"),
        "pieces": counts(1, 4),
        "truncation": numbers(0, 1),
        "clusters": counts(1, 6),
    },
    "grabcut": {"appearance": choices(*appearance.MODELS), "iterations": counts(1, 3)},
    "entropy_cut": {
        "optimizer": choices("dual", "trust-region", "auxiliary"),
        "bins": counts(1, 9),
    },
    "active_contour": {"bins": counts(1, 9), "iterations": counts(1, 3)},
}


@pytest.mark.parametrize("name", OPTIONS)
@given(st.data(), shapes(longest=12))
def test_a_method_keeps_its_seeds(name, data, shape):
    image, box = data.draw(images(shape)), data.draw(st.none() | boxes(shape))
    marks = data.draw(seeds(shape, 4 if name == "one_cut" else 2))
    options = some(data, **COMMON, **OPTIONS[name])
    if result := attempt(getattr(segcut, name), image, box, seeds=marks, **options):
        assert np.array_equal(result.labels[marks > 0], marks[marks > 0])
        assert result.energy == pytest.approx(sum(result.terms.values()))
        assert math.isfinite(result.energy)


@given(st.data(), shapes(longest=8), counts(1, 5))
def test_separated_colors_are_numbered_from_one(data, shape, count):
    image, options = data.draw(images(shape)), some(data, **COMMON, bins=counts(1, 9))
    if result := attempt(segcut.separate_colors, image, count, **options):
        used = np.unique(result.labels).tolist()
        assert used == list(range(1, count + 1)[: len(used)])


@given(st.data(), shapes())
def test_a_suggested_box_lies_in_the_image(data, shape):
    options = some(data, bins=counts(1, 30), grid=counts(1, 9))
    if box := attempt(segcut.suggest_box, data.draw(images(shape)), **options):
        assert 0 <= box[0] < box[2] <= shape[1]
        assert 0 <= box[1] < box[3] <= shape[0]


@given(st.data(), shapes(longest=12), counts(0, 2), counts(0, 3))
def test_the_drop_in_changes_only_probable_pixels(data, shape, iterations, mode):
    image, rect = data.draw(mostly(images(shape), JUNK)), data.draw(boxes(shape))
    mask = np.array(data.draw(mostly(arrays(shape, 3, [np.uint8]), arrays(shape))))
    models = np.tile(np.r_[np.ones(5), np.arange(15) * 9, np.tile(np.eye(3).ravel(), 5)], (2, 1, 1))
    models.flat[data.draw(st.integers(0, 129))] = data.draw(
        mostly(st.just(1), st.sampled_from(EXTREMES))
    )
    before = mask.copy()
    if not attempt(lambda: opencv.grabCut(image, mask, rect, *models, iterations, mode)):
        assert mask.tobytes() == before.tobytes()
    elif mode != opencv.GC_INIT_WITH_RECT:
        assert np.array_equal(np.minimum(mask, 2), np.minimum(before, 2))


def huge(*shape, dtype=np.uint8):
    return np.broadcast_to(dtype(1), shape)


@pytest.mark.parametrize(
    "call",
    [
        lambda: flow.min_cut(huge(2**31), 0, [], []),
        lambda: flow.min_cut([1, 1], 0, huge(2**31, 2), 1),
        lambda: flow.Lattice(huge(2**16, 2**15), 0, 1),
        lambda: flow.lattice_edges((2**15, 2**15), 8),
        lambda: mrf.minimize(huge(2**15, 2**15, 2)),
        lambda: mrf.Overlap(huge(2**15, 2**15)),
        lambda: mrf.HigherOrder(huge(2**15, 2**15)),
        lambda: mrf.Unary(huge(2**15, 2**15, dtype=float)),
        lambda: segcut.one_cut(huge(2**15, 2**15), (1, 1, 9, 9)),
        lambda: opencv.grabCut(huge(2**15, 2**15, 3), None, (1, 1, 9, 9), None, None, 1, 0),
    ],
)
def test_input_past_a_limit_is_refused_with_the_figure(call):
    with pytest.raises(ValueError, match=r"limit is \d"):
        call()


def cut_all_ways(image):
    methods = segcut.one_cut, segcut.grabcut, segcut.entropy_cut, segcut.active_contour
    labels = mrf.minimize(image, weights=9).labels
    return np.array([labels, *(method(image, (15, 5, 45, 35)).mask for method in methods)])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forks_give_the_same_masks(toy):
    expected = cut_all_ways(toy)
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(cut_all_ways, [toy] * 8))
    if "fork" in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            found.append(pool.apply(cut_all_ways, [toy]))
    assert all(np.array_equal(each, expected) for each in found)
