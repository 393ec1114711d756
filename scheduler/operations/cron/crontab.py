"""Taking over a crontab: which of its lines are new, and the draft that adds them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from scheduler.core.cron import five_fields
from scheduler.core.definitions import Definition, Definitions
from scheduler.core.errors import RefusedError, at
from scheduler.operations.access import needs
from scheduler.operations.cron import crontab_lines, crontab_users
from scheduler.operations.cron.crontab_commands import name_for
from scheduler.operations.cron.crontab_jobs import CronJob, job_of, notes_on
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft, Written
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace


class Taken(Struct, frozen=True):
    line: int
    name: str
    action: Literal["added", "unchanged"]
    cron: str
    owner: str


class Problem(Struct, frozen=True):
    file: str
    line: int
    error: str


class Report(Struct, frozen=True):
    """It holds no command and no variable's value, so that it is safe to print."""

    jobs: list[Taken]
    problems: list[Problem]
    notes: list[str]


@needs("admin")
def take_over(
    workspace: Workspace, content: bytes, path: Path | None, *, system: bool | None, dry_run: bool
) -> Report:
    draft, report = read(workspace, content, path, system=system)
    if draft.jobs and not dry_run:
        defining.submit(workspace, draft)
    return report


def read(
    workspace: Workspace, content: bytes, path: Path | None, *, system: bool | None = None
) -> tuple[Draft, Report]:
    """`path` is None for standard input, and `system` says whether lines name their users."""
    file = str(path or "<stdin>")
    with at(file):
        jobs, errors = _jobs_in(content, path and workspace.here / path, system, workspace.author)
    definitions = workspace.definitions() if workspace.state_dir.is_dir() else Definitions()
    known = _already_imported(jobs, definitions)
    draft, taken, notes = Draft(), [], []
    names = set(definitions.jobs)
    for job in jobs:
        number, schedule = job.line.number, job.line.schedule
        if old := known.get(number):
            taken.append(Taken(number, old.name, "unchanged", schedule, old.job.owner))
            notes += _notes_on_drift(job, old)
            continue
        names.add(name := name_for(job.written, names))
        draft.jobs.append(_written(workspace, name, job, f"{file}:{number}"))
        taken.append(Taken(number, name, "added", schedule, job.owner))
        notes += notes_on(job, workspace.author)
    if jobs and jobs[-1].line.number == content.count(b"\n") + 1:
        notes.append("The last line has no newline. It is taken, but cron may never have run it.")
    problems = [Problem(file, number, error) for number, error in sorted(errors.items())]
    return draft, Report(taken, problems, list(dict.fromkeys(notes)))


def _jobs_in(
    content: bytes, path: Path | None, system: bool | None, importer: str
) -> tuple[list[CronJob], dict[int, str]]:
    if b"\0" in content:
        raise RefusedError("it is not UTF-8 text. Save it as that, or pipe in `crontab -l`.")
    crontab = crontab_lines.parse(content.decode("utf-8-sig", errors="surrogateescape"))
    if system is None:
        system = crontab_users.has_user_column(path, crontab.lines)
    user = None if system else crontab_users.spool_owner(path) or importer
    jobs, errors = [], dict(crontab.problems)
    for line in crontab.lines:
        try:
            jobs.append(job_of(line, user, importer))
        except RefusedError as error:
            errors[line.number] = str(error)
    return jobs, errors


def _already_imported(jobs: Sequence[CronJob], definitions: Definitions) -> dict[int, Definition]:
    """By line number, the job with its schedule and command. A job stands for one line only."""
    unclaimed = defaultdict(list)
    for definition in sorted(definitions.jobs.values(), key=lambda each: each.job_id):
        if definition.job.cron:
            unclaimed[five_fields(definition.job.cron), definition.job.command].append(definition)
    found: dict[int, Definition] = {}
    # Lines may differ only in their variables, so those that match in these too choose first.
    for needs_same_env in (True, False):
        for job in (job for job in jobs if job.line.number not in found):
            candidates = unclaimed[five_fields(job.line.schedule), job.command]
            if fitting := [d for d in candidates if not needs_same_env or d.job.env == job.env]:
                found[job.line.number] = fitting[0]
                candidates.remove(fitting[0])
    return found


def _notes_on_drift(job: CronJob, old: Definition) -> list[str]:
    differing = [
        name
        for name, value in job.env.items()
        if old.job.env.get(name) != value and name not in old.job.secrets
    ]
    note = f"{old.name} is left as it is, though line {job.line.number} has another value for"
    return [f"{note} {', '.join(differing)}."] if differing else []


def _written(workspace: Workspace, name: str, job: CronJob, place: str) -> Written:
    folder = Folder(str(workspace.here), str(workspace.root))
    return Written(name, job.as_fields(), folder, lambda key: f"{place}: {key}" if key else place)
