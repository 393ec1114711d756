"""The dashboard's files, and the login link. The pages hold no data: that comes from the API."""

import re
from functools import cache
from posixpath import dirname, join, normpath

from flask import Blueprint, Response, current_app, request, send_from_directory

from scheduler.core.tasks import reach
from scheduler.operations import credentials
from scheduler.resources import resource_folder
from scheduler.server import guard

_PAGE = re.compile(r'^  "(/\w*)": \(\) => import\("\./(.+)"\),$', re.MULTILINE)
_IMPORT = re.compile(r'\bfrom "(\.[^"]+)";$', re.MULTILINE)

#: Each path, and the module in `web/` that draws it.
PAGES: dict[str, str] = dict(_PAGE.findall((resource_folder("web") / "app.js").read_text("utf-8")))

blueprint = Blueprint("pages", __name__)


def shell() -> Response:
    response = static("index.html")
    # Otherwise a browser would learn of each module only from the one that imports it.
    modules = _imported_by("app.js") | _imported_by(PAGES[request.path])
    response.headers["Link"] = ",".join(f"</static/{m}>;rel=modulepreload" for m in sorted(modules))
    return response


def missing() -> Response:
    """The dashboard says so itself."""
    return Response((resource_folder("web") / "index.html").read_bytes(), 404, mimetype="text/html")


for path in PAGES:
    blueprint.add_url_rule(path, view_func=shell)


@blueprint.get("/static/<path:name>")
def static(name: str) -> Response:
    # All else is revalidated, so an upgrade shows at once. The icon is asked for at each address.
    max_age_s = 86_400 if name == "icon.svg" else None
    return send_from_directory(resource_folder("web"), name, max_age=max_age_s)


@blueprint.get("/login")
def login() -> Response:
    # A HEAD, as from a chat's preview, must not use the link up.
    code = request.args.get("code", "") if request.method == "GET" else ""
    secret = credentials.open_session(current_app.config["WORKSPACE"], code, "link")
    response = Response(status=303, headers={"Location": "/" if secret else "/#link-used"})
    return guard.with_session(response, secret) if secret else response


@cache
def _imported_by(module: str) -> set[str]:
    def imports(each: str) -> list[str]:
        source = (resource_folder("web") / each).read_text(encoding="utf-8")
        return [normpath(join(dirname(each), name)) for name in _IMPORT.findall(source)]

    return reach([module], imports)
