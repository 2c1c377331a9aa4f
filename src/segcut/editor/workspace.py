"""The editor's state: its items, the few that are open, and who is editing each."""

import contextlib
import math
import secrets
import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from segcut import io
from segcut.editor.document import Document, Drawing, StepError
from segcut.editor.items import Item
from segcut.selection._actions import Record
from segcut.selection._results import checked_step, without_result

MAX_UPLOAD_BYTES = 500_000_000
MAX_UPLOADS, MAX_UPLOADS_BYTES = 200, 4_000_000_000
_OPEN_PICTURES, _OPEN_PIXELS = 3, 60_000_000  # Beyond either, the least recent one is closed.


class StaleError(Exception):
    """A newer request, or another page, has taken over."""


@dataclass
class _Session:
    """The page that holds `lease` may change the steps; `serial` numbers its requests."""

    shape: tuple[int, ...]
    steps: list[Record]
    saved: list[Record]
    lease: str = field(default_factory=secrets.token_hex)
    serial: int = -1

    def save(self, item: Item) -> str | None:
        """Return what went wrong, if anything did."""
        try:
            if self.steps != self.saved:
                item.write_steps(self.shape, self.steps)
                self.saved = self.steps
        except (ValueError, OSError) as error:
            return str(error)
        return None


class Workspace:
    def __init__(self, items: list[Item], scratch: Path, model: str | None = None) -> None:
        self.items, self.scratch, self.model = list(items), scratch, model
        self.exported: dict[int, list[Record]] = {}  # The steps at each item's last download.
        self._is_closing = False
        self._open: dict[int, Document] = {}
        self._sessions: dict[int, _Session] = {}
        self._opening, self._saving = threading.Lock(), threading.Lock()

    def document(self, number: int) -> Document:
        with self._opening:
            item = self.items[number]
            document = self._open.pop(number, None) or Document(
                io.read_image(item.image), item.choose_model(self.model)
            )
            self._open[number] = document
            while len(self._open) > 1 and (
                len(self._open) > _OPEN_PICTURES
                or sum(math.prod(each.shape) for each in self._open.values()) > _OPEN_PIXELS
            ):
                del self._open[next(iter(self._open))]
            return document

    def add_upload(self, path: Path, name: str) -> int:
        """Take in a file of the scratch folder, if it is a picture and there is room."""
        sizes = [item.image.stat().st_size for item in self.items if item.is_temporary]
        if len(sizes) >= MAX_UPLOADS or sum(sizes) + path.stat().st_size > MAX_UPLOADS_BYTES:
            raise ValueError("too many pictures are open; run segcut edit on their folder instead")
        try:
            io.read_image(path)
        except ValueError as error:
            raise ValueError(str(error).replace(str(path), name)) from None
        item = Item(path, name=name)
        item.is_temporary = True
        with self._opening:
            self.items.append(item)
            return len(self.items) - 1

    def begin(self, number: int) -> dict[str, Any]:
        """Hand an item's steps to a page, which takes over from any other."""
        item, shape, notice = self.items[number], self.document(number).shape, None
        with self._saving:
            earlier = self._sessions.get(number)
            if earlier and earlier.steps != earlier.saved:
                session = _Session(shape, earlier.steps, earlier.saved)
            else:
                try:
                    steps = item.read_steps(shape)
                except ValueError as error:
                    notice = f"{error}. That file is kept as {item.set_work_aside().name}."
                    steps = item.first_steps(shape)
                session = _Session(shape, steps, steps)
            self._sessions[number] = session
        facts = {"height": shape[0], "width": shape[1], "notice": notice}
        return facts | {"steps": session.steps, "lease": session.lease}

    def steps(self, number: int) -> list[Record]:
        return self._sessions[number].steps if number in self._sessions else []

    def update(
        self,
        number: int,
        lease: str,
        serial: int,
        steps: list[Any],
        rough: Callable[[Drawing], object] | None = None,
    ) -> Drawing:
        """Save the steps, solve them and save their results, unless newer ones arrive meanwhile."""
        document = self.document(number)
        checked: list[Record] = []
        try:
            checked.extend(checked_step(step, document.shape) for step in steps)
        except ValueError as error:
            raise StepError(error, len(checked)) from None

        def check(_: float = 0) -> None:
            if number not in self._sessions or self._sessions[number].lease != lease:
                raise StaleError("This picture was opened in another tab. Reload to go on here.")
            if self._sessions[number].serial > serial or self._is_closing:
                raise StaleError

        def take(steps: list[Record]) -> str | None:
            with self._saving:
                check()
                session = self._sessions[number]
                session.steps, session.serial = _with_results(steps, session.steps), serial
                return session.save(self.items[number])

        take(checked)
        drawing, solved = document.describe(self.steps(number), check, rough)
        return drawing | {"unsaved": take(solved)}

    def close(self) -> list[str]:
        """Cancel solves, and tidy the scratch folder. Say what became of any work at risk."""
        self._is_closing, notices, kept = True, [], set()
        with self._saving:
            for number, session in self._sessions.items():
                item = self.items[number]
                if session.steps == self.exported.get(number) and item.is_temporary:
                    continue
                if problem := session.save(item):
                    notices.append(f"the last steps on {item.name} could not be saved: {problem}")
                if item.is_temporary and session.saved:
                    kept |= {item.image, item.work}
                    notices.append(f"unsaved work is kept; to go on, run: segcut edit {item.image}")
        with contextlib.suppress(OSError):  # A request may still be writing there.
            for path in set(self.scratch.iterdir()) - kept:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            self.scratch.rmdir()  # Only if nothing was kept.
        return notices


def _with_results(steps: list[Record], earlier: list[Record]) -> list[Record]:
    """The page does not know what came of its own steps. Those that it has kept keep that."""
    merged: list[Record] = []
    for step, old in zip(steps, earlier, strict=False):
        if step not in (old, without_result(old)):
            break
        merged.append(old)
    return merged + steps[len(merged) :]
