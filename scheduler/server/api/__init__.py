"""The routes under /api/v1/: read the request, call an operation, and return what it gives."""

from scheduler.server.api import (
    access,
    act,
    checks,
    define,
    directory,
    graph,
    imported_databases,
    imported_files,
    incidents,
    jobs,
    live,
    logs,
    look,
    notifications,
    openlineage,
    profiles,
    schemas,
    search,
    timeline,
)

ROUTES = [
    route
    for module in (
        look,
        search,
        jobs,
        timeline,
        graph,
        logs,
        act,
        incidents,
        define,
        checks,
        directory,
        profiles,
        schemas,
        imported_files,
        imported_databases,
        openlineage,
        notifications,
        live,
        access,
    )
    for route in module.routes
]
