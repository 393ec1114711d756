"""Adding, removing and listing checks, and what they have found."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from scheduler.core.checks import Check, Severity
from scheduler.core.errors import NotFoundError, RefusedError, nearest
from scheduler.core.reasons import command
from scheduler.core.units import listed
from scheduler.operations.access import Caller, needs
from scheduler.operations.catalog.lookup import dataset_named
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Change, Draft, Written
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace
from scheduler.store import check_history, items
from scheduler.store.check_history import ResultRecord
from scheduler.store.items import Stamps

_MOST_FAILING_NAMED = 20
_SHOWN_FIELDS = ("dataset", "name", "rule", "severity", "cron", "compares")


class CheckListing(Stamps, frozen=True):
    dataset: str
    name: str
    rule: str
    severity: Severity
    cron: str | None
    #: Whether it compares with the last good data, so that a change can be accepted.
    compares: bool
    last: ResultRecord | None
    #: The newest of the partitions on which it did not pass when it last ran there.
    failing_partitions: list[str]
    #: Newest first.
    recent: list[ResultRecord]


@needs("admin")
def add(workspace: Workspace, values: Mapping[str, Any]) -> list[Change]:
    def place(key: str | None) -> str:
        return f"check: {key}" if key else "check"

    written = Written("", values, Folder(str(workspace.here), str(workspace.root)), place)
    return defining.submit(workspace, Draft(items=[("check", written)]))


@needs("admin")
def remove(workspace: Workspace, dataset: str | None, name: str | None) -> list[Change]:
    """Its results stay. A dataset or a name alone will do, where it leaves no choice."""
    if dataset and not name and _named(_of_dataset(workspace, None), dataset):
        dataset, name = None, dataset
    if not (dataset or name):
        raise RefusedError("say which check: give its dataset and its name.")
    found = chosen(workspace, dataset, name)
    if len(found) > 1:
        choices = listed(f'"{check.key if name else check.name}"' for check in found)
        raise RefusedError(f"that could be {choices}. Give the dataset and the check's name.")
    return defining.remove_items(workspace, "check", [check.key for check in found])


@needs("viewer")
def listing(
    workspace: Workspace, dataset: str | None = None, recent: int = 0
) -> list[CheckListing]:
    found = _of_dataset(workspace, dataset)
    datasets, caller = {check.dataset for check in found}, workspace.caller
    with workspace.store.read() as connection:
        stamps = items.stamps(connection, "check")
        latest = {(r.dataset, r.name): r for r in check_history.latest(connection, datasets)}
        failing = check_history.failing_partitions(connection, datasets)

        def of(check: Check) -> CheckListing:
            last, past = latest.get(key := (check.dataset, check.name)), []
            if recent:
                past = check_history.results(connection, recent, dataset=key[0], name=key[1])
            return CheckListing(
                **asdict(stamps[check.key]),
                **{field: getattr(check, field) for field in _SHOWN_FIELDS},
                last=last and shown_to(caller, last),
                failing_partitions=failing.get(key, [])[-_MOST_FAILING_NAMED:],
                recent=[_without_data(each) for each in past],
            )

        return [of(check) for check in found if check.key in stamps]


@needs("viewer")
def results(
    workspace: Workspace,
    dataset: str | None = None,
    name: str | None = None,
    *,
    run: int | None = None,
    limit: int | None = None,
    before: int | None = None,
) -> list[ResultRecord]:
    """Newest first, and also of checks that have been removed."""
    names = [check.name for check in _named(_of_dataset(workspace, dataset), name)] if name else []
    dataset = dataset and dataset_named(workspace, dataset)
    equal = {"dataset": dataset, "name": names[0] if names else name, "run_id": run}
    with workspace.store.read() as connection:
        found = check_history.results(connection, limit, before, **equal)
    return [shown_to(workspace.caller, each) for each in found]


def shown_to(caller: Caller, result: ResultRecord) -> ResultRecord:
    return result if caller.sees_all else _without_data(result)


def chosen(workspace: Workspace, dataset: str | None, name: str | None) -> list[Check]:
    """Never none, if anything is named."""
    checks = _of_dataset(workspace, dataset)
    if dataset and not checks:
        adding = command("check", "add", dataset, "RULE")
        raise NotFoundError(f"{dataset} has no checks. Add one with `{adding}`.")
    if name and not _named(checks, name):
        remedy = nearest(name, (check.name for check in checks), "`sched check list` lists them.")
        where = f" on {dataset}" if dataset else ""
        raise NotFoundError(f'there is no check "{name}"{where}. {remedy}')
    return _named(checks, name) if name else checks


def _named(checks: Sequence[Check], written: str) -> list[Check]:
    """By its name, or else by its rule, however that is spaced."""
    from scheduler.catalog.checks.parsing import parse_rule

    name = unicodedata.normalize("NFC", written).strip()
    if found := [check for check in checks if name in (check.name, check.key)]:
        return found
    try:
        rule = str(parse_rule(written))
    except RefusedError:
        return []
    return [check for check in checks if check.rule == rule]


def _of_dataset(workspace: Workspace, written: str | None) -> list[Check]:
    checks = sorted(
        workspace.definitions().checks.values(), key=lambda each: (each.dataset, each.name)
    )
    if written is None:
        return checks
    dataset = dataset_named(workspace, written)
    return [check for check in checks if check.dataset == dataset]


def _without_data(result: ResultRecord) -> ResultRecord:
    return replace(result, samples=None, detail=None)
