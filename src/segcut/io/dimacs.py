"""Reading maximum-flow problems in the DIMACS format."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO, StringIO, TextIOWrapper
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segcut.io.read import reading
from segcut.io.text import read_bytes

MAX_NODES = 500_000_000
_BLOCK = 2**20

# The text starts with a newline, so each pattern can: that is much faster to search for than "^".
_LINE = re.compile(r"\n[ \t]*(\S.*)")
_HEADER_LINE = re.compile(r"\n[ \t]*([^a\s].*)")
_REAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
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
    with reading(path):
        blocks = list(_blocks(read_bytes(Path(path))))
        nodes, promised, source, sink = _parse_header(blocks)
        parts = [_parse_arcs(block, nodes) for block in blocks]
        arcs, capacity = map(np.concatenate, zip(*parts, strict=True))
        if len(arcs) != promised:
            hint = "; is it truncated?" if len(arcs) < promised else ""
            raise ValueError(
                f"the 'p' line promises {promised} arcs, but there are {len(arcs)}{hint}"
            )
    return FlowProblem(nodes, source - 1, sink - 1, arcs, capacity)


class _Block(NamedTuple):
    """Whole lines, each after a newline. Working a block at a time lets Ctrl-C through."""

    lines_before: int
    text: str

    def fault(self, line: re.Match[str], problem: str) -> ValueError:
        number = self.lines_before + line.string.count("\n", 0, line.start(1))
        return ValueError(f"line {number}, {line[1].strip()[:60]!r}: {problem}")


def _blocks(data: bytearray) -> Iterator[_Block]:
    stream, count = TextIOWrapper(BytesIO(data), "utf-8-sig", "replace"), 0
    while text := stream.read(_BLOCK) + stream.readline():
        # No keyword or number has a "c" in it, so one starts a comment wherever it stands.
        yield _Block(count, re.sub("c.*", "", "\n" + text.lower()))
        count += text.count("\n")


def _parse_header(blocks: list[_Block]) -> tuple[int, int, int, int]:
    """The numbers of nodes and arcs, and the one-based source and sink."""
    lines: dict[str, tuple[list[str], Callable[[str], ValueError]]] = {}
    for block in blocks:
        for line in _HEADER_LINE.finditer(block.text):
            words, fault = line[1].split(), partial(block.fault, line)
            match words:
                case ["p", "max", n, m] if n.isdecimal() and m.isdecimal():
                    kind = "p max NODES ARCS"
                case ["n", node, "s" | "t" as terminal] if node.isdecimal():
                    kind = f"n ID {terminal}"
                case _:
                    raise fault("expected 'p max NODES ARCS', 'n ID s', 'n ID t' or an arc")
            if kind in lines:
                raise fault(f"there is already a line '{kind}'")
            lines[kind] = words, fault
    try:
        (problem, blame), *terminals = (lines[k] for k in ("p max NODES ARCS", "n ID s", "n ID t"))
    except KeyError as missing:
        raise ValueError(f"there is no line {missing}") from None

    nodes, arcs = map(int, problem[2:])
    if nodes > MAX_NODES:
        raise blame(f"the limit is {MAX_NODES // 10**6} million nodes")
    for words, blame in terminals:
        if not 1 <= int(words[1]) <= nodes:
            raise blame(f"node ids run from 1 to {nodes}")
    source, sink = (int(words[1]) for words, _ in terminals)
    if source == sink:
        raise blame("the sink is also the source")
    return nodes, arcs, source, sink


def _parse_arcs(block: _Block, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """Zero-based arcs and their capacities."""
    text = _HEADER_LINE.sub("\n", block.text)
    if text.isspace():
        return np.empty((0, 2), np.int64), np.empty(0, np.int64)
    number = np.float64 if "." in text or "e" in text else np.int64
    row = np.dtype([("kind", "U2"), ("ends", np.int64, 2), ("capacity", number)])
    try:
        table = np.loadtxt(StringIO(text), row, comments=None, ndmin=1)
    except ValueError:
        _check_lines(block._replace(text=text), nodes)
        raise
    arcs, capacity = table["ends"], table["capacity"].copy()
    sound = (table["kind"] == "a").all() and 1 <= arcs.min() <= arcs.max() <= nodes
    if not (sound and 0 <= capacity.min() <= capacity.max() < 2**63):
        _check_lines(block._replace(text=text), nodes)
    return arcs - 1, capacity


def _check_lines(block: _Block, nodes: int) -> None:
    """Raise for the first faulty arc. This is slow, and runs only when there is one."""
    for line in _LINE.finditer(block.text):
        if not (arc := _ARC.fullmatch(line[1])):
            raise block.fault(line, "expected 'a FROM TO CAPACITY'")
        if not (1 <= int(arc[1]) <= nodes and 1 <= int(arc[2]) <= nodes):
            raise block.fault(line, f"node ids run from 1 to {nodes}")
        capacity = int(arc[3]) if arc[3].isdecimal() else float(arc[3])
        if capacity < 0:
            raise block.fault(line, "the capacity is negative")
        if capacity >= 2**63:
            raise block.fault(line, "the capacity does not fit in a 64-bit integer")
