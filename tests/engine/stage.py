"""Jobs that leave a trace, so that a story can wait on files instead of asking `sched`."""

from itertools import count

_ticks = count()

#: Runs whenever `.tick` changes. See `catch_up`.
CLOCK = {"clock": {"command": "cat .tick > .tock", "inputs": [".tick"]}}


def step(inputs, output, before=":", **fields):
    """A job that joins its input files into its output, after some shell text."""
    inputs = inputs.split()
    command = f'{before}; cat {" ".join(inputs)} > "$SCHED_OUTPUT"'
    return {"command": command, "inputs": inputs, "outputs": [output], **fields}


def reader(dataset, trace=".seen", **fields):
    """A job that adds one line to `trace` for each run: the content of all its input files."""
    command = f'echo "$(xargs -r cat < "$SCHED_INPUT_LIST")" >> {trace}'
    return {"command": command, "inputs": [dataset], **fields}


def seen(project, trace=".seen"):
    return (project.read(trace) or "").splitlines()


def until_seen(project, content, trace=".seen"):
    project.until(lambda: seen(project, trace)[-1:] == [content])


def catch_up(project):
    """Give the scheduler the time to act on earlier changes, by waiting out two later ones."""
    for _ in range(2):
        project.write(".tick", tick := str(next(_ticks)))
        project.until_reads(".tock", tick)


def endings(project, job):
    """The state and exit code of each of a job's runs, oldest first."""
    return [(run["state"], run["exit_code"]) for run in reversed(project.json("runs", job))]


def reason(project, job):
    return project.json("why", job)[0]["reason"]
