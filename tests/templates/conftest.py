"""A database of each kind, known to the project as the connection `wh`."""

from functools import partial
from uuid import uuid4

import pytest

from tests.servers import execute
from tests.templates.starting import duck

KINDS = ["sqlite", "duckdb", "postgres", pytest.param("mariadb", marks=pytest.mark.slow)]


@pytest.fixture(params=KINDS)
def warehouse(request, project):
    """A function that runs one statement there, and returns its rows."""
    kind, path = request.param, project.root / "wh.data"
    if kind in ("sqlite", "duckdb"):
        url = f"{kind}:///{path}"
    else:
        # Other tests share the server.
        server, database = request.getfixturevalue(f"{kind}_url"), f"wh_{uuid4().hex}"
        execute(server, f"CREATE DATABASE {database}")
        url = f"{server.rpartition('/')[0]}/{database}"
    project.sched("init")
    project.sched("connection", "add", "wh", url)

    return partial(duck, database=path) if kind == "duckdb" else partial(execute, url)
