"""From a job to its tasks, one an image."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from segcut.batch.job import Job
from segcut.io import annotations
from segcut.io.annotations import Annotations, Encoder, Entry, Target
from segcut.io.folders import is_folder, pictures_in, selection_beside
from segcut.io.outputs import check_outputs
from segcut.io.read import reading

_WHOLE = Target("", "", (0, 0, 1, 1))  # A photograph's one object.
_FOR_PHOTOS = ["strokes", "priors", "selections", "masks", "trim", "pad", "background"]


@dataclass(frozen=True)
class Task:
    """One image: its boxes and their `encoder`, or its `prompts` and the `stem` of its output."""

    job: Job
    entry: Entry
    encoder: Encoder | None = None
    prompts: dict[str, Path] = field(default_factory=dict)
    stem: str = ""

    @property
    def key(self) -> str:
        return digest(self.entry.name)

    def correction(self, target: Target) -> Path:
        """Where the editor keeps its steps. They belong to the box that they were made on."""
        return (
            self.job.report
            / "corrections"
            / f"{digest(self.entry.name, target.id, target.box)}.json"
        )

    def fingerprint(self) -> str:
        """Changes with anything that the result depends on."""
        job, entry = self.job, self.entry
        settings = job.format, job.polygons, job.masks, job.trim, job.pad, job.background
        model = _model_stamp(job.model) if job.model else ()
        files = entry.image, *self.prompts.values(), *map(self.correction, entry.targets)
        boxes = replace(entry, image=Path(entry.image.name))
        return digest(
            _version(), settings, boxes, self.stem, [*self.prompts], [*map(_stamp, files)], *model
        )


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def plan(job: Job) -> tuple[list[Task], Annotations | None]:
    """Read the source, and check that nothing of it would be overwritten."""
    with reading(job.source):
        job.source.stat()
    format = job.format or annotations.detect_format(job.source) or "photos"
    if format == "photos":
        job.refuse(
            ["images", "polygons", "replace"],
            "is for a data set of boxes, not a folder of photographs",
        )
        return _photo_tasks(replace(job, format=format)), None
    job.refuse(_FOR_PHOTOS, f"is for a folder of photographs, and {job.source} is {format} boxes")
    dataset = annotations.read_dataset(
        job.source, images=job.images, format=format, replace=job.replace
    )
    if job.output.resolve().is_relative_to(job.source.resolve()):
        raise ValueError(f"cannot write {job.output}: it is the input {job.source}, or inside it")
    outputs = dataset.outputs(job.output)
    _prepare(job, outputs, [*dataset.files, *(entry.image for entry in dataset.entries)])
    job, encoder = replace(job, format=format), dataset.encoder(polygons=job.polygons)
    return [
        Task(job, entry, encoder) for entry in dataset.entries if entry.targets or entry.problem
    ], dataset


def _photo_tasks(job: Job) -> list[Task]:
    folders = {"strokes": job.strokes, "prior": job.priors, "selection": job.selections}
    for folder in filter(None, (job.source, *folders.values())):
        if not is_folder(folder):
            raise ValueError(f"{folder} is not a folder")
        if folder.resolve() == job.output.resolve():
            raise ValueError(f"cannot write into {job.output}, which is an input")
    if job.selections and (job.strokes or job.priors):
        raise ValueError("selections hold their own strokes; give them alone")
    if not (photos := pictures_in(job.source)):
        raise ValueError(f"{job.source} holds no pictures, and no annotations that segcut knows")
    partners = {kind: _by_stem(folder, kind) for kind, folder in folders.items() if folder}
    tasks = []
    for photo, stem in zip(photos, _distinct_stems(photos), strict=True):
        prompts, problem = {}, None
        for kind, files in partners.items():
            found = files.get(photo.name.casefold()) or files.get(photo.stem.casefold(), [])
            if len(found) == 1:
                prompts[kind] = found[0]
            else:
                problem = f"{folders[kind]} has {len(found) or 'no'} files named like it"
        if not partners and selection_beside(photo).exists():
            prompts["selection"] = selection_beside(photo)
        entry = Entry(photo.name, photo, (_WHOLE,), has_fractions=True, problem=problem)
        tasks.append(Task(job, entry, prompts=prompts, stem=stem))
    inputs = [*photos, *(path for task in tasks for path in task.prompts.values())]
    _prepare(job, [job.output / f"{task.stem}.png" for task in tasks], inputs)
    return tasks


def _by_stem(folder: Path, kind: str) -> dict[str, list[Path]]:
    files = folder.glob("*.[jJ][sS][oO][nN]") if kind == "selection" else pictures_in(folder)
    found = defaultdict(list)
    for file in files:
        found[file.stem.casefold().removesuffix(".segcut")].append(file)
    return found


def _distinct_stems(photos: list[Path]) -> list[str]:
    """`a.jpg` beside `a.png` keeps its whole name, and `a.JPG` beside `a.jpg` gets a number too."""
    stems = [photo.stem for photo in photos]
    for longer in "{name}", "{name}.{code}":
        counts = Counter(stem.casefold() for stem in stems)
        stems = [
            stem
            if counts[stem.casefold()] == 1
            else longer.format(name=photo.name, code=digest(photo.name)[:8])
            for stem, photo in zip(stems, photos, strict=True)
        ]
    return stems


def _prepare(job: Job, outputs: list[Path], inputs: Iterable[Path]) -> None:
    """Make the folders, and refuse outputs that are inputs."""
    check_outputs([job.output], folders=outputs != [job.output])
    job.check_report()
    for folder in {path.parent for path in outputs}:
        folder.mkdir(parents=True, exist_ok=True)
    check_outputs(outputs, (path for path in inputs if _stamp(path)))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def _model_stamp(model: str) -> tuple[object, ...]:
    """A folder's weights may be trained further under the same name."""
    files = sorted(Path(model).glob("*")) if Path(model).is_absolute() else []
    return model, *map(_stamp, files)


@cache
def _version() -> str:
    return version("segcut")
