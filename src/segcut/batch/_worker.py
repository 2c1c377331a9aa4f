"""The life of a worker process. It imports little, so that it begins before the heavy imports."""

import os
import signal
import threading
import time

from segcut.io.outputs import discard_unfinished


def serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def leave(*_: object) -> None:
        discard_unfinished()
        os._exit(1)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        leave()

    if os.name == "posix":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=watch, daemon=True).start()
    else:  # There, a process cannot tell that its parent has gone.
        signal.signal(signal.SIGINT, leave)
