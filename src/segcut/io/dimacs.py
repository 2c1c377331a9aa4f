"""Reading maximum-flow problems in the DIMACS format."""

import re
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

MAX_NODES = 500_000_000

# The text starts with a newline, so each pattern can: that is much faster to search for than "^".
_LINE = re.compile(r"\n[ \t]*(\S.*)")
_HEADER_LINE = re.compile(r"\n[ \t]*([^a\s].*)")
_REAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ARC = re.compile(rf"a\s+([-+]?\d+)\s+([-+]?\d+)\s+({_REAL})\s*", re.ASCII)


@dataclass(frozen=True, eq=False)
class FlowProblem:
    """A directed graph with a source and a sink. Nodes are numbered from zero.

    Attributes
    ----------
    nodes, source, sink : int
    arcs : (m, 2) int64 array
        Tail and head, in the file's order.
    capacity : (m,) array
        int64, or float64 if the file writes any capacity with a point or an exponent.
    """

    nodes: int
    source: int
    sink: int
    arcs: np.ndarray
    capacity: np.ndarray


def read_dimacs(path: str | PathLike[str]) -> FlowProblem:
    """Read a file of ``p max NODES ARCS``, ``n ID s``, ``n ID t`` and ``a FROM TO CAPACITY`` lines.

    Raises
    ------
    ValueError
        With the name of the file and, where one is at fault, the line.
    """
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
        # No keyword or number has a "c" in it, so one starts a comment wherever it stands.
        return _parse(re.sub("c.*", "", "\n" + text.lower()))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"cannot read {path}: {cause}") from error


def _parse(text: str) -> FlowProblem:
    nodes, promised, source, sink = _parse_header(text)
    text = _HEADER_LINE.sub("\n", text)
    arcs, capacity = _parse_arcs(text, nodes)
    if len(arcs) != promised:
        hint = "; is it truncated?" if len(arcs) < promised else ""
        raise ValueError(f"the 'p' line promises {promised} arcs, but there are {len(arcs)}{hint}")
    return FlowProblem(nodes, source - 1, sink - 1, arcs - 1, capacity)


def _parse_header(text: str) -> tuple[int, int, int, int]:
    """The numbers of nodes and arcs, and the one-based source and sink."""
    lines: dict[str, re.Match[str]] = {}
    for line in _HEADER_LINE.finditer(text):
        match line[1].split():
            case ["p", "max", n, m] if n.isdecimal() and m.isdecimal():
                kind = "p max NODES ARCS"
            case ["n", node, "s" | "t" as terminal] if node.isdecimal():
                kind = f"n ID {terminal}"
            case _:
                raise _fault(line, "expected 'p max NODES ARCS', 'n ID s', 'n ID t' or an arc")
        if lines.setdefault(kind, line) is not line:
            raise _fault(line, f"there is already a line '{kind}'")
    try:
        problem, *terminals = (lines[kind] for kind in ("p max NODES ARCS", "n ID s", "n ID t"))
    except KeyError as missing:
        raise ValueError(f"there is no line {missing}") from None

    nodes, arcs = map(int, problem[1].split()[2:])
    if nodes > MAX_NODES:
        raise _fault(problem, f"the limit is {MAX_NODES // 10**6} million nodes")
    source, sink = (int(line[1].split()[1]) for line in terminals)
    for line, terminal_id in zip(terminals, (source, sink), strict=True):
        if not 1 <= terminal_id <= nodes:
            raise _fault(line, f"node ids run from 1 to {nodes}")
    if source == sink:
        raise _fault(terminals[1], "the sink is also the source")
    return nodes, arcs, source, sink


def _parse_arcs(text: str, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """One-based arcs and their capacities, from a text of only arcs and blank lines."""
    if text.isspace():
        return np.empty((0, 2), np.int64), np.empty(0, np.int64)
    number = np.float64 if "." in text or "e" in text else np.int64
    row = np.dtype([("kind", "U2"), ("ends", np.int64, 2), ("capacity", number)])
    try:
        table = np.loadtxt(StringIO(text), row, comments=None, ndmin=1)
    except ValueError:
        _check_lines(text, nodes)
        raise
    arcs, capacity = table["ends"], table["capacity"].copy()
    sound = (table["kind"] == "a") & ((arcs >= 1) & (arcs <= nodes)).all(axis=1)
    sound &= (capacity >= 0) & (capacity < 2**63)
    if not sound.all():
        _check_lines(text, nodes, start=int(sound.argmin()))
    return arcs, capacity


def _check_lines(text: str, nodes: int, start: int = 0) -> None:
    """Raise for the first faulty arc. This is slow, and runs only when there is one."""
    for line in islice(_LINE.finditer(text), start, None):
        if not (arc := _ARC.fullmatch(line[1])):
            raise _fault(line, "expected 'a FROM TO CAPACITY'")
        if not (1 <= int(arc[1]) <= nodes and 1 <= int(arc[2]) <= nodes):
            raise _fault(line, f"node ids run from 1 to {nodes}")
        capacity = int(arc[3]) if arc[3].isdecimal() else float(arc[3])
        if capacity < 0:
            raise _fault(line, "the capacity is negative")
        if capacity >= 2**63:
            raise _fault(line, "the capacity does not fit in a 64-bit integer")


def _fault(line: re.Match[str], problem: str) -> ValueError:
    number = line.string.count("\n", 0, line.start(1))
    return ValueError(f"line {number}, {line[1].strip()[:60]!r}: {problem}")
