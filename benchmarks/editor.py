"""From pointer release to painted mask, in a real browser, on 10-megapixel photographs."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.browser import chromium, press_and_move, settle
from benchmarks.datasets import samples
from benchmarks.measure import ms, show, timed
from benchmarks.peers import opencv_grabcut
from segcut import Selection, editor

STROKES = 8
STOPWATCH = """() => {
    addEventListener("pointerup", (event) => {
        [window.released, window.waited] = [event.timeStamp, []];
    }, true);
    document.getElementById("mask").addEventListener("painted", () =>
        setTimeout(() => window.waited.push(performance.now() - window.released)));
}"""


def released(page, points):
    """The seconds until a mask is first painted, and until the final one is."""
    press_and_move(page, points)
    page.mouse.up()
    page.wait_for_timeout(500)  # Asking meanwhile would take time from the page.
    settle(page)
    return np.take(page.evaluate("window.waited"), [0, -1]) / 1000


def strokes_across(mask, random):
    """Bent strokes, a sixth of the object long, that cross its outline and so change the mask."""
    outline = np.argwhere(mask[:, 1:] != mask[:, :-1])[:, ::-1]
    for key in "fb" * (STROKES // 2):
        angle, length = random.uniform(0, np.pi), np.sqrt(mask.sum()) / 6
        turns = angle + np.array([0.3, 0.1, 0, -0.1, -0.3])
        along = np.linspace(-0.5, 0.5, 5)[:, None] * np.c_[np.cos(turns), np.sin(turns)]
        yield key, (random.choice(outline) + length * along).tolist()


def opencv_at_640(sample):
    shrink = 640 / sample.image.shape[1]
    small = Image.fromarray(sample.image).resize(
        (640, round(shrink * len(sample.image))), Image.BOX
    )
    box = tuple(round(shrink * side) for side in sample.box)
    return timed(opencv_grabcut, np.array(small), box, repeats=1)[0]


def measure(browser, sample, folder):
    path, (x0, y0, x1, y1) = next(sample.folder.glob(f"images/{sample.name}.*")), sample.box
    mask = Selection(sample.image).set_box(sample.box).mask
    with editor.serving([editor.Item(path, work=folder / f"{sample.name}.json")]) as addresses:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(addresses.page)
        settle(page)
        page.evaluate(STOPWATCH)
        times = [released(page, [(x0, y0), (x1, y1)])]
        for key, points in strokes_across(mask, np.random.default_rng(0)):
            page.keyboard.press(key)
            times.append(released(page, points))
        page.close()
    return times


def run():
    rows = []
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for sample in samples("hires"):
            (box, *strokes), theirs = measure(browser, sample, Path(folder)), opencv_at_640(sample)
            ours = *box, np.median(strokes, axis=0)[1]
            figures = (f"{ms(seconds)} ({seconds / theirs:.2f})" for seconds in ours)
            rows.append((sample.name, *figures, ms(theirs)))
    columns = ["Image", "Box, coarse", "Box, sharp", "Median stroke", "cv2.grabCut at 640"]
    show("Pointer release to painted mask, and its share of OpenCV's time", columns, rows)
