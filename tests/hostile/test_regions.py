"""Regions, eigenvectors, clusters, scores, saliency, shapes and stereo on odd and wrong input."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from skimage.measure import label

import segcut
from segcut import features, metrics, spectral
from segcut.features.saliency import saliency_map
from segcut.methods.normalized_cut import AFFINITIES
from tests.hostile.strategies import (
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

few = settings(max_examples=settings().max_examples // 2)
WRONG = st.sampled_from([None, "other", 3, [], {}, ["color", 1]])
ANY_ARRAY = st.integers(1, 4).flatmap(lambda axes: shapes(axes, 5)).flatmap(arrays)
LENGTHS = mostly(st.floats(0.2, 5), st.sampled_from([0, np.nan, 1e-9, 1e9]))
FEATURE_GRIDS = mostly(
    shapes(2, 8).flatmap(images) | shapes(2, 8).flatmap(lambda shape: arrays((*shape, 40))),
    ANY_ARRAY | WRONG,
)
POINTS = mostly(st.tuples(st.integers(1, 60), st.integers(1, 4)).flatmap(arrays), ANY_ARRAY | WRONG)


def choices(*usual):
    return mostly(st.sampled_from(usual), WRONG)


def options(data, **strategies):
    return data.draw(st.fixed_dictionaries({}, optional=strategies))


def scene(data):
    """A shape, an image or volume of that shape, and the option that says which."""
    if data.draw(mostly(st.just(True), st.just(False))):
        shape = data.draw(shapes())
        return shape, data.draw(images(shape)), {}
    shape, spacing = data.draw(shapes(3, 7)), data.draw(st.tuples(LENGTHS, LENGTHS, LENGTHS))
    return shape, data.draw(images(shape)), {"spacing": spacing}


def assert_numbered(labels, shape, first):
    """Labels have no gaps, and appear in order."""
    values, places = np.unique(labels, return_index=True)
    assert labels.shape == shape and np.all(np.diff(places) > 0)
    assert np.array_equal(values, first + np.arange(len(values)))


def assert_cut_out(result, shape, marks=None):
    assert result.mask.shape == shape and not np.isnan(result.energy)
    assert (result.status == "empty") == (not result.mask.any())
    if marks is not None:
        assert result.mask[marks == 2].all() and not result.mask[marks == 1].any()


@st.composite
def graphs(draw, sizes):
    """Random links, a path, a star or nothing; with weights that may span a huge range."""
    size, random = draw(sizes), np.random.default_rng(draw(st.integers(0, 999)))
    nodes, some = (
        np.arange(size),
        random.integers(size, size=(2, draw(st.sampled_from([1, 4])) * size)),
    )
    ends = draw(st.sampled_from([some, (nodes[:-1], nodes[1:]), (nodes * 0, nodes), some[:, :0]]))
    weights = 10.0 ** random.uniform(-draw(st.sampled_from([0, 3, 30, 300])), 0, len(ends[0]))
    half = sparse.coo_array(
        (weights * draw(st.sampled_from([1, 1, 1e-300, 1e300])), ends), (size, size)
    )
    return (half + half.T).asformat(draw(st.sampled_from(["csr", "csc", "coo"])))


AFFINITY = mostly(graphs(st.integers(1, 30)), ANY_ARRAY | WRONG)


@few
@given(st.data())
def test_regions(data):
    shape = data.draw(shapes(2, 40))
    count = data.draw(st.none() | counts(1, 300))
    more = options(data, level=numbers(0, 1)) if count is None else {}
    more |= options(data, features=FEATURE_GRIDS)
    if found := attempt(segcut.regions, data.draw(images(shape)), count, **more):
        assert_numbered(found.labels, shape, 1)
        assert label(found.labels, connectivity=1).max() == found.n_segments
        assert count is None or found.n_segments == min(count, found.labels.size)
        outline = metrics.label_boundaries(found.cut(level=0.25).labels)
        assert np.array_equal(found.boundaries > 0.25, outline)
        assert np.isfinite(found.eigenvectors).all()


@few
@given(st.data())
def test_normalized_cut(data):
    (shape, image, more), count = scene(data), data.draw(counts(1, 6))
    more |= options(
        data,
        method=choices("k-way", "recursive"),
        affinity=choices(*AFFINITIES),
        features=FEATURE_GRIDS,
        max_nodes=counts(1, 300),
    )
    if found := attempt(segcut.normalized_cut, image, count, **more):
        assert_numbered(found.labels, shape, 1)
        assert "max_nodes" in more or found.labels.max() == min(count, found.labels.size)
        assert 0 <= found.energy <= found.labels.max() + 1e-6


@given(st.data())
def test_cluster_pixels(data):
    shape, image, more = scene(data)
    weights = st.dictionaries(st.sampled_from(["color", "position", "texture"]), numbers(0, 3))
    more |= options(data, features=mostly(weights | images(shape), WRONG), iterations=counts(1, 9))
    more |= data.draw(st.sampled_from([{"n_segments": data.draw(counts(1, 40))}, {}]))
    if "n_segments" not in more:
        more |= options(data, bandwidth=numbers(0, 99), method=choices("mean-shift"))
    if found := attempt(segcut.cluster_pixels, image, **more):
        assert_numbered(found.labels, shape, 1)
        assert found.labels.max() <= (more.get("n_segments") or 4096)
        assert 0 <= found.energy < np.inf


@given(POINTS, counts(1, 50), st.none() | numbers(0, 99))
def test_clusters_have_the_means_of_their_points(points, clusters, bandwidth):
    for fit in (
        partial(features.fit_kmeans, clusters=clusters),
        partial(features.fit_mean_shift, bandwidth=bandwidth),
    ):
        if found := attempt(fit, points):
            rows = np.reshape(points, (len(points), -1)).astype(float)
            offsets = [rows[found.labels == k] - mean for k, mean in enumerate(found.means)]
            assert max(np.abs(each.mean(axis=0)).max() for each in offsets) <= 1e-5 * np.ptp(rows)


@given(FEATURE_GRIDS, mostly(st.tuples(counts(1, 9), counts(1, 9)), WRONG), counts(1, 9))
def test_feature_bins(grid, shape, groups):
    if (bins := attempt(features.feature_bins, grid, shape, groups)) is not None:
        assert bins.shape == shape and bins.dtype == np.intp


@given(mostly(AFFINITY, graphs(st.integers(601, 900))), counts(1, 9), st.data())
def test_embedding(affinity, k, data):
    more = options(data, tolerance=numbers(0, 0.1)) | {"iterations": 5}
    if found := attempt(spectral.embedding, affinity, k, **more):
        assert found.vectors.shape == (affinity.shape[0], k) and np.isfinite(found.vectors).all()
        assert np.all(np.diff(np.r_[0, found.values, 2]) > -1e-6)
        weights = sparse.csr_array(affinity.astype(float))
        degrees = weights.sum(axis=1)
        if degrees.min() > 1e-100 * degrees.max():
            scaled = np.sqrt(degrees)[:, None] * found.vectors
            assert np.allclose(scaled.T @ scaled, np.eye(int(k)), atol=1e-4)


@given(AFFINITY, counts(1, 9), choices("k-way", "recursive"))
def test_partitions(affinity, clusters, method):
    if found := attempt(spectral.partition, affinity, clusters, method=method):
        assert_numbered(found.labels, affinity.shape[:1], 0)
        assert found.labels.max() + 1 == min(clusters, affinity.shape[0])
        assert found.ncut == pytest.approx(spectral.ncut_value(affinity, found.labels))
    if found := attempt(spectral.leading_clusters, affinity, clusters):
        assert found.labels.max() < clusters and 0 <= found.ncut <= clusters + 1e-6


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_array])
@pytest.mark.parametrize("index", [-5, 10**9])
def test_a_sparse_matrix_with_a_wild_index(kind, index):
    with pytest.raises(ValueError, match="affinity is a damaged"):
        spectral.embedding(kind(([1.0, 1.0], [index, 0], [0, 1, 2]), shape=(2, 2)), 1)


@given(st.data())
def test_pixel_affinities(data):
    shape, image, more = scene(data)
    strength = attempt(
        spectral.boundary_strength, image, **more, **options(data, blur=numbers(0, 3))
    )
    assert strength is None or (strength.shape == shape and strength.min() >= 0)
    more |= options(data, scale=numbers(0, 99), floor=numbers(0, 1))
    radius = options(data, radius=numbers(1, 4))
    for matrix in (
        attempt(spectral.pixel_affinity, image, **more, **radius),
        attempt(spectral.contour_affinity, data.draw(arrays(shape)), **more, **radius),
        attempt(spectral.superpixel_affinity, image, data.draw(arrays(shape, 5)), **more),
    ):
        assert matrix is None or not ((matrix != matrix.T).nnz or np.any(~(matrix.data >= 0)))


@given(POINTS, counts(1, 20), st.none() | numbers(0, 99))
def test_point_affinities(points, count, scale):
    for affinity in (
        attempt(spectral.gaussian_affinity, points, scale=scale),
        attempt(spectral.neighbour_affinity, points, count, scale=scale),
        attempt(spectral.Nystrom, points, count, scale=scale),
    ):
        if affinity is not None:
            assert spectral.partition(affinity, 3).labels.max() + 1 == min(3, len(points))


@given(st.data())
def test_scores(data):
    shape = data.draw(shapes())
    maps = mostly(arrays(shape, 1), ANY_ARRAY | WRONG)
    ours, people = data.draw(maps), data.draw(maps | st.lists(maps, max_size=3))
    more = options(data, ignore=maps)
    attempt(metrics.box_error, ours, data.draw(maps), box=data.draw(boxes(shape)), **more)
    more |= options(data, beta_squared=numbers(0, 2))
    if scores := attempt(metrics.mask_scores, ours, data.draw(maps), **more):
        assert 0 <= scores.iou <= scores.dice <= 1 and 0 <= scores.f <= 1 + 1e-9
    if scores := attempt(metrics.region_scores, ours, people):
        assert 0 < scores.covering <= 1 and 0 <= scores.pri <= 1 and scores.vi >= 0
        assert metrics.pool_regions([scores]).ods.covering == pytest.approx(scores.covering)
    thresholds = data.draw(counts(1, 4) | st.lists(numbers(0, 1), max_size=3))
    more = options(data, tolerance=numbers(0, 0.3))
    if curve := attempt(metrics.boundary_curve, ours, people, thresholds=thresholds, **more):
        assert all(each.right <= each.marked and each.found <= each.wanted for each in curve)
        assert 0 <= metrics.pool_boundaries([curve]).ods.f <= 1


@given(ANY_ARRAY | WRONG | arrays((3, 5)), numbers(0, 1) | WRONG)
def test_the_small_helpers_of_scores(anything, number):
    for function in metrics.pool_regions, metrics.pool_boundaries:
        assert attempt(function, anything) is None
    attempt(metrics.pool_boundaries, [metrics.Counts(1, 1, 1, 1)], thresholds=anything)
    for function in metrics.label_boundaries, metrics.ucm_strength, metrics.even_thresholds:
        attempt(function, anything)
    if (labels := attempt(metrics.ucm_regions, anything, number)) is not None:
        assert labels.shape == metrics.ucm_strength(anything).shape
    if (f := attempt(metrics.f_measure, number, 0.5)) is not None:
        assert np.all((f >= 0) & (f <= 1))


@few
@given(st.data())
def test_saliency(data):
    shape, image, more = scene(data)
    names = choices("enclosure", "sf", "ft", "hc")
    if (found := attempt(saliency_map, image, data.draw(names), **more)) is not None:
        assert found.shape == shape and 0 <= found.min() <= found.max() <= 1
    more |= options(data, seeds=seeds(shape))
    if data.draw(st.booleans()):
        more |= options(data, features=FEATURE_GRIDS)
    else:
        more |= options(data, saliency=names | shapes().flatmap(arrays), bins=counts(1, 64))
        more |= options(data, smoothness=numbers(0, 9), separation=numbers(0, 2))
    if result := attempt(segcut.salient_object, image, **more):
        assert_cut_out(result, shape, more.get("seeds"))


@few
@given(st.data())
def test_match_shape(data):
    shape = data.draw(shapes(2, 14))
    template = data.draw(mostly(shapes(2, 5).flatmap(partial(arrays, high=1)), ANY_ARRAY | WRONG))
    more = options(
        data,
        flip=choices(True, False),
        scales=numbers(0.3, 3) | st.lists(numbers(0.3, 3), max_size=2),
        rotations=numbers(-400, 400),
        step=counts(1, 3),
        seeds=seeds(shape),
        smoothness=numbers(0, 2),
        separation=numbers(0, 2),
    )
    if result := attempt(segcut.match_shape, data.draw(images(shape)), template, **more):
        assert_cut_out(result, shape, more.get("seeds"))
        assert result.template.shape == shape and result.score >= 0
        assert "seeds" in more or result.score <= 1 + 1e-5  # The empty mask scores 1.


@few
@given(st.data())
def test_stereo_foreground(data):
    shape = data.draw(shapes(2, 30))
    left = data.draw(images(shape))
    right = data.draw(mostly(arrays(left.shape) | st.just(np.roll(left, -2, 1)), ANY_ARRAY))
    more = options(
        data,
        near=mostly(st.tuples(numbers(3, 5), numbers(5, 40)), WRONG),
        far=mostly(st.tuples(numbers(0, 1), numbers(1, 2)), WRONG),
        cost=choices("semi-global", "pixelwise"),
        refine=choices("gmm", "histogram"),
        smoothness=numbers(0, 9),
        separation=numbers(0, 2),
        bins=counts(1, 64),
    )
    if result := attempt(segcut.stereo_foreground, left, right, **more):
        assert_cut_out(result, shape)
        assert 0 <= result.far[0] <= result.far[1] < result.near[0] <= result.near[1]


def every_method(image):
    results = (
        segcut.regions(image),
        segcut.normalized_cut(image, 3),
        segcut.cluster_pixels(image),
        segcut.salient_object(image, "sf"),
        segcut.match_shape(image, np.ones((20, 20))),
        segcut.stereo_foreground(image, np.roll(image, -2, axis=1)),
    )
    leading = spectral.leading_clusters(spectral.pixel_affinity(image), 2, iterations=3)
    return [result.labels.tobytes() for result in (*results, leading)]


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_threads_and_forks_agree(toy):
    expected = every_method(toy)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(every_method, [toy] * 3)) == [expected] * 3
    if "fork" in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(every_method, [toy]).get(60) == expected


def vast(*shape):
    """An array that takes no memory."""
    return np.broadcast_to(np.uint8(1), shape)


@pytest.mark.parametrize(
    ("function", "shapes", "more"),
    [
        (segcut.regions, [(10**5, 10**5)], []),
        (spectral.embedding, [(10**5, 10**5)], [2]),
        (spectral.Nystrom, [(10**9, 3)], []),
        (features.fit_kmeans, [(10**10, 3)], [2]),
        (metrics.boundary_scores, [(10**5, 10**5)] * 2, []),
        (metrics.region_scores, [(10**5, 10**5)] * 2, []),
    ],
)
def test_limits_are_named_at_once(function, shapes, more):
    with pytest.raises(ValueError, match=r"the limit is [\d,]+"):
        function(*(vast(*shape) for shape in shapes), *more)


def test_a_template_scaled_past_the_image_is_never_drawn():
    with pytest.raises(ValueError, match="does not fit"):
        segcut.match_shape(np.zeros((2, 100_000)), np.ones((9, 9)), scales=10_000)


@pytest.mark.parametrize(
    "call",
    [
        segcut.regions,
        segcut.cluster_pixels,
        partial(segcut.normalized_cut, n_segments=3),
        partial(segcut.normalized_cut, n_segments=3, method="recursive"),
        lambda toy, progress: metrics.boundary_curve(
            toy[..., 0], toy[..., 1] > 30, progress=progress
        ),
    ],
)
def test_progress_rises_to_one_and_can_cancel(call, toy):
    told = []
    call(toy, progress=told.append)
    assert told == sorted(told) and told[0] >= 0 and told[-1] == 1
    with pytest.raises(ZeroDivisionError):
        call(toy, progress=lambda _: 1 / 0)
