"""An upgrade to a made-up later release, while jobs run and news keeps arriving."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import func, select

import scheduler
from scheduler.core.errors import StoreError
from scheduler.core.requests import Notify
from scheduler.operations.steering import following
from scheduler.operations.workspace import Workspace
from scheduler.store import tables as t
from scheduler.store.migrations import revision_of
from scheduler.store.tables import REVISION
from tests.engine.stage import endings, step
from tests.project import gate

#: Any variables at all make a command start afresh.
LATER = {}


@pytest.fixture
def install_later(project, later_scripts):
    """Processes that start afresh run a copy of sched, which this turns into that release.

    Forked commands, and this process, stay of the present one.
    """
    package = later_scripts.with_name("scheduler")
    shutil.copytree(Path(scheduler.__file__).parent, package)
    project.env["PYTHONPATH"] = str(package.parent)
    migration = later_scripts / "versions/later.py"
    waiting = migration.rename(package.with_name("later.txt"))

    def install():
        waiting.rename(migration)
        tables = package / "store/tables/__init__.py"
        tables.write_text(tables.read_text().replace(f'"{REVISION}"', '"later"'))

    return install


class Traffic:
    """Files arrive throughout. The old release reads and writes for as long as it is let."""

    def __init__(self, project):
        self.project, self.workspace = project, Workspace(project.root, project.root)
        self.files, self.accepted = [], []
        self.is_over = threading.Event()

    def drop_files(self):
        for number in count():
            self.project.write(f"drop/{number}.txt", "x")
            self.files.append(str(number))
            if self.is_over.wait(0.25):
                return

    def notify(self):
        """Returns how it was turned away."""
        while not self.is_over.wait(0.05):
            try:
                wish = Notify(("kafka://orders",))
                self.accepted.append(following.ask(self.workspace, wish, "a notice"))
            except StoreError as error:
                return str(error)
        return None

    def read(self):
        """In the opposite order to the migration's, and holding on, as deadlocks need."""
        while not self.is_over.wait(0.01):
            with self.workspace.store.read() as connection:
                for table in (t.workspace, t.events, t.requests, t.runs):
                    connection.scalar(select(func.count()).select_from(table))
                    self.is_over.wait(0.02)


@pytest.mark.parametrize("store_kind", ["sqlite", "postgresql"], indirect=True)
def test_an_upgrade_under_load_finishes_and_loses_nothing(project, install_later):
    project.write("raw", "1")
    long = f"echo before; {gate('long')}; echo after; sched notify kafka://done"
    project.define(
        {
            "long": step("raw", "out", long),
            "told": {"command": "touch told", "inputs": "kafka://done"},
            "each": {"command": "echo $SCHED_KEY_N >> .each", "inputs": "drop/{n}.txt"},
            "orders": {"command": "true", "inputs": "kafka://orders", "when": "manual"},
        }
    )
    old, traffic = project.up(), Traffic(project)
    project.reach("long")
    with closing(traffic.workspace.store) as store, ThreadPoolExecutor() as pool:
        flows = [pool.submit(each) for each in (traffic.notify, traffic.drop_files, traffic.read)]
        try:
            install_later()
            assert "sched down" in project.sched("pause", "--all", env=LATER, code=2).stderr
            project.sched("down")
            assert old.wait(30) == 0
            # Two at once, of which one migrates and the other waits.
            command = project.spawn("run", "orders", "--no-wait")
            new = project.up()
            assert command.wait(60) == 0, project.output_of(command)
            assert "upgraded under this process" in flows[0].result(30)
        finally:
            traffic.is_over.set()
        for flow in flows:
            flow.result()
        project.open("long")

        def is_all_done():
            with store.read() as connection:
                query = select(func.count()).where(t.requests.c.answer.is_(None))
                unanswered = connection.scalar(query)
            done = sorted((project.read(".each") or "").split(), key=int)
            return not unanswered and done == traffic.files and project.read("told") is not None

        project.until(is_all_done)
        project.until_reads("out", "1")
        with store.read() as connection:
            assert {*traffic.accepted} <= {*connection.scalars(select(t.requests.c.id))}
            kinds = connection.execute(select(t.events.c.id, t.events.c.kind).order_by("id")).all()
        assert [number for number, _ in kinds] == list(range(1, len(kinds) + 1))
        assert not {kind for _, kind in kinds} & {"run.lost", "run.failed"}
        assert revision_of(store) == "later"

    assert "newer release" in project.sched("status", code=2).stderr
    assert project.read(".sched/logs/0/1.log").startswith("before\nafter\n")
    findings = project.json("doctor", env=LATER)["findings"]
    assert next(each["state"] for each in findings if each["subject"] == "integrity") == "ok"

    # Going back, with the copy that the upgrade made.
    new.terminate()
    new.wait(30)
    if project.env.pop("SCHED_DATABASE_URL", None) is None:
        (project.root / ".sched/sched.db").unlink()
    project.sched("restore", f".sched/backup-{REVISION}.db")
    assert endings(project, "long") == [("lost", None)]
    assert project.sched("logs", "long").stdout.startswith("before\n")


@pytest.mark.slow
@pytest.mark.parametrize("store_kind", ["postgresql"], indirect=True)
def test_a_workers_command_outlasts_an_upgrade_and_is_lost_only_in_a_backup(
    project, install_later, redis_server, project_on, postgres_server
):
    project.env["SCHED_BROKER_URL"] = redis_server.url
    project.write("raw", "1")
    project.define({"long": step("raw", "out", f"echo ran >> .ran; {gate('long')}")})
    project.up()
    worker = project.worker()
    project.reach("long")
    project.sched("backup", "../b.tar.gz")

    copy = project_on("copy", postgres_server.new_database())
    copy.env["SCHED_BROKER_URL"] = redis_server.url
    copy.sched("restore", "../b.tar.gz")
    assert (endings(copy, "long"), copy.json("workers")) == ([("lost", None)], [])

    project.sched("down")
    install_later()
    scheduler = project.up()
    project.until_printed(worker, "takes no more runs")
    project.open("long")
    project.until_printed(scheduler, "run.succeeded")
    assert worker.wait(30) == 2
    assert (project.read("out"), project.read(".ran")) == ("1", "ran\n")
