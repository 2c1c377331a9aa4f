"""Running tasks here, in worker processes, or on a Dask cluster."""

import itertools
import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, contextmanager, suppress
from multiprocessing import resource_tracker
from pathlib import Path

from segcut.batch._worker import serve
from segcut.batch.plan import Task
from segcut.batch.work import Done, work

Results = Generator[tuple[Task, Done], None, None]

_QUEUED = 4  # Tasks a worker: enough to keep it busy, and so few that memory stays flat.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_DIED = "its worker process died, perhaps for lack of memory"
_CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def room_for(size: int) -> int:
    """How many workers of `size` bytes fit in half of the memory; one, if that is unknown."""
    try:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError, OSError):
        return 1
    for limit in _CONTAINER_LIMITS:
        with suppress(ValueError, OSError):
            memory = min(memory, int(Path(limit).read_text()))
    return max(memory // (2 * size), 1)


def in_this_process(tasks: list[Task]) -> Results:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # As in the workers, so that sums round alike.
        yield from ((task, work(task)) for task in tasks)


def in_processes(tasks: list[Task], workers: int) -> Results:
    """A worker that dies takes the tasks under way with it. Each is then tried alone."""
    waiting = iter(tasks)
    while True:
        lost: list[Task] = []
        with closing(_until_broken(waiting, workers, workers * _QUEUED, lost)) as results:
            yield from results
        if not lost:
            return
        suspects = iter(lost)
        while True:
            culprit: list[Task] = []
            with closing(_until_broken(suspects, 1, 1, culprit)) as results:
                yield from results
            if not culprit:
                break
            yield culprit[0], Done.failed(culprit[0].entry, _DIED)


def on_dask(tasks: list[Task], address: str) -> Results:
    """The scheduler hands a dead worker's tasks to the others."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ValueError('a scheduler needs Dask: pip install ".[cluster]" in segcut') from None

    with (
        Client(address, set_as_default=False) as client,
        client.get_executor(pure=False) as executor,
    ):
        # Workers may join later, so the queue is never short.
        window = _QUEUED * max(sum(client.nthreads().values()), 16)
        try:
            for task, future in _finished(executor.submit, tasks, window):
                died = isinstance(future.exception(), KilledWorker)
                yield task, Done.failed(task.entry, _DIED) if died else future.result()
        finally:
            executor.shutdown(wait=False)


def _until_broken(tasks: Iterator[Task], workers: int, window: int, lost: list[Task]) -> Results:
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=serve, initargs=(os.getpid(),), env=_ONE_THREAD)

    def submit(function: Callable[[Task], Done], task: Task) -> Future[Done]:
        try:
            with _interrupts_held():
                return pool.submit(function, task)
        except BrokenExecutor as error:
            refused: Future[Done] = Future()
            refused.set_exception(error)
            return refused

    try:
        while_whole = iter(lambda: None if lost else next(tasks, None), None)
        for task, future in _finished(submit, while_whole, window):
            if isinstance(future.exception(), BrokenExecutor):
                lost.append(task)
            else:
                yield task, future.result()
    finally:
        pool.shutdown(kill_workers=True)


def _finished(
    submit: Callable[..., Future[Done]], tasks: Iterable[Task], window: int
) -> Iterator[tuple[Task, Future[Done]]]:
    """Keep `window` tasks under way, and yield each as it ends."""
    waiting, pending = iter(tasks), dict[Future[Done], Task]()
    while True:
        for task in itertools.islice(waiting, window - len(pending)):
            pending[submit(work, task)] = task
        if not pending:
            return
        for future in wait(pending, return_when=FIRST_COMPLETED).done:
            yield pending.pop(future), future


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started in this block does not see Ctrl-C, even before it can ask to ignore it."""
    if os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would release them.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
