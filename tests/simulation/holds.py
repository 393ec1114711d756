"""Incidents and checks that come and go while any scenario plays, and what must hold of them."""

from random import Random

from msgspec.structs import replace

from scheduler.core.checks import Check, CheckResult, Ruling
from scheduler.core.clearances import due
from scheduler.core.incidents import HoldingIncident
from tests.simulation.disk import holds, is_uri, overlap
from tests.simulation.partitioned.scenarios import PartitionScenario
from tests.simulation.scenarios import Scenario
from tests.simulation.store import graph_of

_CHECK_S = 0.3
#: The other properties know nothing of holds, so they are judged only once all are lifted.
_MEANWHILE = {
    *("holds stop", "checks come first", "holds are lifted"),
    *("goes quiet", "a restart agrees", "requests are answered", "always a reason"),
}


def is_bad(content):
    return not content.startswith("v") or int(content[1:]) % 5 == 0


class Held:
    """Goes before a scenario's class. Any write may bring a change of incidents or checks."""

    def __init__(self, seed, judged=None):
        self._judged = set(judged or _MEANWHILE)
        super().__init__(seed, self._judged)
        self._whims = Random(seed)
        self._under_way = set()
        world = self.world
        world.screen = self._screen
        self._write, world.write = world.write, self._write_and_meddle
        self._starting, world.referee.starting = world.referee.starting, self._judge_start
        for _ in range(2):
            self._toggle_check()

    def play(self):
        super().play()
        self.world.settle()
        self._redefine(incidents={}, checks={})
        self._judged.add("converges")
        self.world.settle()
        held = [task.label for task in self.world.leader.board.tasks.values() if task.holds_above]
        self._require(not held, "holds are lifted", held)

    def _write_and_meddle(self, *args, **kwargs):
        self._write(*args, **kwargs)
        if self._whims.random() < 0.1:
            self._whims.choice([self._toggle_incident] * 3 + [self._toggle_check])()

    def _toggle_incident(self):
        definitions = self.world.store.definitions
        if definitions.incidents:
            self.world.note("resolve the incident")
            self._redefine(incidents={})
        elif paths := [path for path in sorted(self.world.disk.files) if not is_uri(path)]:
            self.world.note(f"hold {(path := self._whims.choice(paths))}")
            self._redefine(incidents={1: HoldingIncident(1, path, (), "It is wrong")})

    def _toggle_check(self):
        definitions = self.world.store.definitions
        graph = graph_of(definitions)
        if sources := [text for text in graph.names if not (graph.writers[text] or is_uri(text))]:
            check = Check(self._whims.choice(sources), "shell: true", "good")
            self.world.note(f"add or remove the check on {check.dataset}")
            checks = dict(definitions.checks)
            if not checks.pop(check.key, None):
                checks[check.key] = check
            self._redefine(checks=checks)

    def _redefine(self, **sections):
        self.world.store.definitions = replace(self.world.store.definitions, **sections)

    def _screen(self, leader):
        """As the engine does: a ruling counts only if the data stood still."""
        board, world = leader.board, self.world
        for wanted in (board.clearances.urgent, board.clearances.idle):
            for dataset in [d for d in wanted if d not in self._under_way]:
                if dataset.unsettled_since is None:
                    del wanted[dataset]
                    if checks := due(dataset):
                        self._under_way.add(dataset)
                        found = dataset.number, world.disk.read(dataset.name.text), checks
                        world.after(_CHECK_S, lambda d=dataset, f=found: self._end(leader, d, *f))

    def _end(self, leader, dataset, number, files, checks):
        self._under_way.remove(dataset)
        board, now = leader.board, self.world.now
        if leader is not self.world.leader or not board.wiring.has(dataset):
            return
        leader.watcher.refresh([dataset])
        if dataset.number != number or dataset.unsettled_since is not None:
            board.clearances.urgent[dataset] = None
            return
        ruling = Ruling("failed" if any(map(is_bad, files.values())) else "passed", "It is so")
        results = [CheckResult(c, dataset.partition.text, ruling, now, now) for c in checks]
        board.clearances.source_checked(dataset, results, now)

    def _judge_start(self, command):
        self._starting(command)
        board = self.world.leader.board
        for incident in board.definitions.incidents.values():
            is_spared = overlap([incident.dataset], self._written_by(command))
            is_below = overlap([incident.dataset], self._read_above(command))
            self._require(is_spared or not is_below, "holds stop", f"{command.name} started")
        checked = [
            c.dataset for c in board.definitions.checks.values() if c.dataset in board.graph.names
        ]
        # A foreground run takes folders and gathers as they were when it last looked.
        for path, content in self._files_read(command).items() if board.autonomous else ():
            if any(self._is_in(text, path) for text in checked):
                self._require(not is_bad(content), "checks come first", f"{command.name}: {path}")


class HeldScenario(Held, Scenario):
    _is_in = staticmethod(holds)

    def _written_by(self, command):
        return command.job.outputs

    def _read_above(self, command):
        keys = (command.run.key, *self._truth.above(command.run.key))
        return [name for key in keys for name in self._truth.tasks[key].job.reads]

    def _files_read(self, command):
        return {p: c for name in command.job.reads for p, c in self.world.disk.read(name).items()}


class HeldPartitionScenario(Held, PartitionScenario):
    @staticmethod
    def _is_in(text, path):
        return path.startswith(text.partition("{")[0]) if "{" in text else path == text

    def _written_by(self, command):
        return command.paths

    def _read_above(self, command):
        return list(command.read)

    def _files_read(self, command):
        return command.read
