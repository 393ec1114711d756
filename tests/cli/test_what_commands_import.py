"""Most of a short command's time goes into imports, so each is kept to what it needs."""

import subprocess
import sys

import pytest

_LISTING = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from scheduler.cli.main import main
main()
"""
#: Naming what is allowed also catches a package that is new.
_FOR_THE_STORE = {"click", "msgspec", "sqlalchemy", "psutil", "xxhash", "rich"}
_SLOW_PARTS = {"rich.console", "sqlalchemy.orm", "scheduler.engine.loop"}


def imported_by(*args, cwd):
    def modules(code):
        argv = [sys.executable, "-c", code, *args]
        done = subprocess.run(argv, cwd=cwd, capture_output=True, text=True, check=True)
        return set(done.stderr.split())

    return modules(_LISTING) - modules("import sys; print(*sys.modules, file=sys.stderr)")


def packages_among(modules):
    tops = {name.partition(".")[0] for name in modules if not name.startswith("_")}
    return tops - sys.stdlib_module_names - {"scheduler", "typing_extensions", "cython_runtime"}


def test_help_imports_only_click(tmp_path):
    assert packages_among(imported_by("--help", cwd=tmp_path)) == {"click"}


@pytest.mark.sqlite_only
def test_status_and_jobs_import_only_what_reads_the_store(project):
    project.define({"copy": {"command": "cp a b", "inputs": ["a"], "outputs": ["b"]}})
    for command in ("status", "jobs"):
        modules = imported_by(command, cwd=project.root)
        assert packages_among(modules) <= _FOR_THE_STORE
        assert not modules & _SLOW_PARTS
