"""The Flask application."""

from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import BadRequest, HTTPException

from scheduler import __version__
from scheduler.engine.leadership import is_led


def create_app(state_dir: Path, host: str) -> Flask:
    app = Flask(__name__, static_folder=None)

    @app.before_request
    def check_host() -> None:
        # A page elsewhere could point a name of its own at this address, and then read from it.
        named = urlsplit(f"//{request.host}").hostname or ""
        if named not in ("localhost", host.lower()) and not _is_address(named):
            raise BadRequest(f"This server is not called {named}. Use its address.")

    @app.get("/healthz")
    def healthz() -> Response:
        return jsonify(status="ok", version=__version__, leading=is_led(state_dir))

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    return app


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
