"""Everything around the network, which a stand-in replaces. tests_learned has the real one."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import segcut
from segcut.batch.job import Job
from segcut.batch.review import reviewing
from segcut.cli import main
from segcut.editor import Item
from segcut.editor.workspace import Workspace
from segcut.learned import _loading, sam

BOX, OTHER = (20, 20, 180, 100), "someone/else"
LEFT, RIGHT = np.zeros((2, 120, 200), bool)
LEFT[30:90, 30:90] = RIGHT[40:80, 120:170] = True
PHOTO = np.random.default_rng(0).integers(10, 40, (120, 200, 3), np.uint8)
PHOTO[LEFT | RIGHT] += 180


class StandIn:
    """It finds, blurred, the bright blobs that are clicked, or else the first one in the box.

    It ignores clicks on the background.
    """

    side, is_on_cpu = 256, True

    def __init__(self):
        self.loaded, self.encoded = [], 0

    def encode(self, picture):
        assert (picture.shape, picture.dtype) == ((256, 256, 3), np.uint8)
        self.encoded += 1
        return ndimage.label(picture.max(axis=-1) > 110)[0]

    def decode(self, blobs, points, kinds, previous=None):
        places = np.rint(points).astype(int).clip(0, 255)
        chosen = [blobs[y, x] for (x, y), kind in zip(places, kinds, strict=True) if kind == 1]
        if kinds[0] == 2:
            (x0, y0), (x1, y1) = places[:2]
            chosen += [blob for blob in np.unique(blobs[y0:y1, x0:x1]) if blob][:1]
        cover = (np.isin(blobs, chosen) & (blobs > 0)).reshape(64, 4, 64, 4).mean(axis=(1, 3))
        return ndimage.gaussian_filter(16 * cover - 8, 1).astype(np.float32)


@pytest.fixture
def network(monkeypatch, tmp_path):
    stand_in = StandIn()
    monkeypatch.setattr(sam, "SamNetwork", lambda name: stand_in.loaded.append(name) or stand_in)
    monkeypatch.setattr(sam, "_embeddings", {})
    monkeypatch.chdir(tmp_path)
    sam.network_for.cache_clear()
    yield stand_in
    sam.network_for.cache_clear()


def off_by(mask, truth):
    return np.count_nonzero(mask != truth) / np.count_nonzero(truth)


def seeds_at(*clicks):
    seeds = np.zeros(LEFT.shape, np.uint8)
    for x, y, label in clicks:
        seeds[y, x] = label
    return seeds


def command(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(arguments))
    return stop.value.code


def test_the_cut_moves_the_networks_outline_to_the_edges(network):
    alone = sam.object_probability(PHOTO, BOX) > 0.5
    assert off_by(segcut.segment(PHOTO, BOX, model="sam2").mask, LEFT) < off_by(alone, LEFT) < 0.1
    assert (network.loaded, network.encoded) == (["facebook/sam2.1-hiera-tiny"], 1)


@pytest.mark.parametrize(
    "image", [PHOTO[..., 0], PHOTO[..., :2], PHOTO.astype(np.uint16) * 13, np.tile(PHOTO, 3)]
)
def test_any_type_and_number_of_channels(network, image):
    assert off_by(segcut.segment(image, BOX, model="sam2").mask, LEFT) < 0.02


def test_seeds_hold_where_the_network_ignores_them(network):
    seeds = seeds_at((60, 60, 1), (140, 60, 2), (5, 5, 2))
    mask = segcut.segment(PHOTO, BOX, seeds=seeds, model="sam2").mask
    assert np.array_equal(mask[seeds > 0], seeds[seeds > 0] == 2)


def test_the_box_confines_the_object(network):
    assert not segcut.segment(PHOTO, (20, 20, 70, 100), model="sam2").mask[:, 70:].any()


def test_a_prior_or_no_prompt_gives_the_network_a_box(network):
    assert off_by(segcut.segment(PHOTO, prior=RIGHT[::4, ::4], model="sam2").mask, RIGHT) < 0.02
    assert off_by(segcut.segment(PHOTO[:, :110], model="sam2").mask, LEFT[:, :110]) < 0.02
    assert segcut.segment(np.zeros((9, 9)), (1, 1, 5, 5), model="sam2").status == "empty"


def test_several_objects_share_an_encoding(network):
    labels = segcut.segment(
        PHOTO, BOX, seeds=seeds_at((60, 60, 2), (140, 60, 3)), model="sam2"
    ).labels
    assert max(off_by(labels == 2, LEFT), off_by(labels == 3, RIGHT)) < 0.02
    assert network.encoded == 1


def test_a_small_object_in_a_large_photograph_is_seen_in_a_crop(network):
    image, seeds = np.zeros((2, 1500, 4000), np.uint8)
    image[700:800, 2900:3000], seeds[750, 2950] = 200, 2
    for prompt in {"box": (2880, 680, 3020, 820)}, {"seeds": seeds}:
        assert off_by(segcut.segment(image, **prompt, model="sam2").mask, image > 0) < 0.01
    assert network.encoded == 2  # One crop for both, and the whole image for the click.


def test_a_large_object_is_cut_on_blocks_and_sharpened(network):
    truth = np.zeros((700, 900), bool)
    truth[203:511, 301:655] = True
    mask = segcut.segment(truth * np.uint8(200), (280, 180, 680, 540), model="sam2").mask
    assert off_by(mask, truth) < 0.001


def test_a_view_holds_its_window():
    random = np.random.default_rng(0)
    for _ in range(500):
        shape = tuple(random.integers(1, 9000, 2).tolist())
        starts, length = random.integers(0, shape), int(2 ** random.uniform(0, 12))
        window = tuple(map(slice, starts, np.minimum(starts + length, shape)))
        for own, view, size in zip(window, sam.view_of(window, shape), shape, strict=True):
            assert 0 <= view.start <= own.start < own.stop <= view.stop <= size


def test_a_stroke_changes_only_what_it_touches_even_if_the_network_ignores_it(network):
    selection = segcut.Selection(PHOTO, model="sam2")
    first = selection.set_box(BOX).mask
    both = selection.add_stroke([(130, 60), (160, 60)]).mask
    assert np.array_equal(both[:, :105], first[:, :105])
    assert off_by(both, LEFT | RIGHT) < 0.02
    assert off_by(selection.add_stroke([(40, 60), (80, 60)], 1).mask, RIGHT) < 0.02
    assert np.array_equal(selection.undo().mask, both)
    selection.undo()
    assert off_by(selection.add_stroke([(140, 50)], 3).labels == 3, RIGHT) < 0.02
    assert network.encoded == 1


def saved(model, path="s.json"):
    selection = segcut.Selection(PHOTO, model=model)
    selection.set_box(BOX)
    selection.save(path)
    sam.network_for.cache_clear()
    return selection.mask


@pytest.mark.parametrize(("made", "asked"), [("sam2", None), (OTHER, OTHER), (None, "sam2")])
def test_a_selection_opens_as_it_was_made_without_the_network(network, made, asked):
    mask = saved(made)
    network.loaded.clear()
    replayed = segcut.Selection.load("s.json", PHOTO, model=asked)
    assert (replayed.model, network.loaded) == (made, [])
    assert np.array_equal(replayed.mask, mask)


@pytest.mark.parametrize("asked", [None, "sam2"])
def test_a_file_cannot_call_for_a_checkpoint(network, tmp_path, asked):
    saved(OTHER, "photo.png.segcut.json")
    Image.fromarray(PHOTO).save("photo.png")
    network.loaded.clear()
    item = Item(tmp_path / "photo.png", work=tmp_path / "photo.png.segcut.json")
    with pytest.raises(ValueError, match=OTHER):
        segcut.Selection.load(item.work, PHOTO, model=asked)
    with pytest.raises(ValueError, match=OTHER):
        Workspace([item], tmp_path, asked).begin(0)
    fresh = Workspace([Item(item.image, work=tmp_path / "new.json")], tmp_path, asked)
    with pytest.raises(ValueError, match=OTHER):
        fresh.document(0).steps_in(item.work.read_bytes())
    assert OTHER not in network.loaded


def test_the_editor_saves_its_model_and_goes_on_with_it(network, tmp_path):
    Image.fromarray(PHOTO).save(path := tmp_path / "photo.png")
    workspace = Workspace([Item(path)], tmp_path, "sam2")
    workspace.update(0, workspace.begin(0)["lease"], 0, [{"box": [[20, 100], [20, 180]]}])
    again = Workspace([Item(path)], tmp_path)
    assert off_by(again.document(0).solve(again.begin(0)["steps"]) == 2, LEFT) < 0.02


def test_a_batch_encodes_once_an_image_and_remembers_its_model(network, tmp_path):
    Image.fromarray(PHOTO).save("a.png")
    boxes = [
        {"id": at, "image_id": 1, "category_id": 1, "bbox": [x, 20, 80, 80]}
        for at, x in enumerate([20, 100])
    ]
    images, categories = [{"id": 1, "file_name": "a.png"}], [{"id": 1, "name": "block"}]
    content = {"images": images, "annotations": boxes, "categories": categories}
    (tmp_path / "in.json").write_text(json.dumps(content))
    runs = [
        segcut.batch.run("in.json", "out.json", images=".", model=model)
        for model in (None, OTHER, OTHER)
    ]
    assert [(run.reused, run.failures) for run in runs] == [(0, []), (0, []), (2, [])]
    assert network.encoded == 1
    job = Job.saved_at(tmp_path / "out.json")
    with pytest.raises(ValueError, match=OTHER), reviewing(job, print):
        pass
    with reviewing(job, print, OTHER) as items:
        assert len(items) == 2


def test_the_cut_command(network):
    Image.fromarray(PHOTO).save("a.png")
    assert not command(
        "cut", "a.png", "--box", "20,20,180,100", "--model", "sam2", "--mask", "m.png"
    )
    assert off_by(segcut.io.read_image("m.png").pixels > 0, LEFT) < 0.02
    assert command("cut", "a.png", "--model", "sam2", "--method", "grabcut") == 2


@pytest.mark.parametrize("model", ["", "sam3", "./missing", 2])
def test_a_bad_name(model):
    with pytest.raises(ValueError, match="model"):
        segcut.segment(PHOTO, BOX, model=model)


def test_a_volume_is_refused():
    with pytest.raises(ValueError, match="volume"):
        segcut.Selection(np.zeros((4, 4, 4)), spacing=(1, 1, 1), model="sam2")


def test_a_missing_extra_stops_a_batch_before_it_starts(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    _loading.load_network.cache_clear()
    Image.fromarray(PHOTO).save(tmp_path / "a.png")
    assert command("batch", str(tmp_path), "-o", str(tmp_path / "out"), "--model", OTHER) == 2
    assert capsys.readouterr().err.count("[learned]") == 1
    assert not (tmp_path / "out").exists()


def test_nothing_imports_torch_without_a_model():
    code = (
        "import sys, segcut.batch.review, segcut.cli, segcut.learned.sam;"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
