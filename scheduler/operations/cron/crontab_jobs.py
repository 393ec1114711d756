"""One line of a crontab as the fields of a job, in the surroundings that cron gives it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from scheduler.core import fields
from scheduler.core.cron import parse_zone
from scheduler.core.errors import at
from scheduler.operations.cron import crontab_commands, crontab_users
from scheduler.operations.cron.crontab_commands import CRON_PATH, CRON_SHELL
from scheduler.operations.cron.crontab_lines import Line

TAG = "crontab"

_LOOKS_SECRET = re.compile(r"PASS|_PWD|TOKEN|SECRET|KEY|CREDENTIAL", re.IGNORECASE)
_NOT_ACTED_ON = {
    "MAILTO": "no mail is sent. What a job prints is in `sched logs`",
    "RANDOM_DELAY": "jobs start on time",
}


@dataclass(frozen=True)
class CronJob:
    line: Line
    #: The command as the line has it.
    written: str
    command: str
    shell: str
    env: dict[str, str]
    cwd: str
    timezone: str | None
    owner: str

    def as_fields(self) -> dict[str, object]:
        return {
            "command": self.command,
            "shell": self.shell,
            "env": self.env,
            "cwd": self.cwd,
            "cron": self.line.schedule,
            "timezone": self.timezone,
            "owner": self.owner,
            "description": self.line.description,
            "tags": [TAG],
            # Cron is still running it, and has run the times that pass until it is resumed.
            "paused": True,
            "catchup": "none",
        }


def job_of(line: Line, user: str | None, importer: str) -> CronJob:
    """With no `user`, the line names its own."""
    owner, written = (user, line.rest) if user else crontab_users.split_user(line.rest)
    home = (owner != importer and crontab_users.home_of(owner)) or os.path.expanduser("~")
    defaults = {"SHELL": CRON_SHELL, "PATH": CRON_PATH, "HOME": home}
    env = {**defaults, **line.variables, "LOGNAME": owner}
    shell, command = crontab_commands.shell_and_command(written, env["SHELL"] or CRON_SHELL)
    with at("the CRON_TZ above it"):
        timezone = parse_zone(env["CRON_TZ"]) if env.get("CRON_TZ") else None
    # Cron runs a job whose home it cannot enter, such as nobody's, all the same.
    cwd = env["HOME"] if _can_enter(env["HOME"]) else "/"
    fields.text(line.description)
    return CronJob(line, written, fields.command(command), shell, env, cwd, timezone, owner)


def notes_on(job: CronJob, importer: str) -> Iterator[str]:
    """Where it will differ from cron, or from what its author meant."""
    if job.owner != importer:
        yield f"Jobs run as whoever runs sched. {job.owner} is only recorded as their owner."
        if crontab_users.home_of(job.owner) is None and "HOME" not in job.line.variables:
            yield f"This machine has no user {job.owner}, so their jobs get your home folder."
    if job.cwd != job.env["HOME"]:
        yield f"The home folder {job.env['HOME']} cannot be entered, so its jobs run in /."
    if crontab_commands.has_unescaped_date_format(job.written):
        yield f"On line {job.line.number}, the % of `date` ends the command, as in cron. Write \\%."
    for name in (name for name, value in job.line.variables.items() if value):
        if name in _NOT_ACTED_ON:
            yield f"{name} is not acted on: {_NOT_ACTED_ON[name]}."
        elif _LOOKS_SECRET.search(name):
            yield (
                f"{name} looks like a secret, and is stored as plain text. To keep it out of "
                "exports and logs, move it from the job's env to its secrets."
            )


def _can_enter(folder: str) -> bool:
    return os.path.isabs(folder) and os.path.isdir(folder) and os.access(folder, os.X_OK)
