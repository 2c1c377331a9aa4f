"""A batch from start to end."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from segcut._arguments import checked_count
from segcut.batch import pool, report
from segcut.batch.job import Job
from segcut.batch.plan import Task, digest, plan
from segcut.batch.report import Row
from segcut.batch.store import Store
from segcut.flow import Progress
from segcut.io.outputs import remove_leftovers
from segcut.learned.names import Model, as_name
from segcut.learned.sam import checked_model, network_for

File = str | PathLike[str]
_MAX_WORKERS = 1024
_IMAGES_A_WORKER = 4  # Fewer take less time than starting a process does.
_MODEL_BYTES = 3 << 30  # A worker's peak, with room for a larger checkpoint.


@dataclass(frozen=True)
class Summary:
    """What a batch did.

    Attributes
    ----------
    objects : int
        All objects, the failed ones too.
    reused : int
        The objects that an earlier run had finished.
    kept : int
        Further objects that were left as they came: crowds, and those that had a mask.
    failures : list of Row
        Each has `image`, `id`, `label`, and the cause as `note`.
    report : Path
        The folder that holds `index.html` and `objects.csv`.
    """

    objects: int
    reused: int
    kept: int
    failures: list[Row]
    report: Path


def run(
    source: File,
    output: File,
    *,
    images: File | None = None,
    format: str | None = None,
    polygons: bool = False,
    replace: bool = False,
    strokes: File | None = None,
    priors: File | None = None,
    selections: File | None = None,
    masks: bool = False,
    trim: bool = False,
    pad: int = 0,
    background: Sequence[int] | None = None,
    model: Model | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Add masks to a data set of boxes, or cut out a folder of photographs.

    A bad item is recorded and skipped. The same call resumes, and redoes only what is missing or
    has changed.

    Parameters
    ----------
    source : path
        A file or folder of annotations, or a folder of photographs.
    output : path
        A file for COCO and CSV, and otherwise a folder. The report goes beside it.
    images : path, optional
        The data set's folder of images, if it is not in the format's usual place.
    format : "coco", "voc", "yolo", "labelme", "csv" or "photos", optional
        By default, told from the files.
    polygons : bool
        Write polygons, where the format has both kinds of mask.
    replace : bool
        Cut objects that have a mask already, too.
    strokes, priors, selections : path, optional
        For photographs: a folder with a file named like each.
    masks : bool
        For photographs: write masks in place of cut-outs.
    trim, pad, background
        As in `segcut.cutout`.
    model : str or path, optional
        As in `segcut.segment`.
    workers : int, optional
        Processes to use. By default, one a core; with a model, no more than memory has room for.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers see the same files.
    progress : callable, optional
        Told the fraction done after each image. It may raise to cancel.
    """
    folders = {"images": images, "strokes": strokes, "priors": priors, "selections": selections}
    given: dict[str, Any] = {name: Path(path) for name, path in folders.items() if path is not None}
    given |= {"format": format, "polygons": polygons, "masks": masks, "trim": trim, "pad": pad}
    given["replace"] = replace
    given["model"] = None if model is None else as_name(model)
    job = Job(Path(source), Path(output), **given, background=background).absolute()
    if workers is not None:
        checked_count("workers", workers, _MAX_WORKERS)
        if scheduler:
            raise ValueError("a scheduler has its own workers; give one or the other")
    return run_job(job, workers, scheduler, progress)


def run_job(
    job: Job,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    if job.model:
        checked_model(job.model)  # Once, and not for each image or in each worker.
    tasks, dataset = plan(job)
    with Store.opened(job.report) as store:
        job.save()  # Under the store's lock, so that a refused run changes nothing.
        store.keep_only({task.key for task in tasks})
        # Taken before the work, so that a file which changes meanwhile is cut again next time.
        todo = store.unfinished(tasks)
        with closing(_results([t for t in tasks if t.key in todo], workers, scheduler)) as results:
            for count, (task, done) in enumerate(results, 1):
                store.put(task.key, todo[task.key], done)
                if progress:
                    progress(count / len(todo))

        if dataset:
            dataset.write(job.output, lambda entry: store.content(digest(entry.name)))
        failures = [row for task in tasks for row in store.rows(task.key) if row.status == "failed"]
        report.write_table(
            job.report / "objects.csv", (r for t in tasks for r in store.rows(t.key))
        )
        report.write_sheet(
            job.report / "index.html", job.output.name, failures, store.least_certain_first()
        )
        for folder in job.output, job.report / "thumbnails":
            remove_leftovers(folder)
    objects = sum(len(task.entry.targets) or 1 for task in tasks)
    reused = sum(len(task.entry.targets) for task in tasks if task.key not in todo)
    return Summary(objects, reused, dataset.kept if dataset else 0, failures, job.report)


def _results(tasks: list[Task], workers: int | None, scheduler: str | None) -> pool.Results:
    if scheduler and tasks:
        return pool.on_dask(tasks, scheduler)
    if workers is None:
        from loky import cpu_count

        workers = min(cpu_count(), len(tasks) // _IMAGES_A_WORKER)
        if tasks and (model := tasks[0].job.model):
            # Workers would only queue for a GPU, and each would fill its memory.
            workers = min(
                workers, pool.room_for(_MODEL_BYTES) if network_for(model).is_on_cpu else 1
            )
    workers = min(workers, len(tasks))
    return pool.in_processes(tasks, workers) if workers > 1 else pool.in_this_process(tasks)
