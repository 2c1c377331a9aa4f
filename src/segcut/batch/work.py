"""What a worker does with one image."""

import errno
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut import io
from segcut._pixels import Pixels, as_pixels
from segcut._prompts import Window, as_window, bounding_window
from segcut.batch.plan import Task
from segcut.batch.report import Row, thumbnail
from segcut.io.annotations import Entry, Piece, Target
from segcut.io.write import lossless_suffix
from segcut.methods.salient_object import salient_object
from segcut.methods.segment import segment
from segcut.methods.segmentation import Segmentation
from segcut.methods.uncertainty import uncertainty
from segcut.selection import Selection
from segcut.selection._actions import SetMask

# Boxes round outward, so the noise in a stored fraction must not reach into the next pixel.
_DIGITS = {True: 1, False: 6}
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


@dataclass
class Cut:
    """One object: its row of the report, and its mask as the editor starts from it."""

    row: Row
    runs: tuple[int, ...] = ()
    thumbnail: bytes = b""


@dataclass
class Done:
    """One image. `content` is its format's encoded masks, or the name of the file written."""

    cuts: list[Cut] = field(default_factory=list)
    content: Any = None

    @classmethod
    def failed(cls, entry: Entry, cause: str) -> "Done":
        targets = entry.targets or [Target("", "", (0, 0, 0, 0))]
        return cls([Cut(Row(entry.name, t.id, t.label, "failed", note=cause)) for t in targets])


def work(task: Task) -> Done:
    """One bad item must not stop thousands, so only a full disk raises."""
    try:
        if task.entry.problem:
            raise ValueError(task.entry.problem)
        picture = io.read_image(task.entry.image)
        return (_cut_boxes if task.encoder else _cut_photo)(task, picture)
    except (ValueError, OSError) as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise
        return Done.failed(task.entry, str(error))
    except MemoryError:
        return Done.failed(task.entry, "out of memory")
    except Exception as error:
        return Done.failed(task.entry, repr(error))


def _cut_boxes(task: Task, picture: io.Picture) -> Done:
    """Where objects overlap, a corrected one is in front, and otherwise the smaller box is."""
    entry, pixels, seeds = task.entry, as_pixels(picture.pixels), picture.seeds()
    _check_size(entry, pixels.shape)
    scale = pixels.shape[::-1] * 2 if entry.has_fractions else 1

    def depth(at: int) -> tuple[bool, float]:
        x0, y0, x1, y1 = entry.targets[at].box
        area = abs((x1 - x0) * (y1 - y0))
        return not task.correction(entry.targets[at]).exists(), 0 if math.isnan(area) else area

    cuts: dict[int, Cut] = {}
    pieces: list[Piece | None] = [None] * len(entry.targets)
    taken = np.zeros(pixels.shape, bool)
    for at in sorted(range(len(entry.targets)), key=depth):
        target = entry.targets[at]
        try:
            if target.problem:
                raise ValueError(target.problem)
            box = as_window(
                np.multiply(target.box, scale).round(_DIGITS[entry.has_fractions]), pixels.shape
            )
            result = _corrected(task, target, picture, pixels) or segment(
                pixels, box, seeds=seeds, model=task.job.model
            )
        except ValueError as error:
            cuts[at] = Cut(Row(entry.name, target.id, target.label, "failed", note=str(error)))
            continue
        mask = result.mask & ~taken
        window = bounding_window(mask)
        pieces[at] = Piece(window, mask[window].copy())
        taken[window] |= mask[window]
        cuts[at] = _described(task, target, pixels, mask, box, result)

    assert task.encoder
    encoded = task.encoder((pixels.shape[0], pixels.shape[1]), pieces)
    for at, note in enumerate(encoded.notes):
        cuts[at].row = cuts[at].row._replace(note=cuts[at].row.note or note or "")
    return Done([cuts[at] for at in sorted(cuts)], encoded.content)


def _cut_photo(task: Task, picture: io.Picture) -> Done:
    job, (target,), pixels = task.job, task.entry.targets, as_pixels(picture.pixels)
    result = _corrected(task, target, picture, pixels) or _prompted(task, picture, pixels)
    suffix = ".png" if job.masks else lossless_suffix(picture.pixels)
    path = job.output / f"{task.stem}{suffix}"
    if job.masks:
        io.write_mask(path, result.mask)
    else:
        options: dict[str, Any] = {"trim": job.trim, "pad": job.pad, "background": job.background}
        io.write_image(path, io.cut_out(picture, result.mask, **options))
    return Done([_described(task, target, pixels, result.mask, None, result)], path.name)


def _prompted(task: Task, picture: io.Picture, pixels: Pixels) -> Segmentation:
    files, model = task.prompts, task.job.model
    if "selection" in files:
        return picture.visible(Selection.load(files["selection"], pixels, model=model).result)
    if not files and not model:
        return salient_object(pixels, seeds=picture.seeds())
    strokes = io.read_strokes(files["strokes"], pixels.shape) if "strokes" in files else None
    prior = io.read_prior(files["prior"]) if "prior" in files else None
    return segment(pixels, seeds=picture.seeds(strokes), prior=prior, model=model)


def _corrected(
    task: Task, target: Target, picture: io.Picture, pixels: Pixels
) -> Segmentation | None:
    if not (path := task.correction(target)).exists():
        return None
    return picture.visible(Selection.load(path, pixels, model=task.job.model).result)


def _described(
    task: Task,
    target: Target,
    pixels: Pixels,
    mask: NDArray[np.bool_],
    box: Window | None,
    result: Segmentation,
) -> Cut:
    area, is_corrected = int(np.count_nonzero(mask)), task.correction(target).exists()
    status = "corrected" if is_corrected else str(result.status) if area else "empty"
    doubt = 0.0 if is_corrected else round(uncertainty(pixels, mask, box), 4)
    row = Row(task.entry.name, target.id, target.label, status, doubt, area)
    return Cut(row, SetMask.of(mask, mask.shape).runs, thumbnail(pixels.values, mask, box))


def _check_size(entry: Entry, shape: tuple[int, ...]) -> None:
    if entry.size and tuple(entry.size) != shape[::-1]:
        turned = (
            "; was it labelled without its EXIF rotation?" if tuple(entry.size) == shape else ""
        )
        raise ValueError(
            f"the data set records {entry.size[0]:g} x {entry.size[1]:g} pixels, "
            f"but {entry.image.name} is {shape[1]} x {shape[0]}{turned}"
        )
