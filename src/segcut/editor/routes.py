"""What the page can ask of the server."""

import asyncio
import json
import mimetypes
import re
import secrets
import tempfile
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from segcut.editor.document import Drawing, StepError
from segcut.editor.workspace import MAX_UPLOAD_BYTES, StaleError, Workspace
from segcut.selection import _file

_MAX_NAME = 255


def application(workspace: Workspace) -> Starlette:
    # Windows often has another type, which browsers refuse.
    mimetypes.add_type("text/javascript", ".js")
    one = "/api/items/{number:int}"
    routes = [
        Route("/api/items", _list),
        Route("/api/items", _upload, methods=["POST"]),
        Route(f"{one}/begin", _begin, methods=["POST"]),
        Route(f"{one}/steps", _update, methods=["PUT"]),
        Route(f"{one}/read-selection", _read_selection, methods=["POST"]),
        Route(f"{one}/view", _view),
        Route(f"{one}/export/{{kind}}", _export),
        Mount("/", StaticFiles(packages=[("segcut.editor", "static")], html=True)),
    ]
    expected = ValueError, OSError, MemoryError, StaleError, HTTPException, ClientDisconnect
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(expected, _explain))
    app.state.workspace = workspace
    return app


def _list(request: Request) -> Response:
    items = request.app.state.workspace.items
    return _json([{"name": item.name, "temporary": item.is_temporary} for item in items])


async def _upload(request: Request) -> Response:
    workspace = request.app.state.workspace
    name = request.query_params.get("name", "picture")[:_MAX_NAME]
    plain_name = re.sub(r"[^\w.]", "-", name, flags=re.ASCII)[-60:]
    path = workspace.scratch / f"{secrets.token_hex(8)}-{plain_name}"
    try:
        with path.open("xb") as file:
            async for chunk in _chunks(request, MAX_UPLOAD_BYTES):
                file.write(chunk)
        return _json(await run_in_threadpool(workspace.add_upload, path, name))
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _begin(request: Request) -> Response:
    workspace, number = _item(request)
    return _json(workspace.begin(number))


async def _update(request: Request) -> Response:
    """If the page allows it, answer with a rough drawing and solve on. The page then asks again."""
    workspace, number = _item(request)
    match _parsed(await _body(request)):
        case {"lease": str(lease), "serial": int(serial), "steps": list(steps), **options}:
            rough: Future[Drawing] = Future()
            tell = rough.set_result if options.get("rough") else None
        case _:
            raise ValueError("the request needs a lease, a serial number and steps")
    final = asyncio.create_task(
        run_in_threadpool(workspace.update, number, lease, serial, steps, tell)
    )
    # If it fails unheard, the page's next request meets the same error.
    final.add_done_callback(lambda task: task.cancelled() or task.exception())
    await asyncio.wait([final, asyncio.wrap_future(rough)], return_when=asyncio.FIRST_COMPLETED)
    return _json(final.result() if final.done() else rough.result() | {"rough": True})


async def _read_selection(request: Request) -> Response:
    workspace, number = _item(request)
    data, document = await _body(request), await run_in_threadpool(workspace.document, number)
    with _file.blamed("that file"):
        return _json(document.steps_in(data))


def _view(request: Request) -> Response:
    workspace, number = _item(request)
    return _written(workspace, workspace.document(number).write_view)


def _export(request: Request) -> Response:
    (workspace, number), kind = _item(request), request.path_params["kind"]
    if kind not in ("cutout", "mask", "labels", "selection"):
        raise HTTPException(404, "there is no such kind of file")
    document, steps = workspace.document(number), workspace.steps(number)
    if kind == "selection":
        response = _download("segcut.json", document.selection_file(steps))
    else:
        response = _written(workspace, lambda folder: document.export(kind, steps, folder))
    workspace.exported[number] = steps
    return response


def _item(request: Request) -> tuple[Workspace, int]:
    workspace, number = request.app.state.workspace, request.path_params["number"]
    if number >= len(workspace.items):
        raise HTTPException(404, "there is no such picture")
    return workspace, number


def _written(workspace: Workspace, write: Callable[[Path], Path]) -> Response:
    """The file that `write` puts in a folder."""
    with tempfile.TemporaryDirectory(dir=workspace.scratch) as folder:
        path = write(Path(folder))
        return _download(path.name, path.read_bytes())


def _download(name: str, content: bytes) -> Response:
    """The name is ours; the page adds the picture's."""
    return Response(
        content, headers={"X-File-Name": name}, media_type=mimetypes.guess_type(name)[0]
    )


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    refusal = HTTPException(413, f"the file is over the limit of {limit // 10**6} MB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise refusal
        yield chunk


async def _body(request: Request) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, _file.MAX_BYTES)])


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except RecursionError:
        raise ValueError("the request is nested too deeply") from None


def _json(content: Any, status: int = 200) -> Response:
    """As ASCII, since a file's name need not be valid Unicode."""
    return Response(
        json.dumps(content, separators=(",", ":")), status, media_type="application/json"
    )


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return _json({"error": error.detail}, error.status_code)
        case StaleError():
            return _json({"error": str(error)}, 409)
        case StepError():
            return _json({"error": str(error), "step": error.step}, 422)
        case MemoryError():
            return _json({"error": "there is not enough memory for this picture"}, 507)
    return _json({"error": str(error)}, 422)
