"""Why a task is, or is not, running: its decision in words, with the command that clears it."""

from collections import defaultdict
from collections.abc import Sequence
from shlex import quote
from typing import Literal, NamedTuple, get_args

from scheduler.core import causes, cron
from scheduler.core import decisions as d
from scheduler.core.causes import names_of
from scheduler.core.definitions import Definition
from scheduler.core.partitions import Partition
from scheduler.core.periods import Period
from scheduler.core.queue import Locked, NoSlot, NoWorker, Queue, Unchecked, Unsettled
from scheduler.core.rosters import Roster
from scheduler.core.tasks import Dataset, Hold, Task
from scheduler.core.units import counted, format_elapsed, listed
from scheduler.core.wiring import Wiring
from scheduler.core.workers import DEFAULT_QUEUE

State = Literal["ok", "waiting", "queued", "running", "failed", "blocked", "outdated", "paused"]
STATES: tuple[State, ...] = get_args(State)

UP_TO_DATE = "It is up to date."
_MOST_GAPS_NAMED = 31
_MOST_GAPS_SPELLED_OUT = 7


class Status(NamedTuple):
    state: State
    #: A sentence, which ends with the remedy if there is one.
    reason: str
    #: The command that would clear it.
    remedy: str | None = None


def command(verb: str, *names: str) -> str:
    """A command to show, safe to paste into a shell."""
    return " ".join(["sched", verb, *map(_quoted, names)])


def starting_a_worker(queue: str) -> tuple[str, ...]:
    """The words of the command."""
    return ("worker",) if queue == DEFAULT_QUEUE else ("worker", "--queue", queue)


def explain(task: Task, queue: Queue, now: float) -> Status:
    match task.decision:
        case d.Running(run):
            elapsed = format_elapsed(now - run.started_at)
            return Status("running", f"Run {run.id} has been going for {elapsed}: {run.cause}.")
        case d.Paused():
            failure = task.memory.failure
            failed = f", and run {failure.run_id} failed: {failure.error}" if failure else ""
            return _paused(task.definition, failed)
        case d.Blocked(roots, holds):
            in_order = sorted(roots, key=lambda root: root.rank)
            return _held(holds, in_order) if holds else _blocked(in_order)
        case d.Failed(failure):
            what = f"Run {failure.run_id} failed: {failure.error}"
            return _way_out("failed", what, "Once it is fixed, recover", task)
        case d.Start(cause):
            return _queued(task, cause, queue)
        case d.RetryLater(at):
            return _retrying(task, at - now)
        case d.AwaitUpstream() | d.Rebuild():
            above = sorted(writer.label for writer in task.busy_above | task.asked_above)
            return Status("waiting", f"It waits for {listed(above)} to finish upstream.")
        case d.BeingTaken():
            return Status("waiting", "Its outputs are being taken as they stand.")
    return _awaiting_data(task, queue.turn) or _at_rest(task, now)


def explain_job(roster: Roster, wiring: Wiring, now: float) -> Status:
    """For a partitioned job that has no task to speak for it."""
    definition = roster.definition
    if definition.paused:
        return _paused(definition)
    for dataset in held_up_inputs(roster, wiring):
        why = _sentence(dataset.error or dataset.unreadable or "")
        return Status("waiting", f"It waits for {dataset.name.text}: {why}")
    if definition.job.cron:
        return Status("waiting", f"It has not run yet. {_next_time(roster, now)}.")
    heads = [wiring.declared(template.family) for template in roster.layout.creators]
    if heads:
        return Status("waiting", f"It waits for a partition of {names_of(heads)}.")
    what = "No input gives it partitions"
    return _with("waiting", what, "Run one", "run", definition.name, "--partition", "VALUE")


def held_up_inputs(roster: Roster, wiring: Wiring) -> list[Dataset]:
    """The inputs that would give a job new tasks, could they be taken."""
    families = (wiring.families[template.family] for template in roster.layout.creators)
    datasets = (d for family in families for d in (family.head, *family.datasets.values()))
    return [d for d in datasets if (d.error or d.unreadable) and not d.readers]


def _paused(definition: Definition, more: str = "") -> Status:
    if definition.paused_by_restore:
        what = f"It is paused since the workspace was restored{more}"
        return _with("paused", what, "Go on", "resume --all")
    return _with("paused", f"It is paused{more}", "Resume it", "resume", definition.name)


def _held(holds: Sequence[Hold], failed: Sequence[Task]) -> Status:
    first, *others = holds
    what = _sentence(f"Blocked by {first.what}")
    stuck = [f"the failure of {root.label}" for root in failed if not root.signal.busy]
    if more := [*(hold.label for hold in others), *stuck]:
        what += f" Also by {listed(more)}."
    return Status("blocked", f"{what} {first.advice} with `{first.remedy}`.", first.remedy)


def _blocked(roots: Sequence[Task]) -> Status:
    stuck = [root for root in roots if not root.signal.busy]
    if not stuck:
        names = listed(root.label for root in roots)
        return Status("waiting", f"It waits for {names}, which failed and is being tried again.")
    root, what = stuck[0], f"Blocked by {listed(root.label for root in stuck)}, which failed"
    if any(other.name != root.name for other in stuck):
        return _with("blocked", what, "Recover", "rerun --failed")
    what += f": {root.memory.failure.error}" if root.memory.failure else ""
    if root.is_paused:
        return _with("blocked", what, "It is paused, so begin", "resume", root.name)
    return _way_out("blocked", what, "Recover", root)


def _way_out(state: State, what: str, advice: str, failed: Task) -> Status:
    gone = [dataset for dataset in failed.missing_inputs() if dataset.has_expired]
    if not (gone and failed.key.partition):
        return _with(state, what, advice, "rerun", failed.name)
    advice = f"It cannot run again without {names_of(gone)}. Put that back, or give it up"
    return _with(state, what, advice, "accept", failed.name, "--partition", failed.key.partition)


def _queued(task: Task, cause: d.Cause, queue: Queue) -> Status:
    due = f"It is due ({causes.in_brief(task, cause)})"
    match queue.obstacle(task):
        case Unsettled(dataset):
            return _unsettled(dataset)
        case Unchecked(datasets):
            return Status("queued", f"{due} and waits for the checks of {names_of(datasets)}.")
        case Locked(rival, file):
            since = f", since one job at a time can use {file}" if file else ""
            return Status("queued", f"{due} and takes its turn after {rival.label}{since}.")
        case NoSlot(of, slots):
            return Status("queued", f"{due} and waits for {of} ({counted(slots, 'slot')}).")
        case NoWorker() as lack:
            return _no_worker(due, lack)
    return Status("queued", f"{due}.")


def _no_worker(due: str, lack: NoWorker) -> Status:
    starting = starting_a_worker(lack.queue)
    if lack.slots:
        what = f"{due} and waits for a worker of queue {lack.queue} ({counted(lack.slots, 'slot')})"
        return _with("queued", what, "Add one", *starting)
    if lack.trouble:
        what = f"{due} and waits for queue {lack.queue}: {lack.trouble}"
        return _with("queued", what, "See its workers", "workers")
    return _with(
        "queued", f"{due}, but no worker serves queue {lack.queue}", "Start one", *starting
    )


def _retrying(task: Task, wait_s: float) -> Status:
    memory = task.memory
    last = f"failed: {memory.failure.error}" if memory.failure else "ended"
    step = "It restarts" if task.job.streaming else f"Retry {memory.attempt} of {task.job.retries}"
    when = f"in {format_elapsed(wait_s)}"
    return Status("waiting", f"Run {memory.last_run_id} {_sentence(last)} {step} {when}.")


def _awaiting_data(task: Task, turn: int) -> Status | None:
    if task.job.streaming:
        return _with("waiting", "It streams only while a scheduler is up", "Start one", "up")
    for dataset in task.files_read():
        if dataset.unreadable:
            return _unsettled(dataset)
    for dataset in task.files_read():
        if error := dataset.error or (dataset.family and dataset.family.head.error):
            return Status("waiting", f"It waits for {dataset.name.text}: {_sentence(error)}")
    if not (missing := task.missing_inputs()):
        return None
    if task.has_expired_inputs():
        expired = _gaps([dataset for dataset in missing if dataset.has_expired])
        if late := task.late_data():
            what = f"{names_of(late)} changed, but it cannot run again without {expired} (expired)"
            return Status("waiting", f"{what}. What it made stands until that is back.")
        return Status(
            "ok", f"What it made stands. It cannot run again without {expired} (expired)."
        )
    return _missing(task, missing, turn)


def _at_rest(task: Task, now: float) -> Status:
    if parts := task.outdated_parts():
        what = f"Since its last success, {listed(parts)} changed"
        return _with("outdated", what, "Bring it and its readers up to date", "rerun", task.name)
    if deleted := task.memory.deleted:
        return _run_it("outdated", f"Missing: {listed(deleted)}", "Build it", task)
    if isinstance(task.decision, d.AwaitAll):
        at = task.decision.deadline_at
        deadline = "" if at is None else f", for another {format_elapsed(at - now)} at most"
        what = f"It waits for {names_of(task.decision.unchanged)} to change as well{deadline}"
        return _run_it("waiting", what, "Run it now", task)
    if task.memory.owed and task.withheld:
        return Status("waiting", "Its time has come again; the jobs below finish the last first.")
    if task.job.cron and not task.reacts:
        return _on_the_clock(task, now)
    if changes := task.news():
        return _not_reacting(task, changes)
    if task.memory.success is None:
        return _run_it("waiting", "It has no inputs to start it", "Run it", task)
    is_next = task.job.cron and task.is_latest
    return Status("ok", f"{UP_TO_DATE} {_next_time(task.roster, now)}." if is_next else UP_TO_DATE)


def _next_time(roster: Roster, now: float) -> str:
    job = roster.definition.job
    assert job.cron
    at = next(cron.times_after(job.cron, job.timezone or "UTC", now))
    return f"Its next cron time is {causes.clock_time(roster, at)}"


def _on_the_clock(task: Task, now: float) -> Status:
    coming = _next_time(task.roster, now)
    if task.memory.success is None:
        return _run_it("waiting", f"It has not run yet. {coming}", "Run it now", task)
    if changes := task.news():
        return _run_it("waiting", f"{names_of(changes)} changed. {coming}", "Run it now", task)
    return Status("ok", f"{UP_TO_DATE} {coming}.")


def _not_reacting(task: Task, changes: Sequence[Dataset]) -> Status:
    changed = f"{names_of(changes)} changed"
    if task.job.rule == "manual":
        why = "it runs only when named"
    elif task.job.no_replay and not task.released_changes(task.last_read):
        why = "that came from a rerun, which it does not replay"
    elif any(dataset.key in task.withheld for dataset in changes):
        return Status("waiting", f"{changed} again; the jobs below finish the last change first.")
    else:
        why = "it has not run since"
    return _run_it("waiting", f"{changed}, but {why}", "Run it", task)


def _missing(task: Task, missing: Sequence[Dataset], turn: int) -> Status:
    first = missing[0]
    if first.streams:
        return Status(
            "waiting", f"It waits for {first.streams[0].name} to announce {first.name.text}."
        )
    what = f"It waits for {_gaps(missing)}, which {'is' if len(missing) == 1 else 'are'} missing"
    if writers := [writer for writer in first.writers if writer is not task]:
        source = _root_of_waiting(writers[0], turn)
        if source is not writers[0] or isinstance(source.decision, d.Missing | d.Paused):
            what += f" because {_holdup(source)}"
        if isinstance(source.decision, d.Paused):
            return _with("waiting", what, "Resume it", "resume", source.name)
        if isinstance(source.decision, d.Missing):
            return Status("waiting", f"{what}.")
        return _run_it("waiting", what, "Build it", task)
    if not first.name.is_local and not first.family:
        # With no scheduler up, a table that exists has not been polled.
        what += "" if first.memory.version or missing[1:] else " or has not been seen yet"
        return _with("waiting", what, "If it is there, say so", "notify", first.name.text)
    return Status("waiting", f"{what}.")


def _gaps(missing: Sequence[Dataset]) -> str:
    """Several partitions of one dataset are named together."""
    by_dataset = defaultdict(list)
    for dataset in missing:
        by_dataset[dataset.declared].append(dataset)
    return listed(
        f"{declared} for {_named([gap.partition for gap in gaps])}"
        if len(gaps) > 1
        else gaps[0].name.text
        for declared, gaps in by_dataset.items()
    )


def _named(partitions: Sequence[Partition]) -> str:
    """Where there are many, those in a row are a range, as `--partition` takes it."""
    if len(partitions) <= _MOST_GAPS_SPELLED_OUT or any(each.free for each in partitions):
        return listed((each.text for each in partitions), _MOST_GAPS_NAMED)
    rows: list[list[Period]] = []
    for period in sorted(each.period for each in partitions if each.period):
        if rows and rows[-1][-1].end == period.start:
            rows[-1].append(period)
        else:
            rows.append([period])
    ranges = (f"{row[0].text}..{row[-1].text}" if row[1:] else row[0].text for row in rows)
    return listed(ranges, _MOST_GAPS_NAMED)


def _root_of_waiting(task: Task, turn: int) -> Task:
    """The task furthest upstream along missing inputs. All on the way remember it for the turn,
    or each task of a long chain would walk the whole of it.
    """
    passed = []
    while isinstance(missing := task.decision, d.Missing):
        if missing.root and missing.root[0] == turn:
            task = missing.root[1]
            break
        if not (writers := [each for each in missing.inputs[0].writers if each.rank < task.rank]):
            break
        passed.append(missing)
        task = writers[0]
    for missing in passed:
        missing.root = turn, task
    return task


def _holdup(task: Task) -> str:
    if isinstance(task.decision, d.Missing):
        return f"{task.label} waits for {_gaps(task.decision.inputs)}"
    return f"{task.label} {'is paused' if task.is_paused else 'has not made its output'}"


def _unsettled(dataset: Dataset) -> Status:
    why = dataset.unreadable or "it is still being written"
    what = f"It waits for {dataset.name.text}: {why}"
    return _with("waiting", what, "Have it taken as it stands", "notify", dataset.name.text)


def _run_it(state: State, what: str, advice: str, task: Task) -> Status:
    partition = ("--partition", task.key.partition) if task.key.partition else ()
    return _with(state, what, advice, "run", task.name, *partition)


def _with(state: State, what: str, advice: str, verb: str, *names: str) -> Status:
    remedy = command(verb, *names)
    return Status(state, f"{_sentence(what)} {advice} with `{remedy}`.", remedy)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _quoted(name: str) -> str:
    # Letters of any script are safe in a shell, though `quote` only knows that of ASCII.
    plain = "".join("a" if char.isalnum() else char for char in name)
    return name if quote(plain) == plain else quote(name)
