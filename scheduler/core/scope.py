"""Which tasks a request to run or rerun covers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from scheduler.core.records import TaskKey
from scheduler.core.requests import Request, Rerun, Update
from scheduler.core.tasks import Ask, Task


@dataclass(slots=True)
class Scope:
    request: Request
    asks: dict[Task, Ask] = field(default_factory=dict)
    #: The tasks in its way that it lists but does not start.
    skipped: list[Task] = field(default_factory=list)
    #: How many of the asks are still unserved.
    unserved: int = 0


def scope_of(request: Request, tasks: Mapping[TaskKey, Task]) -> Scope:
    wish = request.wish
    assert isinstance(wish, Update | Rerun)
    named = {tasks[key]: None for key in wish.tasks if key in tasks}
    scope = Scope(request)
    if isinstance(wish, Rerun):
        for task in _reach(named, lambda task: task.downstream):
            opts_out = task not in named and (task.job.rule == "manual" or task.job.no_replay)
            ask = Ask(request, force=wish.force or task in named, eager=True, replay=True)
            _include(scope, task, None if opts_out else ask)
    elif wish.tasks:
        for task in _reach(named, lambda task: () if task.definition.paused else task.upstream):
            _include(scope, task, Ask(request, eager=True))
    else:
        for task in tasks.values():
            if task.job.rule != "manual":
                _include(scope, task, Ask(request))
    return scope


def _include(scope: Scope, task: Task, ask: Ask | None) -> None:
    if task.job.streaming:
        return
    if ask is None or task.definition.paused:
        scope.skipped.append(task)
    else:
        scope.asks[task] = ask


def _reach(start: Iterable[Task], neighbours: Callable[[Task], Iterable[Task]]) -> list[Task]:
    reached = list(start)
    seen = set(reached)
    for task in reached:
        for other in neighbours(task):
            if other not in seen:
                seen.add(other)
                reached.append(other)
    return sorted(reached, key=lambda task: task.rank)
