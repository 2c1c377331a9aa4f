"""Reading and writing files, and, when run as a module, each command as a whole process."""

import json
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

from benchmarks.footprint import python
from benchmarks.measure import show
from benchmarks.scaling import TENFOLD, TINY, USUAL, Scene
from segcut import flow, io
from segcut.io.annotations import Piece, read_dataset

SCRATCH = tempfile.TemporaryDirectory()
LAUNCHER = """
import atexit, segcut.cli
atexit.register(lambda: print(open("/proc/self/status").read()))
segcut.cli.main()
"""


def at(name):
    return Path(SCRATCH.name, name)


def stored(name, pixels):
    io.write_image(at(name), io.Picture(pixels))
    return at(name)


def bound(function, *arguments, **options):
    return lambda: function(*arguments, **options)


def shades(scene):
    return scene.mask * np.uint8(255)


def paint(scene):
    return np.uint8([[0, 0, 0], [255, 0, 0], [0, 255, 0]])[scene.seeds]


def volume(scene):
    """The scene's pixels as a stack of four planes, in a NIfTI file."""
    grey = np.atleast_3d(scene.image)[..., 0].ravel()
    side = int((grey.size // 4) ** 0.5)
    like = io.Volume(
        grey[: 4 * side**2].reshape(side, side, 4), (1, 1, 2), "nrrd", Path(), header={}
    )
    io.write_volume_labels(at("scan.nii.gz"), like.voxels, like)
    return at("scan.nii.gz")


def write_volume_mask(scene):
    like = io.read_volume(volume(scene))
    return bound(io.write_volume_mask, at("mask.nii.gz"), like.voxels > 99, like)


def dimacs(scene):
    """A grid with half as many arcs as the scene has pixels."""
    side = int(scene.pixels**0.5 / 2)
    edges = flow.lattice_edges((side, side), 4) + 1
    capacity = np.resize(scene.image, len(edges))
    lines = [f"p max {side**2} {len(edges)}", "n 1 s", f"n {side**2} t"]
    lines += map("a {} {} {}".format, *edges.T.tolist(), capacity.tolist())
    at("grid.max").write_text("\n".join(lines))
    return at("grid.max")


def boxes(scene, format):
    """A data set with a box for every hundred pixels of the scene."""
    stored("a.png", scene.image[:4, :4])
    count = scene.pixels // 100
    corners = "<xmin>1</xmin><ymin>1</ymin><xmax>3</xmax><ymax>3</ymax>"
    records = [{"id": id, "image_id": 1, "bbox": [1, 1, 2, 2]} for id in range(count)]
    shape = {"label": "cat", "shape_type": "rectangle", "points": [[1, 1], [3, 3]]}
    name, text = {
        "coco": ("c.json", {"images": [{"id": 1, "file_name": "a.png"}], "annotations": records}),
        "labelme": ("a.json", {"imagePath": "a.png", "shapes": [shape] * count}),
        "voc": (
            "a.xml",
            f"<annotation>{f'<object><bndbox>{corners}</bndbox></object>' * count}</annotation>",
        ),
        "yolo": ("a.txt", "0 0.5 0.5 0.25 0.25\n" * count),
        "csv": ("a.csv", "image,x0,y0,x1,y1\n" + "a.png,1,1,3,3\n" * count),
    }[format]
    at(name).write_text(text if isinstance(text, str) else json.dumps(text))
    return at(name)


def encoding(scene, format, polygons):
    encode = read_dataset(boxes(Scene("flat", 100), format)).encoder(polygons=polygons)
    return bound(encode, scene.shape, [Piece(np.s_[0:, 0:], scene.mask)])


def command(line, scene):
    """The seconds and the peak megabytes of a whole process."""
    at("photos").mkdir(exist_ok=True)
    stored("photos/a.jpg", scene.image)
    stored("right.jpg", np.roll(scene.image, -3, axis=1))
    stored("mask.png", shades(scene))
    stored("template.png", shades(scene)[::2, ::2])
    if line.startswith("flow"):
        dimacs(scene)
    with chdir(SCRATCH.name):
        words = line.format(box=",".join(map(str, scene.box))).split()
        seconds, printed = python("-c", LAUNCHER, *words)
    return seconds, int(printed.split("VmHWM:")[1].split()[0]) / 1000


def run():
    """Processes have a table of their own: the harness could not see their memory."""
    scenes, rows = [Scene("photo", pixels) for pixels in (TINY, USUAL, TENFOLD)], []
    for line in COMMANDS:
        for warm_up in scenes[:2]:
            command(line, warm_up)
        times, peaks = zip(*(command(line, scene) for scene in scenes), strict=True)
        rows.append((line.split()[0], *(f"{each:.2f} s" for each in times), f"{peaks[-1]:.0f} MB"))
    show("Commands as whole processes", ["Command", "32 x 24", "0.3 MP", "3 MP", "Peak"], rows)


COMMANDS = (
    "cut photos/a.jpg --box {box} -o cutout.png --mask out.png --overlay out.jpg",
    "regions photos/a.jpg -o out.png",
    "shape photos/a.jpg template.png --mask out.png",
    "stereo photos/a.jpg right.jpg --near 4,9 --far 0,3 --mask out.png",
    "box photos/a.jpg",
    "score mask.png mask.png",
    "flow grid.max",
    "batch photos -o cutouts",
)
CALLS = {
    "io.read_image, JPEG": lambda s: bound(io.read_image, stored("a.jpg", s.image)),
    "io.read_image, PNG": lambda s: bound(io.read_image, stored("a.png", s.image)),
    "io.read_image, TIFF": lambda s: bound(io.read_image, stored("a.tif", s.image)),
    "io.write_image": lambda s: bound(stored, "a.png", s.image),
    "io.write_mask": lambda s: bound(io.write_mask, at("a.png"), s.mask),
    "io.write_labels": lambda s: bound(io.write_labels, at("a.png"), s.seeds),
    "io.read_mask": lambda s: bound(io.read_mask, stored("a.png", shades(s))),
    "io.read_mask, RGB": lambda s: bound(io.read_mask, stored("a.png", np.dstack([shades(s)] * 3))),
    "io.read_truth": lambda s: bound(io.read_truth, stored("a.png", shades(s))),
    "io.read_prior": lambda s: bound(io.read_prior, stored("a.png", shades(s))),
    "io.read_labels": lambda s: bound(io.read_labels, stored("a.png", s.image)),
    "io.read_features": lambda s: bound(io.read_features, stored("a.png", s.image)),
    "io.read_strokes": lambda s: bound(io.read_strokes, stored("a.png", paint(s))),
    "io.overlay": lambda s: bound(io.overlay, s.image, s.mask, box=s.box, seeds=s.seeds),
    "io.overlay_labels": lambda s: bound(io.overlay_labels, s.image, s.seeds + s.mask),
    "io.read_volume": lambda s: bound(io.read_volume, volume(s)),
    "io.write_volume_mask": write_volume_mask,
    "io.read_dimacs": lambda s: bound(io.read_dimacs, dimacs(s)),
    **{
        f"io.annotations, reading {name}": lambda s, name=name: bound(read_dataset, boxes(s, name))
        for name in io.annotations.FORMATS
    },
    "io.annotations, RLE": lambda s: encoding(s, "coco", polygons=False),
    "io.annotations, polygons": lambda s: encoding(s, "yolo", polygons=True),
}

if __name__ == "__main__":
    run()
