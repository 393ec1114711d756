"""A database of each kind, known to the project as the connection `wh`."""

from functools import partial

import pytest

from tests.servers import execute
from tests.templates.starting import duck


@pytest.fixture(
    params=["sqlite", "duckdb", "postgres", pytest.param("mariadb", marks=pytest.mark.slow)]
)
def warehouse(request, project):
    """A function that runs one statement there, and returns its rows."""
    kind, path = request.param, project.root / "wh.data"
    on_server = kind in ("postgres", "mariadb")
    url = request.getfixturevalue(f"{kind}_url") if on_server else f"{kind}:///{path}"
    project.sched("init")
    project.sched("connection", "add", "wh", url)

    return partial(duck, database=path) if kind == "duckdb" else partial(execute, url)
