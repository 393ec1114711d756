"""Steering work without starting any."""

from typing import Annotated, Self

from msgspec import Meta, Struct

from scheduler.core.errors import RefusedError
from scheduler.core.requests import Answer
from scheduler.operations.steering import acting
from scheduler.operations.workspace import Workspace
from scheduler.server.api.parameters import (
    JobFilters,
    NameOrNames,
    Number,
    Partitions,
    Text,
    several,
)
from scheduler.server.routes import Routes

routes = Routes()


class Changed(Struct, frozen=True, omit_defaults=True):
    """The jobs, partitions or datasets that this had an effect on."""

    changed: list[str]
    #: No scheduler is up to answer, so it waits for the next.
    stored: bool = False

    @classmethod
    def by(cls, answer: Answer) -> Self:
        return cls(list(answer.changed), answer.verdict == "stored")


class Choice(JobFilters, frozen=True):
    job: NameOrNames | None = None
    all: bool = False
    partition: Partitions = ()

    def jobs_named(self) -> tuple[str, ...]:
        if not (self.job or self.all or self.jobs()):
            raise RefusedError(
                "say which jobs: name them, or give a filter such as --owner, or --all."
            )
        return several(self.job)


@routes.post("/notify", acting.notify)
def notify(workspace: Workspace, dataset: NameOrNames, partition: Partitions = ()) -> Changed:
    """Say that datasets have changed. Files get a new version only if their content differs."""
    return Changed.by(acting.notify(workspace, several(dataset), partition))


@routes.post("/pause", acting.set_paused)
def pause(workspace: Workspace, choice: Choice) -> Changed:
    """Keep jobs from starting."""
    asked = (choice.jobs_named(), choice.jobs(), choice.partition)
    return Changed(acting.set_paused(workspace, *asked, paused=True))


@routes.post("/resume", acting.set_paused)
def resume(workspace: Workspace, choice: Choice) -> Changed:
    """Let paused jobs start again."""
    asked = (choice.jobs_named(), choice.jobs(), choice.partition)
    return Changed(acting.set_paused(workspace, *asked, paused=False))


@routes.post("/cancel", acting.cancel)
def cancel(
    workspace: Workspace,
    choice: Choice,
    or_run: Annotated[bool, Meta(description="A number that names no job is a run's.")] = False,
) -> Changed:
    """Stop jobs, and wait until their processes are gone."""
    names = [n if or_run else f"job:{n.removeprefix('job:')}" for n in choice.jobs_named()]
    return Changed.by(acting.cancel(workspace, names, choice.jobs(), choice.partition))


@routes.post("/runs/{run}/cancel", acting.cancel_run)
def cancel_run(workspace: Workspace, run: Number) -> Changed:
    """Stop one run, and wait until its processes are gone."""
    return Changed.by(acting.cancel_run(workspace, run))


@routes.post("/accept", acting.accept)
def accept(
    workspace: Workspace,
    job: Text | None = None,
    dataset: Text | None = None,
    partition: Partitions = (),
    name: Annotated[Text, Meta(description="A job, or else a dataset.")] | None = None,
) -> Changed:
    """Take a failed job's outputs, or a dataset that its checks hold, as good."""
    return Changed.by(acting.accept(workspace, partition, job=job, dataset=dataset, either=name))
