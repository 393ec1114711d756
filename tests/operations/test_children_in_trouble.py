"""The processes that `sched up` starts print to its terminal."""

import subprocess

import pytest

from scheduler.resources import module_command

SCHEMAS = ("scheduler.operations.upkeep", "scheduler.operations.catalog.schemas.duty")
COURIER = ("scheduler.operations.notifications.courier",)


@pytest.mark.parametrize(
    ("child", "file"), [(SCHEMAS, "reading-schemas"), (COURIER, "notifications.lock")]
)
def test_a_file_that_cannot_be_written_ends_a_child_with_one_line(project, child, file):
    project.define({"load": {"command": "true", "inputs": ["a.csv"]}})
    (project.root / ".sched" / file).mkdir()
    argv = module_command(*child, project.root)
    done = subprocess.run(argv, input='["a.csv"]', env=project.env, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert file in line
