"""NIfTI-1 and NIfTI-2, in one file."""

import gzip
from math import prod
from pathlib import Path

import nibabel
import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from segcut.io.outputs import atomic_write
from segcut.io.read import BEST_DEFLATE_RATIO
from segcut.io.volumes.volume import Volume, check_voxels, in_millimetres

_GEOMETRY = ("pixdim", "xyzt_units", "qform_", "quatern_", "qoffset_", "sform_", "srow_")
_UNITS = {1: "m", 2: "mm", 3: "um"}  # the low three bits of xyzt_units


def read(path: Path) -> Volume:
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    with gzip.open(path) if packed else path.open("rb") as stream:
        kind = nibabel.Nifti2Image if stream.read(8)[4:] == b"n+2\0" else nibabel.Nifti1Image
        stream.seek(0)
        image = kind.from_stream(stream)
        header, shape = image.header, image.shape + (1,) * (3 - len(image.shape))
        check_voxels(shape)
        room = path.stat().st_size * (BEST_DEFLATE_RATIO if packed else 1)
        if prod(shape) * header.get_data_dtype().itemsize > room:
            raise ValueError("the file is truncated")
        voxels = np.asarray(image.dataobj).copy().reshape(shape)  # Scaled, and off the file.
    if voxels.dtype.names:  # RGB
        voxels = structured_to_unstructured(voxels)

    unit = _UNITS.get(int(header["xyzt_units"]) % 8)
    spacing, affine = header["pixdim"][1:4], None
    if header["sform_code"] or header["qform_code"]:
        spacing = np.linalg.norm(image.affine[:3, :3], axis=0)
        affine = np.diag([in_millimetres(unit)] * 3 + [1]) @ image.affine
    return Volume(voxels, tuple(spacing), "nifti", path, unit, affine, header=header)


def write(path: Path, mask: np.ndarray, like: Volume) -> None:
    deep = isinstance(like.header, nibabel.Nifti2Header) or max(mask.shape) >= 2**15
    image = (nibabel.Nifti2Image if deep else nibabel.Nifti1Image)(mask.view(np.uint8), None)
    header = image.header
    if like.format == "nifti":
        for field in header:
            if field.startswith(_GEOMETRY):
                header[field] = like.header[field]
    else:
        header.set_xyzt_units("mm")
        header.set_zooms(np.multiply(like.spacing, in_millimetres(like.unit)))
        if like.affine is not None:
            header.set_sform(like.affine, "scanner")
            header.set_qform(like.affine, "scanner")
            if not np.allclose(header.get_qform(), like.affine, atol=1e-3):
                header["qform_code"] = 0  # A quaternion cannot hold a shear.
    data = image.to_bytes()
    with atomic_write(path) as file:
        file.write(gzip.compress(data, 1, mtime=0) if path.suffix.lower() == ".gz" else data)
