import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage import data as samples

import segcut
from segcut.selection import _cuts

BOX = (34, 5, 245, 198)
STROKES = [
    ([(140, 100), (150, 120)], 1),
    ([(60, 170), (80, 185)], 2),
    ([(280, 30)], 2),
    ([(100, 60)], 1),
]


@pytest.fixture(scope="module")
def photo():
    return samples.coffee()[::2, ::2]


@pytest.fixture
def worked(photo):
    """A selection, and its masks from before the first step to after the last."""
    selection = segcut.Selection(photo)
    masks = [selection.mask, selection.set_box(BOX).mask]
    masks += [selection.add_stroke(*stroke).mask for stroke in STROKES]
    return selection, masks


def test_the_first_step_is_segment(photo, worked):
    assert np.array_equal(worked[1][1], segcut.segment(photo, BOX).mask)
    selection = segcut.Selection(photo)
    clicked = selection.add_stroke((140, 70))
    assert np.array_equal(clicked.mask, segcut.segment(photo, seeds=selection.seeds).mask)


def test_a_correction_changes_only_what_it_touches_and_only_to_its_label(worked):
    selection, masks = worked
    for (points, label), before, after in zip(STROKES, masks[1:], masks[2:], strict=False):
        changed = before != after
        assert changed.any()
        assert np.all(after[changed] == (label == 2))
        rows, columns = np.nonzero(changed)
        assert np.hypot(columns - points[0][0], rows - points[0][1]).max() < 110
        assert ndimage.label(changed, np.ones((3, 3)))[1] <= 2
    seeds = selection.seeds
    assert np.array_equal(masks[-1][seeds > 0], seeds[seeds > 0] == 2)


def test_a_stroke_that_agrees_changes_nothing(worked):
    selection, masks = worked
    assert np.array_equal(selection.add_stroke([(2, 100), (2, 150)], 1).mask, masks[-1])


def test_undo_and_redo_are_exact(worked):
    selection, masks = worked
    seeds, energy = selection.seeds, selection.result.energy
    for mask in [*masks[-2::-1], masks[0]]:
        assert np.array_equal(selection.undo().mask, mask)
    assert (selection.can_undo, selection.box, selection.seeds.any()) == (False, None, False)
    for mask in [*masks[1:], masks[-1]]:
        assert np.array_equal(selection.redo().mask, mask)
    assert np.array_equal(selection.seeds, seeds)
    assert selection.result.energy == energy


def test_an_undone_step_leaves_no_trace(photo, worked):
    selection = segcut.Selection(photo)
    selection.set_box(BOX).mask[...] = False
    for stroke in STROKES:
        selection.add_stroke([(5, 5), (290, 190)], 3 - stroke[1], radius=9)
        selection.undo()
        selection.add_stroke(*stroke)
    assert not selection.can_redo
    assert np.array_equal(selection.mask, worked[1][-1])


def test_a_later_stroke_and_a_later_box_win(toy, square):
    selection = segcut.Selection(toy)
    selection.set_box((0, 0, 10, 10))
    selection.add_stroke((30, 20), 1)
    selection.add_stroke((30, 20), 2)
    assert np.array_equal(selection.set_box((15, 5, 45, 35)).mask, square)


def test_a_saved_selection_replays(photo, worked, tmp_path):
    selection, masks = worked
    selection.save(tmp_path / "s.json")
    assert (tmp_path / "s.json").stat().st_size < 10_000
    loaded = segcut.Selection.load(tmp_path / "s.json", photo)
    assert np.array_equal(loaded.mask, masks[-1])
    assert np.array_equal(loaded.undo().mask, masks[-2])


def test_a_stored_file_opens_to_its_pixels_whatever_the_methods_now_give(toy, square, monkeypatch):
    """The file is of version 1, and must never be made anew."""
    boxed = square.copy()
    boxed[10:13, 20:23] = False  # No method of today leaves this notch.
    final = boxed.astype(np.uint8) + 1
    final[33:36, 4:12] = 3

    with monkeypatch.context() as patch:
        patch.setattr(_cuts, "from_prompt", None)
        selection = segcut.Selection.load(Path(__file__).with_name("version_1.segcut.json"), toy)
        assert np.array_equal(selection.labels, final)
        assert (selection.box, selection.erased) == (np.s_[5:35, 15:45], [1])
        assert np.unique(selection.seeds).tolist() == [0, 3]
        selection.replay(selection.steps[:1])
        assert np.array_equal(selection.mask, boxed)
        for _ in range(4):
            selection.redo()
        assert np.array_equal(selection.labels, final)
    assert np.array_equal(selection.add_stroke([(21, 11)], radius=1).labels == 2, square)


def test_a_notebook_shows_a_small_overlay(toy):
    selection = segcut.Selection(toy.repeat(30, axis=0).repeat(30, axis=1))
    selection.set_box((450, 150, 1350, 1050))
    shown = np.array(Image.open(io.BytesIO(selection._repr_png_())))
    assert shown.shape == (400, 600, 3)
    assert np.array_equal(shown[200, 300], toy[20, 30])
    assert np.all(shown[0, 0] < toy[0, 0])


VERSION_1 = {
    "format": "segcut-selection",
    "version": 1,
    "shape": [40, 60],
    "spacing": [1.0, 1.0],
    "steps": [
        {"box": [[5, 35], [15, 45]]},
        {"stroke": {"points": [[22.0, 20.0], [30.0, 20.0]], "label": 2, "radius": 1.0}},
    ],
}


def with_result(**damage):
    result = {"window": [[0, 2], [0, 2]], "add": [1], "lengths": [4], "terms": {}}
    return json.dumps(VERSION_1 | {"steps": [{"find": {}, "result": result | damage}]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_steps_with_no_result_are_solved(encoding, toy, square, tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(VERSION_1, indent=2), encoding)
    selection = segcut.Selection.load(tmp_path / "s.json", toy)
    assert np.array_equal(selection.mask, square)
    assert selection.box == np.s_[5:35, 15:45]
    assert np.flatnonzero(selection.seeds[20]).tolist() == list(range(21, 32))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not JSON"),
        ("[]", "not a segcut selection"),
        (json.dumps(VERSION_1 | {"version": 2}), "version 2"),
        (json.dumps(VERSION_1 | {"shape": [60, 40]}), r"\(60, 40\), not \(40, 60\)"),
        (json.dumps(VERSION_1 | {"steps": [{"lasso": 1}]}), "damaged"),
        (json.dumps(VERSION_1 | {"steps": 3}), "damaged"),
        (with_result(lengths=[5]), "damaged"),
        (with_result(window=[[0, 2], [59, 61]]), "damaged"),
        (with_result(add=[-1]), "does not follow"),
    ],
)
def test_unusable_files_are_named(text, message, toy, tmp_path):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(ValueError, match=rf"s\.json.*{message}"):
        segcut.Selection.load(tmp_path / "s.json", toy)


@pytest.mark.parametrize(
    ("stroke", "message"),
    [
        ({"points": []}, "points must be"),
        ({"points": [(1, 2, 3)]}, "points must be"),
        ({"points": [(np.nan, 2)]}, "points must be finite"),
        ({"points": [(-50, 2)]}, "outside the image"),
        ({"points": [(1, 2)], "label": 0}, "label must be"),
        ({"points": [(1, 2)], "radius": -1}, "radius must be"),
    ],
)
def test_a_bad_stroke_is_refused_and_nothing_is_lost(stroke, message, toy, square):
    selection = segcut.Selection(toy)
    selection.set_box((15, 5, 45, 35))
    with pytest.raises(ValueError, match=message):
        selection.add_stroke(**stroke)
    assert np.array_equal(selection.mask, square)
    assert not selection.undo().mask.any()


def test_probabilities_are_not_taken_for_a_mask(toy, square):
    with pytest.raises(ValueError, match="mask must hold"):
        segcut.Selection(toy).set_mask(0.1 + 0.8 * square)


def test_a_volume(tmp_path):
    volume = np.zeros((10, 40, 40), np.uint8)
    volume[3:7, 8:18, 8:32] = volume[3:7, 24:32, 8:32] = 200
    selection = segcut.Selection(volume, spacing=(3, 1, 1))
    assert selection.set_box(np.s_[2:8, 5:35, 5:35]).mask.sum() == 4 * 18 * 24
    assert selection.add_stroke([(5, 28, 12), (5, 28, 28)], 1, radius=1).mask.sum() == 4 * 10 * 24
    selection.save(tmp_path / "s.json")
    assert np.array_equal(segcut.Selection.load(tmp_path / "s.json", volume).mask, selection.mask)


@pytest.mark.parametrize("click", [(130, 50), (103, 50), (157, 77)])
def test_a_click_anywhere_on_a_plain_part_removes_all_of_it(click):
    image = np.random.default_rng(0).integers(0, 20, (100, 180, 3), dtype=np.uint8)
    image[20:80, 20:100, 0] += 200
    image[20:80, 100:160, 1] += 200
    selection = segcut.Selection(image)
    assert selection.set_box((14, 14, 166, 86)).mask.sum() == 60 * 140
    assert np.array_equal(selection.add_stroke([click], 1).mask, image[..., 0] > 100)


def test_erasing_a_stroke_is_as_if_it_had_never_been_drawn(photo, worked):
    selection, masks = worked
    without = segcut.Selection(photo)
    without.set_box(BOX)
    for stroke in STROKES[1:]:
        without.add_stroke(*stroke)
    assert np.array_equal(selection.erase([(5, 5)]).mask, masks[-1])
    assert np.array_equal(selection.erase([(135, 112), (155, 108)]).mask, without.mask)
    assert np.array_equal(selection.seeds, without.seeds)
    assert np.array_equal(selection.undo().mask, masks[-1])


@pytest.mark.parametrize(("name", "usual"), [("one-cut", 6), ("grabcut", 25)])
def test_another_method_cuts_on_all_the_prompts(photo, worked, name, usual):
    selection, masks = worked
    selection.set_method(name, smoothness=2)
    selection.add_stroke([(200, 20)], 1)
    method = getattr(segcut, name.replace("-", "_"))
    expected = method(photo, BOX, seeds=selection.seeds, smoothness=2 * usual)
    assert np.array_equal(selection.mask, expected.mask)
    selection.undo()
    assert np.array_equal(selection.set_method().mask, masks[-1])


def test_smoothness_reaches_segment(photo):
    selection = segcut.Selection(photo)
    usual = selection.set_box(BOX).mask
    rough = selection.set_method(smoothness=0.1).mask
    assert np.array_equal(rough, segcut.segment(photo, BOX, smoothness=0.1).mask)
    assert not np.array_equal(rough, usual)


def test_every_kind_of_step_is_saved(toy, square, tmp_path):
    selection = segcut.Selection(toy)
    assert np.array_equal(selection.find_object().mask, square)
    assert np.array_equal(selection.set_mask(~square).mask, ~square)
    assert selection.add_stroke([(30, 20)]).mask.all()
    selection.erase([(30, 20)])
    selection.set_method("grabcut")
    selection.save(tmp_path / "s.json")
    loaded = segcut.Selection.load(tmp_path / "s.json", toy)
    assert loaded.steps == selection.steps
    assert np.array_equal(loaded.mask, ~square)


def test_replay_solves_only_what_is_new_and_can_be_cancelled(worked):
    selection, masks = worked
    steps = selection.steps

    def refuse(fraction):
        raise InterruptedError

    for count in 2, 0, 5, 3:
        selection.replay(steps[:count], progress=refuse)
        assert np.array_equal(selection.mask, masks[count])
    with pytest.raises(InterruptedError):
        selection.replay([*steps[:2], steps[4]], progress=refuse)
    assert selection.steps == steps[:2]
