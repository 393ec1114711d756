"""All routes of the API, from the modules in `api/`."""

from importlib import import_module
from pkgutil import iter_modules

from scheduler.server import api
from scheduler.server.routes import Route

ROUTES: list[Route] = [
    route
    for module in iter_modules(api.__path__)
    for route in getattr(import_module(f"{api.__name__}.{module.name}"), "routes", ())
]
