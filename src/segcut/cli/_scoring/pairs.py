"""Pairing results with truths by the stems of their names."""

from pathlib import Path
from typing import NamedTuple

from segcut.io.read import reading

_SUFFIXES = {
    *(".mat", ".png", ".tif", ".tiff", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"),
    *(".avif", ".heic", ".heif", ".pbm", ".pgm", ".ppm", ".pnm", ".pfm"),
    *(".nii", ".nii.gz", ".nrrd"),
}


class Pair(NamedTuple):
    result: Path
    truth: Path

    def check_sizes(self, result: tuple[int, ...], truth: tuple[int, ...]) -> None:
        if result != truth:
            raise ValueError(
                f"{self.result} is {result[1]} x {result[0]} pixels, "
                f"but {self.truth} is {truth[1]} x {truth[0]}"
            )


def is_mat(path: Path) -> bool:
    return path.suffix.lower() == ".mat"


def find_pairs(result: Path, truth: Path) -> tuple[dict[str, Pair], dict[str, str]]:
    """The pairs by name, and why each other name has none."""
    results, truths = _by_stem(result), _by_stem(truth)
    if not truth.is_dir():
        if result.is_dir():
            raise ValueError(f"{result} is a folder, so the truth must be one too, not {truth}")
        return {_split(result)[0]: Pair(result, truth)}, {}
    pairs, problems = {}, {}
    for name in sorted(results.keys() | truths.keys() if result.is_dir() else results):
        ours, theirs = results.get(name, []), truths.get(name, [])
        if not theirs:
            problems[name] = f"{ours[0]} has no truth in {truth}"
        elif not ours:
            problems[name] = f"{theirs[0]} has no result in {result}"
        elif len(twins := max(ours, theirs, key=len)) > 1:
            problems[name] = f"{' and '.join(map(str, twins))} share a name"
        else:
            pairs[name] = Pair(ours[0], theirs[0])
    return pairs, problems


def _by_stem(path: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    with reading(path):
        path.stat()
        if not path.is_dir():
            return {_split(path)[0]: [path]}
        for file in sorted(path.iterdir()):
            stem, suffix = _split(file)
            if suffix in _SUFFIXES and not stem.startswith("."):
                found.setdefault(stem, []).append(file)
        if not found:
            raise ValueError("it holds no pictures, volumes or .mat files")
    return found


def _split(path: Path) -> tuple[str, str]:
    suffix = ".nii.gz" if path.name.lower().endswith(".nii.gz") else path.suffix.lower()
    return path.name[: len(path.name) - len(suffix)], suffix
