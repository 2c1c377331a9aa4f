"""Sound files, and what to do with each. A target writes in the working folder, and returns the
name of the file to damage and the function to call.
"""

import json
from functools import partial
from pathlib import Path

import nibabel
import nrrd
import numpy as np
import tifffile
from PIL import Image
from scipy.io import savemat

import segcut
from segcut import io
from segcut.batch.job import Job
from segcut.batch.plan import plan
from segcut.io.annotations import Piece, read_dataset
from segcut.io.results import read_result

MASK = np.pad(np.ones((8, 8), bool), ((4, 4), (8, 8)))
PHOTO = (
    np.random.default_rng(0).integers(0, 40, (16, 24, 3), np.uint8)
    + np.uint8(200) * MASK[..., None]
)
STACK = np.moveaxis(PHOTO, 2, 0).astype(np.int16)
BOX = {"image_id": 1, "category_id": 1, "bbox": [6, 2, 12, 12]}
COCO = {
    "images": [{"id": 1, "file_name": "a.png", "width": 24, "height": 16}],
    "categories": [{"id": 1, "name": "cat"}],
    "annotations": [
        BOX | {"id": 1},
        BOX | {"id": 2, "segmentation": [[1, 1, 9, 1, 5, 7]]},
        BOX | {"id": 3, "segmentation": {"size": [16, 24], "counts": [100, 84, 200]}},
        BOX | {"id": 4, "segmentation": {"size": [16, 24], "counts": "T3d2X6"}},
    ],
}
SHAPES = [
    {"label": "cat", "shape_type": "rectangle", "points": [[6, 2], [18, 14]], "group_id": None},
    {"label": "cat", "shape_type": "polygon", "points": [[8, 4], [16, 4], [12, 9]]},
]
VOC = """<annotation><filename>a.png</filename><size><width>24</width><height>16</height></size>
<object><name>cat</name>
<bndbox><xmin>7</xmin><ymin>3</ymin><xmax>18</xmax><ymax>14</ymax></bndbox>
</object></annotation>"""
YOLO = "0 0.5 0.5 0.5 0.75\n1 0.1 0.1 0.9 0.1 0.5 0.8\n"
CSV = "image,id,label,x0,y0,x1,y1,width,height\na.png,1,cat,6,2,18,14,24,16\na,2,,1,1,9.5,9,24,16\n"


def text(name, content, read):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name, lambda: read(name)


def data_set(name, content, **others):
    """Read it, read its masks, and write it again with new ones."""
    Path("set").mkdir()
    Image.fromarray(PHOTO).save("set/a.png")
    for other, value in others.items():
        text(f"set/{other.replace('_', '.')}", value, None)

    def convert(_):
        boxes = read_dataset("set", replace=True)
        encode, piece = boxes.encoder(polygons=True), Piece(np.s_[0:16, 0:24], MASK)
        boxes.write(
            Path("out"),
            lambda e: (
                None
                if e.problem
                else encode(MASK.shape, [None if t.problem else piece for t in e.targets]).content
            ),
        )
        for entry in boxes.entries:
            assert all(np.isfinite(target.box).all() for target in entry.targets)
            assert all(m is None or m.shape == MASK.shape for m in boxes.masks(entry, MASK.shape))

    return text(f"set/{name}", content, convert)


def dimacs():
    def read(name):
        graph = io.read_dimacs(name)
        assert (graph.arcs >= 0).all() and (graph.arcs < graph.nodes).all()
        assert (graph.capacity >= 0).all() and np.isfinite(graph.capacity).all()

    return text("a.max", "c x\np max 4 3\nn 1 s\nn 4 t\na 1 2 5\na 2 3 2\na 3 4 7\n", read)


def job():
    data_set("a.json", COCO)
    segcut.batch.run("set/a.json", "out.json", images="set", workers=1)

    def read():
        if saved := Job.saved_at(Path("out.json")):
            assert saved.output == Path("out.json").absolute()
            for task in plan(saved)[0]:
                task.fingerprint()

    return "out.json-report/job.json", read


def selection():
    steps = segcut.Selection(PHOTO)
    steps.set_box((6, 2, 18, 14))
    steps.add_stroke([(10, 8), (12, 8)], 2)
    steps.add_stroke([(7, 3)], 1)
    steps.save("a.json")
    return "a.json", lambda: segcut.Selection.load("a.json", PHOTO).result


def bsds(variable):
    person = {"Segmentation": MASK + np.uint16(1), "Boundaries": MASK}
    cells = np.empty((1, 2), object)
    cells[0, 0] = cells[0, 1] = person if variable == "groundTruth" else person["Segmentation"]
    savemat("a.mat", {variable: np.ones((9, 7)) / 2 if variable == "ucm2" else cells})
    return "a.mat", partial(
        io.read_bsds_truth if variable == "groundTruth" else read_result, "a.mat"
    )


def features():
    np.save("a.npy", PHOTO.astype(np.float32))
    return "a.npy", lambda: io.read_features("a.npy").shape


def picture(name, mode="RGB", read=io.read_image):
    exif = Image.Exif()
    exif[0x0112] = 6
    pixels = PHOTO if read is io.read_image else MASK * np.uint8(255)
    image = Image.fromarray(pixels[..., 0] * np.uint16(257) if mode == "I;16" else pixels)
    image.convert(mode).save(name, exif=exif.tobytes())
    return name, partial(read, name)


def volume(name, **options):
    """Read it as a volume, seeds and a prior, and write a mask like it."""
    if ".nii" in name:
        nibabel.Nifti1Image(STACK, np.diag([1, -2, 3, 1])).to_filename(name)
    elif ".nrrd" in name:
        place = {"space": "lps", "space directions": np.eye(3), "space origin": np.zeros(3)}
        nrrd.write(name, STACK, options or place)
    else:
        tifffile.imwrite(name, STACK.view(np.uint16), photometric="minisblack", **options)
    like = io.read_volume(name)

    def read():
        io.is_volume(name)
        found = io.read_volume(name)
        io.write_volume_mask(f"out-{name}", np.zeros(found.shape, bool), found)
        io.read_volume_prior(f"out-{name}", like)

    return name, read


DEPTH = {"axes": "ZYX", "spacing": 2, "unit": "um", "PhysicalSizeZ": 2}
TARGETS = {
    "dimacs": dimacs,
    "coco": partial(data_set, "a.json", COCO),
    "labelme": partial(data_set, "a.json", {"imagePath": "a.png", "shapes": SHAPES}),
    "voc": partial(data_set, "a.xml", VOC),
    "voc-labelmap": partial(
        data_set, "labelmap.txt", "background:0,0,0::\ncat:1,2,3::\n", a_xml=VOC
    ),
    "yolo": partial(data_set, "a.txt", YOLO),
    "yolo-yaml": partial(data_set, "data.yaml", "nc: 2\nnames:\n  0: cat\n  1: dog\n", a_txt=YOLO),
    "csv": partial(data_set, "a.csv", CSV),
    "boxes": partial(text, "a.csv", CSV, io.read_boxes),
    "job": job,
    "selection": selection,
    **{f"bsds-{name}": partial(bsds, name) for name in ("groundTruth", "segs", "ucm2")},
    "features": features,
    **{
        suffix: partial(picture, f"a.{suffix}")
        for suffix in ("png", "jpg", "tif", "webp", "avif", "gif", "bmp", "ppm")
    },
    "png-deep": partial(picture, "a.png", "I;16"),
    "mask": partial(picture, "a.tif", "F", io.read_mask),
    "truth": partial(picture, "a.tif", "P", io.read_truth),
    "prior": partial(picture, "a.tif", "F", io.read_prior),
    "strokes": partial(picture, "a.tif", "RGBA", io.read_strokes),
    "nifti": partial(volume, "a.nii"),
    "nifti-gz": partial(volume, "a.nii.gz"),
    "nrrd": partial(volume, "a.nrrd"),
    "nrrd-raw": partial(volume, "a.nrrd", encoding="raw", spacings=[1, 2, 3], kinds=["space"] * 3),
    "stack-imagej": partial(volume, "a.tif", imagej=True, metadata=DEPTH),
    "stack-ome": partial(volume, "a.ome.tif", ome=True, metadata=DEPTH),
}
