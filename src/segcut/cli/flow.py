"""`segcut flow`"""

from pathlib import Path

from segcut.cli._options import JSON, command
from segcut.cli._terminal import print_result, progress_bar


@command("problem", {"Options": (JSON,)})
def flow(problem: Path, *, as_json: bool = False) -> None:
    """Print the maximum flow of a DIMACS problem.

    PROBLEM is a DIMACS maximum-flow file. The JSON also lists the source side of a minimum cut.
    """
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
