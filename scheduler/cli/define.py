"""Commands that add, change and remove definitions."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from scheduler.cli import context, options, output, templates
from scheduler.cli.changes import present
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Job, JobActions
from scheduler.core.errors import RefusedError
from scheduler.core.units import printable
from scheduler.operations.definitions import job_files
from scheduler.operations.naming import Filter
from scheduler.server.api import define
from scheduler.server.api.parameters import Filters


class _EndsInCommand(click.Command):
    """Click forgets where -- stood, so a stray word before it would become part of the command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        after_dashes = len(args) - args.index("--") - 1 if "--" in args else 0
        rest = super().parse_args(ctx, args)
        words: Sequence[str] = ctx.params.get("command") or []
        if len(words) > after_dashes and not ctx.resilient_parsing:
            raise RefusedError(
                f'"{printable(words[0])}" belongs to no option. Put the command after --, give '
                "each dataset its own -i or -o, and put quotes around a pattern like 'raw/*.csv'."
            )
        return rest


@options.command(
    "register",
    "sched register payers -i marts/payments.csv -o marts/payers.csv -- python etl/payers.py",
    """sched register count -i raw/a.csv -o count.txt -- 'wc -l < raw/a.csv > "$SCHED_OUTPUT"'""",
    "sched register totals --sql etl/totals.sql --connection warehouse",
    cls=_EndsInCommand,
)
@options.job()
@click.argument("command", nargs=-1, metavar="[-- COMMAND...]")
@options.fields(Job, JobActions)
@templates.flags
@options.as_json
def register_command(
    name: str, template: str | None, settings: tuple[str, ...], as_json: bool, **values: Any
) -> None:
    """One word after -- is shell text; several are an argument list and keep their quoting.
    The command runs in the current folder. With --sql it may be left out.
    Where there is no workspace, one is made."""
    given = options.given(define.JobFields, values)
    changes = context.target(or_new=True).ask(define.register, name, given, template, settings)
    present(changes, as_json)


@options.command(
    "set",
    "sched set payers --retries 3 --timeout 10m",
    "sched set payers --unset timeout",
    cls=_EndsInCommand,
)
@options.job()
@click.argument("command", nargs=-1, metavar="[-- COMMAND...]")
@options.fields(Job, JobActions)
@options.unset
@options.as_json
def set_command(name: str, unset: Sequence[str], as_json: bool, **values: Any) -> None:
    """A repeatable option replaces the whole list, except --env, which adds to it."""
    if (given := options.given(define.JobFields, values, unset)) == define.JobFields():
        raise RefusedError("nothing to change. Give an option; `sched set --help` lists them.")
    present(context.ask(define.amend, name, given), as_json)


@options.command(
    "apply", "sched apply jobs.yaml", "sched apply pipelines/ --vars prod.yaml --prune"
)
@click.argument("paths", nargs=-1, required=True, type=click.Path(), metavar="FILE|DIR...")
@click.option("--vars", "variables", type=click.Path(), help="A YAML file that fills ${{ name }}.")
@click.option("--prune", is_flag=True, help="Remove the jobs that these paths no longer define.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@options.as_json
def apply_command(
    paths: tuple[str, ...], variables: str | None, prune: bool, dry_run: bool, as_json: bool
) -> None:
    """Paths in a job file are relative to that file, and its commands run there.
    Applying never lifts a pause."""
    target = context.target()
    pruned = tuple(map(target.path, paths)) if prune else ()
    for path in pruned:
        target.check_prunable(path)
    texts, values = job_files.gather(context.here(), paths, variables, prune=prune)
    files = {target.path(label): text for label, text in texts.items()}
    changes = target.ask(define.apply, files, values, pruned, dry_run, variables or "vars")
    if as_json:
        output.json(changes)
        return
    notable = [change for change in changes if change.action != "unchanged" or change.undeclared]
    present(notable, as_json=False, in_full=dry_run)
    counts = Counter(change.action for change in changes)
    summary = ", ".join(f"{count:,} {action}" for action, count in counts.items()) or "nothing"
    output.say(f"Dry run, so nothing is stored: {summary}." if dry_run else f"Applied: {summary}.")


@options.command(
    "export", "sched export > jobs.yaml", "sched export --owner finance -o finance.yaml"
)
@click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file, with paths relative to it.",
)
@options.filters(())
@options.as_json
def export_command(file: Path | None, only: Filter, as_json: bool) -> None:
    """Without -o, paths are relative to the current folder."""
    target = context.here() / file if file else None
    folder = context.target().path(str(file.parent)) if file else "."
    document = context.ask(define.export, Filters.of(only), folder)
    if target:
        target.write_text(job_files.to_yaml(document), encoding="utf-8")
    if as_json:
        output.json(document)
    elif not target:
        click.echo(job_files.to_yaml(document).encode(), nl=False)


@options.command("unregister", "sched unregister payers")
@options.job("names", nargs=-1, required=True, metavar="JOB...")
@options.as_json
def unregister_command(names: tuple[str, ...], as_json: bool) -> None:
    """Their outputs stay too, and become sources. A run that is under way finishes."""
    present(context.ask(define.unregister, names), as_json)


@options.command("rename", "sched rename payers analytics/payers")
@options.job("old")
@click.argument("new")
@options.as_json
def rename_command(old: str, new: str, as_json: bool) -> None:
    present(context.ask(define.rename, old, new), as_json)


@options.command("set", "sched dataset set raw/payments.csv --owner billing --settle 30s")
@click.argument("name", shell_complete=options.completing(datasets=True))
@options.fields(DatasetSettings)
@options.unset
@options.as_json
def _set_dataset(name: str, unset: Sequence[str], as_json: bool, **values: Any) -> None:
    """Change some fields of a dataset, adding it if it is new."""
    given = options.given(define.DatasetFields, values, unset)
    present(context.ask(define.set_dataset, name, given), as_json)


@options.command("remove", "sched dataset remove raw/payments.csv")
@click.argument("names", nargs=-1, required=True, shell_complete=options.completing(datasets=True))
@options.as_json
def _remove_datasets(names: tuple[str, ...], as_json: bool) -> None:
    """Remove all that `dataset set` has said of datasets. Their data and history stay."""
    present(context.ask(define.remove_datasets, names), as_json)


@options.command("set", "sched pool set warehouse 2", "sched set load --pool warehouse")
@click.argument("name")
@click.argument("slots")
@options.as_json
def _set_pool(name: str, slots: str, as_json: bool) -> None:
    """Let at most SLOTS of the jobs in this pool run at once."""
    present(context.ask(define.set_pool, name, slots), as_json)


dataset_command = click.Group(
    "dataset", [_set_dataset, _remove_datasets], epilog=_set_dataset.epilog
)
pool_command = click.Group("pool", [_set_pool], epilog=_set_pool.epilog)
