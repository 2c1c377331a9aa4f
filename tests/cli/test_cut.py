import json
from pathlib import Path

import nibabel
import numpy as np
import pytest
from PIL import Image, ImageCms

from segcut import Selection, io

BOX = "--box", "15,5,45,35"


def test_every_output(segcut, toy, square):
    outputs = "-o", "cut out é.PNG", "--mask", "m.png", "--overlay", "o.jpg"
    done = segcut("cut", "toy.png", *BOX, "--method", "one-cut", *outputs, "--json")
    facts = json.loads(done.out)
    assert (done.status, facts["area"], facts["status"]) == (0, 400, "ok")
    assert facts["terms"]["ballooning"] == 500
    assert np.array_equal(io.read_mask("m.png"), square)
    cutout = io.read_image("cut out é.PNG")
    assert np.array_equal(cutout.alpha > 127, square)
    assert np.array_equal(cutout.pixels[14:26, 24:36], toy[14:26, 24:36])
    assert not cutout.pixels[cutout.alpha == 0].any()
    assert io.read_image("o.jpg").pixels.shape == toy.shape


@pytest.mark.parametrize("box", ["15 5 45 35", "(45, 35, 15.5, 5)", "-5,-5,45,35"])
def test_boxes_as_people_type_them(segcut, box):
    assert json.loads(segcut("cut", "toy.png", "--box", box, "--json").out)["area"] == 400


def test_strokes_on_a_transparent_layer(segcut, square):
    layer = np.zeros((40, 60, 4), np.uint8)
    layer[18:21, 25:35], layer[2:5, 5:55] = (0, 255, 0, 255), (255, 0, 0, 255)
    Image.fromarray(layer).save("s.png")
    assert segcut("cut", "toy.png", "--strokes", "s.png", "--mask", "m.png").status == 0
    assert np.array_equal(io.read_mask("m.png"), square)


def test_coordinates_are_those_of_the_picture_as_displayed(segcut, toy, square):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(toy)).save("turned.png", exif=exif)
    segcut("cut", "turned.png", *BOX, "--mask", "m.png")
    assert np.array_equal(io.read_mask("m.png"), square)


def test_depth_profile_and_transparency_are_kept(segcut, toy, square):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    pixels, alpha = toy * np.uint16(256) + np.uint16(3), np.full(square.shape, 60000, np.uint16)
    alpha[10:15] = 0
    io.write_image("deep.png", io.Picture(pixels, alpha, profile))
    segcut("cut", "deep.png", *BOX, "-o", "out.png", "--mask", "m.png")
    cutout, inner = io.read_image("out.png"), np.s_[19:26, 24:36]
    assert np.array_equal(io.read_mask("m.png"), square & (alpha > 0))
    assert np.array_equal(cutout.pixels[inner], pixels[inner])
    assert np.array_equal(cutout.alpha[inner], alpha[inner])
    assert cutout.icc_profile == profile


def test_a_jpeg_cut_out_lies_on_the_background_colour(segcut):
    assert segcut("cut", "toy.png", *BOX, "-o", "out.jpg", "--background", "white").status == 0
    assert io.read_image("out.jpg").pixels[0, 0].tolist() == [255, 255, 255]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["toy.png", *BOX, "-o", "./toy.png"], "same file as the input"),
        (["toy.png", *BOX, "-o", "a.png", "--mask", "a.png"], "same file as the output"),
        (["toy.png", *BOX, "-o", "a.jpg"], "background colour"),
        (["toy.png", *BOX, "-o", "a.png", "--mask", "m.jpg"], "lossy"),
        (["toy.png", *BOX, "-o", "a.png", "--background", "whiteish"], "whiteish"),
        (["toy.png", "--box", "1,2,3"], "--box must be the numbers"),
        (["toy.png", "--box", "70,5,90,35"], "(70, 5, 90, 35) holds no pixel of the 60 x 40"),
        (["toy.png", "--method", "one-cut"], "--box"),
        (["missing.png", *BOX], "missing.png"),
    ],
)
def test_unusable_input_exits_with_2_and_writes_nothing(segcut, arguments, message):
    before = Path("toy.png").read_bytes()
    done = segcut("cut", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert [path.name for path in Path().iterdir()] == ["toy.png"]
    assert Path("toy.png").read_bytes() == before


def test_a_doubtful_result_is_remarked_on(segcut):
    done = segcut(
        "cut", "toy.png", "--box", "20,10,40,30", "--method", "one-cut", "--mask", "m.png"
    )
    assert done.status == 0
    assert "fills the box" in done.err


@pytest.mark.parametrize(
    "options",
    [
        ["--method", "One-Cut", "--bins", "32", "--smoothness", "3"],
        ["--method", "grabcut", "--appearance", "parzen"],
    ],
)
def test_the_other_methods(segcut, options):
    assert json.loads(segcut("cut", "toy.png", *BOX, *options, "--json").out)["area"] == 400


def test_an_option_of_another_method_is_not_ignored(segcut):
    done = segcut("cut", "toy.png", *BOX, "--bins", "32")
    assert (done.status, done.err) == (
        2,
        "segcut: --bins needs --method salient or one-cut or entropy or active-contour\n",
    )


def test_a_small_soft_prior(segcut, square):
    Image.fromarray(square * np.uint8(255)).reduce(4).convert("RGB").save("prior.png")
    segcut("cut", "toy.png", "--prior", "prior.png", "--mask", "m.png")
    assert np.array_equal(io.read_mask("m.png"), square)


def test_a_selection_replays_to_the_same_mask(segcut, toy):
    selection = Selection(toy)
    selection.set_box((15, 5, 45, 35))
    selection.add_stroke([(2, 2), (8, 4)], 2, radius=1)
    selection.save("s.json")
    assert segcut("cut", "toy.png", "--selection", "s.json", "--mask", "m.png").status == 0
    assert np.array_equal(io.read_mask("m.png"), selection.mask)
    assert "give it alone" in segcut("cut", "toy.png", "--selection", "s.json", *BOX).err


def test_trim_and_pad(segcut):
    segcut("cut", "toy.png", *BOX, "-o", "a.png", "--trim")
    segcut("cut", "toy.png", *BOX, "-o", "b.png", "--trim", "--pad", "5")
    trimmed, padded = (io.read_image(name).alpha for name in ("a.png", "b.png"))
    assert 20 <= len(trimmed) <= 26
    assert np.array_equal(padded, np.pad(trimmed, 5))


@pytest.mark.parametrize("prompt", [["--box", "3,4,2,21,22,9"], ["--strokes", "seeds.nii"]])
def test_a_volume_keeps_its_geometry(segcut, prompt):
    block, seeds = np.zeros((2, 24, 26, 12), np.uint8)
    block[6:18, 8:20, 3:8], seeds[12, 10:18, 5], seeds[1, :, 5] = 1, 2, 1
    affine = np.array([[0, -1, 0, 9], [0.8, 0, -1.2, 4], [0.6, 0, 1.6, -7], [0, 0, 0, 1]])
    nibabel.save(nibabel.Nifti1Image(block * np.int16(900) - 400, affine), "scan.nii.gz")
    nibabel.save(nibabel.Nifti1Image(seeds, affine), "seeds.nii")
    assert segcut("cut", "scan.nii.gz", *prompt, "--mask", "m.nii.gz").status == 0
    written = nibabel.load("m.nii.gz")
    assert np.array_equal(written.get_fdata(), block)
    assert np.allclose(written.affine, affine)
    assert "no cut-out" in segcut("cut", "scan.nii.gz", *prompt, "-o", "o.png").err
