"""End to end, in headless Chromium."""

import base64
import json
import sys
import tempfile
import threading
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import Image

import segcut
from benchmarks.browser import chromium, drag, on_screen, press_and_move, settle
from segcut import editor
from segcut.editor.document import Document

BOX = [(42, 32), (218, 128)]
ON_YELLOW = [(170, 60), (190, 100)]


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def edit(browser, tmp_path, monkeypatch):
    """Start a server on a path, and open its page. No script may fail or leave the server."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    problems = []
    with ExitStack() as stack:

        def start(path=None, **screen):
            items = editor.items_in(path)[0] if path else []
            address = stack.enter_context(editor.serving(items)).page
            page = stack.enter_context(browser.new_context(**screen)).new_page()
            page.on("pageerror", problems.append)
            page.on("request", lambda r: address[:22] in r.url or problems.append(r.url))
            page.goto(address)
            settle(page)
            return page

        yield start
    assert not problems


def saved(page, kind):
    page.click("#save")
    with page.expect_download() as download:
        page.click(f"[data-export={kind}]")
    return download.value


def pixels(page, kind="mask"):
    with Image.open(saved(page, kind).path()) as image:
        return np.asarray(image)


def painted(page, point):
    """The mask layer's colour over a point of the picture."""
    return page.evaluate(
        """([x, y]) => {
            const canvas = document.getElementById("mask"), place = canvas.getBoundingClientRect();
            const density = canvas.width / place.width;
            const [left, top] = [(x - place.x) * density, (y - place.y) * density];
            return [...canvas.getContext("2d").getImageData(left, top, 1, 1).data];
        }""",
        on_screen(page, [point])[0],
    )


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def test_box_stroke_undo_export_and_reload(edit, folder, photo, truth):
    page = edit(folder / "a2.png")
    drag(page, BOX)
    assert np.array_equal(pixels(page) > 0, truth > 0)
    assert painted(page, (180, 80)) == painted(page, (90, 80)) != painted(page, (20, 20))
    press(page, "b")
    drag(page, ON_YELLOW)
    assert painted(page, (180, 80)) == painted(page, (20, 20))
    press(page, "Control+z")
    assert np.array_equal(pixels(page) > 0, truth > 0)
    page.click("#redo")
    page.reload()
    settle(page)
    assert np.array_equal(pixels(page, "cutout"), segcut.cutout(photo, truth == 1))

    download = saved(page, "selection")
    assert download.suggested_filename == "a2.png.segcut.json"
    assert np.array_equal(segcut.Selection.load(download.path(), photo).mask, truth == 1)
    press(page, "Control+z")
    assert np.array_equal(pixels(page) > 0, truth > 0)


@pytest.mark.parametrize("density", [1, 2.5])
def test_a_rotated_photograph_and_drawing_while_zoomed(edit, folder, photo, truth, density):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(photo)).save(folder / "r.jpg", exif=exif, quality=98, subsampling=0)
    page = edit(folder / "r.jpg", device_scale_factor=density)
    drag(page, BOX)
    page.mouse.move(*on_screen(page, [(180, 80)])[0])
    page.mouse.wheel(0, -350 * density)
    page.wait_for_selector("#fit:text-matches('^[5-9]..%')")
    drag(page, [(180, 80), (170, 85)], "middle")
    drag(page, ON_YELLOW, "right")
    assert np.array_equal(pixels(page) > 0, truth == 1)
    assert painted(page, (129, 80)) != painted(page, (131, 80))
    stroke = json.loads(saved(page, "selection").path().read_text())["steps"][1]["stroke"]
    assert np.add(stroke["points"], 0.5) == pytest.approx(np.array(ON_YELLOW), abs=0.3)


def test_a_folder_keeps_each_pictures_work_over_a_restart(edit, folder, truth):
    page = edit(folder)
    drag(page, [(42, 32), (138, 128)])
    press(page, "ArrowRight")
    assert page.inner_text("nav").split() == ["a10.PNG", "2", "of", "2"]
    drag(page, [(142, 32), (218, 128)])
    page = edit(folder)
    assert np.array_equal(pixels(page) > 0, truth == 1)
    page.click("#next")
    settle(page)
    assert np.array_equal(pixels(page) > 0, truth == 2)


def test_objects_eraser_methods_and_views(edit, folder, truth):
    page = edit(folder / "a2.png")
    press(page, "a")
    assert np.array_equal(pixels(page) > 0, truth > 0)
    drag(page, BOX)
    press(page, "n")
    drag(page, ON_YELLOW)
    assert np.array_equal(pixels(page, "labels"), truth + 1)
    press(page, "e")
    drag(page, [(160, 80), (200, 80)])
    assert np.array_equal(pixels(page, "labels"), np.minimum(truth, 1) + 1)
    page.select_option("#method", "one-cut")
    page.fill("#smoothness", "1")
    assert np.array_equal(pixels(page) > 0, truth > 0)
    steps = json.loads(saved(page, "selection").path().read_text())["steps"]
    assert steps[-1]["method"] == {"name": "one-cut", "smoothness": 2}
    for opacity in 0, 255, 150:
        press(page, "v")
        assert painted(page, (20, 20))[3] == opacity


@pytest.mark.parametrize("way", ["picker", "drop", "paste"])
def test_opening_a_picture_and_then_its_selection(edit, folder, photo, truth, way):
    page, name = edit(), "<img src=x onerror=alert(1)> é.png"
    content = (folder / "a2.png").read_bytes()
    if way == "picker":
        page.set_input_files("#files", {"name": name, "mimeType": "image/png", "buffer": content})
    else:
        page.evaluate(
            """([way, name, content]) => {
                const files = new DataTransfer();
                const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt());
                files.items.add(new File([bytes], name));
                dispatchEvent(way === "drop" ? new DragEvent(way, { dataTransfer: files })
                                             : new ClipboardEvent(way, { clipboardData: files }));
            }""",
            [way, name, base64.b64encode(content).decode()],
        )
    settle(page)
    assert page.inner_text("#name") == name
    selection = segcut.Selection(photo)
    selection.set_box((42, 32, 138, 128))
    selection.save(folder / "s.json")
    page.set_input_files("#files", folder / "s.json")
    settle(page)
    page.reload()
    settle(page)
    assert np.array_equal(pixels(page) > 0, truth == 1)


@pytest.mark.parametrize("kind", ["touch", "pen"])
def test_fingers_and_a_pen_on_a_phone(edit, folder, truth, kind):
    page = edit(folder / "a2.png", viewport={"width": 375, "height": 700}, has_touch=True)
    send, (first, last) = page.context.new_cdp_session(page).send, on_screen(page, BOX)

    def touch(phase, *points):
        fingers = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(points)]
        send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": fingers})

    if kind == "pen":
        for phase, (x, y) in ("Pressed", first), ("Moved", last), ("Released", last):
            pen = {"type": f"mouse{phase}", "pointerType": "pen", "button": "left", "clickCount": 1}
            send("Input.dispatchMouseEvent", pen | {"x": x, "y": y})
    else:
        for move in ("Start", first), ("Move", last), ("End",):
            touch(*move)
        touch("Start", (150, 300), (200, 300))
        touch("Move", (125, 300), (225, 300))
        touch("End")
        page.wait_for_selector("#fit:text('214%')")
    assert np.array_equal(pixels(page) > 0, truth > 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_drawing_goes_on_and_a_stale_result_is_never_shown(edit, folder, truth, monkeypatch):
    release, solve = threading.Event(), Document.solve
    monkeypatch.setattr(Document, "solve", lambda *given: release.wait(60) and solve(*given))
    page = edit(folder / "a2.png")
    page.evaluate(
        "window.paints = 0; window.mask.addEventListener('painted', () => window.paints++)"
    )
    for points, button in (BOX, "left"), (ON_YELLOW, "right"):
        first, last = on_screen(page, points)
        with page.expect_request("**/steps"):
            page.mouse.move(*first)
            page.mouse.down(button=button)
            page.mouse.move(*last)
            page.mouse.up(button=button)
    release.set()
    settle(page)
    assert page.evaluate("window.paints") == 1
    assert np.array_equal(pixels(page) > 0, truth == 1)


def test_a_rough_mask_is_painted_while_the_sharp_one_is_cut(edit, folder, truth, monkeypatch):
    module, release = sys.modules["segcut.methods.segment"], threading.Event()
    refine = module.refine
    monkeypatch.setattr(module, "_QUICKLY_SHARP", 0)
    monkeypatch.setattr(module, "refine", lambda *given: release.wait(60) and refine(*given))
    page = edit(folder / "a2.png")
    page.evaluate("window.mask.addEventListener('painted', () => (document.title = 'painted'))")
    press_and_move(page, BOX)
    page.mouse.up()
    page.wait_for_function("() => document.title === 'painted'")
    assert page.get_attribute("#stage", "aria-busy") == "true"
    release.set()
    settle(page)
    assert np.array_equal(pixels(page) > 0, truth > 0)


def test_errors_appear_in_plain_words(edit, folder):
    (folder / "a10.PNG").write_bytes((folder / "a2.png").read_bytes()[:500])
    page = edit(folder)
    press(page, "Control+s")
    assert "nothing to save yet" in page.inner_text("#message")
    page.set_input_files("#files", {"name": "notes.png", "mimeType": "image/png", "buffer": b"hi"})
    settle(page)
    assert page.inner_text("#message").startswith("Cannot read notes.png: not a JPEG")
    press(page, "ArrowRight")
    assert "a10.PNG" in page.inner_text("#message")
    press(page, "ArrowLeft")
    page.context.new_page().goto(page.url)
    settle(page.context.pages[1])
    page.bring_to_front()
    drag(page, BOX)
    assert "another tab" in page.inner_text("#message")
