"""Decisions in words: why a run started, and why a task is not running."""

from collections.abc import Iterable, Sequence
from shlex import quote
from typing import Literal, NamedTuple, get_args

from scheduler.core import decisions as d
from scheduler.core.decisions import Because, Cause
from scheduler.core.queue import Locked, NoSlot, Queue, Unsettled
from scheduler.core.tasks import Dataset, Task
from scheduler.core.units import counted, format_elapsed, listed

State = Literal["ok", "waiting", "queued", "running", "failed", "blocked", "outdated", "paused"]
STATES: tuple[State, ...] = get_args(State)


class Status(NamedTuple):
    state: State
    #: A sentence, which ends with the remedy if there is one.
    reason: str
    #: The command that would clear it.
    remedy: str | None = None


def command(verb: str, *names: str) -> str:
    """A command to show, safe to paste into a shell."""
    return " ".join(["sched", verb, *map(_quoted, names)])


def cause_in_full(task: Task, cause: Cause, torn: Sequence[Dataset]) -> str:
    """Why a run started, back to the outside change or request that began the chain."""
    parts = [_cause(task, cause)]
    origin = origin_of(task, cause)
    if origin != parts[0]:
        parts.append(f"after {origin}")
    if (ask := cause.ask or next(iter(task.asks.values()), None)) and ask.request.summary != origin:
        parts.append(f"for {ask.request.summary}")
    mixed = f"; mixed: its branches read different versions of {_names(torn)}" if torn else ""
    return ", ".join(parts) + mixed


def origin_of(task: Task, cause: Cause) -> str:
    if cause.changes:
        versions = [dataset.memory.version for dataset in cause.changes if dataset.memory.version]
        return min(versions, key=lambda version: version.at).origin
    if cause.because is Because.RETRY and task.memory.failure:
        return task.memory.failure.origin
    return cause.ask.request.summary if cause.ask else _cause(task, cause)


def explain(task: Task, queue: Queue, now: float) -> Status:
    match task.decision:
        case d.Running(run):
            elapsed = format_elapsed(now - run.started_at)
            return Status("running", f"Run {run.id} has been going for {elapsed}: {run.cause}.")
        case d.Paused():
            failure = task.memory.failure
            failed = f", and run {failure.run_id} failed: {failure.error}" if failure else ""
            return _with("paused", f"It is paused{failed}", "Resume it", "resume", task.name)
        case d.Blocked(roots):
            return _blocked(sorted(roots, key=lambda root: root.rank))
        case d.Failed(failure):
            what = f"Run {failure.run_id} failed: {failure.error}"
            return _with("failed", what, "Once it is fixed, recover", "rerun", task.name)
        case d.Start(cause):
            return _queued(task, cause, queue)
        case d.RetryLater(at):
            return _retrying(task, at - now)
        case d.AwaitUpstream() | d.Rebuild():
            above = sorted(writer.name for writer in task.busy_above | task.asked_above)
            return Status("waiting", f"It waits for {listed(above)} to finish upstream.")
        case d.OnHold():
            return Status("waiting", "Its outputs are being taken as they stand.")
    return _at_rest(task, now)


def _cause(task: Task, cause: Cause) -> str:
    changed = f"{_names(cause.changes or ())} changed"
    match cause.because:
        case Because.CHANGE:
            return changed
        case Because.DEADLINE:
            return f"{changed} and the deadline for the other inputs passed"
        case Because.RETRY:
            return f"retry {task.memory.attempt} of {task.job.retries}"
        case Because.NEEDED:
            return f"{listed(task.memory.deleted)} was deleted and a due job needs it"
        case Because.STREAM:
            return "it is kept running"
        case Because.FORCED:
            assert cause.ask
            return cause.ask.request.summary
        case Because.FAILED:
            return "its last run failed"
        case Because.NEVER_RAN:
            return "it had never run"
        case Because.OUTDATED:
            return f"{listed(task.outdated_parts())} changed"
        case Because.DELETED:
            return f"{listed(task.memory.deleted)} was missing"


def _blocked(roots: Sequence[Task]) -> Status:
    stuck = [root for root in roots if not (root.decision and root.decision.busy)]
    if not stuck:
        names = listed(root.name for root in roots)
        return Status("waiting", f"It waits for {names}, which failed and is being tried again.")
    what = f"Blocked by {listed(root.name for root in stuck)}, which failed"
    if len(stuck) > 1:
        return _with("blocked", what, "Recover", "rerun --failed")
    (root,) = stuck
    what += f": {root.memory.failure.error}" if root.memory.failure else ""
    if root.definition.paused:
        return _with("blocked", what, "It is paused, so begin", "resume", root.name)
    return _with("blocked", what, "Recover", "rerun", root.name)


def _queued(task: Task, cause: Cause, queue: Queue) -> Status:
    due = f"It is due ({_cause(task, cause)})"
    match queue.obstacle(task):
        case Unsettled(dataset):
            return _unsettled(dataset)
        case Locked(rival):
            return Status("queued", f"{due} and takes its turn after {rival.name}.")
        case NoSlot(None, slots):
            return Status("queued", f"{due} and waits for one of {counted(slots, 'slot')}.")
        case NoSlot(pool, slots):
            return Status("queued", f"{due} and waits for pool {pool} ({counted(slots, 'slot')}).")
    return Status("queued", f"{due}.")


def _retrying(task: Task, wait_s: float) -> Status:
    memory = task.memory
    last = f"failed: {memory.failure.error}" if memory.failure else "ended"
    step = "It restarts" if task.job.streaming else f"Retry {memory.attempt} of {task.job.retries}"
    when = f"in {format_elapsed(wait_s)}"
    return Status("waiting", f"Run {memory.last_run_id} {_sentence(last)} {step} {when}.")


def _at_rest(task: Task, now: float) -> Status:
    if task.job.streaming:
        return _with("waiting", "It streams only while a scheduler is up", "Start one", "up")
    for dataset in task.reads:
        if dataset.unreadable:
            return _unsettled(dataset)
    if missing := task.missing_inputs():
        return _missing(task, missing)
    if parts := task.outdated_parts():
        what = f"Since its last success, {listed(parts)} changed"
        return _with("outdated", what, "Bring it and its readers up to date", "rerun", task.name)
    if deleted := task.memory.deleted:
        return _with("outdated", f"Deleted: {listed(deleted)}", "Rebuild it", "run", task.name)
    if isinstance(task.decision, d.AwaitAll):
        at = task.decision.deadline_at
        deadline = "" if at is None else f", for another {format_elapsed(at - now)} at most"
        what = f"It waits for {_names(task.decision.unchanged)} to change as well{deadline}"
        return _with("waiting", what, "Run it now", "run", task.name)
    if changes := task.replaced(task.triggers):
        return _not_reacting(task, changes)
    if task.memory.success is None:
        return _with("waiting", "It has no inputs to start it", "Run it", "run", task.name)
    return Status("ok", "It is up to date.")


def _not_reacting(task: Task, changes: Sequence[Dataset]) -> Status:
    changed = f"{_names(changes)} changed"
    if task.job.rule == "manual":
        why = "it runs only when named"
    elif task.job.no_replay and not task.released_changes(task.last_read):
        why = "that came from a rerun, which it does not replay"
    elif any(dataset.name.text in task.withheld for dataset in changes):
        return Status("waiting", f"{changed} again; the jobs below finish the last change first.")
    else:
        why = "it has not run since"
    return _with("waiting", f"{changed}, but {why}", "Run it", "run", task.name)


def _missing(task: Task, missing: Sequence[Dataset]) -> Status:
    first = missing[0]
    if first.error:
        return Status("waiting", f"It waits for {first.name.text}: {first.error}.")
    if first.streams:
        announcer = first.streams[0].name
        return Status("waiting", f"It waits for {announcer} to announce {first.name.text}.")
    what = f"It waits for {_names(missing)}, which {'is' if len(missing) == 1 else 'are'} missing"
    if writers := [writer for writer in first.writers if writer is not task]:
        source = _root_of_waiting(writers[0])
        if source is not writers[0] or isinstance(source.decision, d.Missing | d.Paused):
            what += f" because {_holdup(source)}"
        if isinstance(source.decision, d.Paused):
            return _with("waiting", what, "Resume it", "resume", source.name)
        if isinstance(source.decision, d.Missing):
            return Status("waiting", f"{what}.")
        return _with("waiting", what, "Build it", "run", task.name)
    if not first.name.is_local:
        what = f"It waits for the first version of {first.name.text}"
        return _with("waiting", what, "Announce one", "notify", first.name.text)
    return Status("waiting", f"{what}.")


def _root_of_waiting(task: Task) -> Task:
    """The task furthest upstream along missing inputs."""
    while isinstance(task.decision, d.Missing):
        writers = [writer for writer in task.decision.inputs[0].writers if writer.rank < task.rank]
        if not writers:
            break
        task = writers[0]
    return task


def _holdup(task: Task) -> str:
    if isinstance(task.decision, d.Missing):
        return f"{task.name} waits for {_names(task.decision.inputs)}"
    return f"{task.name} {'is paused' if task.definition.paused else 'has not made its output'}"


def _unsettled(dataset: Dataset) -> Status:
    why = dataset.unreadable or "it is still being written"
    return Status("waiting", f"It waits for {dataset.name.text}: {why}.")


def _with(state: State, what: str, advice: str, verb: str, *names: str) -> Status:
    remedy = command(verb, *names)
    return Status(state, f"{_sentence(what)} {advice} with `{remedy}`.", remedy)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _names(datasets: Iterable[Dataset]) -> str:
    return listed(dataset.name.text for dataset in datasets)


def _quoted(name: str) -> str:
    # Letters of any script are safe in a shell, though `quote` only knows that of ASCII.
    plain = "".join("a" if char.isalnum() else char for char in name)
    return name if quote(plain) == plain else quote(name)
