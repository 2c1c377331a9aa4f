import itertools

import numpy as np
import pytest
from scipy import optimize

from segcut.flow import lattice_edges, lattice_steps
from segcut.mrf import Pairwise, Unary, labelling_energy, minimize
from segcut.mrf.multilabel import _expansion, _messages
from segcut.mrf.multilabel._problem import Problem

METHODS = ["expansion", "swap", "trws", "bp"]
GAPS = np.abs(np.subtract.outer(range(4), range(4)))
POTTS, LINEAR, QUADRATIC = GAPS > 0, 0.3 * np.minimum(GAPS, 2), GAPS**2
ANY_TABLE = np.random.default_rng(0).normal(size=(4, 4))


def random_problem(seed, nodes=6, labels=4, edges=11):
    """Repeated, reversed and self edges, and forbidden labels. Even seeds have many ties."""
    rng = np.random.default_rng(seed)
    costs, weights = rng.uniform(-2, 3, (nodes, labels)), rng.uniform(0, 2, edges)
    costs[rng.integers(nodes, size=2), rng.integers(labels)] = np.inf
    if seed % 2 == 0:
        costs, weights = costs.round(), weights.round()
    return costs, rng.integers(nodes, size=(edges, 2)), weights


def noisy_lattice(shape=(20, 24), labels=4):
    return np.random.default_rng(0).integers(0, 20, (*shape, labels))


def least_energy(choices, costs, edges, weights, distance):
    """Enumerate every labelling that takes each node's label from its `choices`."""
    labels = np.array(list(itertools.product(*choices)))
    pairs = distance[labels[:, edges[:, 0]], labels[:, edges[:, 1]]]
    return (costs[np.arange(len(costs)), labels].sum(axis=1) + pairs @ weights).min()


def optimum(costs, *rest):
    return least_energy([range(costs.shape[1])] * len(costs), costs, *rest)


def relaxed_optimum(costs, edges, weights, distance):
    """The linear programme over each node's and each edge's marginals."""
    nodes, labels = costs.shape
    one, eye = np.ones((1, labels)), np.eye(labels)
    rows = [[np.kron(np.eye(nodes), one), np.zeros((nodes, len(edges) * labels**2))]]
    for end, marginal in enumerate([np.kron(eye, one), np.kron(one, eye)]):
        of_node = np.kron(np.eye(nodes)[edges[:, end]], eye)
        rows.append([-of_node, np.kron(np.eye(len(edges)), marginal)])
    matrix, prices = np.block(rows), np.append(costs, np.outer(weights, distance))
    return optimize.linprog(prices, A_eq=matrix, b_eq=np.arange(len(matrix)) < nodes).fun


@pytest.mark.parametrize("distance", [POTTS, LINEAR, np.sqrt(GAPS)])
def test_no_expansion_improves_the_result(distance):
    for seed in range(40):
        problem = random_problem(seed)
        result = minimize(*problem, distance=distance)
        assert result.converged
        for label in range(4):
            choices = [(own, label) for own in result.labels]
            assert least_energy(choices, *problem, distance) == pytest.approx(result.energy)


@pytest.mark.parametrize("distance", [POTTS, QUADRATIC])
def test_no_swap_improves_the_result(distance):
    for seed in range(30):
        problem = random_problem(seed)
        result = minimize(*problem, "swap", distance=distance)
        assert result.converged
        for pair in itertools.combinations(range(4), 2):
            choices = [pair if own in pair else [own] for own in result.labels]
            assert least_energy(choices, *problem, distance) == pytest.approx(result.energy)


@pytest.mark.parametrize("method", ["expansion", "swap", "trws"])
def test_two_labels_are_exact(method):
    for seed in range(30):
        problem = random_problem(seed, nodes=9, labels=2, edges=18)
        best = optimum(*problem, POTTS[:2, :2])
        assert minimize(*problem, method).energy == pytest.approx(best)


@pytest.mark.parametrize("method", ["trws", "bp"])
@pytest.mark.parametrize("distance", [POTTS, QUADRATIC, ANY_TABLE])
def test_messages_are_exact_on_forests(method, distance):
    for seed in range(16):
        rng = np.random.default_rng(seed)
        costs, _, weights = random_problem(seed, edges=8)
        tree = [(node, rng.integers(node)) for node in range(1, 6)]
        edges = rng.permutation(6)[np.array([*tree, tree[0], tree[1][::-1], (2, 2)])]
        result = minimize(costs, edges, weights, method, distance=distance)
        assert result.converged
        assert result.energy == pytest.approx(optimum(costs, edges, weights, distance))
        assert result.lower_bound == (pytest.approx(result.energy) if method == "trws" else None)


@pytest.mark.parametrize(
    ("distance", "least_equal"), [(POTTS[:2, :2], 20), (POTTS, 18), (ANY_TABLE, 14)]
)
def test_the_bound_meets_the_linear_programme(distance, least_equal):
    edges, equal = lattice_edges((3, 3), 8), 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        problem = rng.uniform(0, 4, (9, len(distance))), edges, rng.uniform(0, 1, len(edges))
        bound = minimize(*problem, "trws", distance=distance, iterations=500).lower_bound
        relaxed = relaxed_optimum(*problem, distance)
        assert bound <= relaxed + 1e-9
        equal += bound > relaxed - 1e-4
    assert equal >= least_equal


def test_a_frustrated_loop_leaves_a_gap():
    loop = [[0, 1], [1, 2], [2, 0]]
    result = minimize(np.zeros((3, 2)), loop, 1, "trws", distance=np.eye(2))
    assert (result.lower_bound, result.energy, result.converged) == (0, 1, True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("shape", "neighbours"), [((20, 24), None), ((17, 18), 8), ((3, 4, 5), 6)])
def test_a_lattice_equals_its_edges(method, shape, neighbours):
    costs, edges = noisy_lattice(shape), lattice_edges(shape, neighbours)
    steps = lattice_steps(len(shape), neighbours)
    weights = np.random.default_rng(1).integers(0, 8, (len(steps), *shape))
    moved = np.subtract(np.unravel_index(edges[:, 1], shape), np.unravel_index(edges[:, 0], shape))
    step = [steps.index(tuple(move)) for move in moved.T]
    listed = costs.reshape(-1, 4), edges, weights.reshape(len(steps), -1)[step, edges[:, 0]]
    result = minimize(costs, None, weights, method, neighbours=neighbours)
    assert np.array_equal(result.labels, minimize(*listed, method).labels.reshape(shape))
    assert result.energy == labelling_energy(result.labels.ravel(), *listed) == result.trace[-1]
    assert (np.diff(result.trace) <= 0).all()
    assert result.energy < result.trace[0]


@pytest.mark.parametrize("kept_bytes", [0, 2**15, 2**30])
def test_expansion_on_bands_and_hubs_ends_where_no_fresh_cut_helps(kept_bytes, monkeypatch):
    monkeypatch.setattr(_expansion, "_MAX_KEPT_BYTES", kept_bytes)
    rng = np.random.default_rng(0)
    costs = np.vstack([rng.uniform(0, 9, (480, 4)), np.zeros((7, 4))])
    links = np.stack([np.arange(480), rng.integers(480, 487, 480)], 1)
    edges = np.vstack([lattice_edges((20, 24)), links])
    problem = costs, edges, rng.uniform(0, 9, len(edges))
    result = minimize(*problem, distance=LINEAR)
    for label in range(4):
        choice = np.stack([result.labels, np.full(487, label)], 1)
        tables = LINEAR[choice[edges[:, 0], :, None], choice[edges[:, 1], None, :]]
        assert best_move(np.take_along_axis(costs, choice, 1), edges, problem[2], tables) == (
            pytest.approx(result.energy)
        )


@pytest.mark.parametrize("distance", [POTTS, QUADRATIC])
def test_swap_skips_nothing_that_could_gain(distance):
    costs = noisy_lattice()
    result = minimize(costs, None, 4, "swap", distance=distance)
    again = minimize(costs, None, 4, "swap", distance=distance, start=result.labels)
    assert len(result.trace) > 3
    assert again.trace == (result.energy, result.energy)


def best_move(costs, edges, weights, tables):
    pairs = Pairwise(edges, *(weights * tables.reshape(-1, 4).T))
    return (Unary(costs[:, 1], costs[:, 0]) + pairs).minimize().energy


@pytest.mark.parametrize("method", METHODS)
def test_large_and_mixed_magnitudes(method):
    costs = noisy_lattice((6, 7))
    plain = minimize(costs, None, 5, method).labels
    assert np.array_equal(minimize(costs + 20_000_000, None, 5, method).labels, plain)
    assert np.array_equal(minimize(costs << 20, None, 5 << 20, method).labels, plain)
    chain = np.array([[0, 5, 5], [2, 2, 1], [0, 5, 5], [9, 0, 9]])
    edges, sizes = lattice_edges((4,)), np.array([1e-9, 1, 1e9])
    mixed = np.vstack([chain * size for size in sizes]), np.vstack([edges, edges + 4, edges + 8])
    assert minimize(*mixed, np.repeat(2 * sizes, 3), method).labels.tolist() == [0, 0, 0, 1] * 3


@pytest.mark.parametrize("method", ["expansion", "swap"])
def test_tiny_costs_decide_between_nodes_tied_by_huge_weights(method):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        costs, weights = 1e-9 * rng.random((5, 4)), 1e9 * rng.uniform(0.5, 1, 5)
        ring = np.stack([np.arange(5), np.roll(np.arange(5), 1)], 1)
        labels = minimize(costs, ring, weights, method).labels
        assert (labels == costs.sum(axis=0).argmin()).all()


def test_costs_that_differ_by_rounding_do_not_stop_the_reuse_of_flows():
    problem = Problem.checked([[0.1 + 0.2, 0.3], [0, 1]], [[0, 1]], 1, None, None)
    assert _expansion.Expansion(problem, np.zeros(2, np.int32))._kept == 2


@pytest.mark.parametrize("method", METHODS)
def test_forbidden_labels_hold_against_heavy_edges_and_the_start(method):
    costs = np.array([[0, np.inf, np.inf], [1, 0, 1], [np.inf, np.inf, 7]])
    result = minimize(costs, [[0, 1], [1, 2]], [1e12, 2e12], method, start=[1, 1, 1])
    assert result.labels.tolist() == [0, 2, 2]
    assert labelling_energy([1, 1, 1], costs, []) == np.inf


@pytest.mark.parametrize("method", METHODS)
def test_degenerate_problems(method):
    assert minimize(np.zeros((0, 3)), [], [], method).energy == 0
    assert minimize(np.zeros((0, 5, 3)), method=method).labels.shape == (0, 5)
    assert minimize([[3, 1], [0, 2]], [], 1, method).labels.tolist() == [1, 0]
    assert minimize(np.ones((4, 5, 1)), method=method).energy == 20
    assert minimize(np.zeros((1, 300, 3)), method=method, distance=np.zeros((3, 3))).converged


@pytest.mark.parametrize("method", METHODS)
def test_start_iterations_and_progress(method, monkeypatch):
    costs, told = noisy_lattice().astype(float), []
    best = minimize(costs, None, 6, method)
    start = best.labels.copy()
    again = minimize(costs, None, 6, method, start=start, iterations=1)
    assert again.energy <= again.trace[0] == best.energy
    assert np.array_equal(start, best.labels) and np.array_equal(costs, noisy_lattice())
    short = minimize(costs, None, 6, method, iterations=1)
    assert not short.converged and short.trace == best.trace[:2]
    monkeypatch.setattr(_messages, "_STEPS_A_CALL", 5000)
    assert np.array_equal(minimize(costs, None, 6, method, progress=told.append).labels, start)
    assert told == sorted(told) and 0 <= told[0] < told[-1] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"distance": QUADRATIC}, r"metric for expansion.*\[0, 2\] exceeds.*'swap'"),
        ({"distance": GAPS + 1, "method": "swap"}, "semi-metric.*is not 0.*'trws'"),
        ({"distance": -GAPS}, "is negative.*'trws'"),
        ({"distance": np.triu(GAPS)}, "differs from"),
        ({"distance": np.eye(3)}, "distance has shape"),
        ({"distance": np.full((4, 4), np.inf)}, "distance must .* holds inf"),
        ({"costs": [1, 2]}, "costs must have shape"),
        ({"costs": np.zeros((2, 0))}, "1 to 4096 labels"),
        ({"costs": [[np.nan, np.inf]] * 2}, "costs must .* holds nan"),
        ({"costs": [[-np.inf, 0]] * 2}, "costs must .* holds -inf"),
        ({"costs": [[2**62, 0]] * 2}, "costs holds an integer of size 4611686018427387904"),
        ({"costs": [[0, 0], [np.inf, np.inf]]}, "every label at node 1"),
        ({"costs": [["a", "b"]] * 2}, "costs must hold finite numbers"),
        ({"edges": [[0, 2]]}, "edges names node 2"),
        ({"weights": -1}, "weights holds -1"),
        ({"weights": [1, 2]}, "weights has shape"),
        ({"weights": [1, 2, 3], "edges": None}, "weights has shape"),
        ({"neighbours": 8}, "neighbours is for lattices"),
        ({"start": [0, 4]}, "start names label 4"),
        ({"start": [0]}, "start has shape"),
        ({"start": [0.5, 1]}, "start must hold integers"),
        ({"method": "icm"}, "method must be one of"),
        ({"iterations": 0}, "iterations must be"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        minimize(**{"costs": np.zeros((2, 4)), "edges": [[0, 1]]} | options)
