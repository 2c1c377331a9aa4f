"""Starting and stopping the editor."""

import logging
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uvicorn

from segcut.editor.guard import Guard
from segcut.editor.items import Item
from segcut.editor.routes import application
from segcut.editor.workspace import Workspace
from segcut.learned.names import Model
from segcut.learned.sam import checked_model
from segcut.selection import Selection


class Addresses(NamedTuple):
    """The page's address holds its token. `once` leads there a single time."""

    page: str
    once: str


@contextmanager
def serving(items: list[Item], *, port: int = 0, model: Model | None = None) -> Iterator[Addresses]:
    """Serve the editor on 127.0.0.1 while the block runs; by default on a free port."""
    name = None if model is None else checked_model(model)
    with socket.create_server(("127.0.0.1", port)) as listener:
        # Without this, each answer's last packet can wait 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        workspace = Workspace(items, Path(tempfile.mkdtemp(prefix="segcut-")), name)
        guard = Guard(application(workspace), port)
        options = {"lifespan": "off", "ws": "none", "proxy_headers": False, "log_level": "error"}
        server = uvicorn.Server(uvicorn.Config(guard, **options))  # type: ignore[arg-type]
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        threading.Thread(target=_warm_up, daemon=True).start()
        try:
            while thread.is_alive() and not server.started:
                time.sleep(0.01)
            yield Addresses(
                *(f"http://127.0.0.1:{port}/{key}/" for key in (guard.token, guard.ticket))
            )
        finally:
            server.should_exit = True
            for notice in workspace.close():
                logging.getLogger("segcut").warning(notice)
            thread.join(0.5)


def _warm_up() -> None:
    """Load the kernels while the person looks at the picture."""
    image = np.random.default_rng(0).integers(0, 60, (160, 160, 3), np.uint8)
    image[40:120, 40:120] += 100
    selection = Selection(image)
    selection.set_box((20, 20, 140, 140))
    selection.add_stroke([(60, 20), (60, 60)], 1)
