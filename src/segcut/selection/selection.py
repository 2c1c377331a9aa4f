"""The public face of a history of steps."""

from collections.abc import Sequence
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._pixels import Image, Pixels, as_pixels
from segcut._prompts import BACKGROUND, FOREGROUND, Box, Window, as_window
from segcut._strokes import Stroke
from segcut.flow import Progress
from segcut.flow.network import part_of
from segcut.learned.names import Model, name_for, permitted
from segcut.methods.segment import Preview
from segcut.methods.segmentation import Segmentation, Status
from segcut.selection import _actions, _file
from segcut.selection._actions import Record
from segcut.selection._cuts import Canvas
from segcut.selection._history import History
from segcut.selection._preview import as_png
from segcut.selection._results import result_in


class Selection:
    """Set a box and add strokes one at a time; each call returns the new `Segmentation`.

    A box, or the first stroke on an object, cuts as `segment` does. A later stroke is a
    correction: it changes only the region that it touches, and only to its own label.

    Parameters
    ----------
    image : (H, W) or (H, W, C) array
        Of any integer or float type. With `spacing`, a volume.
    spacing : sequence of float, optional
        The distance between voxels along each axis.
    model : str or path, optional
        As in `segment`. It loads, and encodes the image, at the first cut; each stroke then asks
        it again, and what it ignores is corrected without it.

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

    def __init__(
        self, image: Image, *, spacing: Sequence[float] | None = None, model: Model | None = None
    ) -> None:
        pixels = as_pixels(image, spacing)
        self._shape = pixels.shape
        name = None if model is None else name_for(model, pixels.shape)
        self._canvas = Canvas(Pixels(pixels.values.copy(), pixels.spacing), name)
        self._history = History(self._canvas, _actions.Method())

    @property
    def model(self) -> str | None:
        """The name of the model that cuts, if there is one."""
        return self._canvas.model

    @property
    def result(self) -> Segmentation:
        """The segmentation so far. Its arrays are the caller's own copies."""
        terms, mask = dict(self._history.last.result.terms), self.mask
        labels = self.labels if self._canvas.labels.max() > FOREGROUND else None
        status = Status.of(mask, self.box or ())
        return Segmentation(mask, sum(terms.values(), 0.0), terms, status, label_map=labels)

    @property
    def mask(self) -> NDArray[np.bool_]:
        """True on the objects."""
        return self._canvas.labels > BACKGROUND

    @property
    def labels(self) -> NDArray[np.uint8]:
        """1 on the background, and 2 and up on the objects."""
        return self._canvas.labels.copy()

    @property
    def _shared_labels(self) -> NDArray[np.uint8]:
        """`labels` without the copy, so that the next step changes them."""
        return self._canvas.labels

    @property
    def seeds(self) -> NDArray[np.uint8]:
        """The strokes so far, later ones over earlier, numbered like `labels`."""
        return self._canvas.seeds.copy()

    @property
    def box(self) -> Window | None:
        """The box in force, as one slice an axis."""
        return self._history.last.box

    @property
    def steps(self) -> list[Record]:
        """The steps so far, in JSON's types."""
        return [_actions.as_record(step.action) for step in self._history.done]

    @property
    def solved_steps(self) -> list[Record]:
        """`steps`, each with the "result" that came of it, as the file holds them."""
        results = ({"result": step.result.as_record()} for step in self._history.done)
        return [step | result for step, result in zip(self.steps, results, strict=True)]

    @property
    def erased(self) -> list[int]:
        """The places in `steps` of the strokes that have been erased."""
        kept = set(map(id, self._history.last.kept))
        actions = (step.action for step in self._history.done)
        return [at for at, a in enumerate(actions) if isinstance(a, Stroke) and id(a) not in kept]

    @property
    def can_undo(self) -> bool:
        return bool(self._history.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._history.undone)

    def set_box(self, box: Box) -> Segmentation:
        """Set or replace the box, and cut afresh with it and all strokes so far."""
        return self._do(_actions.SetBox(as_window(box, self._shape)))

    def find_object(self) -> Segmentation:
        """Drop the box, and cut out the object that stands out. The strokes so far hold."""
        return self._do(_actions.FindObject())

    def set_mask(self, mask: ArrayLike) -> Segmentation:
        """Drop the box, and go on from a boolean mask as it is. The strokes so far hold."""
        return self._do(_actions.SetMask.of(mask, self._shape))

    def add_stroke(
        self, points: ArrayLike, label: int = FOREGROUND, *, radius: float = 3.0
    ) -> Segmentation:
        """Paint a line through `points`, or click at one: 1 for background, 2 and up for objects.

        Points are (x, y) in an image, and array indices in a volume.
        """
        return self._do(Stroke.checked(points, label, radius, len(self._shape)))

    def erase(self, points: ArrayLike, *, radius: float = 3.0) -> Segmentation:
        """Take away the strokes that a line touches, as if they had never been drawn."""
        line = Stroke.checked(points, BACKGROUND, radius, len(self._shape))
        return self._do(_actions.Erase(line))

    def set_method(self, name: str = "segment", *, smoothness: float = 1.0) -> Segmentation:
        """Cut by "segment", "grabcut" or "one-cut", with a multiple of its usual smoothness."""
        return self._do(_actions.Method.checked(name, smoothness))

    def undo(self) -> Segmentation:
        """Take back the last step, if there is one."""
        self._history.undo()
        return self.result

    def redo(self) -> Segmentation:
        """Bring back the last step undone, unless a new one has been made since."""
        self._history.redo()
        return self.result

    def replay(
        self,
        steps: Sequence[Record],
        *,
        progress: Progress | None = None,
        preview: Preview | None = None,
    ) -> None:
        """Make `steps` the selection's steps, solving those that are new and have no result.

        `progress` may raise to cancel. Then, or if a step is unusable, the earlier ones stand.
        If the last step cuts out a large object afresh, `preview` is first shown a coarse mask.
        """
        if not isinstance(steps, Sequence):
            raise ValueError(f"steps must be a list, not {steps!r}")
        history = self._history
        for at, record in enumerate(steps):
            action, known = _actions.as_action(record, self._shape), result_in(record, self._shape)
            if at < len(history.done) and history.done[at].is_of(action, known):
                continue
            while len(history.done) > at:
                history.undo()
            if history.undone and history.undone[-1].is_of(action, known):
                history.redo()
                continue
            if report := part_of(progress, at, len(steps)):
                report(0)
            self._canvas.preview = preview if at == len(steps) - 1 else None
            try:
                history.do(action, report, known)
            finally:
                self._canvas.preview = None
        while len(history.done) > len(steps):
            history.undo()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the steps and their results, without the image, as JSON."""
        spacing = self._canvas.pixels.spacing
        _file.write(path, self._shape, self.solved_steps, spacing, model=self.model)

    @classmethod
    def load(
        cls, path: str | PathLike[str], image: Image, *, model: Model | None = None
    ) -> "Selection":
        """Open a saved selection on the image that it was made on. Nothing is cut again.

        A file that records any model but "sam2" is refused, unless `model` names the same one.
        """
        with _file.blamed(path):
            content = _file.read(path)
            recorded = permitted(content.get("model"), model)
            selection = cls(image, spacing=content["spacing"], model=recorded)
            selection.replay(_file.steps_for(content, selection._shape))
        return selection

    def _repr_png_(self) -> bytes:
        return as_png(self._canvas, self.box)

    def _do(self, action: _actions.Action) -> Segmentation:
        self._history.do(action)
        return self.result
