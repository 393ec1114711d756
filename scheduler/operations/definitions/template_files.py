"""Finding job templates, and reading their template.yaml."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from msgspec import Struct

from scheduler.core import fields
from scheduler.core.definitions import Job
from scheduler.core.errors import NotFoundError, RefusedError, at, nearest
from scheduler.operations.access import needs
from scheduler.operations.definitions.yaml_tree import Entries, read_documents
from scheduler.resources import resource_folder

MANIFEST = "template.yaml"

#: For each kind of setting: checks a value, and spells it as the command is to see it.
_READERS: dict[str, Callable[[str], str]] = {
    "text": fields.text,
    "number": lambda raw: str(fields.whole(1, 10**12 - 1)(raw)),
    "switch": lambda raw: "true" if fields.switch(raw) else "false",
    "secret": lambda raw: fields.variable_names(raw)[0],
}

#: What a template can ask of its inputs and outputs, in the words of a refusal.
DATASET_KINDS = {
    "file": "a local file",
    "folder": "a local folder, ending in /",
    "files": "a local file, folder or glob",
    "table": "a table, like db://CONNECTION/schema.table",
    "any": "a dataset",
}


class Setting(Struct, frozen=True):
    name: str
    help: str
    #: How it reaches the command.
    variable: str
    kind: str
    required: bool
    default: str
    #: If the setting names a file of the user's own logic: what that file starts as.
    starter: str | None
    #: The field of the job that takes that file, in place of the variable.
    field: str | None

    def read(self, raw: str) -> str:
        return raw and _READERS[self.kind](raw)


class Template(Struct, frozen=True):
    name: str
    description: str
    example: str
    built_in: bool
    folder: str
    #: For inputs, outputs and connection: what the user has to give.
    needs: dict[str, str]
    settings: list[Setting]
    #: The files that all its jobs share.
    plumbing: list[str]
    job: dict[str, Any]

    def source_of(self, leaf: str) -> Path:
        """One of its files: its own, or else one that templates have in common."""
        own = Path(self.folder)
        for folder in (own, own.parent / "_common", resource_folder("job_templates") / "_common"):
            if (folder / leaf).is_file():
                return folder / leaf
        raise RefusedError(f'{own / MANIFEST}: there is no file "{leaf}" beside it. Add it.')


@needs("operator")
def every(root: Path) -> list[Template]:
    return [_read(folder) for _, folder in sorted(folders(root).items())]


def find(root: Path, name: str) -> Template:
    known = folders(root)
    if name not in known:
        remedy = nearest(name, known, "`sched templates` lists them.")
        raise NotFoundError(f'there is no template "{name}". {remedy}')
    return _read(known[name])


def folders(root: Path) -> dict[str, Path]:
    # The workspace's own come last, and so win.
    places = (resource_folder("job_templates"), root / "job_templates")
    return {path.parent.name: path.parent for top in places for path in top.glob(f"*/{MANIFEST}")}


def _read(folder: Path) -> Template:
    label = str(folder / MANIFEST)
    documents = read_documents(folder / MANIFEST, label, _refuse_variable)
    keys = ("description", "example", "needs", "settings", "plumbing", "job")
    top = _mapping(documents[0] if documents else None, label, "the file", keys)
    needs = _mapping(top.get("needs"), label, "needs", ("inputs", "outputs", "connection"))
    settings = _mapping(top.get("settings"), label, "settings")
    job = _mapping(top.get("job"), label, "job", fields.fields_of(Job))
    read_settings = [_read_setting(name, settings, label) for name in settings]
    with at(label):
        return Template(
            name=folder.name,
            description=fields.text(top.get("description") or "").strip(),
            example=fields.text(top.get("example") or "").strip(),
            built_in=folder.parent == resource_folder("job_templates"),
            folder=str(folder),
            needs={key: _read_need(key, raw or "") for key, raw in needs.items()},
            settings=read_settings,
            plumbing=[fields.file_name(leaf) for leaf in fields.texts(top.get("plumbing") or ())],
            job={key: value for key, value in job.items() if value is not None},
        )


def _read_need(key: str, raw: Any) -> str:
    choices = ("inputs", "outputs", "any") if key == "connection" else DATASET_KINDS
    with at(f"needs: {key}"):
        return str(fields.choice("", "", *choices).read(raw))


def _read_setting(name: str, settings: Entries, label: str) -> Setting:
    keys = ("help", "kind", "required", "default", "starter", "field")
    given = _mapping(settings[name], label, f'setting "{name}"', keys)
    with at(f'{label}:{settings.lines[name]}: setting "{name}"'):
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise RefusedError("it cannot name a variable. Use a-z, digits and underscores.")
        kind = fields.choice("", "", *_READERS).read(given.get("kind") or "text")
        return Setting(
            name=name,
            help=fields.text(given.get("help") or "").strip(),
            variable=f"SETTING_{name.upper()}",
            kind=kind,
            required=fields.switch(given.get("required") or False),
            default=_READERS[kind](given["default"]) if given.get("default") else "",
            starter=fields.file_name(given["starter"]) if given.get("starter") else None,
            field=given.get("field") and fields.choice("", "", "sql").read(given["field"]),
        )


def _mapping(value: Any, label: str, what: str, keys: Collection[str] = ()) -> Entries:
    if value is None:
        return Entries()
    if not isinstance(value, Entries):
        raise RefusedError(f"{label}: {what} is not a mapping. Write it as `key: value` lines.")
    for key, line in value.lines.items():
        if keys and key not in keys:
            remedy = nearest(key, keys, f"The keys are {', '.join(keys)}.")
            raise RefusedError(f'{label}:{line}: {what} has an unknown key "{key}". {remedy}')
    return value


def _refuse_variable(name: str, place: str) -> str:
    raise RefusedError(
        f"{place}: settings are never filled into a template's text. "
        f'Read "$SETTING_{name.upper()}" from the environment.'
    )
