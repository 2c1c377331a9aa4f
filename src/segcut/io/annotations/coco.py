"""COCO JSON: one file of images, annotations and categories. A box is x, y, width, height."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut.io.annotations import _fields as fields
from segcut.io.annotations._images import IMAGE_FOLDERS, NO_IMAGE, ImageFinder, parent_of
from segcut.io.annotations._one_file import OneFile
from segcut.io.annotations._polygons import is_only_a_box
from segcut.io.annotations._rle import from_segmentation
from segcut.io.annotations.dataset import Entry, Target
from segcut.io.outputs import atomic_write, check_outputs
from segcut.io.text import read_json


class Coco(OneFile):
    format, suffixes = "coco", (".json",)

    @staticmethod
    def recognises(file: Path) -> bool:
        return fields.has_keys(file, "images", "annotations")

    def __init__(
        self, source: Path, files: list[Path], *, images: Path | None, replace: bool
    ) -> None:
        file = fields.only_one(source, files, self.recognises, "COCO file")
        self.files, self.entries = [file], []
        self._document = document = read_json(file)
        for key in "images", "annotations":
            if not isinstance(document, dict) or not isinstance(document.get(key), list):
                raise ValueError(f'cannot read {file}: a COCO file needs a list of "{key}"')
        self._objects = document["annotations"]
        self._labels = {
            _id(category): category.get("name") or _id(category)
            for category in _records(document.get("categories"))
        }
        by_image = defaultdict(list)
        for place, record in enumerate(self._objects):
            if _is_crowd(record) or (_has_mask(record) and not replace):
                self.kept += 1
            else:
                by_image[_id(record, "image_id")].append(place)

        self._places: dict[str, list[int]] = {}
        finder = ImageFinder()
        folders = [images] if images else _usual_folders(file, finder)
        records = _records(document["images"])
        uses = Counter(map(_id, records))
        for record in records:
            id, name = _id(record), record.get("file_name")
            image, problem = NO_IMAGE, None
            try:
                if uses[id] > 1:
                    raise ValueError(f"{uses[id]} images have the id {id}")
                image = finder.find(name, folders)
            except ValueError as error:
                problem = str(error)
            size = fields.recorded_size(record.get("width"), record.get("height"))
            self._add(str(name or f"image {id}"), image, by_image.pop(id, []), size, problem)
        for id, places in by_image.items():
            self._add(f"image {id}", NO_IMAGE, places, None, f"no image has the id {id}")

    def _add(
        self,
        name: str,
        image: Path,
        places: list[int],
        size: tuple[float, float] | None,
        problem: str | None,
    ) -> None:
        if problem and not places:  # An image with nothing to cut need not be there.
            return
        name = fields.unused(name, self._places)
        self._places[name] = places
        targets = tuple(map(self._target, places))
        self.entries.append(Entry(name, image, targets, size, problem=problem))

    def _target(self, place: int) -> Target:
        record = self._objects[place]
        if not isinstance(record, dict):
            return fields.unusable(f"#{place + 1}", "", "the annotation is no JSON object")
        category = _id(record, "category_id") if "category_id" in record else ""
        id = _id(record) if "id" in record else f"#{place + 1}"
        label = self._labels.get(category, category)
        return fields.target(id, label, fields.from_origin, record.get("bbox"))

    def write(self, output: Path, content_of: Callable[[Entry], Any]) -> None:
        check_outputs([output], self.files)
        contents = self._in_file_order(content_of, len(self._objects), output.parent)
        with atomic_write(output) as file:
            file.writelines(text.encode() for text in self._text(contents))

    def _text(self, contents: Iterator[Any]) -> Iterator[str]:
        """The document, with a line for each annotation."""
        for at, (key, value) in enumerate(self._document.items()):
            yield f"{',' if at else '{'}\n{json.dumps(key)}: "
            if key != "annotations":
                yield json.dumps(value)
                continue
            yield "["
            for place, (record, content) in enumerate(zip(value, contents, strict=True)):
                yield f"{',' if place else ''}\n{json.dumps(_updated(record, content))}"
            yield "\n]"
        yield "\n}\n"

    def _masks(self, entry: Entry, shape: tuple[int, int]) -> list[NDArray[np.bool_] | None]:
        records = (self._objects[place] for place in self._places[entry.name])
        found = (isinstance(record, dict) and record.get("segmentation") for record in records)
        return [from_segmentation(mask, shape) if mask else None for mask in found]


def _updated(record: Any, content: Any) -> Any:
    if content is None:
        return record
    segmentation, area = content
    if isinstance(segmentation, dict):  # In one order, however the content was stored.
        segmentation = {key: segmentation[key] for key in ("size", "counts")}
    return record | {"segmentation": segmentation, "area": area}


def _records(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _id(record: Any, key: str = "id") -> str:
    """As text, because files mix 7, 7.0 and "7"."""
    value = record.get(key) if isinstance(record, dict) else None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _is_crowd(record: Any) -> bool:
    return _id(record, "iscrowd").lower() in ("1", "true")


def _has_mask(record: Any) -> bool:
    segmentation = record.get("segmentation") if isinstance(record, dict) else None
    if isinstance(segmentation, list):
        return not is_only_a_box(segmentation)
    return isinstance(segmentation, dict) and bool(segmentation.get("counts"))


def _usual_folders(file: Path, finder: ImageFinder) -> list[Path]:
    """annotations/instances_val2017.json has its images in val2017/ or images/val2017/."""
    split = file.stem.rpartition("_")[2]
    names = [split, *(f"{name}/{split}" for name in IMAGE_FOLDERS)]
    by_split = finder.subfolders([file.parent, parent_of(file.parent)], names)
    return [*by_split, *finder.around(file.parent), *finder.subfolders([file.parent], ["data"])]
