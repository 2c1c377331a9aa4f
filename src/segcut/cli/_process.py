"""Settings for a process that is ours alone: a quick start and end, and Ctrl-C at any moment."""

import atexit
import gc
import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import util
from io import TextIOWrapper

from segcut.io.outputs import discard_unfinished

_IMPORTING = 3.0  # Seconds.


def take_over() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # Not in a background job.
        _end_on_interrupt()

    # Imports make many objects and no garbage, and collecting at the end is of no use.
    gc.disable()
    timer = threading.Timer(_IMPORTING, gc.enable)
    timer.daemon = True
    timer.start()
    atexit.register(gc.freeze)
    atexit.register(_drop_unwritten_output)

    # Our matrices are small, so starting these threads costs more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # After Ctrl-C, a batch's helper process removes the workers' semaphores. That is no news.
    filters = os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker"
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name may be any bytes.


def defer_unused_modules() -> None:
    """SciPy touches every name of NumPy's, which would import a Fortran tool and a test kit."""
    import numpy

    for name in "f2py", "testing":
        if f"numpy.{name}" not in sys.modules and (spec := util.find_spec(f"numpy.{name}")):
            spec.loader = loader = util.LazyLoader(spec.loader)  # type: ignore[arg-type]
            sys.modules[spec.name] = module = util.module_from_spec(spec)
            loader.exec_module(module)
            setattr(numpy, name, module)


def unwind_on_interrupt() -> None:
    """From now on, Ctrl-C and a request to terminate raise `KeyboardInterrupt`."""
    signal.set_wakeup_fd(-1)
    if signal.getsignal(signal.SIGINT) is _end:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _end_on_interrupt() -> None:
    """An exception would wait for a long library call, and imports and the compiler swallow it.

    So the process ends on the spot. If the main thread is busy, another hears the signal.
    """
    receiver, sender = socket.socketpair()

    def listen() -> None:
        with receiver, sender:
            while receiver.recv(1)[0] != signal.SIGINT:
                pass
            _end()

    sender.setblocking(False)
    signal.set_wakeup_fd(sender.fileno())
    signal.signal(signal.SIGINT, _end)
    threading.Thread(target=listen, daemon=True).start()


def _end(*_: object) -> None:
    discard_unfinished()
    os._exit(128 + signal.SIGINT)


def _drop_unwritten_output() -> None:
    """Python would try a closed pipe or a full disk once more, and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                stream.close()
