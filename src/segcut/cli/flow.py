"""`segcut flow`"""

from pathlib import Path
from typing import Annotated

import typer

from segcut.cli._terminal import JsonFlag, print_result, progress_bar


def flow(
    problem: Annotated[Path, typer.Argument(help="A DIMACS maximum-flow file.")],
    as_json: JsonFlag = False,
) -> None:
    """Print the maximum flow of a DIMACS problem; with --json, also the cut's source side."""
    from segcut import io
    from segcut.flow import cut_between

    graph = io.read_dimacs(problem)
    with progress_bar("Cutting") as progress:
        cut = cut_between(
            graph.source,
            graph.sink,
            graph.arcs,
            graph.capacity,
            nodes=graph.nodes,
            progress=progress,
        )
    facts = {"value": cut.value, "nodes": graph.nodes, "arcs": len(graph.arcs)}
    source_side = (cut.source_side.nonzero()[0] + 1).tolist() if as_json else []
    print_result(as_json, facts | {"source_side": source_side}, str(cut.value))
