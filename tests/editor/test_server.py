import json
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import Mock
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

from segcut import Selection, editor, io
from segcut.editor import routes, workspace
from segcut.editor.workspace import StaleError, Workspace
from segcut.selection import _cuts

BOX = {"box": [[32, 128], [42, 218]]}


def ask(address, path="", method="GET", body=None, **headers):
    url = urlsplit(address)
    with closing(HTTPConnection(url.hostname, url.port)) as connection:
        connection.request(method, path if path[:1] == "/" else url.path + path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def put(page, number, steps):
    lease = json.loads(ask(page, f"api/items/{number}/begin", "POST").body)["lease"]
    body = json.dumps({"lease": lease, "serial": 1, "steps": steps})
    return json.loads(ask(page, f"api/items/{number}/steps", "PUT", body).body)


@pytest.fixture
def addresses(folder):
    with editor.serving(editor.items_in(folder)[0]) as served:
        yield served


def test_only_its_own_page_is_answered(addresses):
    page, port = addresses.page, urlsplit(addresses.page).port
    assert page.startswith("http://127.0.0.1:")
    assert "default-src 'self'" in ask(page).getheader("Content-Security-Policy")
    assert ask(page, "api/items", Origin=f"http://127.0.0.1:{port}").status == 200
    for path in "/", "/api/items", "/wrong/api/items", "/%C3%A9/", "/main.js":
        assert ask(page, path).status == 403
    for headers in (
        {"Host": f"example.com:{port}"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert ask(page, "api/items", **headers).status == 403


def test_the_browsers_ticket_works_once(addresses):
    assert ask(addresses.once).getheader("Location") == urlsplit(addresses.page).path
    assert ask(addresses.once).status == 403


def test_nothing_outside_is_served(addresses, folder):
    for path in "../routes.py", "%2e%2e/routes.py", "api/items/2/view", "api/items/0/export/x":
        assert ask(addresses.page, path).status == 404
    (folder.parent / "private.png").write_bytes((folder / "a2.png").read_bytes())
    (folder / "link.png").symlink_to(folder.parent / "private.png")
    items, strays = editor.items_in(folder)
    assert ([item.name for item in items], strays) == (["a2.png", "a10.PNG"], [folder / "link.png"])


def test_uploads_are_bounded(addresses, folder, monkeypatch):
    content = (folder / "a2.png").read_bytes()
    monkeypatch.setattr(workspace, "MAX_UPLOADS", 1)
    assert json.loads(ask(addresses.page, "api/items?name=../x", "POST", content).body) == 2
    assert b"too many" in ask(addresses.page, "api/items", "POST", content).body
    monkeypatch.setattr(routes, "MAX_UPLOAD_BYTES", 100)
    for body in bytes(101), iter([bytes(101)]):
        assert ask(addresses.page, "api/items", "POST", body).status == 413


@pytest.mark.parametrize(
    "steps",
    [[1], [{"box": [1, 2]}], [{"stroke": {}}], [{"mask": [5]}], [{"method": {"name": []}}], 3],
)
def test_damaged_steps_are_refused_and_not_saved(addresses, folder, steps):
    assert "error" in put(addresses.page, 0, steps)
    assert not list(folder.glob("*.json"))


def test_a_late_request_cannot_undo_a_newer_one(folder, tmp_path):
    space = Workspace(editor.items_in(folder)[0], tmp_path)
    lease = space.begin(0)["lease"]
    space.update(0, lease, 2, [BOX])
    with pytest.raises(StaleError):
        space.update(0, lease, 1, [])
    (step,) = json.loads((folder / "a2.png.segcut.json").read_text())["steps"]
    assert step["box"] == BOX["box"]


def test_saved_work_opens_without_being_cut_again(folder, tmp_path, monkeypatch):
    space = Workspace(editor.items_in(folder)[0], tmp_path)
    lease = space.begin(0)["lease"]
    drawing = space.update(0, lease, 1, [BOX])
    monkeypatch.setattr(_cuts, "from_prompt", Mock(side_effect=InterruptedError))
    with pytest.raises(InterruptedError):
        space.update(0, lease, 2, [BOX, {"box": [[1, 99], [1, 99]]}])

    again = Workspace(editor.items_in(folder)[0], tmp_path)
    opened = again.begin(0)
    assert ["result" in step for step in opened["steps"]] == [True, False]
    assert again.update(0, opened["lease"], 1, opened["steps"][:1]) == drawing


@pytest.mark.parametrize("is_link", [False, True])
def test_work_that_cannot_be_replayed_is_kept(folder, tmp_path, is_link):
    work = folder / "a2.png.segcut.json"
    if is_link:
        work.symlink_to(tmp_path / "elsewhere")
    work.write_text("precious")
    space = Workspace(editor.items_in(folder)[0], tmp_path)
    opened = space.begin(0)
    space.update(0, opened["lease"], 1, [BOX])
    assert "a2.png.segcut.json.1.bak" in opened["notice"]
    assert (folder / "a2.png.segcut.json.1.bak").read_text() == "precious"


def test_work_that_cannot_be_saved_is_reported_and_survives_a_reload(folder, tmp_path):
    space = Workspace([editor.Item(folder / "a2.png", work=tmp_path / "gone" / "w.json")], tmp_path)
    assert "no folder" in space.update(0, space.begin(0)["lease"], 1, [BOX])["unsaved"]
    assert [step["box"] for step in space.begin(0)["steps"]] == [BOX["box"]]


def test_a_full_disk_loses_no_work_silently(folder, truth, photo, monkeypatch, caplog):
    full = Mock(side_effect=OSError(28, "No space left on device"))
    with editor.serving(editor.items_in(folder)[0]) as addresses:
        monkeypatch.setattr(Path, "replace", full)
        monkeypatch.setattr(tempfile, "mkdtemp", full)
        assert "No space" in put(addresses.page, 0, [BOX])["unsaved"]
        assert b"No space" in ask(addresses.page, "api/items/0/export/mask").body
        rescued = ask(addresses.page, "api/items/0/export/selection").body
    assert "a2.png could not be saved" in caplog.text
    assert len(list(folder.iterdir())) == 2
    (folder / "s.json").write_bytes(rescued)
    assert np.array_equal(Selection.load(folder / "s.json", photo).mask, truth > 0)


def test_a_dropped_picture_is_kept_if_its_work_was_not_saved(folder, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with editor.serving([]) as addresses:
        for name in "untouched.png", "saved.png", "../un%20saved.png":
            ask(addresses.page, f"api/items?name={name}", "POST", (folder / "a2.png").read_bytes())
        put(addresses.page, 1, [BOX])
        put(addresses.page, 2, [BOX])
        ask(addresses.page, "api/items/1/export/cutout")
    picture, _ = sorted(tmp_path.glob("segcut-*/*"))
    assert picture.name.endswith("un-saved.png")
    assert f"segcut edit {picture}" in caplog.text
    assert Workspace([editor.Item(picture)], tmp_path).begin(0)["steps"][0]["box"] == BOX["box"]


def test_a_large_box_is_drawn_roughly_first(photo, tmp_path):
    Image.fromarray(photo.repeat(7, axis=0).repeat(7, axis=1)).save(tmp_path / "large.bmp")
    space, rough = Workspace([editor.Item(tmp_path / "large.bmp")], tmp_path), []
    steps = [{"box": np.multiply(BOX["box"], 7).tolist()}]
    sharp = space.update(0, space.begin(0)["lease"], 1, steps, rough.append)
    first, last = (np.repeat(each["labels"], each["lengths"]) for each in (*rough, sharp))
    assert 0 < np.mean(first != last) < 0.01


def test_few_pictures_stay_open(folder, tmp_path):
    space = Workspace([editor.Item(folder / "a2.png")] * 5, tmp_path)
    first, *_, last = map(space.document, range(5))
    assert space.document(4) is last
    assert space.document(0) is not first


def test_a_deep_picture_keeps_its_depth_and_its_transparency(folder, photo, truth, tmp_path):
    alpha = np.full(truth.shape, 65535, np.uint16)
    alpha[:60] = 0
    io.write_image(folder / "deep.png", io.Picture(photo * np.uint16(257), alpha))
    document = Workspace([editor.Item(folder / "deep.png")], tmp_path).document(0)
    assert np.array_equal(document.solve([BOX]) > 1, (truth > 0) & (alpha > 0))
    assert io.read_image(document.export("cutout", [BOX], tmp_path)).pixels.dtype == np.uint16
    with Image.open(document.write_view(tmp_path)) as view:
        assert view.mode == "RGBA"


def test_the_command_prints_its_address_and_stops_quietly(folder):
    command = [sys.executable, "-m", "segcut", "edit", folder, "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            assert len(json.loads(ask(run.stdout.readline().strip(), "api/items").body)) == 2
        finally:
            run.send_signal(signal.SIGTERM)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode == 0
