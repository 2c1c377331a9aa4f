"""The pictures in a folder, and the files that go with them."""

import os
import re
from pathlib import Path

_PICTURE = re.compile(r"[^.].*\.(jpe?g|jfif|png|tiff?|webp|avif|hei[cf]|gif|bmp|p[bgpn]m)", re.I)

is_folder = os.path.isdir  # Unlike `Path.is_dir`, it does not raise for an impossible name.


def pictures_in(folder: Path) -> list[Path]:
    """A folder's own pictures, not hidden ones, in the order that people count: 2 before 10."""
    pictures = (path for path in folder.iterdir() if _PICTURE.fullmatch(path.name))
    return sorted(filter(Path.is_file, pictures), key=_natural_key)


def selection_beside(image: Path) -> Path:
    """Where the editor keeps the work on a picture."""
    return image.with_name(f"{image.name}.segcut.json")


def _natural_key(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], path.name
