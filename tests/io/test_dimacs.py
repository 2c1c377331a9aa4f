import csv

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from segcut.io import read_dimacs

SAMPLE = "c a path\np max 3 2\nn 1 s\nn 3 t\na 1 2 5\na 2 3 7\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "graph.max").write_bytes(text.encode())
        return read_dimacs(tmp_path / "graph.max")

    return read


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        SAMPLE.upper().strip(),
        "\ufeff" + SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace(" ", "\t").replace("\n", " \n\n  "),
        SAMPLE.replace("\n", " c 1.5\ncomment é\n"),
        SAMPLE.replace("n 3 t\n", "") + "n 3 t",
    ],
)
def test_spellings(read, text):
    problem = read(text)
    assert (problem.nodes, problem.source, problem.sink) == (3, 0, 2)
    assert problem.arcs.tolist() == [[0, 1], [1, 2]]
    assert problem.capacity.tolist() == [5, 7]
    assert problem.capacity.dtype == np.int64


@pytest.mark.parametrize("capacity", [0.25, 1e-9, 2**63 - 1])
def test_capacities_are_exact(read, capacity):
    assert read(SAMPLE.replace("7", str(capacity))).capacity.tolist() == [5, capacity]


def test_no_arcs(read):
    assert read("p max 2 0\nn 1 s\nn 2 t").arcs.shape == (0, 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("a 2 3", "a 2 4", "line 6.*from 1 to 3"),
        ("a 1 2", "a 0 2", "line 5.*from 1 to 3"),
        ("a 1 2", "a 1.5 2", "line 5.*expected"),
        ("a 1 2", "ab 1 2", "line 5.*expected"),
        ("7", "-7", "line 6.*negative"),
        ("7", str(2**63), "line 6.*64-bit"),
        ("7", "1e999", "line 6.*64-bit"),
        ("7", "nan", "line 6.*expected"),
        ("7", "7,5", "line 6.*expected"),
        ("7", "7 8", "line 6.*expected"),
        (" 7\n", "", "line 6.*expected"),
        ("a 2 3 7", "", "promises 2 arcs, but there are 1; is it truncated"),
        ("max 3 2", "max 3 1", "promises 1 arcs, but there are 2"),
        ("max 3", "max 500000001", "line 2.*500 million"),
        ("max", "min", "line 2.*expected"),
        ("p max 3 2", "", "no line 'p max"),
        ("n 3 t", "", "no line 'n ID t'"),
        ("n 3 t", "n 3 s", "line 4.*already"),
        ("n 3 t", "n 1 t", "line 4.*also the source"),
        ("n 3 t", "n 9 t", "line 4.*from 1 to 3"),
    ],
)
def test_faults(read, old, new, message):
    with pytest.raises(ValueError, match=rf"graph\.max.*{message}"):
        read(SAMPLE.replace(old, new))


def test_missing_file(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.max"):
        read_dimacs(tmp_path / "absent.max")


def test_published_problems_have_their_known_flows(data):
    for row in csv.DictReader((data / "dimacs/flows.csv").read_text().splitlines()):
        problem = read_dimacs(data / "dimacs" / row["file"])
        assert (problem.nodes, len(problem.arcs)) == (int(row["nodes"]), int(row["arcs"]))
        graph = csr_array((problem.capacity, problem.arcs.T), shape=(problem.nodes,) * 2)
        if problem.nodes <= 1000:
            flow = maximum_flow(graph, problem.source, problem.sink)
            assert flow.flow_value == int(row["flow_scipy"])
