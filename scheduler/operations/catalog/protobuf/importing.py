"""Making a dataset of each message in .proto files."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from scheduler.core.errors import RefusedError
from scheduler.core.findings import End, Finding
from scheduler.core.protobuf import SCHEME
from scheduler.core.units import counted, listed
from scheduler.lineage.inputs import Group, Input, Problem, Problems, too_large
from scheduler.operations.access import needs
from scheduler.operations.catalog.protobuf.links import unmet_links
from scheduler.operations.lineage import findings
from scheduler.operations.workspace import Workspace
from scheduler.store.messages import schema_versions

if TYPE_CHECKING:
    from scheduler.catalog.protobuf.messages import Messages

#: Of paths, types and descriptions. A comment counts once for each path that leads to it.
MOST_SCHEMA_BYTES = 2**26


class ImportedMessage(Struct, frozen=True):
    name: str
    file: str
    fields: int
    #: What became of its schema.
    action: Literal["added", "changed", "unchanged"]
    #: How many levels of its fields are listed, if it has more.
    cut_at: int | None


class ProtoReport(Struct, frozen=True):
    messages: list[ImportedMessage]
    notes: list[str]
    problems: list[Problem]
    problem_groups: list[Group]
    problem_count: int


@needs("admin")
def import_proto(
    workspace: Workspace, files: Sequence[Input], includes: Sequence[str], *, on_disk: bool
) -> ProtoReport:
    """Unless they are `on_disk`, nothing is read from there: the files import only each other."""
    if not find_spec("grpc_tools"):
        raise RefusedError("protoc is not installed. Run: pip install 'sched-workflows[proto]'")
    from scheduler.operations.catalog.protobuf.sources import Sources

    problems = Problems()
    sources = Sources(files, includes, workspace.here if on_disk else None, problems)
    messages, notes = sources.messages(), sources.notes
    finding, cuts = _finding(messages)
    with workspace.store.write(workspace.author) as tx:
        before = schema_versions(tx.connection)
        findings.record_in(tx, [finding])
        after = schema_versions(tx.connection)
    imported = [
        ImportedMessage(
            name,
            messages.by_name[name.removeprefix(SCHEME)].file.name,
            len(fields),
            _action(before.get(name), after.get(name)),
            cuts.get(name),
        )
        for name, fields in finding.schemas.items()
    ]
    notes += _notes_on(imported, problems)
    notes += unmet_links(workspace, workspace.definitions().datasets).values()
    return ProtoReport(imported, notes, problems.first, problems.groups, problems.count)


def _finding(messages: "Messages") -> tuple[Finding, dict[str, int]]:
    """And the messages that were cut, each with the levels that it kept."""
    from scheduler.catalog.protobuf.flattening import flattened

    finding, cuts, size = Finding("proto", "files"), {}, 0
    for message in messages.datasets():
        name, (fields, cut_at) = SCHEME + message, flattened(message, messages.by_name)
        size += sum(len(each.path) + len(each.type) + len(each.description) for each in fields)
        if size > MOST_SCHEMA_BYTES:
            what = f"with {name}, the text of all fields at all depths"
            raise too_large(what, MOST_SCHEMA_BYTES, "Import fewer files at a time.")
        finding.schemas[name] = fields
        finding.descriptions[End("dataset", name)] = messages.by_name[message].description
        if cut_at:
            cuts[name] = cut_at
    return finding, cuts


def _action(before: int | None, after: int | None) -> Literal["added", "changed", "unchanged"]:
    return "unchanged" if before == after else "added" if before is None else "changed"


def _notes_on(imported: Sequence[ImportedMessage], problems: Problems) -> Iterator[str]:
    from scheduler.catalog.protobuf.flattening import MOST_FIELDS

    if cut := [f"{m.name} ({counted(m.cut_at, 'level')})" for m in imported if m.cut_at]:
        yield (
            f"a message is limited to {MOST_FIELDS:,} fields, so only the upper levels are listed "
            f"of {listed(cut)}. The messages that they hold show the rest."
        )
    if not imported and not problems.count:
        yield "these files define no message, other than Google's own."
