"""Odd arguments to the readers and writers, limits, and the kinds of damage that fuzzing found."""

import struct
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pycocotools import mask as coco
from scipy.io import savemat

import segcut
from segcut import io
from segcut.io import dimacs
from segcut.io.annotations import read_dataset
from segcut.io.annotations._rle import from_segmentation
from tests.hostile.strategies import arrays, attempt, boxes, counts, images, mostly, seeds, shapes

READERS = [getattr(io, name) for name in io.__all__ if name.startswith("read_")]
READERS = [read for read in READERS if not read.__name__.startswith("read_volume_")]
SUFFIXES = st.sampled_from([".png", ".tif", ".webp", ".bmp", ".jpg"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


def like(shape, high):
    return mostly(arrays(shape, high), shapes().flatmap(arrays))


@given(st.data(), shapes(), SUFFIXES)
def test_what_is_written_reads_back(folder, data, shape, suffix):
    path, pixels = folder / f"a{suffix}", data.draw(images(shape))
    if attempt(lambda: io.write_image(path, io.Picture(pixels)) or True) and suffix != ".jpg":
        found, given = np.atleast_3d(io.read_image(path).pixels, pixels)
        np.testing.assert_array_equal(found, np.broadcast_to(given, found.shape))
        for read in io.read_mask, io.read_strokes, io.read_labels, io.read_prior:
            assert (result := attempt(read, path)) is None or result.shape == shape
        attempt(io.read_truth, path)
    labels = data.draw(like(shape, 300))
    if attempt(lambda: io.write_labels(path, labels) or True):
        assert np.array_equal(io.read_labels(path), labels)
    if attempt(lambda: io.write_mask(path, labels) or True):
        assert np.array_equal(io.read_mask(path), labels != 0)


@given(st.data(), shapes())
def test_previews(data, shape):
    pixels, mask = data.draw(images(shape)), data.draw(like(shape, 1))
    prompts = data.draw(
        st.fixed_dictionaries({}, optional={"box": boxes(shape), "seeds": seeds(shape)})
    )
    for preview in (
        attempt(io.overlay, pixels, mask, **prompts),
        attempt(io.overlay_labels, pixels, data.draw(like(shape, 999))),
    ):
        assert preview is None or (preview.shape, preview.dtype) == ((*shape, 3), np.uint8)


@settings(max_examples=60)
@given(st.data(), shapes(3, 3), st.sampled_from([".nii", ".nrrd", ".tif"]))
def test_volume_labels_read_back(folder, data, shape, suffix):
    if 0 in shape:
        return
    kind = "tiff" if suffix == ".tif" else "nrrd"
    volume = io.Volume(np.zeros(shape), (1, 2, 3), kind, folder / "scan", header={})
    path, labels = folder / f"v{suffix}", data.draw(like(shape, 3))
    if attempt(lambda: io.write_volume_labels(path, labels, volume) or True):
        assert np.array_equal(io.read_volume(path).voxels, labels)


@given(shapes().filter(all).flatmap(lambda shape: arrays(shape, 1, [np.uint8])), st.text("0O1Po"))
def test_packed_runs_decode_as_in_pycocotools(mask, noise):
    packed = coco.encode(np.array(mask, order="F"))["counts"].decode()
    size = mask.shape
    assert np.array_equal(from_segmentation({"size": size, "counts": packed}, size), mask)
    other = attempt(from_segmentation, {"size": size, "counts": packed + noise}, size)
    assert other is None or other.shape == size


@settings(max_examples=30)
@given(counts(0, 3), counts(1, 1), mostly(st.none(), st.lists(counts(0, 255), max_size=4)))
def test_a_batch_refuses_bad_settings_before_it_cuts(folder, pad, workers, background):
    (photos := folder / "photos").mkdir(exist_ok=True)
    io.write_mask(photos / "a.png", np.eye(6))
    options = {"pad": pad, "workers": workers, "background": background}
    summary = attempt(segcut.batch.run, photos, folder / "out", **options)
    assert summary is None or not summary.failures


@pytest.mark.parametrize("read", [*READERS, read_dataset])
def test_paths_that_lead_to_no_file(read, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "empty.npy").touch()
    for name in "", "missing.npy", "loop", "empty.npy", "a\0b", "a" * 5000:
        with pytest.raises(ValueError, match=tmp_path.name):
            read(tmp_path / name)


@pytest.mark.parametrize(
    ("read", "name"),
    [
        (io.read_image, "a.png"),
        (io.read_dimacs, "a.max"),
        (io.read_boxes, "a.csv"),
        (io.read_bsds_truth, "a.mat"),
        *[(read_dataset, name) for name in ("a.json", "a.xml")],
    ],
)
def test_a_huge_file_is_refused_unread(read, name, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.truncate(17 * 10**9)  # It takes no room.
    with pytest.raises(ValueError, match=r"limit of \d+ GB"):
        read(tmp_path / name)


def test_no_byte_of_a_mat_file_can_crash_its_reader(tmp_path):
    person = {"Segmentation": np.eye(2, 3), "Boundaries": np.eye(2, 3) > 0}
    savemat(path := tmp_path / "a.mat", {"groundTruth": np.array([person])})
    sound = path.read_bytes()
    assert np.array_equal(io.read_bsds_truth(path).labels, [np.eye(2, 3)])
    for at in range(128, len(sound)):
        path.write_bytes(sound[:at] + b"\xfe" + sound[at + 1 :])
        assert (truth := attempt(io.read_bsds_truth, path)) is None or len(truth.labels) == 1


def test_a_tiff_with_missing_strips_or_a_circle_of_pages(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", np.ones((2, 9, 9), np.uint8), metadata=None)
    with tifffile.TiffFile(path) as tiff:
        link, first = tiff.pages.next_page_offset, tiff.pages.first.offset
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, link, first)
    path.write_bytes(data)
    with pytest.raises(ValueError, match="truncated"):
        io.read_volume(path)

    tifffile.imwrite(path, np.ones((9, 9), np.uint8), metadata=None, compression="zlib")
    with tifffile.TiffFile(path, mode="r+") as tiff:
        tiff.pages.first.tags["ImageLength"].overwrite(90)
    with pytest.raises(ValueError, match="truncated"):
        io.read_image(path)


def test_a_png_too_short_for_its_header(tmp_path):
    io.write_mask(path := tmp_path / "a.png", np.eye(3))
    data = bytearray(path.read_bytes())
    struct.pack_into(">II", data, 16, 20_000, 20_000)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(ValueError, match="the file is truncated"):
        io.read_image(path)


@pytest.mark.parametrize("field", ["line skip: 999999999999", "data file: ."])
def test_an_nrrd_that_would_never_end(tmp_path, field):
    header = f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 1 1 1\nencoding: raw\n{field}\n\n0"
    (tmp_path / "a.nrrd").write_text(header)
    with pytest.raises(ValueError, match=field[:9]):
        io.read_volume(tmp_path / "a.nrrd")


def test_dimacs_lines_are_numbered_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(dimacs, "_BLOCK", 20)
    text = "p max 3 11\r\nn 1 s\n" + "a 1 2 5\n" * 10 + "n 3 t\na 2 3 "
    (path := tmp_path / "a.max").write_text(text + "0.5")
    assert io.read_dimacs(path).capacity.tolist() == [5] * 10 + [0.5]
    path.write_text(text + "x")
    with pytest.raises(ValueError, match="line 14,"):
        io.read_dimacs(path)


def test_threads_leave_the_warning_filters_alone(tmp_path, toy):
    Image.fromarray(toy).save(path := Path(tmp_path, "a.jpg"), exif=b"Exif\0\0II*\0\x08\0\0\0\x09")
    alone, before = io.read_image(path).pixels, list(warnings.filters)
    with ThreadPoolExecutor(8) as pool:
        assert all(np.array_equal(p.pixels, alone) for p in pool.map(io.read_image, [path] * 300))
    assert warnings.filters == before
