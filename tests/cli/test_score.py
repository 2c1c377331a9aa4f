import json
import sys
from pathlib import Path

import nibabel
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from segcut import io
from segcut.metrics import label_boundaries

HALVES = np.tile(np.repeat(np.uint16([1, 2]), 30), (40, 1))
THIRDS = HALVES + (np.arange(60) >= 45)


def save(name, pixels):
    Path(name).parent.mkdir(exist_ok=True)
    Image.fromarray(np.uint8(pixels)).save(name, "PNG")


def cells(*items):
    array = np.empty((1, len(items)), object)
    for at, item in enumerate(items):
        array[0, at] = item
    return array


@pytest.fixture
def score(segcut, square):
    """Two folders of masks, and a file in which two people drew two halves."""
    truth = 255 * square
    truth[10:30, 40:45] = 128
    for name, mask in ("a", truth > 0), ("[bold]b", square & (HALVES == 1)):
        save(f"ours/{name}.PNG", mask)
        save(f"truth/{name}.png", truth)
    Path("truth/Thumbs.db").touch()
    person = {"Segmentation": HALVES, "Boundaries": label_boundaries(HALVES)}
    savemat("people.mat", {"groundTruth": cells(person, person)})

    def run(*arguments):
        done = segcut("score", *arguments)
        done.facts = json.loads(done.out) if "--json" in arguments else None
        return done

    return run


def test_one_mask(score):
    done = score("ours/[bold]b.PNG", "truth", "--box=0,0,50,40", "--beta-squared=0.3", "--json")
    expected = {"iou": 0.5, "dice": 2 / 3, "precision": 1, "recall": 0.5, "f": 0.8125}
    assert done.facts["images"] == {"[bold]b": pytest.approx(expected | {"box_error": 0.1})}


def test_folders_as_a_table(score):
    Path("boxes.csv").write_text("id,x0,y0,x1,y1,note\na,0,0,9,9,\n[bold]b,0,0,50,40,\n")
    done = score("ours", "truth", "--boxes", "boxes.csv")
    rows = {row[0]: row for row in map(str.split, done.out.splitlines()) if row}
    assert done.status == 0
    assert [rows[name][1] for name in ("a", "[bold]b", "mean")] == ["1.0000", "0.5000", "0.7500"]
    assert rows["mean"][-1] == "0.0500"


def test_bad_partners_are_named_and_skipped(score, square):
    for name in "ours/lone", "truth/left", "truth/cut", "truth/turned", "truth/twin", "ours/twin":
        save(f"{name}.png", square)
    save("ours/twin.tif", square)
    save("ours/turned.png", square.T)
    Path("ours/cut.png").write_bytes(b"\x89PNG")
    done = score("ours", "truth", "--json")
    assert (done.status, done.facts["mean"]["iou"]) == (1, 0.75)
    assert done.facts["skipped"].keys() == {"lone", "left", "cut", "turned", "twin"}
    assert all(cause in done.err for cause in done.facts["skipped"].values())
    assert "is 40 x 60 pixels, but truth/turned.png is 60 x 40" in done.err


@pytest.mark.parametrize(
    "write", [io.write_labels, save, lambda n, k: save(n, io.labels.PALETTE[k])]
)
def test_a_label_image(score, write):
    write("labels.png", THIRDS)
    facts = score("labels.png", "people.mat", "--json").facts
    expected = {"precision": 0.5, "recall": 1, "covering": 0.75, "vi": 0.5}
    assert facts["kind"] == "labels" and expected.items() <= facts["ods"].items()
    assert "0.7500" in score("labels.png", "people.mat").out


def test_soft_results_agree(score):
    ucm2 = np.zeros((81, 121))
    ucm2[:, 60], ucm2[:, 90] = 0.9, 0.4
    savemat("ucm.mat", {"ucm2": ucm2})
    savemat("segs.mat", {"segs": cells(THIRDS, HALVES)})
    save("soft.png", 255 * ucm2[2::2, 2::2])
    for name in "soft.png", "ucm.mat", "segs.mat":
        facts = score(name, "people.mat", "--thresholds", 2, "--json").facts
        assert [point["precision"] for point in facts["curve"]] == [0.5, 1]
        assert facts["ods"].get("covering") == (None if name == "soft.png" else 1)


def test_an_unclear_picture_needs_its_kind(score):
    save("edges.png", label_boundaries(HALVES))
    assert "--kind" in score("edges.png", "people.mat").err
    assert score("edges.png", "people.mat", "--kind=boundaries", "--json").facts["ods"]["f"] == 1


def test_results_of_two_kinds_are_not_pooled(score):
    save("mixed/a.png", HALVES)
    save("mixed/b.png", 255 * label_boundaries(HALVES))
    Path("people").mkdir()
    for name in "ab":
        Path(f"people/{name}.MAT").write_bytes(Path("people.mat").read_bytes())
    done = score("mixed", "people", "--json")
    assert (done.status, list(done.facts["skipped"])) == (1, ["b"])


def test_the_plot(score, monkeypatch):
    save("labels.png", THIRDS)
    arguments = "labels.png", "people.mat", "--plot"
    assert score(*arguments, "pr.png").status == 0
    assert np.ptp(io.read_image("pr.png").pixels, axis=2).max() > 200  # The orange ODS point.
    assert "same file" in score(*arguments, "labels.png").err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    done = score(*arguments, "other.png")
    assert (done.status, done.out) == (2, "") and "[plot]" in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing truth", "cannot read nothing"),
        ("ours people.mat", "is a folder"),
        ("toy.png truth", "has no truth"),
        ("people.mat people.mat", "no ucm2 or segs"),
        ("toy.png broken.mat", "cannot read broken.mat"),
        ("ours truth --plot pr.png", "--plot is for"),
        ("ours truth --beta-squared -1", "--beta-squared"),
        ("toy.png people.mat --box 0,0,1,1", "--box is for"),
        ("toy.png people.mat --thresholds 0", "thresholds"),
        ("toy.png people.mat --plot pr.txt", "must end in"),
        ("toy.png people.mat --kind boundaries", "must be grey"),
    ],
)
def test_wrong_usage(score, arguments, message):
    Path("broken.mat").write_bytes(Path("people.mat").read_bytes()[:300])
    done = score(*arguments.split())
    assert done.status == 2 and message in done.err


def test_the_official_example(score, data):
    bench = data / "bsds500/bench"
    facts = score(bench / "png", bench / "groundTruth", "--thresholds", 5, "--json").facts
    expected = np.loadtxt(bench / "test_2/eval_bdry.txt")[[3, 6, 7]]
    assert [facts["ods"]["f"], facts["ois"]["f"], facts["area"]] == pytest.approx(
        expected, abs=2e-3
    )


def test_volumes_are_scored_in_the_truths_own_grid(segcut):
    truth = np.zeros((6, 5, 4), np.uint8)
    truth[:2] = 1
    found = np.roll(truth, 1, axis=0)
    flipped = np.array([[-1, 0, 0, 5], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    for name, voxels, affine in [
        ("true/a.nii.gz", truth, np.eye(4)),
        ("found/a.nii", found[::-1] * 255, flipped),
        ("moved.nii", found, np.diag([2, 1, 1, 1])),
        ("labels.nii", found + 1, np.eye(4)),
    ]:
        Path(name).parent.mkdir(exist_ok=True)
        nibabel.Nifti1Image(voxels, affine).to_filename(name)
    done = segcut("score", "found", "true", "--box", "0,0,0,4,5,4", "--json")
    scores = json.loads(done.out)["images"]["a"]
    assert (scores["dice"], scores["box_error"]) == (0.5, 0.5)
    assert "same space" in segcut("score", "moved.nii", "true/a.nii.gz").err
    assert "not 1, 2" in segcut("score", "labels.nii", "true/a.nii.gz").err
