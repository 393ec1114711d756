"""Adding, changing and removing definitions."""

from typing import Annotated, Any, get_args

from msgspec import Meta, Struct

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Connection, Job, JobActions
from scheduler.core.errors import RefusedError
from scheduler.operations.catalog.directory import describing
from scheduler.operations.catalog.directory.describing import Described
from scheduler.operations.definitions import defining, job_files, template_files
from scheduler.operations.definitions.drafts import Change, Draft, Written
from scheduler.operations.definitions.yaml_tree import MAX_FILE_BYTES
from scheduler.operations.reports import listings
from scheduler.operations.workspace import Workspace
from scheduler.server.api.given import given_fields, values_of
from scheduler.server.api.parameters import DryRun, Filters, Names, Text, Texts
from scheduler.server.routes import Routes

routes = Routes()

JobFields = given_fields(Job, JobActions)
DatasetFields = given_fields(DatasetSettings)
ConnectionFields = given_fields(Connection)


@routes.add("PUT", "/job", defining.register)
def register(
    workspace: Workspace,
    name: Text,
    given: JobFields,  # type: ignore[valid-type]
    template: Text | None = None,
    set_: Annotated[
        dict[str, str] | tuple[str, ...], Meta(description="The template's settings.")
    ] = (),
    dry_run: DryRun = False,
) -> list[Change]:
    """Add a job, or replace it."""
    settings = [f"{k}={v}" for k, v in set_.items()] if isinstance(set_, dict) else set_
    values = {key: value for key, value in values_of(given).items() if value is not None}
    return defining.register(workspace, name, values, template, settings, dry_run=dry_run)


@routes.add("PATCH", "/job", defining.submit)
def amend(
    workspace: Workspace,
    name: Text,
    given: JobFields,  # type: ignore[valid-type]
    dry_run: DryRun = False,
) -> list[Change]:
    """Change some fields of a job. Null puts one back to its default."""
    written = _written(workspace, "job", name, given, amends=True)
    return defining.submit(workspace, Draft(jobs=[written]), dry_run=dry_run)


@routes.add("DELETE", "/job", defining.unregister)
def unregister(workspace: Workspace, name: Names) -> list[Change]:
    """Remove jobs. Their history stays."""
    return defining.unregister(workspace, name)


@routes.post("/rename", defining.rename)
def rename(workspace: Workspace, job: Text, to: Text) -> list[Change]:
    """Give a job another name. Its history goes with it."""
    return defining.rename(workspace, job, to)


@routes.add("PATCH", "/dataset", defining.submit)
def set_dataset(
    workspace: Workspace,
    name: Text,
    given: DatasetFields,  # type: ignore[valid-type]
) -> list[Change]:
    """Change some fields of a dataset, adding it if it is new."""
    written = _written(workspace, "dataset", name, given, amends=True)
    return defining.submit(workspace, Draft(datasets=[written]))


@routes.add("DELETE", "/dataset", defining.remove_datasets)
def remove_datasets(workspace: Workspace, name: Names) -> list[Change]:
    """Remove the settings of datasets. Their data and history stay."""
    return defining.remove_datasets(workspace, name)


@routes.post("/describe", describing.describe)
def describe(
    workspace: Workspace,
    description: str,
    job: Text | None = None,
    dataset: Text | None = None,
    column: Annotated[Text, Meta(description="One of the dataset's.")] | None = None,
    owner: Text | None = None,
    namespace: Text | None = None,
    term: Text | None = None,
) -> list[Change]:
    """Set the description of one job, dataset, column, owner, namespace or term."""
    names = zip(get_args(Described), (job, dataset, owner, namespace, term), strict=True)
    given = [(kind, name) for kind, name in names if name]
    if len(given) != 1:
        raise RefusedError(f"say what to describe: give one of {', '.join(get_args(Described))}.")
    return describing.describe(workspace, *given[0], description, column)


@routes.get("/connections", listings.connections)
def connections(workspace: Workspace) -> list[dict[str, Any]]:
    """The connections, without their passwords."""
    return listings.connections(workspace)


@routes.add("PUT", "/connection", defining.submit)
def add_connection(
    workspace: Workspace,
    name: Text,
    given: ConnectionFields,  # type: ignore[valid-type]
) -> list[Change]:
    """Add a connection, or replace it."""
    written = _written(workspace, "connection", name, given, amends=False)
    return defining.submit(workspace, Draft(connections=[written]))


@routes.add("PUT", "/pool", defining.set_pool)
def set_pool(workspace: Workspace, name: Text, slots: int | str) -> list[Change]:
    """Limit how many of the jobs in a pool run at once."""
    return defining.set_pool(workspace, name, str(slots))


@routes.post("/apply", job_files.apply, max_body_bytes=MAX_FILE_BYTES)
def apply(
    workspace: Workspace,
    files: Annotated[
        dict[Text, str],
        Meta(description="Each job file's text, by the path that it would have."),
    ],
    vars_: Annotated[dict[str, Any], Meta(description="They fill ${{ name }}.")] | None = None,
    prune: Annotated[
        Texts, Meta(description="Remove the other jobs that came from these files or folders.")
    ] = (),
    dry_run: DryRun = False,
    vars_from: Annotated[Text, Meta(description="What errors call the variables.")] = "vars",
) -> list[Change]:
    """Take definitions from job files, all or none."""
    given = job_files.Gathered(files, vars_ or {})
    return job_files.apply(workspace, given, prune, vars_from, dry_run=dry_run)


@routes.get("/export", job_files.export)
def export(
    workspace: Workspace,
    filters: Filters,
    folder: Annotated[Text, Meta(description="Where the file would lie.")] = ".",
) -> dict[str, Any]:
    """The definitions, as the JSON form of a job file."""
    return job_files.export(workspace, folder, filters.only())


@routes.get("/templates", template_files.every)
def templates(workspace: Workspace) -> list[template_files.Template]:
    """The templates that a job can start from."""
    return template_files.every(workspace.root)


def _written(workspace: Workspace, kind: str, name: str, given: Struct, *, amends: bool) -> Written:
    return defining.from_flags(workspace, kind, name, values_of(given), amends=amends)
