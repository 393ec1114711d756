"""From a template and the user's flags to a job's fields and its starter files."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from scheduler.core import fields, names
from scheduler.core.definitions import job_name
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.units import printable
from scheduler.operations.definitions import template_files
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.definitions.template_files import DATASET_KINDS, Setting, Template
from scheduler.operations.workspace import Workspace

#: Below the current folder.
LOGIC_FOLDER = "jobs"
#: Below the workspace's root.
PLUMBING_FOLDER = "jobs/_plumbing"

_FLAGS = {"inputs": "-i", "outputs": "-o"}


@dataclass(frozen=True)
class StarterFile:
    source: Path
    target: Path
    is_plumbing: bool


@dataclass(frozen=True)
class Expansion:
    #: The job's fields, as if all had been given as flags.
    values: dict[str, Any]
    files: list[StarterFile]


def expand(
    workspace: Workspace,
    template: Template,
    name: str,
    assignments: Sequence[str],
    given: Mapping[str, Any],
) -> Expansion:
    """`assignments` are the K=V of --set, and `given` the other flags, which win."""
    name = job_name(name)
    with at(f'template "{template.name}"'):
        chosen = _read_settings(template, assignments)
        values = _with_defaults(template, given)
        _check_datasets(template, values)
        if "connection" in template.needs and "connection" not in values:
            values["connection"] = _connection_of(template.needs["connection"], values)
        files = [
            StarterFile(template.source_of(leaf), workspace.root / PLUMBING_FOLDER / leaf, True)
            for leaf in template.plumbing
        ]
        cwd = workspace.here / fields.text(values.get("cwd", "."))
        for setting in (each for each in template.settings if each.starter):
            files.append(_logic_file(template, setting, chosen[setting], name, workspace.here))
            chosen[setting] = os.path.relpath(files[-1].target, cwd.resolve())
            if setting.field:
                values[setting.field] = str(files[-1].target)
                del chosen[setting]
    with at(f'job "{name}": env'):
        values["env"] = (
            {setting.variable: value for setting, value in chosen.items()}
            | fields.variables(template.job.get("env", ()))
            | fields.variables(given.get("env", ()))
        )
    secrets = [value for setting, value in chosen.items() if setting.kind == "secret" and value]
    values["secrets"] = [*_listed(values, "secrets"), *secrets]
    values["code"] = [*_listed(values, "code"), *(names.escape(str(f.target)) for f in files)]
    return Expansion(values, files)


def expand_draft(workspace: Workspace, draft: Draft) -> list[StarterFile]:
    """Fill in the jobs of job files that have `template` and `set`. Returns their starter files."""
    find = cache(partial(template_files.find, workspace.root))
    files: list[StarterFile] = []
    for position, written in enumerate(draft.jobs):
        given = {key: value for key, value in written.values.items() if value is not None}
        name, settings = given.pop("template", None), given.pop("set", {})
        if name is None:
            continue
        with at(written.place("template")):
            if not isinstance(settings, Mapping):
                raise RefusedError("set needs a mapping. Write it like set: {url: …}.")
            assignments = [f"{key}={fields.text(value or '')}" for key, value in settings.items()]
            beside = Workspace(workspace.root, Path(written.folder.location))
            expansion = expand(beside, find(fields.text(name)), written.name, assignments, given)
        draft.jobs[position] = replace(written, values=expansion.values)
        files += expansion.files
    return files


@contextmanager
def writing(files: Sequence[StarterFile]) -> Iterator[list[StarterFile]]:
    """Write those that do not exist, and yield them. A refusal inside takes them back."""
    undo = ExitStack()
    try:
        yield [file for file in files if _write_new(file, undo)]
    except (RefusedError, OSError):
        with suppress(OSError):  # someone else may have put a file in a new folder
            undo.close()
        raise


def notes_on(
    files: Sequence[StarterFile], written: Sequence[StarterFile], here: Path
) -> Iterator[str]:
    for file in files:
        path = printable(os.path.relpath(file.target, here))
        if file in written:
            advice = ", which jobs share" if file.is_plumbing else ". Put your logic there"
            yield f"Wrote {path}{advice}."
        elif not file.is_plumbing:
            yield f"Kept {path} as it is."


def _write_new(file: StarterFile, undo: ExitStack) -> bool:
    if os.path.lexists(file.target):
        return False
    for folder in reversed(file.target.parents):
        with suppress(FileExistsError):
            if not folder.is_dir():
                folder.mkdir()
                undo.callback(folder.rmdir)
    try:
        with file.target.open("xb") as new:
            undo.callback(file.target.unlink)
            new.write(file.source.read_bytes())
    except FileExistsError:
        return False
    if os.access(file.source, os.X_OK):
        file.target.chmod(file.target.stat().st_mode | 0o100)
    return True


def _read_settings(template: Template, assignments: Sequence[str]) -> dict[Setting, str]:
    known = {setting.name: setting for setting in template.settings}
    chosen = {setting: setting.default for setting in template.settings}
    for key, equals, raw in (assignment.partition("=") for assignment in assignments):
        if key not in known:
            remedy = nearest(key, known, f"`sched templates {template.name}` lists them.")
            raise RefusedError(f'there is no setting "{key}". {remedy}')
        if not equals:
            raise RefusedError(f'"{key}" has no value. Write --set {key}=VALUE.')
        with at(key):
            chosen[known[key]] = known[key].read(raw) or known[key].default
    for setting, value in chosen.items():
        if setting.required and not value:
            raise RefusedError(f"it needs --set {setting.name}=VALUE. {setting.help}")
    return chosen


def _with_defaults(template: Template, given: Mapping[str, Any]) -> dict[str, Any]:
    """The template's fields under the user's, less those that the user's rule out."""
    values = {**template.job, **given}
    kinds = {_kind_of(text) for text in _listed(values, "outputs")}
    can_be_staged = kinds and kinds <= {"file", "folder"} and not values.get("streaming")
    if "atomic" not in given and not can_be_staged:
        values.pop("atomic", None)
    if "cron" not in given and given.get("when") == "manual":
        values.pop("cron", None)
    return values


def _check_datasets(template: Template, values: Mapping[str, Any]) -> None:
    for key, flag in _FLAGS.items():
        if not (need := template.needs.get(key)):
            continue
        example = f" For example: {template.example}" if template.example else ""
        wanted = f"it needs {flag} with {DATASET_KINDS[need]}"
        if not _listed(values, key):
            raise RefusedError(f"{wanted}.{example}")
        allowed = ("file", "folder", "glob") if need == "files" else (need,)
        for text in _listed(values, key):
            if need != "any" and _kind_of(text) not in allowed:
                raise RefusedError(f'{wanted}, which "{text}" is not.{example}')


def _connection_of(need: str, values: Mapping[str, Any]) -> str:
    """The one connection that the job's tables lie in."""
    keys = ("inputs", "uses", "outputs") if need == "any" else (need,)
    tables = [text for key in keys for text in _listed(values, key) if _kind_of(text) == "table"]
    if len(found := {text.split("/")[2] for text in tables}) != 1:
        raise RefusedError("it needs to know which database to use. Give --connection NAME.")
    return found.pop()


def _logic_file(
    template: Template, setting: Setting, path: str, job: str, here: Path
) -> StarterFile:
    source = template.source_of(setting.starter or "")
    # A job may be called "../x", or anything else that makes a poor file name.
    stem = re.sub(r"(?<![^/])\.|[^\w./-]", "_", job)
    path = os.path.expanduser(path) or f"{LOGIC_FOLDER}/{stem}{source.suffix}"
    target = Path(os.path.normpath(here / path))
    if target.is_dir() or not (target.exists() or target.suffix == source.suffix):
        raise RefusedError(
            f'{setting.name}: there is no file "{path}". '
            f"Name one that exists, or a new one that ends in {source.suffix}."
        )
    return StarterFile(source, target, False)


def _listed(values: Mapping[str, Any], key: str) -> tuple[str, ...]:
    return fields.texts(values.get(key, ()))


def _kind_of(text: str) -> str:
    if names.is_uri(text) and not text.lower().startswith("file://"):
        return "table" if text.lower().startswith("db://") else "remote"
    if "*" in text.replace("{*}", ""):
        return "glob"
    return "folder" if text.endswith("/") else "file"
