"""An object that is cut out step by step, with undo."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import FOREGROUND, Box, Window, as_window, bounding_window, mask_of
from segcut._strokes import Stroke
from segcut.io import atomic_write
from segcut.methods.segment import from_prompt, placed
from segcut.methods.segmentation import Segmentation, Status
from segcut.methods.stages.correct import correct
from segcut.methods.stages.scene import Scene, region_around

_FORMAT, _VERSION = "segcut-selection", 1
_MAX_FILE_BYTES = 100_000_000
_NO_MASK = np.zeros(0, bool)


@dataclass(frozen=True)
class _Step:
    """An action and all that came of it. The mask is kept as bits, apart from the result."""

    action: Window | Stroke
    scene: Scene
    bits: NDArray[np.uint8]
    result: Segmentation


class Selection:
    """Set a box and add strokes one at a time; each call returns the new `Segmentation`.

    A box, or the first stroke on the object, cuts as `segment` does. A later stroke is a
    correction: it changes only the region that it touches, and only to its own label.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    spacing : sequence of float, optional
        The distance between voxels along each axis.

    Examples
    --------
    >>> image = np.zeros((30, 60), np.uint8)
    >>> image[10:20, 10:25] = image[10:20, 35:45] = 200
    >>> selection = Selection(image)
    >>> int(selection.set_box((5, 5, 50, 25)).mask.sum())
    250
    >>> int(selection.add_stroke([(38, 15), (42, 15)], label=1).mask.sum())
    150
    >>> int(selection.undo().mask.sum())
    250
    """

    def __init__(self, image: Image, *, spacing: Sequence[float] | None = None) -> None:
        pixels = as_pixels(image, spacing)
        self._pixels = Pixels(pixels.values.copy(), pixels.spacing)
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._seeds = np.zeros(pixels.shape, np.uint8)

    @property
    def result(self) -> Segmentation:
        """The segmentation so far. Its mask is the caller's own copy."""
        if not self._done:
            return Segmentation(np.zeros(self._seeds.shape, bool), 0.0, {}, Status.EMPTY)
        step = self._done[-1]
        mask = np.unpackbits(step.bits, count=self._seeds.size).view(bool)
        return replace(step.result, mask=mask.reshape(self._seeds.shape))

    @property
    def mask(self) -> NDArray[np.bool_]:
        """True on the object."""
        return self.result.mask

    @property
    def seeds(self) -> NDArray[np.uint8]:
        """The strokes so far, later ones over earlier: 1 is background and 2 is foreground."""
        return self._seeds.copy()

    @property
    def box(self) -> Window | None:
        """The latest box, as one slice an axis."""
        actions = (step.action for step in reversed(self._done))
        return next((action for action in actions if not isinstance(action, Stroke)), None)

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def set_box(self, box: Box) -> Segmentation:
        """Set or replace the box, and cut afresh with it and all strokes so far."""
        window = as_window(box, self._seeds.shape)
        return self._record(window, *from_prompt(self._pixels, window, self._seeds))

    def add_stroke(
        self, points: ArrayLike, label: int = FOREGROUND, *, radius: float = 3.0
    ) -> Segmentation:
        """Paint a line through `points`, or click at one: 1 for background, 2 for foreground.

        Points are (x, y) in an image, and array indices in a volume.
        """
        stroke = Stroke.checked(points, label, radius, self._seeds.ndim)
        painted = stroke.paint(self._seeds.shape, self._pixels.spacing)
        if not painted.any():
            raise ValueError(f"points lie outside the image, whose shape is {self._seeds.shape}")
        seeds = self._seeds.copy()
        seeds[painted] = label
        if self.box is None and not np.any(self._seeds == FOREGROUND):
            result, scene = from_prompt(self._pixels, None, seeds)
        else:
            result, scene = self._corrected(painted, stroke.label, seeds)
        self._seeds = seeds
        return self._record(stroke, result, scene)

    def undo(self) -> Segmentation:
        """Take back the last step, if there is one."""
        return self._move(self._done, self._undone)

    def redo(self) -> Segmentation:
        """Bring back the last step undone, unless a new one has been made since."""
        return self._move(self._undone, self._done)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the steps, without the image, as JSON that `load` and `segcut cut` replay."""
        steps = [
            {"stroke": asdict(action)}
            if isinstance(action := step.action, Stroke)
            else {"box": [[side.start, side.stop] for side in action]}
            for step in self._done
        ]
        content = {"format": _FORMAT, "version": _VERSION, "shape": self._seeds.shape}
        with atomic_write(path) as file:
            text = json.dumps(content | {"spacing": self._pixels.spacing, "steps": steps})
            file.write(f"{text}\n".encode())

    @classmethod
    def load(cls, path: str | PathLike[str], image: Image) -> "Selection":
        """Replay a saved selection on the image that it was made on."""
        try:
            content = _read_json(Path(path))
            selection = cls(image, spacing=content["spacing"])
            if (shape := tuple(content["shape"])) != selection._seeds.shape:
                raise ValueError(f"it is for shape {shape}, not {selection._seeds.shape}")
            for step in content["steps"]:
                if "box" in step:
                    selection.set_box([slice(start, stop) for start, stop in step["box"]])
                else:
                    selection.add_stroke(**step["stroke"])
        except (KeyError, TypeError, RecursionError) as error:
            raise ValueError(f"cannot replay {path}: it is damaged ({error!r})") from None
        except (ValueError, OSError) as error:
            raise ValueError(f"cannot replay {path}: {error}") from None
        return selection

    def _corrected(
        self, painted: NDArray[np.bool_], label: int, seeds: NDArray[np.uint8]
    ) -> tuple[Segmentation, Scene]:
        result, scene = self.result, self._done[-1].scene
        wrong = painted & (result.mask != (label == FOREGROUND))
        if not wrong.any():
            return result, scene
        if np.count_nonzero(wrong[scene.region]) < np.count_nonzero(wrong):
            both = bounding_window(wrong | mask_of(scene.region, wrong.shape))
            scene = Scene(self._pixels, region_around(both, self._pixels))
        region = scene.region
        best = correct(scene, result.mask[region], wrong[region], label, seeds[region])
        return placed(best, region, result.mask, self.box), scene

    def _record(self, action: Window | Stroke, result: Segmentation, scene: Scene) -> Segmentation:
        bits = np.packbits(result.mask)
        self._done.append(_Step(action, scene, bits, replace(result, mask=_NO_MASK)))
        self._undone.clear()
        return result

    def _move(self, source: list[_Step], target: list[_Step]) -> Segmentation:
        if source:
            target.append(source.pop())
            self._seeds[...] = 0
            for action in (step.action for step in self._done):
                if isinstance(action, Stroke):
                    self._seeds[action.paint(self._seeds.shape, self._pixels.spacing)] = (
                        action.label
                    )
        return self.result


def _read_json(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MAX_FILE_BYTES:
        raise ValueError(f"it is over the limit of {_MAX_FILE_BYTES // 10**6} MB")
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error})") from None
    if not isinstance(content, dict) or content.get("format") != _FORMAT:
        raise ValueError("it is not a segcut selection")
    if content["version"] != _VERSION:
        raise ValueError(f"it has version {content['version']!r}; this segcut reads {_VERSION}")
    return content
