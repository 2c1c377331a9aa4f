"""Keeping inputs safe and outputs whole."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedWriter, FileIO, UnsupportedOperation
from os import PathLike
from pathlib import Path
from typing import BinaryIO

_TEMPORARY = ".segcut-"
_UNDER_WAY: set[Callable[[], None]] = set()


def check_outputs(
    outputs: Iterable[str | PathLike[str] | None],
    inputs: Iterable[str | PathLike[str] | None] = (),
    *,
    folders: bool = False,
) -> None:
    """Raise `ValueError` if an output cannot be written, or is an input or another output.

    Links and other spellings of one file count as that file. Entries that are None are skipped.
    With `folders`, the outputs are folders. Nothing may go straight into a folder that is an input.
    """
    taken = {_identity(path): f"the input {path}" for path in inputs if path is not None}
    for path in outputs:
        if path is None:
            continue
        parent = _identity(_destination(path, folders).parent)
        if parent in taken:
            raise ValueError(f"cannot write {path}: it is inside {taken[parent]}")
        identity = _identity(path)
        if identity in taken:
            raise ValueError(f"cannot write {path}: it is the same file as {taken[identity]}")
        taken[identity] = f"the output {path}"


@contextmanager
def atomic_write(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    """Open a binary file that takes the place of `path` only if the block completes.

    After an error or an interrupt, `path` is as it was and nothing else is left behind.
    """
    destination = _destination(path)
    temporary = _beside(destination)
    with _writing(path, lambda: temporary.unlink(missing_ok=True)):
        with _File(FileIO(temporary, "x")) as file:  # Unlike `tempfile`, it follows the umask.
            yield file
        temporary.replace(destination)


@contextmanager
def atomic_folder(path: str | PathLike[str]) -> Iterator[Path]:
    """Make a folder that takes the place of `path`, and all in it, only if the block completes."""
    destination = _destination(path, folder=True)
    new, old = _beside(destination), _beside(destination)

    def tidy() -> None:
        if old.exists() and not destination.exists():
            old.rename(destination)
        for leftover in new, old:
            shutil.rmtree(leftover, ignore_errors=True)

    with _writing(path, tidy):
        new.mkdir()
        yield new
        if destination.exists():
            destination.rename(old)
        new.rename(destination)


def discard_unfinished() -> None:
    """Undo the writes under way, for a process that is about to end without unwinding."""
    for tidy in _UNDER_WAY.copy():
        with suppress(OSError):
            tidy()


def remove_leftovers(folder: Path) -> None:
    """Delete the unfinished files that a killed process left in a folder or below it."""
    for path in folder.rglob(f"{_TEMPORARY}*.tmp"):
        if path.is_file():
            path.unlink(missing_ok=True)


class _File(BufferedWriter):
    """Given a descriptor, Pillow writes to it, and overlooks a write that a full disk cut short."""

    def fileno(self) -> int:
        raise UnsupportedOperation("fileno")


@contextmanager
def _writing(path: str | PathLike[str], tidy: Callable[[], None]) -> Iterator[None]:
    """Always `tidy` up, and blame a failure on `path` and not on a temporary file."""
    _UNDER_WAY.add(tidy)
    try:
        yield
    except OSError as error:
        if error.errno and _TEMPORARY in str(error.filename or _TEMPORARY):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        raise
    finally:
        tidy()
        _UNDER_WAY.discard(tidy)


def _beside(path: Path) -> Path:
    return path.with_name(f"{_TEMPORARY}{os.urandom(8).hex()}.tmp")


def _destination(path: str | PathLike[str], folder: bool = False) -> Path:
    """The file that writing to `path` replaces, after symbolic links."""
    file = Path(os.path.realpath(path))
    try:
        if not file.parent.is_dir():
            problem = f"there is no folder {file.parent}"
        elif file.exists() and file.is_dir() != folder:
            problem = "it is not a folder" if folder else "it is a folder"
        elif file.exists() and not (folder or file.is_file()):
            problem = "it is not a regular file"
        elif not os.access(file.parent, os.W_OK):
            problem = f"the folder {file.parent} is read-only"
        else:
            return file
    except OSError as error:
        problem = str(error.strerror)
    raise ValueError(f"cannot write {path}: {problem}")


def _identity(path: str | PathLike[str]) -> tuple[int, int] | str:
    """A key that is equal for all names of one file, whether or not it exists yet."""
    file = Path(os.path.realpath(path))
    try:
        status = file.stat()
    except OSError:
        return os.path.normcase(file)
    return status.st_dev, status.st_ino
