"""The arrays, cells and structures of a MATLAB file of version 5 to 7.

SciPy's reader is not used, because a damaged file can make it crash the interpreter.
"""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from segcut.io.read import check_bytes
from segcut.io.text import MAX_BYTES, read_bytes

_TYPES = {
    1: "i1",
    2: "u1",
    3: "i2",
    4: "u2",
    5: "i4",
    6: "u4",
    7: "f4",
    9: "f8",
    12: "i8",
    13: "u8",
}
_COMPRESSED = 15
_CELL, _STRUCTURE, _NUMERIC = 1, 2, range(6, 16)
_COMPLEX = 0x800


def read_variables(path: Path) -> dict[str, Any]:
    """Numbers become arrays, cells and structures become lists, and all else becomes None.

    The items of a structure's list are dictionaries.
    """
    data = memoryview(read_bytes(path))
    if data[124:128] != b"\0\1IM":
        raise ValueError("it is not in MATLAB's usual format; save it with -v7")
    variables = {}
    for kind, body in _elements(data[128:]):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, MAX_BYTES + 1)
            check_bytes(len(unpacked), MAX_BYTES)
            _, body = next(_elements(memoryview(unpacked)))
        name, variables[name] = _matrix(body)
    return variables


def _elements(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Each has a type and a size, and is padded to eight bytes. Small ones lie within their tag."""
    while data:
        kind, size = struct.unpack_from("<II", data)
        start = 8
        if kind >> 16:
            kind, size, start = kind & 0xFFFF, kind >> 16, 4
        if (end := start + size) > len(data):
            raise ValueError("the file is truncated")
        yield kind, data[start:end]
        data = data[end if kind == _COMPRESSED else end + -end % 8 :]


def _matrix(body: memoryview) -> tuple[str, Any]:
    if not body:
        return "", None
    (_, flags), (_, sizes), (_, label), *parts = _elements(body)
    name, (flag,) = str(label, "latin-1"), struct.unpack_from("<I", flags)
    if (kind := flag & 0xFF) == _CELL:
        return name, [_matrix(part)[1] for _, part in parts]
    if kind == _STRUCTURE:
        (_, width), (_, names), *parts = parts
        fields = np.frombuffer(names, f"S{int.from_bytes(width, 'little')}").astype(str).tolist()
        values = iter([_matrix(part)[1] for _, part in parts])
        rows = zip(*[values] * len(fields), strict=True)
        return name, [dict(zip(fields, row, strict=True)) for row in rows]
    if kind not in _NUMERIC or flag & _COMPLEX:
        return name, None
    ((stored, samples),), shape = parts, np.frombuffer(sizes, "<u4").tolist()
    return name, np.frombuffer(samples, f"<{_TYPES[stored]}").reshape(shape, order="F")
