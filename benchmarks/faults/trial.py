"""One set-up under faults, in rounds. After each round it comes to rest and is judged."""

import json
import random
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import psutil

from benchmarks.faults import judge, site
from benchmarks.faults.blows import Blows
from benchmarks.faults.pipeline import Pipeline
from benchmarks.faults.steps import STEPS
from benchmarks.faults.users import Users
from benchmarks.tools import BenchmarkError

#: A later change would make up for one that was lost, so rounds are short.
_LONGEST_ROUND = 20
#: What is undone after this long without a new command counts as lost.
_PATIENCE_S = 90
_TRAP_PATIENCE_S = 30
_BEAT_S = 0.03
_NEEDS: dict[str, Literal["request", "check"]] = {
    "request-read": "request",
    "checked": "check",
    "checks-kept": "check",
}


@dataclass(frozen=True)
class Plan:
    set_up: str
    seed: int
    faults: int
    jobs: int
    folder: Path
    #: If any are named, only these kinds of fault are dealt where anything goes.
    kinds: tuple[str, ...] = ()


@dataclass
class Result:
    plan: Plan
    #: By kind and by moment.
    faults: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: By kind, the lines of the ledger.
    entries: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)


def carry_out(plan: Plan) -> Result:
    with site.opened(plan.folder, site.SET_UPS[plan.set_up]) as where:
        result = _Trial(plan, where).run()
    (plan.folder / "problems").write_text("".join(f"{line}\n" for line in result.problems))
    return result


class _Trial:
    def __init__(self, plan: Plan, where: site.Site) -> None:
        def chance(purpose: str) -> random.Random:
            """Each has its own, so that timing shifts none of the choices of the others."""
            return random.Random(f"{plan.seed} {plan.set_up} {purpose}")

        self._result = Result(plan)
        self._site = where
        self._chance = chance("faults")
        self._pipeline = Pipeline(plan.jobs, chance("graph"))
        self._users = Users(where, self._pipeline, chance("users"))
        self._blows = Blows(where, chance("blows"))
        self._steps = self._shuffled(
            [n for n, step in STEPS.items() if step.role != "worker" or where.set_up.workers]
        )
        self._kinds = self._shuffled(list(plan.kinds or Counter(self._blows.weights).elements()))
        self._are_users_active = False
        if unfit := set(plan.kinds) - self._blows.weights.keys():
            known = ", ".join(self._blows.weights)
            raise BenchmarkError(f"{plan.set_up} has no fault {min(unfit)}. It has {known}.")

    def run(self) -> Result:
        result, ledger = self._result, self._site.ledger
        self._define()
        for number, (kind, faults) in enumerate(_rounds(result.plan.faults), 1):
            ledger.note("round", kind, number)
            self._users.are_patient, self._are_users_active = kind == "schedulers", True
            goal = result.faults.total() + faults
            while result.faults.total() < goal and self._strike(kind == "schedulers"):
                if number == 1:  # its faults are spread over the first build
                    self._await_commands(result.plan.jobs * result.faults.total() // (2 * faults))
            self._are_users_active = False
            result.problems += self._judge()
            if result.problems:
                break
        else:
            ledger.note("round", "over")
            result.problems += self._shut_down()
        result.entries = Counter(entry.what for entry in ledger.entries())
        return result

    def _define(self) -> None:
        root = self._site.root
        shutil.copy(Path(__file__).with_name("job.sh"), root)
        (root / "jobs.yaml").write_text(json.dumps(self._pipeline.job_file()))
        self._site.sched("init")
        self._site.sched("apply", "jobs.yaml")
        self._defined_at = self._site.now()

    def _shuffled(self, deck: list[str]) -> Iterator[str]:
        """Unlike dice, a deck gets round to all."""
        while True:
            yield from self._chance.sample(deck, len(deck))

    def _strike(self, only_schedulers: bool) -> bool:
        """Choose a fault and a moment for it. False if nothing runs any more."""
        step = next(self._steps) if self._chance.random() < 0.65 else None
        if only_schedulers:
            kind = "kill-scheduler"
        elif step and not self._result.plan.kinds and self._chance.random() < 0.3:
            kind = f"kill-{STEPS[step].role}"
        else:
            kind = next(self._kinds)
        ledger = self._site.ledger
        standing: dict[str, psutil.Process] = {}
        begun = ledger.commands_begun()
        if step and (process := self._trap(step)):
            standing[STEPS[step].role] = process
        elif self._chance.random() < 0.25 and not step:
            self._wait(lambda: False, self._chance.uniform(0, 1))  # even while one starts up
        elif self._await_commands(begun + 1):
            self._wait(lambda: False, self._chance.uniform(0, 0.3))
        else:
            self._result.problems.append(f"no command began for {_PATIENCE_S} s")
            return False
        moment = step if step and standing else "random"
        if self._blows.deal(kind, standing):
            ledger.note("fault", kind, f"{moment}, {time.ctime()} {self._site.clock_offset_s:+} s")
            self._result.faults[kind, moment] += 1
        return True

    def _await_commands(self, count: int) -> bool:
        return self._wait(lambda: self._site.ledger.commands_begun() >= count, _PATIENCE_S)

    def _trap(self, step: str) -> psutil.Process | None:
        """Wait until a process stands at the step."""
        trap = self._site.folder / "traps" / step
        trap.touch()
        self._users.wanted = _NEEDS.get(step)
        self._wait(lambda: not trap.exists(), _TRAP_PATIENCE_S)
        self._users.wanted = None
        trap.unlink(missing_ok=True)
        for sprung in trap.parent.iterdir():
            sprung.unlink()
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(int(sprung.suffix[1:]))
                deadline_s = time.monotonic() + 5
                while process.status() != psutil.STATUS_STOPPED and time.monotonic() < deadline_s:
                    time.sleep(0.001)
                return process
        return None

    def _wait(
        self, is_over: Callable[[], object], longest_s: float, beat_s: float = _BEAT_S
    ) -> bool:
        deadline_s = time.monotonic() + longest_s
        while not is_over():
            if time.monotonic() >= deadline_s:
                return False
            time.sleep(beat_s)
            self._blows.undo_due()
            self._site.keep_services_up()
            if self._are_users_active:
                self._users.act()
        return True

    def _judge(self) -> list[str]:
        ledger, users = self._site.ledger, self._users
        self._wait(lambda: self._blows.are_undone, _PATIENCE_S)
        until = self._site.now()

        def evidence() -> judge.Evidence:
            facts = ledger.entries(), users.expected, (self._defined_at, until)
            return judge.Evidence(self._site.root, self._site.store_url, *facts)

        def is_at_rest() -> bool:
            is_built = users.are_answered() and users.await_at_most(0)
            return is_built and not any(judge.unfinished(evidence()))

        def work_done() -> int:
            return len({e[1::2] for e in ledger.entries() if e.what == "succeeded"})

        before = -1
        while before < (before := work_done()):
            if self._wait(is_at_rest, _PATIENCE_S, beat_s=0.3):
                return list(judge.violations(evidence()))
        unanswered = [] if users.are_answered() else ["a command never returned"]
        return [*judge.violations(evidence()), *unanswered, *judge.unfinished(evidence())]

    def _shut_down(self) -> list[str]:
        """Stop it as a person would, and see what is left."""
        where, scheduler = self._site, self._site.services[0]
        problems = self._stop_services()
        # A leader sweeps up after the dead as it begins, so one has to begin after the last fault.
        where.services = [replace(scheduler, process=None)]
        problems = problems or self._stop_services()
        for log in (where.folder / "errors", where.root / ".sched/keeper.log"):
            if log.exists() and "Traceback" in log.read_text():
                problems.append(f"traceback printed: {log}")
        return [*problems, *judge.litter(where.root)]

    def _stop_services(self) -> list[str]:
        where = self._site
        self._wait(lambda: all(map(where.has_started, where.services)), _PATIENCE_S)
        services, where.services = where.services, []
        where.spawn("down", "--drain").join(_PATIENCE_S)
        for service in services:
            if service.process and service.role == "worker":  # `down` leaves those running
                service.process.terminate()
        self._wait(lambda: not where.processes(), _PATIENCE_S, beat_s=0.1)
        return [f"process left over: {process}" for process in where.processes()]


def _rounds(faults: int) -> Iterator[tuple[str, int]]:
    """A round in which only schedulers are killed, then four in which anything goes, and so on."""
    for done in range(0, faults, 5 * _LONGEST_ROUND):
        batch = min(faults - done, 5 * _LONGEST_ROUND)
        yield "schedulers", batch // 5
        for done_of_batch in range(batch // 5, batch, _LONGEST_ROUND):
            yield "anything", min(batch - done_of_batch, _LONGEST_ROUND)
