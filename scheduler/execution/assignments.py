"""What the leader settles about a run. It holds no secret, so it can be stored for a worker."""

import json
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scheduler.core.definitions import Definition
from scheduler.core.fields import MAX_TEXT_BYTES
from scheduler.core.names import Name
from scheduler.core.periods import containing
from scheduler.core.records import DatasetMemory, Versions
from scheduler.core.tasks import Dataset, Task
from scheduler.execution.outputs import Outputs

#: The environment has a size limit. Further inputs are still in `SCHED_INPUT_LIST`.
MOST_NUMBERED = 1000


class Assignment(Struct, frozen=True):
    run_id: int
    definition: Definition
    #: The workspace, as the paths here spell it.
    root: str
    variables: dict[str, str]
    #: The variables that hold paths, one a line.
    locations: dict[str, str]
    folders: list[str]
    inputs: list[str]
    changed: list[str]

    @classmethod
    def of(cls, task: Task, outputs: Outputs, root: str) -> "Assignment":
        run = task.run
        assert run
        return cls(
            run_id=run.id,
            definition=run.definition,
            root=root,
            variables={
                **_keys(task),
                "SCHED_JOB": task.name,
                "SCHED_RUN_ID": str(run.id),
                "SCHED_ATTEMPT": str(run.attempt),
            },
            locations={
                **_numbered("SCHED_INPUT", map(_location, task.inputs)),
                **_numbered("SCHED_OUTPUT", outputs.locations()),
            },
            folders=outputs.folders(),
            inputs=list(_changed_since(task, {}, root)),
            changed=list(_changed_since(task, task.last_read, root)),
        )

    @classmethod
    def from_text(cls, text: str) -> "Assignment":
        return msgspec.convert(json.loads(text), cls)

    def as_text(self) -> str:
        # Unlike msgspec's, this JSON carries the names of files that are not UTF-8.
        return json.dumps(msgspec.to_builtins(self))

    def input_paths(self) -> list[str]:
        given = (v for name, v in self.locations.items() if name.startswith("SCHED_INPUT"))
        return [path for value in given for path in value.split("\n") if path.startswith("/")]

    def moved_to(self, root: str) -> "Assignment":
        """For a machine that has the workspace mounted elsewhere."""
        if root == self.root:
            return self

        def moved(paths: Iterable[str]) -> list[str]:
            return [
                root + path[len(self.root) :] if f"{path}/".startswith(f"{self.root}/") else path
                for path in paths
            ]

        return replace(
            self,
            root=root,
            locations={k: "\n".join(moved(v.split("\n"))) for k, v in self.locations.items()},
            folders=moved(self.folders),
            inputs=moved(self.inputs),
            changed=moved(self.changed),
        )


def _changed_since(task: Task, read: Versions, root: str) -> Iterator[str]:
    for dataset in task.reads:
        number = read.get(dataset.key, 0)
        if not (dataset.is_gather and dataset.family):
            yield from _files(dataset.name, dataset.memory, number)
            continue
        for partition, memory in sorted(dataset.family.matching(dataset.partition)):
            if memory.version and memory.version.number > number:
                yield from _files(dataset.family.template.name_of(partition, root), memory, number)


def _numbered(variable: str, values: Iterable[str]) -> dict[str, str]:
    return {
        variable if number == 1 else f"{variable}_{number}": value
        for number, value in zip(range(1, MOST_NUMBERED + 1), values, strict=False)
    }


def _location(window: list[Dataset]) -> str:
    """A window is given whole, one a line: its last day alone would pass for it unnoticed."""
    if len(window) == 1:
        return window[0].name.location
    lines = "\n".join(dataset.name.location for dataset in window if dataset.memory.present)
    return lines if len(lines) * 4 < MAX_TEXT_BYTES else "see SCHED_INPUT_LIST"


def _keys(task: Task) -> dict[str, str]:
    period, free = task.partition
    keys = {f"SCHED_KEY_{name.upper()}": value for name, value in free}
    for grain in task.roster.layout.grains if period else ():
        assert period
        keys[f"SCHED_{grain.name.upper()}"] = containing(period.start, grain).text
    if task.key.partition:
        keys["SCHED_PARTITION"] = task.key.partition
        if task.job.outputs and task.roster.layout.is_shared(task.job.outputs[0]):
            keys["SCHED_SHARES_OUTPUT"] = "1"
    return keys


def _files(name: Name, memory: DatasetMemory, after: int) -> Iterator[str]:
    """The files that changed after a version, or the dataset itself if it has none to list."""
    if not memory.present or not memory.version or memory.version.number <= after:
        return
    if name.is_local or (memory.version.size_bytes and name.pattern):
        newer = [path for path, member in memory.members.items() if member.since > after]
        yield from name.member_paths(sorted(newer))
    else:
        yield name.location
