"""The `sched` command. A subcommand's module is imported only when it is used."""

import atexit
import errno
import gc
import importlib
import inspect
import os
import sys
from pathlib import Path
from typing import Any

import click

from scheduler import __version__
from scheduler.core.errors import LostTouchError, RefusedError, nearest, with_remedy
from scheduler.core.passwords import without_passwords

#: By section of the help: each command's module and what it does.
COMMANDS = {
    "Start": {
        "demo": ("demo", "Build a small pipeline, break it, and recover it."),
        "init": ("service", "Make a workspace in the current folder."),
        "up": ("service", "Start the scheduler and the dashboard."),
        "down": ("service", "Stop the scheduler."),
        "doctor": ("doctor", "Examine the store, the machine, connections and workers."),
        "login": ("tokens", "Print a link that signs a browser in to the dashboard."),
    },
    "Define": {
        "register": ("define", "Add a job, or replace it."),
        "set": ("define", "Change some fields of a job."),
        "apply": ("define", "Take definitions from job files, all or none."),
        "export": ("define", "Write the definitions as a job file."),
        "unregister": ("define", "Remove jobs. Their history stays."),
        "rename": ("define", "Give a job another name. Its history goes with it."),
        "dataset": ("define", "Describe a dataset, and say how its changes are seen."),
        "connection": ("connections", "Name a database, for db:// datasets."),
        "templates": ("templates", "List the templates that a job can start from."),
        "import": ("importing", "Take over a crontab, or lineage and schemas from other tools."),
        "pool": ("define", "Limit how many jobs of a kind run at once."),
    },
    "Act": {
        "run": ("run", "Bring jobs up to date in the foreground."),
        "rerun": ("run", "Run a job now, and then recover everything below it."),
        "backfill": ("run", "Run a job for a range of partitions, and what follows from them."),
        "notify": ("act", "Say that a dataset has changed."),
        "pause": ("act", "Keep jobs from starting."),
        "resume": ("act", "Let paused jobs start again."),
        "cancel": ("act", "Stop running jobs."),
        "accept": ("act", "Take a failed job's outputs, or data that failed a check, as good."),
    },
    "Look": {
        "status": ("status", "Show the state of every job, failures first."),
        "why": ("status", "Say why a job is, or is not, running."),
        "jobs": ("lists", "List the jobs."),
        "datasets": ("lists", "List the datasets."),
        "runs": ("lists", "List runs, newest first."),
        "events": ("lists", "List what has happened, oldest first."),
        "show": ("details", "Show one job, dataset or run in full."),
        "logs": ("details", "Print what a run printed."),
        "diff": ("details", "Compare two runs."),
        "cron": ("cron", "Say a cron expression in words, and show its next times."),
        "lineage": ("tracing", "Show where data comes from and where it goes."),
        "impact": ("tracing", "Show what, and whose, lies downstream of a dataset."),
        "sql": ("sql", "Show the tables and columns that files of SQL read and write."),
    },
    "Catalog": {
        "profile": ("profiles", "Count a dataset's rows and nulls, and find its ranges."),
        "check": ("checks", "Say what has to hold of a dataset, and see whether it does."),
        "schema": ("schema", "Show a dataset's columns, and how they have changed."),
        "incident": ("incidents", "Say that a dataset is wrong, and block its descendants."),
        "search": ("search", "Find datasets, jobs, columns, owners and terms by their words."),
        "owner": ("directory", "Say who an owner is, and where they hear of trouble."),
        "namespace": ("directory", "Describe a group of names, and give it an owner."),
        "glossary": ("directory", "Say what the words of your business mean."),
        "subscribe": ("notifications", "Send events to Slack, mail, a webhook or a command."),
        "subscription": ("notifications", "List, test and remove subscriptions."),
        "announce": ("notifications", "Tell everyone downstream of a dataset."),
    },
    "Operate": {
        "worker": ("workers", "Run the commands of some queues, for a scheduler elsewhere."),
        "workers": ("workers", "List the workers."),
        "prune": ("prune", "Remove old logs and history."),
        "backup": ("backups", "Write the store, the settings and the logs to one file."),
        "restore": ("backups", "Fill an empty store from a backup. It comes up paused."),
        "token": ("tokens", "Make, list and revoke tokens for the HTTP API."),
    },
}
_BY_NAME = {name: entry for section in COMMANDS.values() for name, entry in section.items()}
#: What other tools call these commands.
_CALLED_ELSEWHERE = {
    **dict.fromkeys(("start", "serve", "scheduler", "webserver"), "up"),
    **dict.fromkeys(("list", "ls", "dags"), "jobs"),
    **dict.fromkeys(("trigger", "retry", "clear"), "rerun"),
    **dict.fromkeys(("remove", "rm", "delete"), "unregister"),
    "stop": "down",
    "add": "register",
    "unpause": "resume",
    "deploy": "apply",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_BY_NAME)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _BY_NAME:
            if ctx.resilient_parsing:
                return None
            meant = _CALLED_ELSEWHERE.get(cmd_name, cmd_name)
            remedy = nearest(meant, _BY_NAME, "`sched --help` lists them.")
            raise RefusedError(f'there is no command "{cmd_name}". {remedy}')
        module_name, summary = _BY_NAME[cmd_name]
        module = importlib.import_module(f"scheduler.cli.{module_name}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        if command.short_help is None:
            command.short_help = summary
            # Only from Python 3.13 on do docstrings come without their indent.
            command.help = f"{summary}\n\n{inspect.cleandoc(command.help or '')}".rstrip()
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """A run that is not told the store's password has these two done for it."""
        if args[0] in ("notify", "import") and not os.environ.get("SCHED_SERVER"):
            from scheduler.execution import errands

            folder = ctx.params.get("folder")
            if errands.is_offered(folder or os.environ.get("SCHED_WORKSPACE", ".")):
                ctx.exit(errands.send(args, folder or "."))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", text) for name, (_, text) in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        exit_code = 2
        try:
            return super().invoke(ctx)
        except RefusedError as error:
            problem = without_passwords(str(error))
            exit_code = 1 if isinstance(error, LostTouchError) else 2
        except click.UsageError as error:
            if (shown := without_passwords(error.message)) != error.message:
                raise click.UsageError(shown, error.ctx) from None
            raise
        except KeyboardInterrupt:
            raise click.exceptions.Exit(130) from None
        except UnicodeEncodeError as error:
            if error.encoding == "utf-8":
                problem = f"{error.object!a} holds bytes that are not UTF-8. Remove them."
            else:
                problem = f"the locale cannot spell {error.object!a}. Set LC_ALL=C.UTF-8."
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            problem = with_remedy(error)
        click.echo(f"{click.style('Error:', fg='red', bold=True)} {problem}", err=True)
        raise click.exceptions.Exit(exit_code)


@click.group(
    "sched",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Try `sched demo`, or `sched COMMAND --help` for an example.",
)
@click.option(
    "-C",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Work as if started in DIR.",
)
@click.version_option(__version__, "--version", prog_name="sched", message="%(prog)s %(version)s")
def sched(folder: Path | None) -> None:
    """Run shell commands when the data that they read changes.

    Register each job with the datasets that it reads and writes. The graph, the triggers, the
    lineage and the recovery follow from that.
    """


def main() -> None:
    # Loading makes many objects and next to no garbage, and collecting would take a fifth of it.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Whatever the locale, a name that it cannot spell must not end a command.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    sched(prog_name="sched")
