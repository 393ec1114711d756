"""Jobs that keep a diary of their runs, which is cheaper to read than `sched runs`."""

NOTE = 'echo "$SCHED_JOB${SCHED_PARTITION:+ $SCHED_PARTITION}" >> diary'


def reader(*inputs, then="true", **fields):
    return {"command": f"{then}; {NOTE}", "inputs": inputs, **fields}


def diary(project):
    return (project.read("diary") or "").splitlines()


def run(project, *args, **how):
    """What one foreground `sched run` ran, sorted."""
    before = len(diary(project))
    project.sched("run", *args, **how)
    return sorted(diary(project)[before:])


def until_ran(project, *expected):
    project.until(lambda: len(diary(project)) >= len(expected))
    assert sorted(diary(project)) == sorted(expected)


def reason(project, job):
    return project.json("why", job)[0]["reason"]


def dataset(project, name):
    return next(each for each in project.json("datasets") if each["name"] == name)


def replace(project, path, text):
    """Write a file so that no probe can see half of it."""
    project.write(".next", text)
    (project.root / ".next").replace(project.root / path)
