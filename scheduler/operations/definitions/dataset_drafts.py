"""Reading a dataset's settings, and refusing those that could have no effect."""

from collections.abc import Mapping
from typing import Final

from msgspec.structs import replace

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection, Definitions
from scheduler.core.errors import RefusedError, at
from scheduler.core.names import is_uri, parse
from scheduler.core.partitions import family_of
from scheduler.core.passwords import without_passwords
from scheduler.core.reasons import command
from scheduler.datasets.aliases import Spellings, proper_name
from scheduler.operations.catalog.dataset_settings import check_reading
from scheduler.operations.catalog.directory.kinds import notes_on_terms
from scheduler.operations.catalog.protobuf.links import check_link
from scheduler.operations.definitions.drafts import Change, Plan, Written, differences, read_fields
from scheduler.operations.naming import plain_dataset_name


def read_dataset(written: Written, result: Plan, known: Spellings) -> Change:
    with at(written.place(None)):
        text = written.folder.dataset(plain_dataset_name(written.name), known)
        name = known.of(family_of(text))
    old = result.before.datasets.get(name, DatasetSettings())
    values = read_fields(written, known, DatasetSettings)
    if written.amends and values.get("columns"):
        values["columns"] = old.columns | values["columns"]
    # What people have written in the dashboard outlasts a job file that says nothing about it.
    kept = DatasetSettings(description=old.description, columns=old.columns)
    new = replace(old if written.amends else kept, **values)
    new = replace(new, columns={column: text for column, text in new.columns.items() if text})
    result.after.datasets[name] = new
    if new.schema_from:
        with at(written.place("schema_from")):
            check_link(name, new.schema_from)
    with at(written.place(None)):
        if new != old:
            check_reading(name, new, result.after.connections)
        if is_uri(name):
            _check_polling(name, new, result.after.connections)
        elif new.probe or new.probe_sql or new.poll_s:
            raise RefusedError("files are watched, so probes and poll do not apply. Drop them.")
    notes = list(notes_on_terms(new, result.after.glossary)) if new.terms != old.terms else []
    if name not in known:
        return Change("dataset", name, "added", notes=notes)
    action: Final = "unchanged" if new == old else "changed"
    return Change("dataset", name, action, differences(old, new), notes)


def check_removal(name: str, current: Definitions) -> None:
    if name not in current.datasets:
        raise RefusedError(
            f"{name} has no settings to remove. It goes with the last job that names it."
        )
    if checks := [check for check in current.checks.values() if check.dataset == name]:
        removal = command("check", "remove", name, checks[0].name)
        raise RefusedError(f"{name} still has checks. Remove those first, as in `{removal}`.")


def _check_polling(
    name: str, settings: DatasetSettings, connections: Mapping[str, Connection]
) -> None:
    from scheduler.datasets.sensors import is_remote_files  # slow to import

    is_files = is_remote_files(parse(name, "/"))
    if settings.probe and settings.probe_sql:
        raise RefusedError("it has both probe and probe_sql. Keep one; --unset drops the other.")
    if settings.probe and without_passwords(settings.probe) != settings.probe:
        raise RefusedError(
            "its probe holds a password, which everyone would see. "
            "Name a $VARIABLE in its place, and export that where the scheduler starts."
        )
    if settings.done_file and (settings.probe or not is_files):
        raise RefusedError(
            "done_file needs files that are listed. Drop it, and have a probe show only what is "
            "complete."
        )
    called = proper_name(name, connections).removeprefix("db://").partition("/")[0]
    if settings.probe_sql and (is_files or not connections.get(called, Connection()).url):
        raise RefusedError(
            "probe_sql needs a db:// name whose connection has a URL. "
            "Give it one with `sched connection add`, or use probe."
        )
