"""What the tests of templates have in common."""

import duckdb


def register(project, job, template, *flags, code=0, cwd=".", **settings):
    assignments = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    arguments = ("register", job, "--template", template, *flags, *assignments)
    return project.sched(*arguments, code=code, cwd=cwd)


def failure_of(project, job, *flags, command="run"):
    """Run a job that has to fail, and return its log."""
    project.sched(command, job, *flags, code=1)
    return project.sched("logs", job).stdout


def figures_of(project, job):
    return project.json("runs", job)[0]["figures"]


def duck(query, *values, database=":memory:"):
    with duckdb.connect(str(database), config={"autoinstall_known_extensions": False}) as db:
        return db.execute(query, values).fetchall()


def rows_in(project, path):
    return duck("SELECT * FROM query_table(?) ORDER BY ALL", str(project.root / path))
