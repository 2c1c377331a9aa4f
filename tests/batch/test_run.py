import csv
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

import segcut
from segcut import io
from segcut.batch.job import Job
from segcut.batch.review import reviewing
from segcut.batch.store import Store
from segcut.cli import main
from segcut.editor.workspace import Workspace
from segcut.io.annotations import read_dataset

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


def run(**options):
    return segcut.batch.run("instances.json", "out.json", images="images", workers=1, **options)


def decoded():
    dataset = COCO("out.json")
    return {key: dataset.annToMask(a) > 0 for key, a in dataset.anns.items() if "segmentation" in a}


def rewrite(content):
    Path("instances.json").write_text(json.dumps(content))


def table(summary):
    with (summary.report / "objects.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_coco_decodes_to_the_masks_of_segment_and_each_image_is_read_once(coco, scene, monkeypatch):
    coco(2)
    reads, read = [], io.read_image
    monkeypatch.setattr(io, "read_image", lambda path: reads.append(path.name) or read(path))
    summary, masks = run(), decoded()
    assert (summary.objects, summary.failures, reads) == (4, [], ["0.png", "1.png"])
    for number in range(2):
        image, _, boxes = scene(number)
        for at, (x, y, w, h) in enumerate(boxes):
            assert np.array_equal(
                masks[2 * number + at], segcut.segment(image, (x, y, x + w, y + h)).mask
            )
    assert [(row["id"], row["area"]) for row in table(summary)] == [
        (str(n), "1400") for n in range(4)
    ]


def test_the_smaller_box_is_in_front(coco, scene):
    content = coco(1)
    content["annotations"][0]["bbox"] = [5, 10, 120, 55]
    rewrite(content)
    run()
    assert np.array_equal(list(decoded().values()), scene(0)[1])


def test_only_what_changed_is_redone(coco, scene):
    content = coco(4)
    assert (run().reused, run().reused) == (0, 8)
    content["annotations"][0]["bbox"][0] -= 1
    content["images"].pop(), content["annotations"].pop(), content["annotations"].pop()
    rewrite(content)
    Image.fromarray(scene(2)[0]).save("images/1.png")
    summary = run()
    assert (summary.objects, summary.reused) == (6, 2)
    assert len(list(summary.report.glob("thumbnails/*"))) == 6
    assert run(polygons=True).reused == 0


def test_bad_items_are_recorded_and_skipped(coco, capsys):
    content = coco(5)
    Path("images/0.png").write_bytes(Path("images/0.png").read_bytes()[:300])
    Path("images/1.png").unlink()
    content["images"][2] |= {"width": 90, "height": 140}
    content["annotations"][6]["bbox"] = [500, 5, 10, 10]
    rewrite(content)
    with pytest.raises(SystemExit) as stop:
        main(["batch", "instances.json", "--images", "images", "-o", "out.json", "--json"])
    failures = json.loads(capsys.readouterr().out)["failures"]
    notes = [failure["note"] for failure in failures[::2]]
    assert (stop.value.code, len(failures), list(decoded())) == (1, 7, [7, 8, 9])
    causes = "0.png", "1.png", "records 90 x 140 pixels, but 2.png is 140 x 90", "holds no pixel"
    assert all(cause in note for cause, note in zip(causes, notes, strict=True))


def test_names_stay_text_and_the_least_certain_come_first(coco):
    content = coco(2)
    content["categories"][0]["name"] = "=HYPERLINK(1)<script>"
    content["annotations"][3]["bbox"] = [52, 65, 25, 20]  # Around nothing.
    rewrite(content)
    summary = run()
    sheet, rows = (summary.report / "index.html").read_text("utf-8"), table(summary)
    assert "<script" not in sheet
    assert "1.png · =HYPERLINK(1)&lt;script&gt; 3" in sheet.split("<figure>")[1]
    assert rows[0]["label"] == "'=HYPERLINK(1)<script>"


@pytest.mark.parametrize(
    ("source", "output", "options", "message"),
    [
        ("instances.json", "./instances.json", {}, "input"),
        ("instances.json", "images/0.png", {"images": "images"}, "input"),
        ("instances.json", "out.json", {"masks": True}, "masks is for a folder of photographs"),
        ("images", "images/", {}, "input"),
        ("images", "out", {"polygons": True}, "polygons is for a data set"),
        ("images", "out", {"workers": 0}, "workers"),
        ("nothing", "out", {}, "No such file"),
    ],
)
def test_unusable_jobs_change_nothing(coco, source, output, options, message):
    coco(1)
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    with pytest.raises(ValueError, match=message):
        segcut.batch.run(source, output, **options)
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_two_runs_cannot_share_an_output(coco):
    coco(1)
    with Store.opened(run().report), pytest.raises(ValueError, match="another segcut"):
        run()


@pytest.mark.parametrize("prompt", [None, "strokes", "priors", "selections", "beside"])
def test_a_folder_of_photographs(tmp_path, toy, square, prompt):
    photos, prompts, output = (tmp_path / name for name in ("photos", "prompts", "out"))
    photos.mkdir(), prompts.mkdir()
    seeds, selection = np.zeros(square.shape, np.uint8), segcut.Selection(toy)
    seeds[20, 25:35], seeds[3] = 2, 1
    selection.set_mask(~square)
    for name in "a.png", "a.BMP", "b é.png":
        Image.fromarray(toy).save(photos / name)
        given = seeds if prompt == "strokes" else square[::2, ::2]
        Image.fromarray(given).save(prompts / f"{Path(name).stem.upper()}.png")
        selection.save((photos if prompt == "beside" else prompts) / f"{name}.segcut.json")
    options = {} if prompt in (None, "beside") else {prompt: prompts}
    assert not segcut.batch.run(photos, output, masks=True, **options).failures
    assert {path.name for path in output.iterdir()} == {"a.png.png", "a.BMP.png", "b é.png"}
    expected = ~square if prompt in ("selections", "beside") else square
    assert np.array_equal(io.read_mask(output / "b é.png"), expected)
    (output / "b é.png").unlink()
    assert segcut.batch.run(photos, output, masks=True, **options).reused == 2


def test_cut_outs_and_a_missing_partner(tmp_path, toy, square):
    for name, array in ("photos/a", toy), ("photos/b", toy), ("priors/a", square):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(array).save(tmp_path / f"{name}.png")
    summary = segcut.batch.run(
        tmp_path / "photos", tmp_path / "out", priors=tmp_path / "priors", trim=True
    )
    assert [(row.image, "no files named like it" in row.note) for row in summary.failures] == [
        ("b.png", True)
    ]
    assert np.array_equal(Image.open(tmp_path / "out/a.png"), segcut.cutout(toy, square, trim=True))


def test_corrections_go_back_into_the_data_set_and_stay(coco, scene, tmp_path):
    content = coco(2)
    content["annotations"][3]["bbox"] = [52, 65, 25, 20]
    rewrite(content)
    run()
    before = decoded()
    with reviewing(Job.saved_at(Path("out.json")), pytest.fail) as items:
        assert (len(items), items[0].name) == (4, "1.png · block 3")
        space = Workspace(items, tmp_path)
        opened = space.begin(0)
        assert np.array_equal(space.document(0).solve(opened["steps"]) > 1, before[3])
        space.update(0, opened["lease"], 1, [*opened["steps"], {"box": [[18, 64], [82, 123]]}])
    assert np.array_equal(decoded()[3], scene(1)[1][1])
    summary = run()
    assert (summary.reused, table(summary)[3]["status"]) == (4, "corrected")
    assert all(np.array_equal(decoded()[key], before[key]) for key in range(3))


def test_masks_that_are_there_stay_unless_replaced(coco, scene):
    content, triangle = coco(1), [[10, 15, 40, 15, 10, 50]]
    content["annotations"][0]["segmentation"] = triangle
    rewrite(content)
    assert (run().kept, run().objects) == (1, 1)
    assert json.loads(Path("out.json").read_text())["annotations"][0]["segmentation"] == triangle
    assert run(replace=True).kept == 0
    assert np.array_equal(list(decoded().values()), scene(0)[1])


@pytest.mark.parametrize("format", ["voc", "yolo", "labelme", "csv"])
def test_the_other_formats_round_trip(coco, scene, format):
    coco(1)
    _, masks, boxes = scene(0)
    corners = [(int(x), y, int(x) + w, y + h) for x, y, w, h in boxes]
    tags = "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax>"
    objects = "".join(
        f"<object><name>cat</name><bndbox>{tags.format(*c)}</bndbox></object>" for c in corners
    )
    shapes = [
        {"label": "cat", "shape_type": "rectangle", "points": [c[:2], c[2:]]} for c in corners
    ]
    fractions = [np.divide([x + w / 2, y + h / 2, w, h], [140, 90] * 2) for x, y, w, h in boxes]
    name, text = {
        "voc": ("0.xml", f"<annotation><filename>0.png</filename>{objects}</annotation>"),
        "yolo": ("0.txt", "".join("0 {} {} {} {}\n".format(*row) for row in fractions)),
        "labelme": ("0.json", json.dumps({"imagePath": "0.png", "shapes": shapes})),
        "csv": (
            "b.csv",
            "image,x0,y0,x1,y1\n" + "".join("0.png,{},{},{},{}\n".format(*c) for c in corners),
        ),
    }[format]
    Path("boxes").mkdir()
    Path("boxes", name).write_text(text)
    source, output = (f"boxes/{name}", "out.csv") if format == "csv" else ("boxes", "out")
    assert not segcut.batch.run(source, output, images="images").failures
    written = read_dataset(Path(output), images=Path("images"), replace=True)
    assert np.array_equal(written.masks(written.entries[0], (90, 140)), masks)


def test_a_report_belongs_to_the_output_beside_it(coco, tmp_path):
    coco(1)
    run()
    saved = Path("out.json-report/job.json")
    content = json.loads(saved.read_text())
    content["job"]["output"] = "../precious.json"
    saved.write_text(json.dumps(content))
    with pytest.raises(ValueError, match=r"job\.json: it is damaged"):
        Job.saved_at(Path("out.json"))
    assert run().reused == 2

    (moved := tmp_path / "moved").mkdir()
    for name in "instances.json", "images", "out.json", "out.json-report":
        Path(name).rename(moved / name.replace("out", "new"))
    job = Job.saved_at(Path("moved/new.json"))
    assert (job.output, job.images) == (moved / "new.json", moved / "images")
    with reviewing(job, pytest.fail) as items:
        assert len(items) == 2
    with pytest.raises(ValueError, match="named like the output"):
        Job.saved_at(job.report.rename("elsewhere"))


def test_a_run_that_finds_the_report_locked_changes_nothing(coco):
    coco(1)
    report = run().report
    before = (report / "job.json").read_bytes()
    with Store.opened(report), pytest.raises(ValueError, match="another segcut"):
        run(polygons=True)
    assert (report / "job.json").read_bytes() == before


def test_a_review_first_restores_what_is_missing(coco):
    coco(2)
    run()
    segcut.batch.run("images", "cutouts")
    for output, lost in ("out.json", "out.json"), ("cutouts", "cutouts/1.png"):
        before, complaints = Path(lost).read_bytes(), []
        Path(lost).unlink()
        with reviewing(Job.saved_at(Path(output)), complaints.append):
            assert (Path(lost).read_bytes(), len(complaints)) == (before, 1)
