"""What a command is given: its arguments and its environment. Names travel only in the latter."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from scheduler.core.definitions import Job
from scheduler.core.names import parse
from scheduler.core.tasks import Dataset, Task
from scheduler.execution.outputs import Outputs
from scheduler.execution.protocol import Launch

#: The environment has a size limit. Further inputs are still in `SCHED_INPUT_LIST`.
MOST_NUMBERED = 1000


def inherited(environ: Mapping[str, str], jobs: Iterable[Job]) -> dict[str, str]:
    """The scheduler's environment, less its settings and every job's secrets."""
    withheld = {name for job in jobs for name in job.secrets} | {"VIRTUAL_ENV", "PWD", "OLDPWD"}
    return {k: v for k, v in environ.items() if not k.startswith("SCHED_") and k not in withheld}


def launch_for(task: Task, outputs: Outputs, root: str, environ: Mapping[str, str]) -> Launch:
    run = task.run
    assert run
    job = run.definition.job
    secrets = {name: environ[name] for name in job.secrets}
    env = {
        **run.definition.local_env,
        **job.env,
        **secrets,
        **_numbered("SCHED_INPUT", (parse(text, root).location for text in job.reads)),
        **_numbered("SCHED_OUTPUT", outputs.locations()),
        "SCHED_JOB": task.name,
        "SCHED_RUN_ID": str(run.id),
        "SCHED_ATTEMPT": str(run.attempt),
        "SCHED_WORKSPACE": root,
    }
    return Launch(
        run_id=run.id,
        argv=[*_words(job.shell), "-c", job.command],
        cwd=job.cwd if job.cwd.startswith("/") else f"{root}/{job.cwd}".removesuffix("/."),
        env=env,
        secrets=list(secrets.values()),
        timeout_s=job.timeout_s,
        folders=outputs.folders(),
        inputs=[path for dataset in task.reads for path in _changed_after(dataset, 0)],
        changed=[
            path
            for dataset in task.reads
            for path in _changed_after(dataset, task.last_read.get(dataset.name.text, 0))
        ],
    )


@cache
def _words(shell: str) -> list[str]:
    return shlex.split(shell)


def _numbered(variable: str, values: Iterable[str]) -> dict[str, str]:
    return {
        variable if number == 1 else f"{variable}_{number}": value
        for number, value in zip(range(1, MOST_NUMBERED + 1), values, strict=False)
    }


def _changed_after(dataset: Dataset, number: int) -> Iterator[str]:
    name, memory = dataset.name, dataset.memory
    if not memory.present or dataset.number <= number:
        return
    if name.is_local:
        newer = sorted(path for path, member in memory.members.items() if member.since > number)
        yield from map(name.member_path, newer)
    else:
        yield name.text
