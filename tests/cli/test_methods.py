import json

import nibabel
import numpy as np
import pytest
import tifffile
from PIL import Image

from segcut import io

BOX = "--box", "12,4,48,36"


@pytest.mark.parametrize(
    "options",
    [
        ("--method", "one-cut", "--overlap", "js", "--pieces", 3, "--separation", 0.8, *BOX),
        ("--method", "one-cut", "--overlap", "gmm", "--clusters", 6, *BOX),
        ("--method", "one-cut", "--truncation", 0.8, "--bins", 16, *BOX),
        ("--method", "one-cut", "--features", "features.NPY", "--clusters", 4, *BOX),
        ("--method", "one-cut", "--features", "map.png", *BOX),
        ("--method", "entropy", "--optimizer", "trust-region", *BOX),
        ("--method", "active-contour", *BOX),
        (),
        ("--saliency", "map.png"),
        ("--saliency", "hc", "--separation", 0),
    ],
)
def test_each_method_is_reached(segcut, square, options):
    Image.fromarray(square).save("map.png")
    with open("features.NPY", "wb") as file:  # noqa: PTH123
        np.save(file, np.dstack([square, ~square]) * 1.5)
    assert segcut("cut", "toy.png", *options, "--mask", "mask.png").status == 0
    assert np.mean((np.asarray(Image.open("mask.png")) > 0) == square) > 0.995


def test_the_dual_reports_its_bound(segcut):
    run = segcut("cut", "toy.png", *BOX, "--method", "entropy", "--optimizer", "dual", "--json")
    facts = json.loads(run.out)
    assert 0 < facts["lower_bound"] <= facts["energy"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--method", "grabcut"), "--box or --strokes"),
        (("--overlap", "js", *BOX), "--overlap needs --method one-cut"),
        (("--saliency", "sf", *BOX), "--box needs --method"),
        (("--method", "one-cut", "--features", "objects.npy", *BOX), "cannot read objects.npy"),
        (("--saliency", "map.png", "--mask", "map.png"), "map.png"),
    ],
)
def test_wrong_usage_is_explained(segcut, square, options, message):
    np.save("objects.npy", np.array([{}]))
    Image.fromarray(square).save("map.png")
    run = segcut("cut", "toy.png", *options)
    assert (run.status, message in run.err) == (2, True)


@pytest.mark.parametrize("name", ["labels.png", "labels.nii.gz", "labels.tif"])
def test_several_objects_keep_their_numbers(segcut, name):
    truth = np.ones((12, 30, 40), np.uint8)
    truth[3:9, 8:22, 5:15], truth[3:9, 8:22, 25:35] = 2, 3
    seeds = np.zeros_like(truth)
    seeds[6, 15], suffix = truth[6, 15], name.removeprefix("labels")
    for stem, array in ("image", truth * 80), ("seeds", seeds):
        if suffix == ".png":
            Image.fromarray(array[6]).save(stem + suffix)
        elif suffix == ".tif":
            tifffile.imwrite(stem + suffix, array)
        else:
            nibabel.save(nibabel.Nifti1Image(array, np.eye(4)), stem + suffix)
    run = segcut("cut", "image" + suffix, "--strokes", "seeds" + suffix, "--labels", name)
    assert run.status == 0
    if suffix == ".png":
        assert np.array_equal(io.read_labels(name), truth[6])
    else:
        assert np.array_equal(io.read_volume(name).voxels, truth)
