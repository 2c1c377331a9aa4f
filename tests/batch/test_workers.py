"""The output does not depend on who did the work, or on interruptions."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import segcut
from segcut.batch import pool
from segcut.batch.job import Job
from segcut.batch.plan import Task
from segcut.io.annotations import Entry

IMAGES = 40


def written(name):
    report = Path(f"{name}.json-report")
    files = [Path(f"{name}.json"), report / "objects.csv", *sorted(report.glob("thumbnails/*"))]
    return [file.read_bytes() for file in files]


def run(name, **options):
    return segcut.batch.run("instances.json", f"{name}.json", images="images", **options)


@pytest.fixture
def expected(coco):
    coco(IMAGES)
    run("one", workers=1)
    return written("one")


@pytest.mark.parametrize(("stop", "after"), [(signal.SIGKILL, 7), (signal.SIGINT, 21)])
def test_two_workers_stopped_and_resumed(expected, stop, after):
    command = "batch instances.json --images images -o two.json --workers 2"
    with subprocess.Popen(
        [sys.executable, "-m", "segcut", *command.split()],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and len(list(Path().glob("two*/thumbnails/*.jpg"))) < after:
            time.sleep(0.002)
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        errors = process.stderr.read()  # It ends when the workers have gone too.
    assert process.returncode in (130, 0, -signal.SIGKILL) and not errors
    assert after - 3 <= run("two", workers=2).reused
    assert written("two") == expected


class Fatal:
    """An encoder that takes its worker down as it arrives there."""

    def __reduce__(self):
        return os._exit, (1,)


def test_an_item_that_kills_its_worker_is_the_only_one_lost(coco):
    coco(1)
    job = Job(Path("images"), Path("out")).absolute()
    entries = [Entry(str(n), Path(), problem="as planned") for n in range(12)]
    tasks = [Task(job, entry, Fatal() if entry.name == "3" else None) for entry in entries]
    notes = {task.entry.name: done.cuts[0].row.note for task, done in pool.in_processes(tasks, 2)}
    assert "died" in notes.pop("3")
    assert list(notes.values()) == ["as planned"] * 11


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
def test_a_dask_cluster_that_loses_a_worker(expected):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=3, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(fraction):
            if fraction > 0.1 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        assert not run("dask", scheduler=cluster.scheduler_address, progress=kill_one).failures
    assert not victims
    assert written("dask") == expected
