"""`segment`, `Selection`, `cutout` and `uncertainty` on odd and wrong input."""

import json
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import segcut
from segcut._pixels import as_pixels
from segcut.features.scale import Cells
from segcut.methods.stages.refine import refine
from tests.hostile.strategies import (
    EXTREMES,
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

JUNK = st.recursive(
    st.sampled_from([*EXTREMES, 1, 2, 0.5, None, True, "", "sam2"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
    max_leaves=4,
)
NO_ARRAY = st.sampled_from([None, 1, "a", [], [[]], [1, 2], [[None]], [["a"]], {}])


def maybe(strategy):
    return st.none() | strategy


def check_seeds_hold(result, marks):
    assert np.isfinite(result.energy)
    assert np.array_equal(result.mask, result.labels > 1)
    if marks is not None:
        assert np.array_equal(result.labels[marks > 0], marks[marks > 0])


@settings(max_examples=100)
@given(st.data(), shapes(), st.sampled_from([2, 2, 5, 63]))
def test_segment(data, shape, highest):
    marks = data.draw(maybe(seeds(shape, highest)))
    result = attempt(
        segcut.segment,
        data.draw(mostly(images(shape), NO_ARRAY)),
        data.draw(maybe(boxes(shape))),
        seeds=marks,
        prior=data.draw(maybe(st.sampled_from([shape, (3, 2)]).flatmap(lambda s: arrays(s, 1)))),
        smoothness=data.draw(numbers(0, 9)),
    )
    if result:
        check_seeds_hold(result, marks)


@settings(max_examples=60)
@given(
    st.data(),
    shapes(3, 9),
    st.tuples(*[mostly(st.floats(0.01, 100), st.sampled_from([0, np.nan]))] * 3),
)
def test_segment_in_a_volume(data, shape, spacing):
    marks = data.draw(seeds(shape, 3))
    result = attempt(
        segcut.segment,
        data.draw(images(shape)),
        data.draw(maybe(st.just(np.s_[1:5, :, 2:]))),
        seeds=marks,
        prior=data.draw(maybe(arrays(shape, 1))),
        spacing=spacing,
    )
    if result:
        check_seeds_hold(result, marks)


@settings(max_examples=60)
@given(st.data(), st.sampled_from([2, 3]), st.integers(1, 9), st.booleans())
def test_sharpening_at_any_block_size(data, axes, size, is_patch):
    """Small images are never shrunk, so the tests above do not reach this."""
    shape = data.draw(st.tuples(*[st.integers(1, 50 // (axes - 1))] * axes))
    pixels = as_pixels(data.draw(arrays((*shape, 3), dtypes=[np.uint8])), (2, 1, 1)[-axes:])
    cells = Cells.of_size(pixels, size)
    cover = data.draw(arrays(cells.grid, 1, [bool]))
    marks = np.ascontiguousarray(data.draw(arrays(shape, 9, [np.uint8])))
    marks = marks * (marks < 3)
    mask = refine(pixels, cells, cover, marks, is_patch=is_patch).mask
    assert np.array_equal(mask[marks > 0], marks[marks > 0] == 2)


def calls(shape):
    """A method of `Selection`, with its arguments and options."""
    point = st.tuples(*(mostly(st.integers(0, side), numbers(-9, 1e6)) for side in shape[::-1]))
    points = mostly(st.lists(point, min_size=1, max_size=3), JUNK)
    brush = st.fixed_dictionaries({"radius": numbers(0, 3)})
    method = mostly(st.sampled_from(["segment", "grabcut", "one-cut"]), JUNK)
    strokes = st.tuples(st.just("add_stroke"), st.tuples(points, counts(1, 4)), brush)
    return st.one_of(
        strokes,
        strokes.map(tuple),
        st.tuples(st.just("erase"), st.tuples(points), brush),
        st.tuples(st.just("set_box"), st.tuples(boxes(shape)), st.just({})),
        st.tuples(st.just("set_mask"), st.tuples(mostly(arrays(shape, 1), NO_ARRAY)), st.just({})),
        st.tuples(st.sampled_from(["find_object", "undo", "redo"]), st.just(()), st.just({})),
        st.tuples(
            st.just("set_method"),
            st.tuples(method),
            st.fixed_dictionaries({"smoothness": numbers(0.1, 9)}),
        ),
    )


@settings(max_examples=50)
@given(st.data(), st.tuples(st.integers(1, 20), st.integers(1, 20)))
def test_any_steps_are_kept_whole_or_leave_no_trace(tmp_path_factory, data, shape):
    image = data.draw(images(shape))
    if not (selection := attempt(segcut.Selection, image)):
        return
    for name, arguments, options in data.draw(st.lists(calls(shape), min_size=3, max_size=8)):
        steps, labels = selection.steps, selection.labels
        if result := attempt(getattr(selection, name), *arguments, **options):
            check_seeds_hold(result, selection.seeds)
        else:
            assert selection.steps == steps
            assert np.array_equal(selection.labels, labels)
    selection.save(path := tmp_path_factory.getbasetemp() / "steps.json")
    loaded = segcut.Selection.load(path, image)
    while selection.can_undo:
        assert np.array_equal(loaded.labels, selection.labels)
        assert np.array_equal(loaded.seeds, selection.seeds)
        assert loaded.undo().energy == selection.undo().energy
    assert not loaded.mask.any()


@pytest.fixture(scope="module")
def stored():
    image = np.arange(80, dtype=np.uint8).reshape(8, 10)
    selection = segcut.Selection(image)
    selection.set_mask(image > 30)
    selection.set_box((2, 2, 8, 6))
    selection.add_stroke([(1, 1), (3, 1)], 3, radius=1)
    selection.erase([(1, 1)])
    selection.set_method("segment", smoothness=2)
    facts = {"format": "segcut-selection", "version": 1, "shape": [8, 10], "spacing": [1, 1]}
    return image, json.dumps(facts | {"model": None, "steps": selection.solved_steps})


def places_in(content):
    """Each container in a JSON value, with each of its keys."""
    if isinstance(content, dict | list):
        for key in content if isinstance(content, dict) else range(min(len(content), 5)):
            yield content, key
            yield from places_in(content[key])


@settings(max_examples=200)
@given(st.data(), JUNK, st.booleans())
def test_a_damaged_file(stored, tmp_path_factory, data, junk, is_removed):
    image, content = stored[0], json.loads(stored[1])
    places = list(places_in(content))
    container, key = places[data.draw(st.integers(0, len(places) - 1))]
    container[key] = junk
    if is_removed:
        del container[key]
    (path := tmp_path_factory.getbasetemp() / "damaged.json").write_text(json.dumps(content))
    if selection := attempt(segcut.Selection.load, path, image):
        assert 1 <= selection.labels.min() <= selection.labels.max() <= 63
    selection = segcut.Selection(image)
    attempt(selection.replay, content.get("steps"))
    selection.replay([])
    assert not selection.mask.any()


@settings(max_examples=150)
@given(st.data(), shapes(), st.booleans(), counts(0, 3))
def test_cutout(data, shape, trim, pad):
    image, mask = (
        data.draw(mostly(images(shape), NO_ARRAY)),
        data.draw(mostly(arrays(shape, 1), NO_ARRAY)),
    )
    background = data.draw(maybe(mostly(st.tuples(*[counts(0, 255)] * 3), NO_ARRAY)))
    rgba = attempt(segcut.cutout, image, mask, trim=trim, pad=pad, background=background)
    if rgba is not None:
        assert rgba.shape[2] == 4
        assert np.isfinite(rgba).all()
        assert trim or rgba.shape[:2] == tuple(np.add(np.shape(mask), 2 * pad))
        assert np.any(mask) or background is not None or not rgba.any()


@given(st.data(), shapes())
def test_uncertainty(data, shape):
    arguments = images(shape), mostly(arrays(shape, 1), NO_ARRAY), maybe(boxes(shape))
    doubt = attempt(segcut.uncertainty, *map(data.draw, arguments))
    assert doubt is None or 0 <= doubt <= 1


def test_too_many_pixels_are_refused_before_memory_is_taken():
    image = np.broadcast_to(np.float32(0), (40_000, 40_000))
    for function in segcut.segment, segcut.cutout, segcut.uncertainty:
        with pytest.raises(ValueError, match="limit is 500,000,000"):
            function(image, np.broadcast_to(True, image.shape))


def corrected_cutout(image):
    selection = segcut.Selection(image)
    selection.set_box((60, 20, 180, 140))
    return segcut.cutout(image, selection.add_stroke([(90, 50), (100, 60)], 1).mask)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_and_forks_agree(toy):
    image = toy.repeat(4, axis=0).repeat(4, axis=1)
    alone = corrected_cutout(image)
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(corrected_cutout, [image] * 8))
    with multiprocessing.get_context("fork").Pool(1) as forks:
        results.append(forks.apply(corrected_cutout, [image]))
    assert all(np.array_equal(result, alone) for result in results)
