"""`--cron`, which makes any import a scheduled job."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import click
from click.core import ParameterSource

from scheduler.cli import changes, context, output
from scheduler.core.reasons import command
from scheduler.operations.catalog.scheduled_imports import Argument, Import, now_and_again
from scheduler.operations.definitions.drafts import Change
from scheduler.server.api import imports

#: They are about this call, and not about what is imported.
_NOT_REPEATED = ("cron", "job", "as_json", "dry_run")


def schedulable(run_import: Callable[..., None]) -> Callable[..., None]:
    """Goes right above the function. A `connection` that is an operand is one that it opens."""

    @click.option(
        "--cron",
        metavar="EXPR",
        help='Import now, and add a job that does so again at these times: "0 3 * * *".',
    )
    @click.option("--job", metavar="NAME", help="That job's name. Default: import/KIND-WHAT.")
    @functools.wraps(run_import)
    def import_and_schedule(cron: str | None, job: str | None, **values: Any) -> None:
        if cron is None:
            if job is not None:
                raise click.UsageError("--job names the job that --cron adds. Give --cron too.")
            return run_import(**values)
        what = _as_given(click.get_current_context())
        run, dry_run = (
            functools.partial(_exit_code, run_import, values),
            values.get("dry_run", False),
        )
        kind: Any = what.kind
        asked = (kind, list(what.arguments), cron, what.connection, job)
        scheduling = functools.partial(context.ask, imports.schedule_import, *asked)
        exit_code, change = now_and_again(run, scheduling, dry_run=dry_run)
        _present(change, what, values)
        raise click.exceptions.Exit(exit_code)

    return import_and_schedule


def _exit_code(run_import: Callable[..., None], values: dict[str, Any]) -> int:
    """One that failed in part is scheduled all the same, since next time it may not."""
    try:
        run_import(**values)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    return 0


def _as_given(ctx: click.Context) -> Import:
    given = [
        parameter
        for parameter in ctx.command.params
        if parameter.name not in _NOT_REPEATED
        and ctx.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
    ]
    arguments = [each for p in given for each in _arguments(p, ctx.params[p.name or ""])]
    connects = any(isinstance(p, click.Argument) and p.name == "connection" for p in given)
    return Import(ctx.command.name or "", arguments, ctx.params["connection"] if connects else None)


def _arguments(parameter: click.Parameter, value: Any) -> Iterator[Argument]:
    flag = max(parameter.opts, key=len) if isinstance(parameter, click.Option) else ""
    if isinstance(value, bool):
        yield Argument(flag if value else parameter.secondary_opts[0], None)
        return
    for each in value if isinstance(value, tuple) else [value]:
        is_path = isinstance(parameter.type, click.Path)
        yield Argument(flag, context.target().path(each) if is_path else str(each), is_path)


def _present(change: Change, what: Import, values: dict[str, Any]) -> None:
    tell = output.remark if values.get("as_json") else output.say
    if values.get("dry_run"):
        tell(f"Dry run, so the job {output.value_text(change.name)} is not stored.")
        return
    if not values.get("as_json"):
        changes.present([change], as_json=False)
    tell(f"`sched up` repeats this import. `{command('logs', change.name)}` shows how it went.")
    if sum(each.is_path and not each.flag for each in what.arguments) > 1:
        tell("Note: if the shell expanded a pattern, quote it, so that new files are taken too.")
