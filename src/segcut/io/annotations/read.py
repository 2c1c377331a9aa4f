"""Finding the annotation files in a source, and telling their format."""

import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from segcut._arguments import checked_choice
from segcut.io.annotations._tree import ANNOTATION_FOLDER
from segcut.io.annotations.coco import Coco
from segcut.io.annotations.csv_boxes import CsvBoxes
from segcut.io.annotations.dataset import Annotations
from segcut.io.annotations.labelme import Labelme
from segcut.io.annotations.voc import Voc
from segcut.io.annotations.yolo import Yolo
from segcut.io.folders import is_folder
from segcut.io.read import reading

_READERS: dict[str, type[Annotations]] = {
    "coco": Coco,
    "voc": Voc,
    "yolo": Yolo,
    "labelme": Labelme,
    "csv": CsvBoxes,
}
FORMATS = tuple(_READERS)

_LAYOUT_FOLDER = re.compile(
    r"images?|(train(ing|val)?|val(id|idation)?|test(ing)?)\d*|obj_\w+_data|voc(\d+|devkit)", re.I
)


def detect_format(source: str | PathLike[str]) -> str | None:
    """Which of `FORMATS` a file or folder is in, or None for photographs without annotations.

    Raises
    ------
    ValueError
        If the source is missing, or is a folder with annotations in several formats.
    """
    source = Path(source)
    files = _files_in(source)
    found = {}
    for name, reader in _READERS.items():
        if example := next(filter(reader.recognises, _suited(files, name)), None):
            found[name] = example
    if len(found) > 1:
        examples = " and ".join(f"{name} ({file.name})" for name, file in found.items())
        raise ValueError(
            f"{source} holds annotations in several formats, {examples}: "
            "name the format, or the file or folder to read"
        )
    if not found and source.is_file():  # Its reader says what is wrong with it.
        return next((name for name in FORMATS if _suited(files, name)), None)
    return next(iter(found), None)


def read_dataset(
    source: str | PathLike[str],
    *,
    images: str | PathLike[str] | None = None,
    format: str | None = None,
    replace: bool = False,
) -> Annotations:
    """Read a data set of boxes. A bad object or image gets a `problem`, and the rest go on.

    Parameters
    ----------
    source : path
        An annotation file, or a folder in one of the format's usual layouts.
    images : path, optional
        The only folder that images are read from. By default, where the layout has them.
    format : str, optional
        One of `FORMATS`. By default it is detected.
    replace : bool
        Whether objects that have a mask already are targets too.

    Raises
    ------
    ValueError
        If the source is unusable as a whole.
    """
    source = Path(source)
    if images is not None and not is_folder(images):
        raise ValueError(f"images must be a folder, and {images} is none")
    name = detect_format(source) if format is None else checked_choice("format", format, FORMATS)
    if name is None:
        raise ValueError(f"{source} holds no annotations in any of {', '.join(FORMATS)}")
    files = _files_in(source)
    if source.is_dir():
        files = _suited(files, name) or _suited(_files_in(source, everywhere=True), name)
    if not files:
        raise ValueError(f"{source} holds no {name} annotations")
    folder = None if images is None else Path(images)
    return _READERS[name](source, files, images=folder, replace=replace)


def _suited(files: list[Path], format: str) -> list[Path]:
    return [file for file in files if file.suffix.lower() in _READERS[format].suffixes]


def _files_in(source: Path, everywhere: bool = False) -> list[Path]:
    with reading(source):
        source.stat()
        return list(_walk(source, everywhere)) if source.is_dir() else [source]


def _walk(folder: Path, everywhere: bool, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Other subfolders than the usual ones are passed over: they may hold earlier results."""
    if (real := folder.resolve()) in above:  # A link that leads back.
        return
    everywhere = everywhere or bool(ANNOTATION_FOLDER.fullmatch(real.name))
    for path in sorted(folder.iterdir()):
        name = path.name.lower()
        if name.startswith(".") or name.endswith((".segcut", ".segcut.json")):
            continue
        if path.is_file():
            yield path
        elif path.is_dir():
            holds_annotations = bool(ANNOTATION_FOLDER.fullmatch(name))
            if everywhere or holds_annotations or _LAYOUT_FOLDER.fullmatch(name):
                yield from _walk(path, everywhere or holds_annotations, (*above, real))
