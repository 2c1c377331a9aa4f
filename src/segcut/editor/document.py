"""One open picture: its pixels, its selection, and the files that it makes."""

import math
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from segcut import io
from segcut._prompts import BACKGROUND, FOREGROUND
from segcut.flow import Progress
from segcut.io.previews import displayable
from segcut.io.write import lossless_suffix
from segcut.methods.segment import Preview
from segcut.selection import Selection, _file
from segcut.selection._actions import Record
from segcut.selection._patch import runs_of

_MOST_SHOWN = 16_000_000  # Phones refuse larger canvases. The mask is always at full size.
_MOST_LOSSLESS = 2_000_000  # Larger pictures are shown as JPEG, which is quicker.

Drawing = dict[str, Any]
"""The labels as runs, and the places of the strokes that are erased."""


class StepError(ValueError):
    """A step cannot be carried out."""

    def __init__(self, cause: ValueError, step: int) -> None:
        super().__init__(str(cause))
        self.step = step


class Document:
    """Any thread may call it; solves take turns."""

    def __init__(self, picture: io.Picture, model: str | None = None) -> None:
        self.picture, self.shape = picture, picture.pixels.shape[:2]
        self._selection, self._lock = Selection(picture.pixels, model=model), threading.RLock()
        self.model = self._selection.model

    def solve(
        self, steps: list[Record], check: Progress | None = None, preview: Preview | None = None
    ) -> NDArray[np.uint8]:
        """The labels that `steps` give, until the next solve. `check` may raise to cancel."""
        with self._lock:
            selection = self._selection
            try:
                selection.replay(steps, progress=check, preview=preview)
            except ValueError as error:
                raise StepError(error, len(selection.steps)) from None
            if self.picture.alpha is None:
                return selection._shared_labels
            return self.picture.visible(selection.result).labels

    def describe(
        self, steps: list[Record], check: Progress, rough: Callable[[Drawing], object] | None = None
    ) -> tuple[Drawing, list[Record]]:
        """What the page draws, and what is saved. A `rough` drawing may come first."""
        with self._lock:
            check(0)
            preview: Preview | None = (
                (lambda mask: rough(_drawing(mask + np.uint8(BACKGROUND)))) if rough else None
            )
            drawing = _drawing(self.solve(steps, check, preview))
            return drawing | {"erased": self._selection.erased}, self._selection.solved_steps

    def steps_in(self, data: bytes) -> list[Record]:
        """The steps of a selection file, which cannot bring a model of its own."""
        content = _file.parse(data)
        if (recorded := content.get("model")) not in (None, self.model):
            raise ValueError(f"it needs segcut edit --model {str(recorded)[:300]!r}")
        return _file.steps_for(content, self.shape)

    def write_view(self, folder: Path) -> Path:
        """The picture as a file that any browser shows, already upright."""
        every = (slice(None, None, math.ceil(math.sqrt(math.prod(self.shape) / _MOST_SHOWN))),) * 2
        pixels, alpha = displayable(self.picture.pixels[every]), self.picture.alpha
        alpha = None if alpha is None else np.where(alpha[every] > 0, np.uint8(255), np.uint8(0))
        is_jpeg = (
            alpha is None and math.prod(self.shape) > _MOST_LOSSLESS and max(self.shape) < 65_000
        )
        path = folder / ("view.jpg" if is_jpeg else "view.png")
        io.write_image(path, io.Picture(pixels, alpha, self.picture.icc_profile))
        return path

    def selection_file(self, steps: list[Record]) -> bytes:
        """It needs no room on the disk, so it can rescue the work when that is full."""
        with self._lock:
            self.solve(steps)
            return _file.as_bytes(self.shape, self._selection.solved_steps, model=self.model)

    def export(self, kind: str, steps: list[Record], folder: Path) -> Path:
        """Write the "cutout", "labels" or "mask" into a folder."""
        with self._lock:
            labels = self.solve(steps).copy()
        if kind == "cutout":
            path = folder / f"cutout{lossless_suffix(self.picture.pixels)}"
            io.write_image(path, io.cut_out(self.picture, labels > BACKGROUND))
        elif kind == "labels":
            io.write_labels(path := folder / "labels.png", labels)
        else:
            io.write_mask(path := folder / "mask.png", labels >= FOREGROUND)
        return path


def _drawing(labels: NDArray[np.uint8]) -> Drawing:
    values, lengths = runs_of(labels)
    return {"labels": values.tolist(), "lengths": lengths.tolist()}
