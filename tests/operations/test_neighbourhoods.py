"""An edit reads only the definitions around it, and comes out as if it had read them all."""

import os
import random
from contextlib import suppress

import pytest

from scheduler.core.errors import RefusedError
from scheduler.engine.loading import linked_graph
from scheduler.operations import naming, neighbourhood
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.downstream import with_downstream
from scheduler.operations.definitions.drafts import Change, Draft
from scheduler.operations.naming import Filter
from scheduler.operations.steering import acting
from scheduler.operations.workspace import Workspace
from scheduler.store import declared

SEEDS = range(int(os.environ.get("NEIGHBOURHOOD_RUNS", "4")))
EDITS = 70

NAMES = (
    *("{a}/{f}.csv", "{a}/{f}.csv", "{a}/{f}.csv", "{a}/{f}", "{a}/{f}/", "{a}/{f}/part.csv"),
    *("{a}/{f}*.csv", "{a}/*.json", "{a}/{f}/**/*.csv", "{a}/{f}/{{date}}.csv", "{a}/"),
    *("../outside/{f}.csv", "../outside/{f}/", "s3://lake/{f}/", "s3://lake/{f}/part.csv"),
    *("db://dw/{f}", "db://dw/public.{f}", "db://dw/Other.{f}", "db://dw/{f}/day={{date}}"),
    *("hive://meta/{f}", "postgres://pg:5432/shop.public.{f}", "db://old/{f}", "kafka://{f}"),
)
FOLDERS = ("raw", "marts", "tmp", "link", "door")
CONNECTION = {
    "url": "postgresql://pg/shop",
    "aliases": ["hive://meta", "db://old", "s3://lake"],
    "default_schema": "public",
}


class Story:
    """Random edits. Before each is made, it is planned both ways."""

    def __init__(self, office, seed):
        self.office, self.workspace, self.random = office, office.workspace, random.Random(seed)
        self.narrow_plans = 0
        self._submit("connection", "dw", {})

    def step(self):
        steps = {self.register: 12, self.amend: 4, self.remove: 1, self.notify: 4, self.upset: 3}
        (step,) = self.random.choices(list(steps), steps.values())
        step()

    def register(self):
        name = f"job{self.random.randrange(60)}"
        values = {"owner": self.random.choice("abc"), "command": "true"}
        if self.random.random() < 0.15:
            read, written = (self.random.choice([str.upper, str])(self._word()) for _ in "rw")
            path = f"{self.random.random()}.sql"
            columns = self.random.choice(["*", "a", "b"])
            self.office.write(path, f"CREATE TABLE {written} AS SELECT {columns} FROM {read}")
            values |= {"sql": path, "connection": "dw"}
        else:
            values |= {"inputs": self._names(0, 2), "outputs": self._names(1, 1)}
            values |= {"uses": self._names(0, 1), "atomic": self.random.random() < 0.1}
        self._edit(name, values, amends=False)

    def amend(self):
        fields = {"inputs": self._names(1, 2), "outputs": self._names(1, 2)}
        fields |= {"retries": "2", "owner": "d"}
        self._edit(self._job(), dict([self.random.choice(list(fields.items()))]), amends=True)

    def remove(self):
        if (name := self._job()) in self.office.jobs:
            whole = with_downstream(self._afresh(), [Change("job", name, "removed")], None)
            assert defining.unregister(self.workspace, [name]) == whole

    def notify(self):
        names = [self._names(1, 1)[0].replace("{date}", "2027-01-04")]

        def meant(workspace):
            graph = workspace.graph()
            text, overlapping = naming.find_datasets(workspace, graph, names[0])
            keys = acting._notified(graph, str(workspace.root), text, overlapping, ())
            return text, sorted(keys)

        near = naming.around_datasets(self._afresh(), names)
        assert outcome(meant, near) == outcome(meant, self._afresh())

    def upset(self):
        """Change where names lead, behind the back of the jobs that have them."""
        kind = self.random.choice(["symlink", "symlink", "connection", "dataset"])
        if kind == "connection":
            self._submit(kind, "dw", CONNECTION)
            if not self._is_sound():
                self._submit(kind, "dw", {})
        elif kind == "dataset":
            self._submit(kind, self._names(1, 1)[0], {"owner": "keeper"})
        else:
            link = self.office.root / self.random.choice(["link", "door"])
            link.unlink(missing_ok=True)
            link.symlink_to(self.random.choice(["raw", "marts", "../outside", "raw/ab"]))
            if not self._is_sound():
                link.unlink()

    def _edit(self, name, values, *, amends):
        written = defining.from_flags(self.workspace, "job", name, values, amends=amends)
        draft = Draft(jobs=[written])

        def planned(in_full):
            plan = defining.prepare(self._afresh(), draft, in_full=in_full)
            self.narrow_plans += len(plan.before.jobs) < len(self.office.jobs)
            links = {job: set(finding.links) for job, finding in plan.findings.items()}
            return plan.changes, plan.after.jobs[name], links

        near = outcome(planned, False)
        assert near == outcome(planned, True)
        if not isinstance(near, str):
            defining.submit(self.workspace, draft)

    def _submit(self, kind, name, values):
        written = defining.from_flags(self.workspace, kind, name, values, amends=False)
        with suppress(RefusedError):
            defining.submit(self.workspace, Draft(**{f"{kind}s": [written]}))

    def _afresh(self):
        """As a command has it, with nothing kept from before a symlink was made."""
        fresh = Workspace(self.office.root, self.office.root)
        fresh.store = self.workspace.store
        return fresh

    def _is_sound(self):
        root = str(self.office.root)
        with suppress(RefusedError):
            linked_graph(self.office.jobs, self.workspace.definitions(), root).check(root)
            return True
        return False

    def _job(self):
        return self.random.choice([*self.office.jobs, "jbo1"])

    def _word(self):
        return self.random.choice(["a", "ab", "c", "d"])

    def _names(self, least, most):
        patterns = self.random.choices(NAMES, k=self.random.randint(least, most))
        return [each.format(a=self.random.choice(FOLDERS), f=self._word()) for each in patterns]


def outcome(work, argument):
    try:
        return work(argument)
    except RefusedError as error:
        return str(error)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_come_out_as_on_the_whole_graph(office, seed):
    story = Story(office, seed)
    for _ in range(EDITS):
        story.step()
    assert story.narrow_plans > 5


def chain(length):
    jobs = (f"  j{n}: {{command: x, inputs: [d{n}], outputs: [d{n + 1}]}}" for n in range(length))
    return "\n".join(["jobs:", *jobs])


@pytest.mark.both_stores
def test_editing_one_job_never_loads_all_definitions(office, monkeypatch):
    office.apply(chain(30))
    workspace = Workspace(office.root, office.root)
    workspace.store = office.workspace.store
    monkeypatch.delattr(declared, "load")
    values = {"command": "x", "inputs": ["d3"], "outputs": ["side"]}
    defining.register(workspace, "extra", values, None, (), dry_run=False)
    written = defining.from_flags(workspace, "job", "j28", {"retries": "1"}, amends=True)
    (change,) = defining.submit(workspace, Draft(jobs=[written]))
    assert [each.name for each in change.downstream] == ["j29"]
    assert acting.set_paused(workspace, ["extra"], Filter(), (), paused=True) == ["extra"]
    assert list(naming.around_datasets(workspace, ["d7"]).graph().jobs) == ["j6", "j7"]
    defining.rename(workspace, "extra", "spare")
    assert [each.action for each in defining.unregister(workspace, ["spare"])] == ["removed"]


@pytest.mark.both_stores
def test_a_later_symlink_and_a_folders_other_writers_are_taken_into_account(office):
    office.apply("""
        datasets: {all/: {owner: ann}}
        jobs:
          first: {command: x, outputs: [all/a], owner: ann}
          second: {command: x, outputs: [all/b], owner: bob}
          gather: {command: x, inputs: [all/], outputs: [link/sum], owner: eve}
    """)
    office.apply("jobs: {second: {command: y, outputs: [all/b], owner: bob}}")
    # The folder is not listed, since a job of its owner's stands for it.
    assert [each.name for each in office.changes[0].downstream] == ["gather"]
    (office.root / "link").symlink_to("real")
    assert "both write" in office.refusal("jobs: {rival: {command: x, outputs: [real/sum]}}")


def test_a_cycle_too_long_for_a_neighbourhood_is_refused(office, monkeypatch):
    monkeypatch.setattr(neighbourhood, "MOST_MEMBERS", 10)
    office.apply(chain(30))
    assert "cycle" in office.refusal("jobs: {back: {command: x, inputs: [d30], outputs: [d0]}}")


@pytest.mark.both_stores
def test_a_cycle_that_another_command_closes_meanwhile_is_refused(office):
    office.apply(chain(2))
    values = {"command": "x", "inputs": ["far"], "outputs": ["d0"]}
    draft = Draft(jobs=[defining.from_flags(office.workspace, "job", "back", values, amends=False)])
    plan = defining.prepare(office.workspace, draft)
    office.apply("jobs: {meanwhile: {command: x, inputs: [d2], outputs: [far]}}")
    with pytest.raises(RefusedError, match="cycle"):
        defining.carry_out(office.workspace, draft, plan)
