import struct
import subprocess
import sys
import zlib

import imagecodecs
import numpy as np
import pi_heif
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from segcut.io import read_image

FORMATS = ["jpg", "png", "tif", "webp", "avif", "gif", "bmp", "ppm"]


def difference(a, b):
    return np.abs(a.astype(float) - b).mean()


@pytest.mark.parametrize("suffix", FORMATS)
def test_content_decides_the_format(save, toy, tmp_path, suffix):
    picture = read_image(save(toy, f"a.{suffix}").rename(tmp_path / "café au lait.JPG"))
    assert difference(picture.pixels, toy) < 10
    assert picture.pixels.dtype == np.uint8
    assert picture.pixels.flags.writeable
    assert picture.alpha is None


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif"])
def test_orientation(save, suffix, orientation):
    stored = np.uint8([[0, 50, 100], [150, 200, 250]]).repeat(16, 0).repeat(16, 1)
    image = Image.fromarray(stored)
    image.getexif()[274] = orientation
    path = save(stored, f"a.{suffix}", exif=image.getexif().tobytes())
    pixels = np.atleast_3d(read_image(path).pixels)[..., 0]
    assert difference(pixels, np.asarray(ImageOps.exif_transpose(image))) < 2


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize("exif", [b"Exif\0\0junk", b"Exif\0\0II*\0\x08\0\0\0\x09\0\1"])
def test_broken_exif_is_ignored(save, toy, suffix, exif):
    assert read_image(save(toy, f"a.{suffix}", exif=exif)).pixels.shape == toy.shape


def test_deep_png(tmp_path, deep):
    (tmp_path / "a").write_bytes(imagecodecs.png_encode(deep))
    picture = read_image(tmp_path / "a")
    assert_array_equal(np.dstack([picture.pixels, picture.alpha]), deep, strict=True)


def test_deep_avif(tmp_path, deep):
    (tmp_path / "a").write_bytes(imagecodecs.avif_encode(deep >> 6, 100, bitspersample=10))
    picture = read_image(tmp_path / "a")
    assert_array_equal(np.dstack([picture.pixels, picture.alpha]) >> 6, deep >> 6)


def test_deep_netpbm(tmp_path, deep):
    rgb, path = deep[..., :3], tmp_path / "a"
    for content, expected in [
        (b"P6\n# note\n9 6\n65535\n" + rgb.astype(">u2").tobytes(), rgb),
        (b"P5 9 6 65535\n" + rgb[..., 0].astype(">u2").tobytes(), rgb[..., 0]),
        (b"P3 1 1 1023\n0 1 1023\n", np.uint16([[[0, 64, 65535]]])),
    ]:
        path.write_bytes(content)
        assert_array_equal(read_image(path).pixels, expected, strict=True)


def test_palette_and_colour_key_transparency(save):
    indices = np.uint8([[0, 1]])
    picture = read_image(save(indices, palette=[(1, 2, 3), (4, 5, 6)], transparency=b"\x40\xff"))
    assert picture.pixels.tolist() == [[[1, 2, 3], [4, 5, 6]]]
    assert picture.alpha.tolist() == [[64, 255]]
    assert read_image(save(indices, transparency=1)).alpha.tolist() == [[255, 0]]
    keyed = save(picture.pixels, transparency=(1, 2, 3))
    assert read_image(keyed).alpha.tolist() == [[0, 255]]


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_cmyk_becomes_rgb_without_its_profile(tmp_path, profile, suffix):
    path, unusable = tmp_path / f"a.{suffix}", profile[:16] + b"CMYK" + profile[20:]
    Image.new("CMYK", (8, 8), (0, 255, 255, 0)).save(path, icc_profile=unusable)
    picture = read_image(path)
    assert_allclose(picture.pixels[0, 0], (255, 0, 0), atol=2)
    assert picture.icc_profile is None


@pytest.mark.parametrize("dtype", ["u2", "i2", "f4"])
@pytest.mark.parametrize("options", [{"byteorder": ">"}, {"compression": "lzw"}, {"bigtiff": True}])
def test_deep_tiff(tmp_path, deep, dtype, options):
    rgb = deep[..., :3].astype(dtype)
    tifffile.imwrite(tmp_path / "a", rgb, photometric="rgb", **options)
    assert_array_equal(read_image(tmp_path / "a").pixels, rgb, strict=True)


@pytest.mark.parametrize(
    "options",
    [
        {"planarconfig": "separate", "photometric": "minisblack"},
        {"imagej": True, "metadata": {"axes": "CYX"}},
    ],
)
def test_tiff_channels(tmp_path, deep, options):
    tifffile.imwrite(tmp_path / "a.tif", np.moveaxis(deep, 2, 0), **options)
    picture = read_image(tmp_path / "a.tif")
    assert_array_equal(picture.pixels, deep)
    assert picture.alpha is None


def test_tiff_colour_models(tmp_path, save, toy):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, np.uint8([[0, 55]]), photometric="miniswhite")
    assert read_image(path).pixels.tolist() == [[255, 200]]
    tifffile.imwrite(path, np.uint8([[[10, 20, 51, 51]]]), photometric="rgb", extrasamples=[1])
    assert read_image(path).pixels.tolist() == [[[50, 100, 255]]]
    tifffile.imwrite(path, toy, compression="jpeg")
    assert difference(read_image(path).pixels, toy) < 10
    save(np.uint8([[1, 0]]), "a.tif", palette=[(1, 2, 3), (4, 5, 255)])
    assert read_image(path).pixels.tolist() == [[[4, 5, 255], [1, 2, 3]]]
    tifffile.imwrite(path, toy, photometric="cielab")
    with pytest.raises(ValueError, match="CIELAB; save it as RGB"):
        read_image(path)


@pytest.mark.parametrize("second", [np.s_[:], np.s_[:20]])
def test_tiff_stack_is_refused_but_a_thumbnail_is_not(tmp_path, toy, second):
    for name, kind, page in [("stack.tif", 0, toy[second]), ("thumbnail.tif", 1, toy[::2, ::2])]:
        with tifffile.TiffWriter(tmp_path / name) as tiff:
            tiff.write(toy, metadata=None)
            tiff.write(page, subfiletype=kind, metadata=None)
    with pytest.raises(ValueError, match=r"stack\.tif.*stack of 2"):
        read_image(tmp_path / "stack.tif")
    assert_array_equal(read_image(tmp_path / "thumbnail.tif").pixels, toy)


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.9])
def test_truncated(save, toy, suffix, share):
    path = save(toy, f"cut.{suffix}")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(ValueError, match=path.name):
        read_image(path)


def test_not_an_image(tmp_path):
    (tmp_path / "text.png").write_text("hello")
    for path in (tmp_path / "text.png", tmp_path / "missing.png", tmp_path):
        with pytest.raises(ValueError, match=path.name):
            read_image(path)


def test_ten_gigapixels(save, toy):
    png = save(toy)
    data = bytearray(png.read_bytes())
    data[16:24] = struct.pack(">II", 100_000, 100_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    png.write_bytes(data)
    tif = save(toy, "file.tif")
    with tifffile.TiffFile(tif, mode="r+") as tiff:
        for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
            tiff.pages[0].tags[tag].overwrite(100_000, dtype="I")
    for path in (png, tif):
        with pytest.raises(ValueError, match=f"{path.name}: 100000 x 100000.*500 megapixels"):
            read_image(path)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "bmp"])
def test_pillows_limit_is_neither_felt_nor_changed(save, toy, monkeypatch, suffix):
    path = save(toy, f"a.{suffix}")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    assert read_image(path).pixels.shape == toy.shape
    assert Image.MAX_IMAGE_PIXELS == 10


def test_a_jpeg_loads_no_heavy_module(save, toy):
    script = "import sys, segcut.io; segcut.io.read_image(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, save(toy, "a.jpg")], text=True)
    assert not {"numba", "scipy", "tifffile", "pi_heif", "imagecodecs"} & set(loaded.split())


def test_every_sample_opens_quietly(data, caplog):
    for path in data.glob("formats/*/*"):
        if path.suffix != ".txt":
            assert read_image(path).pixels.dtype in (np.uint8, np.uint16), path
    assert not caplog.records


def test_pngsuite_agrees_with_libpng(data):
    for path in data.glob("formats/pngsuite/*.png"):
        picture = read_image(path)
        planes = [picture.pixels] + [picture.alpha] * (picture.alpha is not None)
        expected = np.atleast_3d(imagecodecs.png_decode(path.read_bytes()))
        assert_array_equal(np.dstack(planes), expected, path.name, strict=True)


def test_photographs_are_upright(data):
    upright = read_image(data / "formats/exif/Portrait_1.jpg").pixels
    for path in data.glob("formats/exif/Portrait_*.jpg"):
        assert difference(read_image(path).pixels, upright) < 5
    arrow = read_image(data / "formats/heif/arrow.heic")
    assert arrow.pixels.shape == (4032, 3024, 3)
    assert arrow.icc_profile


def test_heif_depth_and_alpha(data):
    path = data / "formats/heif/RGB_10__128x128.heif"
    pixels = read_image(path).pixels
    assert len(np.unique(pixels)) > 256
    assert difference(pixels / 257, np.array(pi_heif.open_heif(path))) < 2
    alpha = read_image(data / "formats/heif/RGBA_8__128x128.heif").alpha
    assert alpha.min() < alpha.max()
