import gzip
import sys

import nibabel
import nrrd
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from segcut import io
from segcut.io.volumes.write import check_volume_output

VOXELS = np.random.default_rng(0).integers(0, 3000, (5, 6, 7), np.int16)
MASK, SEEDS = VOXELS > 1500, (VOXELS % 3).astype(np.uint8)
OBLIQUE = nibabel.affines.from_matvec(
    Rotation.from_rotvec([0.2, -0.3, 0.1]).as_matrix() * [-0.5, 0.8, 3], [10, -20, 30]
)
LPS = {
    "space": "left-posterior-superior",
    "space directions": OBLIQUE[:3, :3].T * [-1, -1, 1],
    "space origin": OBLIQUE[:3, 3] * [-1, -1, 1],
}


@pytest.fixture
def store(tmp_path, save):
    """Save an array in the format that a name implies, with the format's own library."""

    def store(name, array=VOXELS, affine=OBLIQUE, header=LPS, **options):
        path = tmp_path / name
        if ".nii" in name:
            nibabel.save(nibabel.Nifti1Image(array, affine), path)
        elif ".nrrd" in name:
            nrrd.write(str(path), array, dict(header))
        elif ".tif" in name:
            tifffile.imwrite(path, array, **options)
        else:
            path.mkdir()
            for index, frame in enumerate(array.astype(np.uint8), 8):
                save(frame, f"{name}/frame{index}.png")
        return path

    return store


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz", "a.nrrd", "a.tif", "frames"])
def test_reading_goes_by_content(store, name):
    path = store(name, SEEDS)
    path = path.rename(path.with_name("é b.dat"))
    volume = io.read_volume(path)
    assert io.is_volume(path)
    assert_array_equal(volume.voxels, SEEDS, strict=True)
    assert_array_equal(io.read_volume_seeds(path, volume), SEEDS, strict=True)


def test_pictures_are_not_volumes(save, toy, tmp_path):
    assert not any(io.is_volume(save(toy, name)) for name in ("a.png", "a.tif"))
    assert not io.is_volume(tmp_path / "missing.png")
    assert io.is_volume(tmp_path / "missing.nii.gz")


@pytest.mark.parametrize("source", ["a.nii.gz", "a.nrrd"])
@pytest.mark.parametrize("name", ["m.nii", "m.NII.GZ", "m.nrrd"])
def test_an_oblique_flipped_geometry_is_kept(store, tmp_path, source, name):
    like = io.read_volume(store(source))
    assert_allclose(like.spacing, [0.5, 0.8, 3], 1e-6)
    io.write_volume_mask(tmp_path / name, MASK, like)
    if name == "m.nrrd":
        values, header = nrrd.read(str(tmp_path / name))
        assert header["space"] == LPS["space"]
        for field in "space directions", "space origin":
            assert_allclose(header[field], LPS[field], 1e-6)
    else:
        image = nibabel.load(tmp_path / name, mmap=False)
        values = np.asarray(image.dataobj)
        assert_allclose(image.affine, OBLIQUE, 1e-6)
        assert_allclose(image.header.get_zooms(), like.spacing, 1e-6)
    assert_array_equal(values, MASK.astype(np.uint8), strict=True)


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
def test_both_nifti_forms_are_kept_but_not_the_scaling(tmp_path, kind):
    image = kind(VOXELS, OBLIQUE)
    image.set_qform(np.diag([-0.5, 0.8, 3, 1]), "scanner")
    image.header.set_slope_inter(2, -1000)
    image.header.set_xyzt_units("micron")
    nibabel.save(image, tmp_path / "a.nii")
    like = io.read_volume(tmp_path / "a.nii")
    assert_array_equal(like.voxels, VOXELS * 2 - 1000)
    assert_allclose(like.affine[:3], OBLIQUE[:3] / 1000, 1e-6)
    io.write_volume_mask(tmp_path / "m.nii", MASK, like)
    mask = nibabel.load(tmp_path / "m.nii", mmap=False)
    assert type(mask) is kind
    assert_array_equal(mask.get_fdata(), MASK)
    for field in "qform_code", "sform_code", "quatern_c", "srow_x", "pixdim", "xyzt_units":
        assert_array_equal(mask.header[field], image.header[field])


def test_spacing_alone_crosses_formats(store, tmp_path):
    like = io.read_volume(store("a.nrrd", header={"spacings": [1, 2, 4]}))
    for name in "m.nrrd", "m.nii", "n.nrrd":
        io.write_volume_mask(tmp_path / name, MASK, like)
        like = io.read_volume(tmp_path / name)
        assert (like.spacing, like.affine) == ((1, 2, 4), None)


def test_channels_come_last(store, tmp_path):
    colours = np.stack([SEEDS, SEEDS + 1, SEEDS + 2], axis=-1)
    directions = np.vstack([[np.nan] * 3, LPS["space directions"]])
    for path in [
        store("a.nii", colours),
        store("b.nii", colours[:, :, :, None]),
        store("c.nii", colours.view([(name, "u1") for name in "RGB"])[..., 0]),
        store("a.nrrd", np.moveaxis(colours, 3, 0), header=LPS | {"space directions": directions}),
        store("b.nrrd", colours, header={"kinds": ["space"] * 3 + ["RGB-color"]}),
        store("a.tif", colours, photometric="rgb"),
        store("b.tif", np.moveaxis(colours, 3, 1), imagej=True, metadata={"axes": "ZCYX"}),
        store("frames", colours),
    ]:
        like = io.read_volume(path)
        assert_array_equal(like.voxels, colours)
        io.write_volume_mask(tmp_path / f"m{path.suffix}", MASK, like)
        assert_array_equal(io.read_volume(tmp_path / f"m{path.suffix}").voxels > 0, MASK)


IMAGEJ = {"axes": "ZYX", "spacing": 2, "unit": "micron"}
OME = {"axes": "ZYX", "PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2000}


@pytest.mark.parametrize("name", ["m.tif", "m.ome.tif"])
@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "resolution": (4, 2), "metadata": IMAGEJ},
        {"ome": True, "metadata": OME | {"PhysicalSizeZUnit": "nm"}},
    ],
)
def test_tiff_spacing(store, tmp_path, options, name):
    like = io.read_volume(store("a.tif", **options))
    io.write_volume_mask(tmp_path / name, MASK, like)
    mask = io.read_volume(tmp_path / name)
    assert_array_equal(mask.voxels, MASK * 255)
    for volume in like, mask:
        assert (volume.spacing, volume.unit) == (pytest.approx((2, 0.5, 0.25)), "um")


def test_a_stack_written_page_by_page(store):
    for plane in VOXELS:
        path = store("a.tif", plane, append=True)
    assert_array_equal(io.read_volume(path).voxels, VOXELS)
    with pytest.raises(ValueError, match="pages differ"):
        io.read_volume(store("a.tif", VOXELS[0, 1:], append=True))


def test_a_series_of_stacks_is_refused(store):
    with pytest.raises(ValueError, match="TZYX"):
        io.read_volume(
            store("a.tif", np.stack([SEEDS] * 2), imagej=True, metadata={"axes": "TZYX"})
        )


def test_frames(store, save, tmp_path, toy):
    folder = store("frames", SEEDS)
    (folder / "notes.txt").touch()
    like = io.read_volume(folder)
    for mask in ~MASK, MASK:
        io.write_volume_mask(tmp_path / "masks", mask, like)
    assert_array_equal(io.read_mask(tmp_path / "masks/frame10.png"), MASK[2])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["frames", "masks"]
    save(toy, "frames/z.png")
    with pytest.raises(ValueError, match=r"z\.png is \(40, 60, 3\).*\(6, 7\)"):
        io.read_volume(folder)


def test_a_failed_folder_leaves_the_old_one(store, tmp_path, monkeypatch):
    like = io.read_volume(store("frames", SEEDS))
    io.write_volume_mask(tmp_path / "masks", MASK, like)
    monkeypatch.setattr("segcut.io.volumes._frames.write_mask", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        io.write_volume_mask(tmp_path / "masks", ~MASK, like)
    assert_array_equal(io.read_volume_prior(tmp_path / "masks", like), MASK)
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("a.nii", "m.tif", r"\.nii\.gz"),
        ("a.nii", "m.png", r"\.nii\.gz"),
        ("a.nii", "a.nii", "same file"),
        ("a.nii", "nowhere/m.nii", "no folder"),
        ("a.tif", "m.nrrd", r"\.tif"),
        ("a.tif", ".", "other things"),
        ("frames", "frames", "same file"),
        ("frames", "frames/m.tif", "inside the input"),
    ],
)
def test_unusable_outputs(store, tmp_path, source, name, message):
    with pytest.raises(ValueError, match=f"cannot write .*{message}"):
        check_volume_output(tmp_path / name, io.read_volume(store(source)))


def test_a_space_without_anatomy_stays_in_nrrd(store, tmp_path):
    like = io.read_volume(store("a.nrrd", header=LPS | {"space": "scanner-xyz"}))
    with pytest.raises(ValueError, match=r"use \.nrrd"):
        check_volume_output(tmp_path / "m.nii", like)
    with pytest.raises(ValueError, match="scanner-xyz"):
        io.read_volume_seeds(store("s.nii", SEEDS), like)


@pytest.mark.parametrize("source", ["a.nii", "a.nrrd"])
def test_flipped_and_swapped_seeds_are_put_right(store, source):
    turned = nibabel.Nifti1Image(SEEDS, OBLIQUE).as_reoriented(np.array([[1, -1], [2, 1], [0, -1]]))
    path = store("s.nii", np.asarray(turned.dataobj), turned.affine)
    assert_array_equal(io.read_volume_seeds(path, io.read_volume(store(source))), SEEDS)


def test_a_stack_of_seeds_fits_a_scan_only_if_its_shape_says_how(store):
    like = io.read_volume(store("a.nii"))
    for seeds in SEEDS, SEEDS.T:
        assert_array_equal(io.read_volume_seeds(store("s.tif", seeds), like), SEEDS)
    like = io.read_volume(store("a.nii", VOXELS[..., :5]))
    with pytest.raises(ValueError, match="does not show how"):
        io.read_volume_seeds(store("s.tif", SEEDS[..., :5]), like)


def test_painted_frames_are_seeds(store):
    paint = np.array([[0, 0, 0], [255, 0, 0], [0, 255, 0]])
    seeds = np.pad(SEEDS, [(0,), (5,), (5,)])
    like = io.read_volume(store("a.tif", seeds))
    assert_array_equal(io.read_volume_seeds(store("seeds", paint[seeds]), like), seeds)


@pytest.mark.parametrize(
    ("seeds", "affine", "message"),
    [
        (SEEDS[1:], OBLIQUE, r"\(4, 6, 7\).*\(5, 6, 7\)"),
        (SEEDS * 100, OBLIQUE, r"\[0, 100, 200\]"),
        (SEEDS, OBLIQUE @ np.diag([-1, 1, 1, 1]), "same space"),
        (SEEDS, OBLIQUE + np.eye(4, k=3), "same space"),
        (SEEDS, np.eye(4), "same space|angle"),
    ],
)
def test_bad_seeds(store, seeds, affine, message):
    with pytest.raises(ValueError, match=rf"s\.nii.*({message})"):
        io.read_volume_seeds(store("s.nii", seeds, affine), io.read_volume(store("a.nii")))


def test_priors(store):
    like = io.read_volume(store("a.nii"))
    coarse = nibabel.Nifti1Image(VOXELS / 3000, OBLIQUE).slicer[::2, ::2, ::2]
    flipped = coarse.slicer[::-1]
    prior = io.read_volume_prior(store("p.nii", flipped.get_fdata(), flipped.affine), like)
    assert_allclose(prior, coarse.get_fdata(), 1e-6)
    assert_array_equal(io.read_volume_prior(store("p.nrrd", MASK * np.int16(7)), like), MASK)
    assert_allclose(io.read_volume_prior(store("p.nrrd", SEEDS * 102), like), SEEDS * 0.4, 1e-6)
    for values, message in (SEEDS, "holds values from 0 to 2"), (SEEDS[:, :3] // 2, "same space"):
        with pytest.raises(ValueError, match=message):
            io.read_volume_prior(store("p.nii", values), like)


@pytest.mark.parametrize("kept", [0.01, 0.3, 0.6, 0.9])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        *[(name, {}) for name in ("a.nii", "a.nii.gz", "a.nrrd", "a.tif", "a.ome.tif")],
        ("a.tif", {"imagej": True, "metadata": {"axes": "ZYX"}}),
        ("a.tif", {"imagej": True, "truncate": True, "metadata": {"axes": "ZYX"}}),
        ("a.tif", {"compression": "zlib", "metadata": None}),
    ],
)
def test_truncated_files(store, name, options, kept):
    path = store(name, np.random.default_rng(0).integers(0, 999, (9, 30, 30), np.int16), **options)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(ValueError, match=f"cannot read .*{name}"):
        (io.read_volume if io.is_volume(path) else io.read_image)(path)


def test_huge_headers(store, tmp_path):
    header = nibabel.Nifti1Header()
    header.set_data_shape((3000, 3000, 3000))
    (tmp_path / "a.nii.gz").write_bytes(gzip.compress(header.binaryblock + bytes(4)))
    (tmp_path / "a.nrrd").write_text("NRRD0004\ndimension: 3\nsizes: 3000 3000 3000\n\n")
    with tifffile.TiffFile(store("a.tif", metadata=None), mode="r+") as tiff:
        for page in tiff.pages:
            for tag in "ImageWidth", "ImageLength":
                page.tags[tag].overwrite(30000)
    for name in "a.nii.gz", "a.nrrd", "a.tif":
        with pytest.raises(ValueError, match=f"{name}.*limit of 500 million"):
            io.read_volume(tmp_path / name)


@pytest.mark.parametrize(("library", "name"), [("nibabel", "a.nii"), ("nrrd", "a.nrrd")])
def test_a_missing_extra_is_explained(store, monkeypatch, library, name):
    path = store(name)
    monkeypatch.setitem(sys.modules, library, None)
    for module in "_nifti", "_nrrd":
        monkeypatch.delitem(sys.modules, f"segcut.io.volumes.{module}", raising=False)
    assert io.is_volume(path)
    with pytest.raises(ValueError, match=r'pip install "\.\[volumes\]"'):
        io.read_volume(path)


def test_real_volumes(data, tmp_path):
    for path in [*data.glob("volume/images/*"), data / "video/images"]:
        like = io.read_volume(path)
        truth = io.read_volume(str(path).replace("/images", "/truth")).voxels > 0
        output = tmp_path / path.name
        io.write_volume_mask(output, truth, like)
        assert_array_equal(io.read_volume_prior(output, like), truth)
        assert_array_equal(io.read_volume(output).affine, like.affine)
