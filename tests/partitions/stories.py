"""Jobs that note each of their runs in a file, and ways to ask what became of them."""

from tests import stores

NOTE = 'echo "$SCHED_JOB${SCHED_PARTITION:+[$SCHED_PARTITION]}" >> .ran'
JOIN = 'tr "\\n" "\\0" < "$SCHED_INPUT_LIST" | xargs -0r cat > "$SCHED_OUTPUT"'


def job(inputs, output=None, *, first="true", **fields):
    """It joins its input files into its output, after the shell text `first`."""
    return {
        "command": f"{NOTE}; {first}; {JOIN if output else 'true'}",
        "inputs": inputs.split(),
        "outputs": [output] if output else [],
        **fields,
    }


def days(first, last, month="2026-02"):
    return [f"{month}-{day:02}" for day in range(first, last + 1)]


def deliver(project, dates, path="raw/{}.csv"):
    for date in dates:
        project.write(path.format(date), f"{date}\n")


def labels(name, partitions):
    return [f"{name}[{partition}]" for partition in partitions]


def noted(project):
    """The runs that have begun since `forget`, in order."""
    return (project.read(".ran") or "").splitlines()


def forget(project):
    """Returns what was noted, sorted."""
    found = sorted(noted(project))
    project.write(".ran", "")
    return found


def run(project, *args, code=0):
    """The tasks that a command ran, sorted."""
    forget(project)
    project.sched(*(args or ["run"]), code=code)
    return forget(project)


def tasks(project, *args):
    rows = project.json("status", *args)
    return {row["job"] + (f"[{row['partition']}]" if row["partition"] else ""): row for row in rows}


def states(project, *args):
    return {label: row["state"] for label, row in tasks(project, *args).items()}


def settled(project, last):
    """All that a scheduler ran, sorted, once `last` has begun and nothing is under way."""
    project.until(lambda: last in noted(project))
    project.until(lambda: not {"running", "queued"} & {*states(project).values()})
    return forget(project)


def until_why(project, words, *args):
    project.until(lambda: words in project.sched("why", *args).stdout)


def backdate(project, moment):
    """As if every job had been registered then."""
    with stores.writing(project.root) as store:
        store.exec_driver_sql(f"UPDATE jobs SET scheduled_at = {moment.timestamp()}")
