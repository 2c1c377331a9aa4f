"""Libraries' process-wide switches, which we flip for a moment, one thread at a time."""

import csv
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_TURN = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_TURN.acquire, after_in_parent=_TURN.release, after_in_child=_TURN.release
    )


@contextmanager
def no_exif_warnings() -> Iterator[None]:
    with _TURN, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        yield


@contextmanager
def long_csv_cells() -> Iterator[None]:
    with _TURN:
        limit = csv.field_size_limit(2**30)
        try:
            yield
        finally:
            csv.field_size_limit(limit)
