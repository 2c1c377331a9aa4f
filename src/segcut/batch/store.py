"""The finished part of a batch, in SQLite, so that a kill loses only what is under way."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from segcut.batch.job import PROGRESS
from segcut.batch.plan import Task
from segcut.batch.report import Row, thumbnail_name
from segcut.batch.work import Done
from segcut.io.outputs import atomic_write

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS images (key TEXT PRIMARY KEY, fingerprint TEXT, content TEXT);
CREATE TABLE IF NOT EXISTS objects (
    key TEXT, position INTEGER, uncertainty REAL, row TEXT, runs TEXT, PRIMARY KEY (key, position)
);
COMMIT;
"""


class Store:
    """One process at a time holds it. It is a cache: without it, all is cut again."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self._folder, self._database = folder, database

    @classmethod
    @contextmanager
    def opened(cls, folder: Path) -> Iterator["Store"]:
        folder.mkdir(exist_ok=True)
        path = folder / PROGRESS
        try:
            with closing(sqlite3.connect(path, timeout=2)) as database:
                database.executescript(_SCHEMA)
                for part in "thumbnails", "corrections":
                    (folder / part).mkdir(exist_ok=True)
                yield cls(folder, database)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise ValueError(f"another segcut is working on {folder}") from None
            is_damaged = error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB")
            raise OSError(
                f"cannot use {path}: {error}{is_damaged * '; delete it to cut all again'}"
            ) from None

    def unfinished(self, tasks: list[Task]) -> dict[str, str]:
        """The keys and fingerprints of the tasks that are new or changed, or whose file is gone."""
        known = dict(self._database.execute("SELECT key, fingerprint FROM images"))
        return {
            task.key: mark
            for task in tasks
            if (mark := task.fingerprint()) != known.get(task.key)
            or not (task.encoder or (task.job.output / self.content(task.key)).is_file())
        }

    def content(self, key: str) -> Any:
        found = self._database.execute(
            "SELECT content FROM images WHERE key = ?", (key,)
        ).fetchone()
        return found and json.loads(found[0])

    def put(self, key: str, fingerprint: str, done: Done) -> None:
        """An image that failed whole keeps no fingerprint, and so is tried again next time."""
        self._remove(key)
        for position, cut in enumerate(done.cuts):
            if cut.thumbnail:
                with atomic_write(self._folder / thumbnail_name(key, position)) as file:
                    file.write(cut.thumbnail)
        image = key, None if done.content is None else fingerprint, json.dumps(done.content)
        objects = [
            (key, position, cut.row.uncertainty, json.dumps(cut.row), json.dumps(cut.runs))
            for position, cut in enumerate(done.cuts)
        ]
        with self._database:
            self._database.execute("INSERT INTO images VALUES (?, ?, ?)", image)
            self._database.executemany("INSERT INTO objects VALUES (?, ?, ?, ?, ?)", objects)

    def keep_only(self, keys: set[str]) -> None:
        for (key,) in self._database.execute("SELECT key FROM images").fetchall():
            if key not in keys:
                self._remove(key)

    def rows(self, key: str) -> Iterator[Row]:
        query = "SELECT row FROM objects WHERE key = ? ORDER BY position"
        return (Row(*json.loads(row)) for (row,) in self._database.execute(query, (key,)))

    def least_certain_first(self) -> Iterator[tuple[str, int, Row]]:
        """Each object that has a mask: its image's key, its position there, and its row."""
        query = (
            "SELECT key, position, row FROM objects WHERE uncertainty IS NOT NULL "
            "ORDER BY uncertainty DESC, key, position"
        )
        for key, position, row in self._database.execute(query):
            yield key, position, Row(*json.loads(row))

    def runs(self, key: str, position: int) -> list[int]:
        query = "SELECT runs FROM objects WHERE key = ? AND position = ?"
        return json.loads(self._database.execute(query, (key, position)).fetchone()[0])

    def _remove(self, key: str) -> None:
        count = len(list(self.rows(key)))
        with self._database:
            for table in "images", "objects":
                self._database.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        for position in range(count):
            (self._folder / thumbnail_name(key, position)).unlink(missing_ok=True)
