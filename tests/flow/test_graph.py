import copy
import csv
import itertools
import pickle
import signal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.extending import is_jitted
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from segcut import flow, io
from segcut.flow import _discharge, _edge_kernels, _indexing, _passes, _search


def cost(side, source, sink, edges, forward, backward):
    """The capacity of a cut, in exact arithmetic."""
    paid = [t if on else s for on, s, t in zip(side, source, sink, strict=True)]
    for (tail, head), there, back in zip(edges, forward, backward, strict=True):
        if side[tail] != side[head]:
            paid.append(there if side[tail] else back)
    return np.inf if np.inf in paid else sum(map(Fraction, paid))


def enumerate_cuts(source, *rest):
    """The least value, and the union of the source sides that have it."""
    sides = list(itertools.product([False, True], repeat=len(source)))
    costs = [cost(side, source, *rest) for side in sides]
    least = min(costs)
    return least, np.any([s for s, c in zip(sides, costs, strict=True) if c == least], axis=0)


def scipy_cut(source, sink, edges, forward, backward):
    """SciPy's flow value, and the nodes that cannot reach the sink afterwards."""
    n = len(source)
    tails = np.r_[edges[:, 0], edges[:, 1], np.full(n, n), np.arange(n)]
    heads = np.r_[edges[:, 1], edges[:, 0], np.arange(n), np.full(n, n + 1)]
    values = np.r_[forward, backward, source, sink].astype(np.int32)
    matrix = sparse.csr_array((values, (tails, heads)), shape=(n + 2, n + 2))
    result = maximum_flow(matrix, n, n + 1)
    reaching = breadth_first_order(((matrix - result.flow) > 0).T, n + 1, return_predecessors=False)
    return result.flow_value, ~np.isin(np.arange(n), reaching)


def small_graphs(capacity):
    @st.composite
    def build(draw):
        n, m = draw(st.integers(1, 6)), draw(st.integers(0, 12))

        def several(values, count):
            return draw(st.lists(values, min_size=count, max_size=count))

        edges = several(st.tuples(st.integers(0, n - 1), st.integers(0, n - 1)), m)
        return (
            several(capacity, n),
            several(capacity, n),
            edges,
            *(several(capacity, m) for _ in "fb"),
        )

    return build()


def random_graph(seed, shape=None, neighbours=None, strays=0):
    rng = np.random.default_rng(seed)
    n = int(np.prod(shape)) if shape else int(rng.integers(50, 2000))
    edges = rng.integers(n, size=(strays if shape else int(n * rng.uniform(0.7, 5)), 2))
    if shape:
        grid = flow.lattice_edges(shape, neighbours)
        edges = rng.permutation(np.r_[edges, grid, grid[::3, ::-1]])
    terminals = rng.integers(0, 30, (2, n)) * (rng.random((2, n)) < rng.uniform(0.05, 1))
    return *terminals, edges, *rng.integers(0, rng.integers(2, 20), (2, len(edges)))


@given(small_graphs(st.integers(0, 4) | st.sampled_from([2**40, 2**55 + 1])))
def test_integers_agree_with_enumeration_and_ties_go_to_the_source(graph):
    value, side = enumerate_cuts(*graph)
    cut = flow.min_cut(*graph)
    assert cut.value == value
    assert isinstance(cut.value, int)
    assert cut.source_side.tolist() == side.tolist()


@given(small_graphs(st.sampled_from([0.0, 0.1, 0.3, 1.0, 2.5, 1e-9, 3e-9, 1e9, 7e8, np.inf])))
def test_floats_of_any_size_and_infinities_agree_with_enumeration(graph):
    value, _ = enumerate_cuts(*graph)
    if value == np.inf:
        with pytest.raises(ValueError, match="contradict"):
            flow.min_cut(*graph)
        return
    cut = flow.min_cut(*graph)
    assert cut.value == pytest.approx(float(value), rel=1e-9, abs=0)
    assert float(cost(cut.source_side, *graph)) == pytest.approx(cut.value, rel=1e-12, abs=0)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    "layout", [(), ((30, 40), 4), ((25, 25), 8, 60), ((8, 9, 10), 6, 10), ((700,), 2)]
)
def test_larger_graphs_agree_with_scipy(seed, layout):
    graph = random_graph(seed, *layout)
    value, side = scipy_cut(*graph)
    cut = flow.min_cut(*graph)
    assert cut.value == value
    assert np.array_equal(cut.source_side, side)


@pytest.mark.parametrize("seed", range(5))
def test_float_ties_do_not_depend_on_the_order_of_edges(seed):
    source, sink, edges, forward, backward = random_graph(seed)
    order = np.random.default_rng(seed).permutation(len(edges))
    first = flow.min_cut(source / 10, sink / 10, edges, forward / 10, backward / 10)
    second = flow.min_cut(
        source / 10, sink / 10, edges[order, ::-1], backward[order] / 10, forward[order] / 10
    )
    assert np.array_equal(first.source_side, second.source_side)


@pytest.mark.parametrize("unit", [1, 0.1])
@pytest.mark.parametrize("layout", [(), ((20, 30), 4, 20)])
def test_solving_again_equals_solving_afresh(unit, layout):
    source, sink, edges, forward, backward = random_graph(3, *layout)
    source, sink, rest = source * unit, sink * unit, (edges, forward * unit, backward * unit)
    graph, rng = flow.Graph(source, sink, *rest), np.random.default_rng(0)
    for turn in range(12):
        graph.solve()
        graph = copy.deepcopy(graph) if turn % 2 else pickle.loads(pickle.dumps(graph))
        nodes = rng.choice(len(source), 40, replace=False)
        source[nodes], sink[nodes] = rng.integers(0, 10 ** (turn % 4 + 1), (2, 40)) * unit
        graph.set_terminals(source[nodes], sink[nodes], nodes=nodes)
        warm, cold = graph.solve(), flow.min_cut(source, sink, *rest)
        assert warm.value == cold.value
        assert np.array_equal(warm.source_side, cold.source_side)


def test_new_terminals_may_change_type_and_outgrow_the_graph():
    graph = flow.Graph([5, 0], [0, 5], [[0, 1]], [3])
    graph.set_terminals([0.5, 0], [0, np.inf])
    assert graph.solve().value == 0.5
    graph = flow.Graph([1, 0], [0, 2], [[0, 1]], [np.inf])
    graph.set_terminals([1e6, 0], [0, 2e6])
    assert graph.solve().value == 1e6


def test_a_refused_change_leaves_the_graph_as_it_was():
    graph = flow.Graph([5, 0], [0, 5], [[0, 1]], [3])
    with pytest.raises(ValueError, match="contradict"):
        graph.set_terminals([np.inf, 0], [np.inf, 0])
    assert graph.solve().value == 3


def test_a_graph_is_independent_of_its_inputs():
    source, capacity = np.array([5, 0]), np.array([3])
    graph = flow.Graph(source, [0, 5], [[0, 1]], capacity)
    capacity[0] = 1
    graph.set_terminals([9], [0], nodes=[0])
    assert (graph.solve().value, source[0]) == (3, 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"capacity": [np.nan]}, "capacity holds nan"),
        ({"capacity": [-1]}, "capacity holds -1"),
        ({"reverse": [1, 2]}, "reverse has shape"),
        ({"capacity": None}, "capacity is needed"),
        ({"capacity": [2**62]}, "capacity adds up"),
        ({"capacity": [2**70]}, "capacity must hold real numbers"),
        ({"edges": [[0, 2]]}, "edges names node 2"),
        ({"edges": [[-1, 0]]}, "edges names node -1"),
        ({"edges": [[0.5, 1]]}, "edges must hold integer"),
        ({"edges": [0, 1]}, "edges must have shape"),
        ({"sink": [1, 2, 3]}, "sink has shape"),
        ({"source": [[1, 2]]}, "source must hold one capacity a node"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"source": [1, 0], "sink": [0, 1], "edges": [[0, 1]], "capacity": [1]}
    with pytest.raises(ValueError, match=message):
        flow.min_cut(**good | change)


def test_no_nodes_and_no_edges():
    assert flow.min_cut([], [], [], []).value == 0
    cut = flow.min_cut([3, 1], [2, 4], np.empty((0, 2), int), [])
    assert (cut.value, cut.source_side.tolist()) == (3, [True, False])


def test_values_beyond_int64_are_exact():
    assert flow.min_cut([2**62] * 2, [2**62] * 2, [[0, 1]], [1]).value == 2**63


def test_tiny_capacities_count_beside_huge_ones():
    cut = flow.min_cut([2e9, 0, 3e-9, 0], [0, 3e9, 0, 2e-9], [[0, 1], [2, 3]], [1e9, 1e-9])
    assert cut.source_side.tolist() == [True, False, True, False]


def test_directed_arcs_and_sparse_matrices():
    matrix = sparse.csr_array(([1, 0.1, 2], ([0, 1, 0], [1, 0, 2])), shape=(3, 3))
    cut = flow.min_cut([2, 2, 0], [1, 1, 2], matrix)
    assert cut.value == pytest.approx(3.1)
    assert cut.source_side.tolist() == [False, True, False]


@pytest.mark.parametrize("seed", range(5))
def test_cut_between_two_nodes_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    matrix = sparse.csr_array(rng.integers(0, 9, (30, 30), np.int32) * (rng.random((30, 30)) < 0.3))
    for given_matrix in matrix, matrix.astype(float):
        cut = flow.cut_between(3, 7, given_matrix)
        assert cut.value == maximum_flow(matrix, 3, 7).flow_value
        assert cut.value == matrix.toarray()[cut.source_side][:, ~cut.source_side].sum()
        assert cut.source_side[3] > cut.source_side[7]


def test_dimacs_flows(data):
    rows = list(csv.DictReader((data / "dimacs/flows.csv").read_text().splitlines()))
    assert len(rows) == 10
    for row in rows:
        problem = io.read_dimacs(data / "dimacs" / row["file"])
        cut = flow.cut_between(problem.source, problem.sink, problem.arcs, problem.capacity)
        assert cut.value == int(row["flow_scipy"])


def count_reports(*graph):
    """The solver reports after each bounded piece of work, so this measures with no clock."""
    reports = []
    return flow.min_cut(*graph, progress=reports.append), reports


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_long_path_takes_linear_work(shuffled):
    n = 100_000
    order = np.random.default_rng(0).permutation(n) if shuffled else np.arange(n)
    source, sink = np.zeros((2, n), int)
    source[order[::2]], sink[order[-1]] = 1, n
    cut, reports = count_reports(source, sink, np.c_[order[:-1], order[1:]], n)
    assert cut.value == n // 2
    assert len(reports) < 60


def test_many_tiny_flows_take_few_rounds():
    pairs = np.arange(100_000).reshape(-1, 2)
    cut, reports = count_reports(np.tile([10**6, 0], 50_000), np.tile([0, 10**6], 50_000), pairs, 1)
    assert cut.value == 50_000
    assert len(reports) < 100


def test_many_tiny_flows_far_from_their_deficits_take_few_rounds():
    nodes = np.arange(400_000).reshape(-1, 40)
    source, sink = np.zeros((2, *nodes.shape), int)
    source[:, 0] = sink[:, -1] = 10**6
    edges = np.c_[nodes[:, :-1].ravel(), nodes[:, 1:].ravel()]
    cut, reports = count_reports(source.ravel(), sink.ravel(), edges, 1)
    assert cut.value == len(nodes)
    assert len(reports) < 200


def test_progress_rises_to_one_and_can_cancel():
    graph = random_graph(0, (60, 60), 4)
    cut, reports = count_reports(*graph)
    assert reports == sorted(reports)
    assert reports[0] == 0 < reports[-2] < reports[-1] == 1

    def cancel(fraction):
        if fraction:
            raise InterruptedError

    resumable = flow.Graph(*graph)
    with pytest.raises(InterruptedError):
        resumable.solve(progress=cancel)
    assert np.array_equal(resumable.solve().source_side, cut.source_side)


def test_ctrl_c_stops_a_solve_at_its_next_report():
    resumable, reports = flow.Graph(*random_graph(0, (60, 60), 4)), []

    def press_ctrl_c(fraction):
        reports.append(fraction)
        signal.raise_signal(signal.SIGINT)

    # A shell's background jobs start with Ctrl-C ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            resumable.solve(progress=press_ctrl_c)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert reports == [0]
    assert resumable.solve().value == flow.min_cut(*random_graph(0, (60, 60), 4)).value


def test_every_kernel_of_a_solve_lets_other_threads_run():
    # When another thread wakes is up to the system, so this asks the compiler instead.
    modules = _discharge, _edge_kernels, _indexing, _passes, _search
    kernels = [each for module in modules for each in vars(module).values() if is_jitted(each)]
    assert kernels
    assert all(kernel.targetoptions["nogil"] for kernel in kernels)
