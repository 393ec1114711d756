import pytest


@pytest.fixture
def chain(project):
    """Three jobs of three owners in a row, not yet run. The first runs a script."""
    project.write("raw.csv", "b\na\n")
    project.write("clean.sh", "sort raw.csv > out/clean.csv\n")
    copy = 'cp "$SCHED_INPUT" "$SCHED_OUTPUT"'
    steps = {
        "clean": ("sh clean.sh", "raw.csv", "out/clean.csv", "data"),
        "eu/sum": (copy, "out/clean.csv", "out/sum.csv", "finance"),
        "report": (copy, "out/sum.csv", "out/report.csv", "board"),
    }
    keys = ("command", "inputs", "outputs", "owner")
    project.define({name: dict(zip(keys, step, strict=True)) for name, step in steps.items()})
    return project
