"""Potts labelling of the stereo pairs, against PyMaxflow's expansion."""

from itertools import islice

import numpy as np
from maxflow import fastmin

from benchmarks.measure import ms, show, timed
from benchmarks.stereo import pairs
from segcut.flow import lattice_edges
from segcut.mrf import labelling_energy, minimize

WEIGHTS = 10, 20, 50
TRUNCATION = 60
MESSAGE_SWEEPS = 30


def matching_costs(pair):
    """The colour difference at each disparity, summed over channels and truncated."""
    left, right = pair.left.astype(int), pair.right.astype(int)
    height, width = left.shape[:2]
    costs = np.full((height, width, pair.greatest + 1), float(TRUNCATION))
    for shift in range(pair.greatest + 1):
        difference = np.abs(left[:, shift:] - right[:, : width - shift]).sum(axis=2)
        costs[:, shift:, shift] = np.minimum(difference, TRUNCATION)
    return costs


def run():
    for method in "expansion", "swap", "trws":  # Keep compilation out of the timings.
        minimize(np.random.default_rng(0).random((20, 20, 3)), method=method)
    against_peer, by_method = [], []
    for pair in islice(pairs(), 2):
        costs = matching_costs(pair)
        against_peer += [(pair.name, weight, *_against_peer(costs, weight)) for weight in WEIGHTS]
        by_method += _by_method(pair, costs, WEIGHTS[1])
    columns = ["Pair", "Weight", "PyMaxflow", "Lattice", "Edge list", "Its energy", "Ours"]
    show("Expansion, Potts, 4 neighbours, each run until no move helps", columns, against_peer)
    columns = ["Pair", "Method", "Time", "Sweeps", "Converged", "Energy", "Above the bound"]
    title = f"Each method at weight {WEIGHTS[1]}; wrong is over one disparity off"
    show(title, [*columns, "Wrong"], by_method)


def _against_peer(costs, weight):
    count = costs.shape[-1]
    peer_seconds, labels = timed(fastmin.aexpansion_grid, costs, weight * (1 - np.eye(count)))
    peer_energy = labelling_energy(labels, costs, None, weight)
    on_lattice, result = timed(minimize, costs, None, weight)
    edges = lattice_edges(costs.shape[:-1])
    on_list, listed = timed(minimize, costs.reshape(-1, count), edges, np.full(len(edges), weight))
    assert listed.energy == result.energy
    times = [f"{ms(seconds)} ({peer_seconds / seconds:.1f}x)" for seconds in (on_lattice, on_list)]
    return (
        ms(peer_seconds),
        *times,
        f"{peer_energy:,.0f}",
        f"{result.energy / peer_energy - 1:+.3%}",
    )


def _by_method(pair, costs, weight):
    limits = {"expansion": 100, "swap": 100, "trws": MESSAGE_SWEEPS, "bp": MESSAGE_SWEEPS}
    runs = {
        method: timed(minimize, costs, None, weight, method, iterations=limit, repeats=1)
        for method, limit in limits.items()
    }
    bound = runs["trws"][1].lower_bound
    for method, (seconds, result) in runs.items():
        wrong = np.mean(np.abs(result.labels - pair.disparity)[pair.scored] > 1)
        effort = ms(seconds), len(result.trace) - 1, "yes" if result.converged else "no"
        scores = f"{result.energy:,.0f}", f"{result.energy / bound - 1:.3%}", f"{wrong:.1%}"
        yield pair.name, method, *effort, *scores
    yield pair.name, "lower bound", "", "", "", f"{bound:,.0f}", "", ""
