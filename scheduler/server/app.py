"""The Flask application: the API's routes, the pages, and what every response has."""

import gzip
import os
import re
import zlib
from collections.abc import Collection
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import (
    Conflict,
    HTTPException,
    MethodNotAllowed,
    NotFound,
    RequestEntityTooLarge,
    UnsupportedMediaType,
)

from scheduler import __version__
from scheduler.core import fields
from scheduler.core.errors import NotFoundError, RefusedError, StoreError, at, nearest
from scheduler.core.passwords import without_passwords
from scheduler.core.units import format_size, printable
from scheduler.operations.access import role_for
from scheduler.operations.reports import metrics
from scheduler.operations.workspace import Workspace
from scheduler.server import guard, openapi, pages, wording
from scheduler.server.every_route import ROUTES
from scheduler.server.routes import FOLDER_HEADER, PREFIX, VERSION_HEADER, Page, Route


def create_app(workspace: Workspace, site: guard.Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(WORKSPACE=workspace, SITE=site)
    app.url_map.merge_slashes = False
    app.before_request(guard.check_host)
    app.before_request(_check_release)
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(RefusedError, _refusal)
    app.register_blueprint(pages.blueprint)
    for route in ROUTES:
        rule = PREFIX + re.sub(r"{(\w+)}", r"<\1>", route.path)
        view = partial(_answer, workspace, route)
        app.add_url_rule(rule, route.handler.__name__, view, methods=[route.method])

    described = cache(partial(openapi.document, ROUTES))

    @app.get(f"{PREFIX}/openapi.json")
    def description() -> Response:
        return _json(described())

    @app.get("/healthz")
    def healthz() -> Response:
        return _json({"status": "ok", "version": __version__, "leading": workspace.is_led()})

    @app.get("/metrics")
    def prometheus() -> Response:
        from scheduler.server.prometheus import exposition  # most servers are never scraped

        caller = guard.admit(workspace, role_for(metrics.metrics))
        return exposition(metrics.metrics(workspace.used_by(caller)))

    return app


def _answer(workspace: Workspace, route: Route, **path: str) -> Response:
    if route.role:
        workspace = workspace.used_by(guard.admit(workspace, route.role))
        workspace.here = _folder(workspace)
    request.max_content_length = route.max_body_bytes
    # Only a command gives its release, and whoever typed that knows the fields as flags.
    field_names = () if VERSION_HEADER in request.headers else route.field_names
    try:
        answer = route.call(workspace, path, request.args, _body(route.max_body_bytes))
    except RefusedError as error:
        return _refusal(error, field_names)
    if route.path.startswith("/import/"):
        answer = wording.report_with_fields(answer, field_names)
    if isinstance(answer, Response):
        return answer
    if not isinstance(answer, Page):
        return Response(status=204) if route.status == 204 else _json(answer, route.status)
    response = _json(answer.items)
    if answer.next_cursor is not None:
        query = request.args.to_dict(flat=False) | {"cursor": [str(answer.next_cursor)]}
        response.headers["Link"] = f'<{request.path}?{urlencode(query, doseq=True)}>; rel="next"'
    return response


def _check_release() -> None:
    """Before anything is done, which a command of another release might not understand."""
    theirs = request.headers.get(VERSION_HEADER, __version__)
    if theirs.split(".")[:2] != __version__.split(".")[:2]:
        raise Conflict(
            f"the scheduler runs sched {__version__}, and this command is of {theirs[:20]}. "
            "Install the scheduler's release here."
        )


def _folder(workspace: Workspace) -> Path:
    with at(FOLDER_HEADER):
        named = fields.text(unquote(request.headers.get(FOLDER_HEADER, "")))
    return Path(os.path.realpath(workspace.root / named)) if named else workspace.here


def _body(limit_bytes: int) -> bytes:
    encoding = (request.content_encoding or "identity").lower()
    if encoding == "identity":
        return request.get_data()
    if encoding != "gzip":
        raise UnsupportedMediaType(f'"{encoding[:100]}" cannot be unpacked. Use gzip, or nothing.')
    try:
        body = gzip.GzipFile(fileobj=BytesIO(request.get_data())).read(limit_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise RefusedError(f"the body is not gzip, as Content-Encoding says: {error}.") from None
    if len(body) > limit_bytes:
        raise RequestEntityTooLarge
    return body


def _json(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _with_headers(response: Response) -> Response:
    response.headers.update(guard.HEADERS)
    response.headers[VERSION_HEADER] = __version__
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refusal(error: RefusedError, field_names: Collection[str] = ()) -> Response:
    status = 404 if isinstance(error, NotFoundError) else 400
    problem = printable(wording.with_fields(without_passwords(str(error)), field_names))
    return _json({"error": problem}, 503 if isinstance(error, StoreError) else status)


def _http_error(error: HTTPException) -> Response:
    is_for_people = "text/html" in request.accept_mimetypes.values()
    if isinstance(error, NotFound) and is_for_people and not request.path.startswith(PREFIX):
        return pages.missing()
    response = _json({"error": printable(_in_words(error))}, error.code or 500)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _in_words(error: HTTPException) -> str:
    if isinstance(error, NotFound):
        known = [*pages.PAGES, *(PREFIX + route.path for route in ROUTES)]
        remedy = nearest(request.path[:100], known, f"See {PREFIX}/openapi.json.")
        return f"there is nothing at {request.path[:100]}. {remedy}"
    if isinstance(error, MethodNotAllowed):
        allowed = sorted(set(error.valid_methods or ()) - {"HEAD", "OPTIONS"})
        return f"{request.path[:100]} takes no {request.method}. Use {' or '.join(allowed)}."
    if isinstance(error, RequestEntityTooLarge):
        return f"the body is over {format_size(request.max_content_length or 0)}. Send less."
    return error.description or error.name
