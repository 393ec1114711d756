"""Reading and writing the definitions of checks."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from scheduler.catalog.checks.rules import (
    Between,
    Column,
    Matches,
    NotNull,
    OneOf,
    References,
    Rule,
    Shell,
    Unique,
)
from scheduler.core import fields
from scheduler.core.checks import Check
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definitions
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.partitions import family_of
from scheduler.core.passwords import without_passwords
from scheduler.core.reasons import command
from scheduler.datasets.aliases import Spellings
from scheduler.lineage.shapes import Node
from scheduler.operations.catalog import lookup
from scheduler.operations.catalog.items.kind import Kind, plain_name
from scheduler.operations.catalog.schemas import registry
from scheduler.operations.definitions.drafts import Plan, Written
from scheduler.operations.definitions.yaml_tree import Entries
from scheduler.operations.lineage import imported
from scheduler.operations.naming import plain_dataset_name
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace
from scheduler.store import check_results, declared, items
from scheduler.store.database import Transaction

_LONGEST_DEFAULT_NAME = 60


class Checks(Kind[Check]):
    shorthand = "rule"
    example = "DATASET: [not_null(id)]"

    def entries(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """The key is a dataset with its checks, or else the name of a check that gives its own."""
        if isinstance(value, dict) and "dataset" in value:
            yield name, value
            return
        for each in value if isinstance(value, list) else filter(None, [value]):
            given = Entries()
            given.update({"dataset": name} | (each if isinstance(each, dict) else {"rule": each}))
            given.lines.update(each.lines if isinstance(each, Entries) else {})
            yield "", given

    def respelled(self, written: Written) -> Written:
        """YAML reads `- sql: SELECT …` as a mapping."""
        values = dict(written.values)
        for key in ("sql", "shell"):
            if key in values and "rule" not in values:
                with at(written.place(key)):
                    values["rule"] = f"{key}: {fields.text(values.pop(key) or '')}"
        return dataclasses.replace(written, values=values)

    def settle(
        self, workspace: Workspace, written: Written, item: Check, plan: Plan, known: Spellings
    ) -> tuple[str, Check]:
        def proper(text: str) -> str:
            text = text if written.origin else lookup.in_full(workspace, text)
            found = written.folder.dataset(plain_dataset_name(text), known)
            return known.of(family_of(found))

        if not (item.dataset and item.rule):
            raise RefusedError("it needs a dataset and a rule, like {dataset: a.csv, rule: …}.")
        dataset, rule = proper(item.dataset), _parsed(item.rule)
        if isinstance(rule, References):
            rule = dataclasses.replace(rule, dataset=proper(rule.dataset))
        _check_can_run(rule, dataset, plan.after)
        name = plain_name(item.name or written.name or default_name(rule))
        cwd = item.cwd if written.values.get("cwd") else written.folder.path(".")
        check = replace(item, dataset=dataset, rule=str(rule), name=name)
        check = replace(check, cwd=cwd if isinstance(rule, Shell) else ".")
        plan.after.datasets.setdefault(dataset, DatasetSettings())
        return check.key, check

    def notes(
        self, workspace: Workspace, items: Mapping[str, Check], plan: Plan
    ) -> dict[str, list[str]]:
        """On what may be typos: a check that cannot run holds the data, as one that fails does."""
        used = plan.after.named_by_jobs()
        familiar, notes = {*used, *plan.before.datasets}, defaultdict(list)
        recorded = cache(partial(_recorded_columns, workspace))
        for name, check in items.items():
            for dataset, columns in _looked_at(check):
                if dataset not in familiar and not _is_imported(workspace, dataset):
                    familiar.add(dataset)
                    remedy = nearest(dataset, used, "")
                    notes[name].append(f"{dataset} is a new dataset. {remedy}".strip())
                notes[name] += _unknown_columns(dataset, columns, recorded(dataset))
        return notes

    def stored(self, tx: Transaction, name: str, plan: Plan) -> None:
        old, new = plan.before.checks.get(name), plan.after.checks.get(name)
        if old and not (new and type(_parsed(new.rule)) is type(_parsed(old.rule))):
            check_results.forget(tx, old)
        if new and not items.dataset_stamps(tx.connection, new.dataset):
            declared.set_dataset(tx, new.dataset, plan.after.datasets[new.dataset], "declared")

    def exported(self, items: dict[str, Check], folder: Folder) -> dict[str, list[Any]]:
        section: dict[str, list[Any]] = {}
        for check in items.values():
            rule, given = _parsed(check.rule), fields.spelled(replace(check, dataset="", cwd="."))
            if check.name == default_name(rule):
                del given["name"]
            if isinstance(rule, References):
                spelled = folder.spell_dataset(rule.dataset)
                given["rule"] = str(dataclasses.replace(rule, dataset=spelled))
            if isinstance(rule, Shell) and (cwd := folder.spell_path(check.cwd)) != ".":
                given["cwd"] = cwd
            entry = given if len(given) > 1 else given["rule"]
            section.setdefault(folder.spell_dataset(check.dataset), []).append(entry)
        return section


def default_name(rule: Rule) -> str:
    """The rule itself, so that only the same rule replaces a check unasked."""
    text = str(rule)
    if len(text) <= _LONGEST_DEFAULT_NAME and text.isprintable():
        return text
    start = "".join(filter(str.isprintable, " ".join(text.split())))[: _LONGEST_DEFAULT_NAME - 8]
    return f"{start}… {sha256(text.encode()).hexdigest()[:6]}"


def _parsed(rule: str) -> Rule:
    from scheduler.catalog.checks.parsing import parse_rule  # most commands meet no check

    return parse_rule(rule)


def _looked_at(check: Check) -> list[tuple[str, Sequence[Column]]]:
    match _parsed(check.rule):
        case References(column, other, key):
            return [(check.dataset, [column]), (other, [key])]
        case NotNull(columns) | Unique(columns):
            return [(check.dataset, columns)]
        case Between(column) | OneOf(column) | Matches(column):
            return [(check.dataset, [column])]
    return [(check.dataset, [])]


def _is_imported(workspace: Workspace, dataset: str) -> bool:
    if not (dataset.startswith("db://") and workspace.state_dir.is_dir()):
        return False
    return Node("dataset", dataset) in imported.surroundings(workspace)


def _recorded_columns(workspace: Workspace, dataset: str) -> list[str]:
    has_store = workspace.state_dir.is_dir()
    return [field.path for field in registry.fields_of(workspace, dataset)] if has_store else []


def _unknown_columns(dataset: str, named: Sequence[Column], known: Sequence[str]) -> Iterator[str]:
    """No refusals, since a check may come before its column."""
    folded = {path.casefold() for path in known}
    for path in (".".join(column.parts) for column in named):
        if known and path.casefold() not in folded:
            remedy = nearest(path, known, f"See `{command('schema', dataset)}`.")
            yield f'{dataset} had no column "{path}" when it was last read. {remedy}'


def _check_can_run(rule: Rule, dataset: str, current: Definitions) -> None:
    if without_passwords(str(rule)) != str(rule) and isinstance(rule, Shell):
        raise RefusedError(
            "its command holds a password, which everyone would see. "
            "Name a $VARIABLE in its place, and export that where the scheduler starts."
        )
    if not isinstance(rule, Shell):
        _check_has_rows(dataset, current)
    if isinstance(rule, References):
        _check_has_rows(rule.dataset, current)


def _check_has_rows(dataset: str, current: Definitions) -> None:
    from scheduler.catalog.data.source import obstacle  # slow to import

    if reason := obstacle(dataset, current.connections, current.datasets.get(dataset)):
        raise RefusedError(f"only a `shell:` rule can check {dataset}, since {reason}")
