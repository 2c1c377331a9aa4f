import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from segcut import flow
from segcut._pixels import as_pixels
from segcut.features.distance import barrier_distance, changes, geodesic_distance


@pytest.mark.parametrize("shape", [(9, 12), (1, 7), (7, 1), (4, 5, 6)])
def test_geodesic_distance_approaches_dijkstra_from_above(shape):
    costs = [step + 1 for step in changes(np.random.default_rng(0).random((*shape, 2)) / 2)]
    weights = np.concatenate([cost.ravel() for cost in reversed(costs)])
    size = int(np.prod(shape))
    graph = sparse.csr_array(
        (weights, tuple(flow.lattice_edges(shape).T.astype("i4"))), (size, size)
    )
    start = np.full(shape, np.inf)
    start.flat[size // 2] = 0
    expected = dijkstra(graph, directed=False, indices=size // 2).reshape(shape)
    distance = geodesic_distance(start, costs)
    assert np.all((distance >= 0.9999 * expected) & (distance <= 1.1 * expected))
    assert geodesic_distance(distance, costs) == pytest.approx(expected, rel=1e-5)


def test_a_barrier_is_the_range_on_the_best_path():
    image = np.array([[10, 30, 10, 30, 90, 20], [10, 99, 99, 99, 50, 20]], np.uint8)
    start = np.zeros(image.shape, bool)
    start[0, 0] = True
    assert barrier_distance(as_pixels(image), start)[0].tolist() == [0, 20, 20, 20, 80, 80]
