"""What people do meanwhile: change sources, drop partitions, ask for runs, and notify."""

import random
import time
from datetime import date, timedelta
from multiprocessing.process import BaseProcess
from typing import Literal, NamedTuple

from benchmarks.faults.pipeline import CHECKED_SOURCE, Pipeline, text_of
from benchmarks.faults.site import Site

#: With more outputs than this yet to be made, they let the scheduler catch up.
_MOST_AWAITED = 40
_CHANGE_INTERVAL_S = 0.2
#: From the end of one to the next. Each costs a process that reads all the definitions.
_REQUEST_INTERVAL_S = 4.0
_FIRST_DAY = date(2020, 1, 1)
_MOST_DAYS = 60


class _Request(NamedTuple):
    process: BaseProcess
    task: str


class Users:
    def __init__(self, site: Site, pipeline: Pipeline, chance: random.Random) -> None:
        #: One change at a time and no rerun, so that no command has a reason to run twice.
        self.are_patient = False
        #: What it takes for a run to get to the step that is armed.
        self.wanted: Literal["request", "check"] | None = None
        #: The outputs that follow from the sources, and those not yet seen to be so.
        self.expected: dict[str, str] = {}
        self._awaited: set[str] = set()
        self._site = site
        self._pipeline = pipeline
        self._chance = chance
        self._sources: dict[str, str] = {}
        self._changes = self._requests = 0
        self._request: _Request | None = None
        self._change_at_s = self._request_at_s = 0.0
        self._change(*pipeline.sources, CHECKED_SOURCE, f"raw/{_FIRST_DAY}")

    def act(self) -> None:
        now_s = time.monotonic()
        if now_s >= self._change_at_s:
            self._change_at_s = now_s + _CHANGE_INTERVAL_S
            is_patient = self.are_patient or self.wanted == "check"
            if self.await_at_most(0 if is_patient else _MOST_AWAITED):
                self._change(self._choose_source())
        if self.are_answered() and (now_s >= self._request_at_s or self.wanted == "request"):
            self._ask()

    def await_at_most(self, outputs: int) -> bool:
        for path in list(self._awaited):
            if text_of(self._site.root / path) == self.expected[path]:
                self._awaited.remove(path)
            elif (outputs := outputs - 1) < 0:
                return False
        return True

    def are_answered(self) -> bool:
        if self._request and not self._request.process.is_alive():
            if self._request.process.exitcode == 0:
                self._site.ledger.note("accepted", self._request.task, self._requests)
            self._request, self._request_at_s = None, time.monotonic() + _REQUEST_INTERVAL_S
        return self._request is None

    def _choose_source(self) -> str:
        if self.wanted == "check":
            return CHECKED_SOURCE
        if self._chance.random() < 0.15:
            return f"raw/{_FIRST_DAY + timedelta(self._chance.randrange(_MOST_DAYS))}"
        return self._chance.choice(self._pipeline.sources)

    def _change(self, *paths: str) -> None:
        draft = self._site.folder / "draft"
        for path in paths:
            self._changes += 1
            self._sources[path] = f"change {self._changes}\nend\n"
            draft.write_text(self._sources[path])
            (self._site.root / path).parent.mkdir(exist_ok=True)
            draft.replace(self._site.root / path)
            self._site.ledger.note("changed", path, self._changes)
        before, self.expected = self.expected, self._pipeline.from_scratch(self._sources)
        self._awaited |= {path for path, text in self.expected.items() if before.get(path) != text}

    def _ask(self) -> None:
        self._requests += 1
        day = _FIRST_DAY + timedelta(self._requests)
        job = self._chance.choice(self._pipeline.jobs).name
        wishes = [
            (f"ticket@{day}", ["rerun", "ticket", "--no-wait", "--partition", str(day)]),
            (f"batch@{day}", ["notify", f"queue://batches/{day}"]),
            (job, ["rerun", job, "--no-wait"]),
        ]
        task, arguments = self._chance.choice(wishes[:2] if self.are_patient else wishes)
        self._site.ledger.note("asked", task, self._requests)
        self._request = _Request(self._site.spawn(*arguments), task)
