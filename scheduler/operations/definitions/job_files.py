"""Job files: reading them into a draft, and writing the definitions back out."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from msgspec import Struct

from scheduler.core import fields
from scheduler.core.definitions import SECTIONS as ITEM_SECTIONS
from scheduler.core.definitions import ItemKind
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.fields import Located, fields_of
from scheduler.operations.access import needs
from scheduler.operations.catalog.items.planning import KINDS
from scheduler.operations.definitions import defining, templates
from scheduler.operations.definitions.connection_drafts import spelled_connection
from scheduler.operations.definitions.drafts import Change, Draft, Written, read_pool_size
from scheduler.operations.definitions.yaml_tree import (
    Entries,
    Fill,
    documents_in,
    escape_variables,
    read_documents,
    read_text,
)
from scheduler.operations.naming import Filter
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace

SECTIONS = ("jobs", "defaults", "datasets", "connections", "pools", *ITEM_SECTIONS.values())

_ENDINGS = (".yaml", ".yml")
_FIRST_FIELDS = {"job": "command: …", "dataset": "owner: …", "connection": "url: …"}


class Gathered(NamedTuple):
    #: By the name that errors give each, which is also its path.
    texts: dict[str, str]
    values: dict[str, Any]


def gather(here: Path, paths: Sequence[str], variables: str | None, *, prune: bool) -> Gathered:
    """Read files, and all the YAML files below folders. It needs no workspace."""
    values = _variables(here, variables)
    files = {path: label for given in paths for path, label in _files(here, given, prune)}
    files.pop(_absolute(here, variables or "."), None)
    return Gathered({label: read_text(path, label) for path, label in files.items()}, values)


@needs("admin")
def apply(
    workspace: Workspace,
    given: Gathered,
    prune: Sequence[str] = (),
    values_from: str = "vars",
    *,
    dry_run: bool = False,
) -> list[Change]:
    """The files need not be on this disk. Their jobs may start from templates."""
    draft = _read(workspace, given, prune, values_from)
    starters = templates.expand_draft(workspace, draft)
    with templates.writing([] if dry_run else starters):
        return defining.submit(workspace, draft, dry_run=dry_run)


def _read(workspace: Workspace, given: Gathered, prune: Sequence[str], values_from: str) -> Draft:
    here = Folder(str(workspace.here), str(workspace.root))
    draft = Draft(prune=[here.path(fields.text(each)) for each in prune])
    fill = _filler(given.values, values_from)
    for label, text in given.texts.items():
        path = _absolute(workspace.here, fields.text(label))
        _Source(label, path, here).add_to(draft, documents_in(text, label, fill))
    return draft


@needs("operator")
def export(workspace: Workspace, where: str, only: Filter) -> dict[str, Any]:
    """The definitions, as a job file in that folder would give them."""
    folder = Folder(os.path.realpath(workspace.here / fields.text(where)), str(workspace.root))
    definitions, jobs = workspace.definitions(), {}
    for name, definition in definitions.jobs.items():
        if only.admits_job(definition):
            jobs[name] = _spelled(definition.job.as_declared(), folder)
            if definition.job.sql:
                jobs[name]["sql"] = folder.spell_path(definition.job.sql)
            jobs[name].pop("cwd", None)
            if (cwd := folder.spell_path(definition.job.cwd)) != ".":
                jobs[name]["cwd"] = cwd
            if definition.paused_by_hand:
                jobs[name]["paused"] = True
    datasets = {
        folder.spell_dataset(name): _spelled(settings, folder)
        for name, settings in definitions.datasets.items()
        if only.admits(name, settings.owner, settings.tags)
    }
    connections = {
        name: spelled_connection(name, each, folder)
        for name, each in definitions.connections.items()
    }
    sections: dict[str, Any] = {
        "connections": connections,
        "pools": definitions.pools,
        "datasets": datasets,
    }
    if not only:
        for kind, section in ITEM_SECTIONS.items():
            sections[section] = KINDS[kind].exported(definitions.items(kind), folder)
    return {name: section for name, section in sections.items() if section} | {"jobs": jobs}


def to_yaml(document: dict[str, Any]) -> str:
    class Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
        pass

    def text(dumper: Any, value: str) -> Any:
        style = "|" if "\n" in value else None
        return dumper.represent_scalar("tag:yaml.org,2002:str", escape_variables(value), style)

    Dumper.add_representer(str, text)
    return yaml.dump(document, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=10**6)


def _spelled(definition: Struct, folder: Folder) -> dict[str, Any]:
    entries = fields_of(type(definition))
    return {
        key: [folder.spell_dataset(text) for text in value]
        if entries[key].field.located is Located.DATASET
        else value
        for key, value in fields.spelled(definition).items()
    }


class _Source:
    """One job file."""

    def __init__(self, label: str, path: Path, here: Folder) -> None:
        self._label = label
        self._folder = here.other(str(path.parent))
        self._origin = here.path(str(path))

    def add_to(self, draft: Draft, documents: Sequence[Any]) -> None:
        # A failed redirection leaves such a file, and its jobs would all go.
        if draft.prune and not documents:
            raise RefusedError(
                f"{self._label}: the file is empty. To prune its jobs, write `jobs: {{}}`."
            )
        for document in documents:
            self._add(draft, document)

    def _add(self, draft: Draft, document: Any) -> None:
        sections = _entries(document, f"{self._label}: the file", "jobs: {NAME: {command: …}}")
        for key, line in sections.lines.items():
            # As in Compose files, x- keys are a place to keep anchors.
            if key not in SECTIONS and not key.startswith("x-"):
                remedy = nearest(key, SECTIONS, f"A job file holds {', '.join(SECTIONS)}.")
                raise RefusedError(f'{self._label}:{line}: there is no section "{key}". {remedy}')
        defaults = self._section(sections, "defaults", "owner: NAME")
        jobs = self._section(sections, "jobs", "NAME: {command: …}")
        draft.jobs += (self._written("job", jobs, name, defaults) for name in jobs)
        datasets = self._section(sections, "datasets", "PATH: {owner: NAME}")
        draft.datasets += (self._written("dataset", datasets, name, Entries()) for name in datasets)
        connections = self._section(sections, "connections", "NAME: {url: …}")
        draft.connections += (
            self._written("connection", connections, n, Entries()) for n in connections
        )
        pools = self._section(sections, "pools", "NAME: 2")
        for name, slots in pools.items():
            with at(f'{self._label}:{pools.lines[name]}: pool "{name}"'):
                size = read_pool_size(slots or "")
                if (first := draft.pools.setdefault(name, size)) != size:
                    raise RefusedError(f"it is already defined as {first}. Keep one.")
        for kind, key in ITEM_SECTIONS.items():
            draft.items += ((kind, written) for written in self._items(kind, sections, key))

    def _items(self, kind: ItemKind, sections: Entries, key: str) -> Iterator[Written]:
        """A mapping by name, or a list in which each may give its `name`."""
        its, given = KINDS[kind], sections.get(key)
        if isinstance(given, list):
            found = [("", value, sections.lines[key]) for value in given]
        else:
            section = self._section(sections, key, its.example)
            found = [
                (name, value, line)
                for each, line in section.lines.items()
                for name, value in its.entries(each, section[each])
            ]
        for name, value, line in found:
            if isinstance(value, str) and its.shorthand:
                value = {its.shorthand: value}
            yield self._item(kind, name, value, line)

    def _item(self, kind: ItemKind, name: str, value: Any, line: int) -> Written:
        def place(key: str | None) -> str:
            called = f'{kind} "{name}"' if name else kind
            return f"{self._label}:{lines.get(key or '', line)}: {called}" + (
                f": {key}" if key else ""
            )

        lines = value.lines if isinstance(value, Entries) else {}
        line = line if name else min(lines.values(), default=line)
        if not isinstance(value, dict):
            value = _entries(value, place(None), KINDS[kind].example)
        values = dict(value)
        with at(place(None)):
            name = fields.text(values.pop("name", None) or name)
        return Written(name, values, self._folder, place, origin=self._origin)

    def _section(self, sections: Entries, key: str, example: str) -> Entries:
        place = f'{self._label}:{sections.lines.get(key)}: "{key}"'
        return _entries(sections.get(key), place, example)

    def _written(self, kind: str, section: Entries, name: str, defaults: Entries) -> Written:
        def place(key: str | None) -> str:
            line = lines.get(key or "", section.lines[name])
            return f'{self._label}:{line}: {kind} "{name}"' + (f": {key}" if key else "")

        lines: dict[str, int] = {}
        own = _entries(section[name], place(None), _FIRST_FIELDS[kind])
        lines |= defaults.lines | own.lines
        values = defaults | own
        for key in ("env", "set"):
            if isinstance(defaults.get(key), dict) and isinstance(own.get(key), dict):
                values[key] = defaults[key] | own[key]
        return Written(name, values, self._folder, place, origin=self._origin)


def _entries(value: Any, place: str, example: str) -> Entries:
    if value is None:
        return Entries()
    if not isinstance(value, Entries):
        found = "a list" if isinstance(value, list) else "plain text"
        raise RefusedError(f"{place} holds {found}. It needs a mapping, like `{example}`.")
    return value


def _absolute(here: Path, given: str) -> Path:
    """A file that is a link stays where it is named."""
    path = here / given
    return path.resolve() if os.path.isdir(path) else Path(os.path.realpath(path.parent), path.name)


def _files(here: Path, given: str, may_be_empty: bool) -> Iterator[tuple[Path, str]]:
    top = _absolute(here, given)
    if not top.is_dir():
        yield top, given
        return

    def refuse(error: OSError) -> None:
        # Passing a folder over would leave its jobs out, and have --prune remove them.
        raise RefusedError(f"{error.filename}: {error.strerror}. Make it readable, or move it.")

    found = []
    for folder, folders, leaves in os.walk(top, onerror=refuse):
        folders[:] = [
            each
            for each in folders
            if each[0] != "."
            and each != "job_templates"
            and not Path(folder, each, "pyvenv.cfg").exists()
        ]
        found += [Path(folder, n) for n in leaves if n.lower().endswith(_ENDINGS) and n[0] != "."]
    if not found and not may_be_empty:
        raise RefusedError(f"{given}: the folder has no .yaml or .yml file. Check the path.")
    for path in sorted(found):
        yield path, os.path.normpath(Path(given, path.relative_to(top)))


def _variables(here: Path, variables: str | None) -> Entries:
    values = Entries()
    if variables is not None:
        path = _absolute(here, variables)
        for document in read_documents(path, variables, lambda name, _: f"${{{{ {name} }}}}"):
            values.update(_entries(document, f"{variables}: the file", "name: value"))
    return values


def _filler(values: Mapping[str, Any], label: str) -> Fill:
    def fill(name: str, place: str) -> str:
        if name not in values:
            otherwise = "Define it in a file for --vars, or write $${{ for the text itself."
            remedy = nearest(name, values, otherwise)
            raise RefusedError(f'{place}: there is no variable "{name}". {remedy}')
        if isinstance(values[name], bool | int | float):  # from JSON; YAML is read as typed
            return json.dumps(values[name])
        with at(f"{label}: {name}"):
            return fields.text(values[name] or "")

    return fill
