"""Ways to damage a file. Each takes a `random.Random` and bytes, and returns bytes."""

import gzip
import json
import re
import zlib
from contextlib import suppress

NUMBERS = [
    *(b"0", b"-1", b"1", b"2", b"255", b"256", b"65536", b"2147483648", b"9223372036854775808"),
    *(b"1e308", b"-1e308", b"1e999", b"1e-320", b"nan", b"NaN", b"inf", b"0.5", b"1,5", b""),
    *(b"9" * 400, b"9" * 5000, "\u0663".encode(), "\u00b2".encode()),
]
WORDS = [
    *(bytes([byte]) for byte in b"\0\xff\n\r\t \"',;:#<>&[]{}/\\.*"),
    *(b"..", b"\\ud800", b"\\u0000", b"a" * 5000, b"[" * 5000, "\u2028".encode()),
]
VALUES = [None, True, 0, -1, 2.5, 1e308, 10**400, "", "x", "..", "\0", "\ud800", [], [[]], {}]
VALUES += [float("nan"), float("inf"), "a" * 5000, [1] * 4, [[0, 0]] * 2, {"a": 1}]


def _place(random, data):
    """Half of the time in the first few hundred bytes, where headers are."""
    return random.randrange(min(len(data), random.choice([400, len(data)])) + 1)


def set_byte(random, data):
    at = _place(random, data)
    return data[:at] + random.randbytes(1) + data[at + 1 :]


def set_field(random, data):
    at, size = _place(random, data) // 2 * 2, random.choice([2, 4, 8])
    top = 256**size
    value = random.choice([0, 1, 3, 30000, top // 2 - 1, top // 2, top - 1])
    return data[:at] + value.to_bytes(size, random.choice(["little", "big"])) + data[at + size :]


def splice(random, data):
    start, stop = sorted([_place(random, data), _place(random, data)])
    return data[:start] + data[start:stop] * random.choice([0, 2, 30]) + data[stop:]


def truncate(random, data):
    return data[: _place(random, data)]


def insert_word(random, data):
    at = _place(random, data)
    return data[:at] + random.choice(WORDS) + data[at:]


def swap_token(random, data):
    if not (tokens := list(re.finditer(rb"[\w.]+", data))):
        return data
    old = random.choice(tokens)
    new = random.choice([random.choice(NUMBERS), random.choice(tokens)[0]])
    return data[: old.start()] + new + data[old.end() :]


def move_line(random, data):
    lines = data.split(b"\n")
    line = lines.pop(random.randrange(len(lines)))
    for _ in range(random.randrange(3)):
        lines.insert(random.randrange(len(lines) + 1), line)
    return b"\n".join(lines)


def edit_json(random, data):
    """Replace or remove one value, at any depth."""

    def places(value):
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                yield value, key
                yield from places(value[key])

    with suppress(ValueError, RecursionError, IndexError):
        found = list(places(document := json.loads(data)))
        (parent, key), (other, its_key) = random.choice(found), random.choice(found)
        parent[key] = random.choice([*VALUES, json.loads(json.dumps(other[its_key]))])
        if random.random() < 0.15:
            del parent[key]
        return json.dumps(document).encode()
    return data


TEXT = [set_byte, splice, truncate, insert_word, move_line, *[swap_token] * 5]
BINARY = [splice, truncate, swap_token, *[set_byte, set_field] * 3]


def mutated(random, data):
    """A few mutations that suit the file. Checksums are mended, so that they hide nothing."""
    if data.startswith(b"\x1f\x8b"):
        return gzip.compress(mutated(random, gzip.decompress(data)), mtime=0)
    kinds = TEXT if data[:100].isascii() and b"\0" not in data[:100] else BINARY
    if data.startswith(b"{"):
        kinds = kinds + [edit_json] * 30
    for _ in range(random.choice([1, 1, 2, 4])):
        data = random.choice(kinds)(random, data)
    if data.startswith(b"\x89PNG"):
        data = data[:29] + zlib.crc32(data[12:29]).to_bytes(4) + data[33:]
    return data
