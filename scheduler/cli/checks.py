"""`sched check`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from scheduler.cli import context, options, output
from scheduler.cli.changes import present
from scheduler.core.checks import Check
from scheduler.core.reasons import command
from scheduler.core.units import labelled, listed, printable
from scheduler.operations.catalog.checks.managing import CheckListing
from scheduler.server.api import checks
from scheduler.server.api.parameters import ALL, HistoryPaging, Paging
from scheduler.store.check_history import ResultRecord

_NONE_YET = "No checks yet. Add one with `sched check add DATASET 'not_null(id)'`."
_complete = options.completing(datasets=True)
_dataset = click.argument("dataset", required=False, shell_complete=_complete)
_name = click.option("--name", metavar="NAME", help="Only the check with this name, or rule.")


@options.command(
    "add",
    "sched check add orders.csv 'not_null(id)'",
    "sched check add orders.csv 'between(amount, 0, null)' --severity warning",
    "sched check add db://dw/orders 'unique(id)' --name one-row-each --cron '0 6 * * *'",
)
@click.argument("dataset", shell_complete=_complete)
@click.argument("rule")
@options.fields(Check)
@options.as_json
def _add(as_json: bool, **values: Any) -> None:
    """Add a check, or replace the one with its name. It runs on each change, and if it is an
    error that does not pass, the jobs below the dataset are blocked. RULE is one of:

    \b
      not_null(col, …)         unique(col, …)
      between(col, 0, 100)     one_of(col, 'a', 'b')
      matches(col, 'regex')    references(col, DATASET, col)
      row_count(1, 1000000)    row_count_change(30%)
      schema_compatible()      sql: SELECT … FROM this WHERE …
      shell: COMMAND
    """
    present(context.ask(checks.add, options.given(checks.CheckFields, values)), as_json)


@options.command("run", "sched check run", "sched check run orders.csv --name 'unique(id)'")
@_dataset
@_name
@options.partition
@options.as_json
def _run(dataset: str | None, name: str | None, partitions: tuple[str, ...], as_json: bool) -> None:
    """Run checks now, and keep their results. Of a partitioned dataset it takes the newest time.
    Exits with 1 if a check of severity error failed or could not run."""
    found = context.ask(checks.run_checks, dataset, name, partitions)
    if as_json:
        output.json(found)
    else:
        _show(found, with_times=False)
        tally = Counter(map(_state, found))
        output.remark(f"{listed(f'{n:,} {s}' for s, n in tally.items())}." if found else _NONE_YET)
        for changed in {e.dataset: None for e in found if e.outcome == "failed" and e.compares}:
            output.remark(f"If the change was meant: {command('check', 'accept', changed)}")
    if any(each.is_grave for each in found):
        raise click.exceptions.Exit(1)


@options.command("list", "sched check list", "sched check list orders.csv")
@_dataset
@options.as_json
def _list(dataset: str | None, as_json: bool) -> None:
    """List the checks, each with its last result and who changed it."""
    found = context.ask(checks.listing, Paging(ALL), dataset).items
    if as_json:
        output.json(found)
    else:
        headers = ("DATASET", "CHECK", "SEVERITY", "RUNS", "CHANGED", "STATE", "LAST RESULT")
        output.table(headers, map(_row, found), empty=_NONE_YET)


@options.command("results", "sched check results orders.csv", "sched check results --run 12")
@_dataset
@_name
@click.option("--run", type=click.IntRange(1, 2**53), metavar="ID", help="Only those of this run.")
@options.limit(20)
@options.as_json
def _results(
    dataset: str | None, name: str | None, run: int | None, limit: int, as_json: bool
) -> None:
    """Show what checks have found, newest first, with samples of the violations."""
    found = context.ask(
        checks.results, HistoryPaging(options.most(limit)), dataset, name, run
    ).items
    if as_json:
        output.json(found)
    elif found:
        _show(found, with_times=True)
    else:
        output.remark("No results.")


@options.command("accept", "sched check accept orders.csv")
@click.argument("dataset", shell_complete=_complete)
@_name
@options.partition
@options.as_json
def _accept(dataset: str, name: str | None, partitions: tuple[str, ...], as_json: bool) -> None:
    """Say that a change was meant: row_count_change and schema_compatible compare with the data
    that they last failed on from now on."""
    accepted = context.ask(checks.accept_check, dataset, name, partitions)
    if as_json:
        output.json(accepted)
    else:
        output.lines(printable(f"Accepted {_subject(each)}: {each.summary}") for each in accepted)


@options.command("remove", "sched check remove orders.csv 'not_null(id)'")
@click.argument("dataset", required=False, shell_complete=_complete)
@click.argument("check", required=False)
@_name
@options.as_json
def _remove(dataset: str | None, check: str | None, name: str | None, as_json: bool) -> None:
    """Remove a check, given by its name or its rule. Its results stay. The dataset may be left
    out where only one has a check of that name."""
    present(context.ask(checks.remove, check or name, dataset), as_json)


def _state(result: ResultRecord) -> str:
    if result.outcome == "error":
        return "could not run"
    return "warned" if result.outcome == "failed" and not result.is_grave else result.outcome


def _subject(result: ResultRecord) -> str:
    return f"{result.name} on {labelled(result.dataset, result.partition)}"


def _row(check: CheckListing) -> tuple[str, ...]:
    last = check.last
    words = f"{output.when(last.ended_at)}: {last.summary}" if last else ""
    if check.failing_partitions:
        words += f"; it has not passed for {listed(reversed(check.failing_partitions))}"
    return (
        check.dataset,
        check.name if check.name == check.rule else f"{check.name} = {check.rule[:60]}",
        check.severity,
        check.cron or "on change",
        f"{output.when(check.changed_at)} by {check.changed_by}",
        _state(last) if last else "not run",
        words,
    )


def _show(results: Sequence[ResultRecord], *, with_times: bool) -> None:
    width = max((len(_state(each)) for each in results), default=0)
    said: set[str | None] = set()
    for each in results:
        state = output.coloured(_state(each), _state(each).ljust(width))
        time = f"{output.when(each.ended_at)}  " if with_times else ""
        remarks = [
            *([each.severity] if each.severity != "error" else []),
            *([f"run {each.run}"] if each.run else []),
            *([f"accepted by {each.accepted_by}"] if each.accepted_by else []),
        ]
        aside = f" ({', '.join(remarks)})" if remarks else ""
        output.say(f"{time}{state}  {printable(f'{_subject(each)}: {each.summary}{aside}')}")
        # How a file was read goes with each of its checks, and is said once.
        is_new = (
            each.outcome != "passed" if each.rule.startswith("shell:") else each.detail not in said
        )
        said.add(each.detail)
        output.lines(f"    {line}" for line in _evidence(each, with_detail=is_new))


def _evidence(result: ResultRecord, *, with_detail: bool) -> list[str]:
    lines = (result.detail or "").splitlines() if with_detail else []
    if samples := result.samples:
        rows = [["(null)" if cell is None else cell for cell in row] for row in samples.rows]
        lines += output.aligned([samples.columns, *rows])
    return lines


check_command = click.Group(
    "check", [_add, _run, _list, _results, _accept, _remove], epilog=_add.epilog
)
