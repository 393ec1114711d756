import subprocess
import sys


def test_the_server_loads_no_large_library_before_it_is_needed():
    code = "import sys, scheduler.server.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"networkx", "sqlglot", "duckdb", "alembic"}.isdisjoint(loaded)
