"""A batch's results in the editor, whose corrections go back into the output."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from segcut.batch.job import Job
from segcut.batch.plan import Task, plan
from segcut.batch.runner import run_job
from segcut.batch.store import Store
from segcut.editor import Item
from segcut.learned.names import BUILT_IN, as_name, permitted
from segcut.selection._actions import Record, as_action

_PAUSE = 2.0  # Seconds without a step, after which the output is brought up to date.


class _Result(Item):
    def __init__(self, task: Task, position: int, title: str, review: "_Review") -> None:
        work = task.correction(task.entry.targets[position])
        super().__init__(task.entry.image, name=title, work=work)
        self._place, self._review = (task.key, position), review

    def first_steps(self, shape: tuple[int, ...]) -> list[Record]:
        step = {"mask": self._review.runs(*self._place)}
        as_action(step, shape)  # The image may have changed since.
        return [step]

    def write_steps(self, shape: tuple[int, ...], steps: list[Record]) -> None:
        if steps:
            super().write_steps(shape, steps)
        else:  # Undoing everything gives the object back to the batch.
            self.work.unlink(missing_ok=True)
        self._review.changed.set()


class _Review:
    def __init__(self, job: Job) -> None:
        self.job, self.changed, self._turn = job, threading.Event(), threading.Lock()

    def runs(self, key: str, position: int) -> list[int]:
        with self._turn, Store.opened(self.job.report) as store:
            return store.runs(key, position)

    def write_back(self) -> None:
        """A correction is one of its image's inputs, so resuming the batch takes it in."""
        with self._turn:
            run_job(self.job)


@contextmanager
def reviewing(
    job: Job, complain: Callable[[str], None], model: str | None = None
) -> Iterator[list[Item]]:
    """The objects, least certain first. Corrections are written back in pauses, and at the end.

    The job was read from a file, so its model runs only if it is built in, or is `model`.
    """
    try:
        permitted(job.model, model)
    except ValueError as error:
        raise ValueError(f"cannot open {job.output}: {error}") from None
    if job.model is None and model is not None and as_name(model) not in BUILT_IN:
        raise ValueError(f"{job.output} was made without that model; run the batch with it first")
    review, stop = _Review(job), threading.Event()
    is_there = job.output.exists()
    planned = plan(job)[0]
    tasks = {task.key: task for task in planned}
    with Store.opened(job.report) as store:
        unfinished = store.unfinished(planned)
    if unfinished or not is_there:
        complain(f"bringing {job.output} up to date first")
        run_job(job, workers=None)
    with Store.opened(job.report) as store:
        ranked = store.least_certain_first()
        items: list[Item] = [
            _Result(tasks[k], at, row.title, review) for k, at, row in ranked if k in tasks
        ]

    def follow() -> None:
        is_behind = False
        while is_behind or review.changed.is_set() or not stop.is_set():
            stop.wait(_PAUSE)
            if review.changed.is_set():
                review.changed.clear()
                is_behind = True
            elif is_behind:
                is_behind = False
                try:
                    review.write_back()
                except (ValueError, OSError) as error:
                    complain(f"your corrections are kept, but are not in the output yet: {error}")

    writer = threading.Thread(target=follow, daemon=True)
    writer.start()
    try:
        yield items
    finally:
        stop.set()
        writer.join()
