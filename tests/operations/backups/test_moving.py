"""From SQLite to PostgreSQL and back, and the mistakes around that."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from sqlalchemy import func, insert, select

from scheduler.core.errors import RefusedError
from scheduler.operations import credentials
from scheduler.operations.notifications import announcing
from scheduler.operations.pruning import duty
from scheduler.operations.workspace import Workspace
from scheduler.store import cursors
from scheduler.store import tables as t
from tests import stores
from tests.engine.stage import step
from tests.operations.openlineage.stories import whole_run
from tests.servers import execute

pytestmark = pytest.mark.sqlite_only

#: A restore changes these on purpose, and other stories see to them.
NOT_AS_THEY_WERE = {"workspace", "lease", "letters", "cursors", "workers", "claims"}
REPORTS = ("status", "datasets", "runs", "lineage", "incident list", "schema raw.csv")


def opened(project, monkeypatch):
    monkeypatch.setenv("SCHED_DATABASE_URL", project.env.get("SCHED_DATABASE_URL", ""))
    workspace = Workspace(project.root, project.root)
    _ = workspace.store
    monkeypatch.delenv("SCHED_DATABASE_URL")
    return workspace


def rows_of(workspace):
    with closing(workspace.store) as store, store.read() as connection:
        return {
            name: sorted(map(repr, connection.execute(table.select())))
            for name, table in t.metadata.tables.items()
        }


def reports_of(project):
    said = {words: project.sched(*words.split(), "--json").stdout for words in REPORTS}
    said |= {words: project.sched(*words.split()).stdout for words in ("export", "logs broken")}
    return {words: text.replace(str(project.root), "ROOT") for words, text in said.items()}


def use_every_table(project, hook):
    project.write("raw.csv", "id,name\n1,가\n")
    project.write("days/2024-01-01.txt", "1")
    project.write(os.fsdecode(b"drop/\xff.txt"), "not UTF-8")
    with closing(sqlite3.connect(project.root / "shop.db")) as shop:
        shop.execute("CREATE TABLE orders (id INTEGER)")
    project.define(
        {
            "copy": step("raw.csv", "out.csv", pool="db"),
            "daily": {"command": "true", "inputs": "days/{date}.txt", "each": True},
            "broken": {"command": "echo 'it broke'; exit 3", "inputs": "drop/"},
        },
        pools={"db": 2},
        connections={"shop": {"url": "sqlite:///shop.db"}},
        checks={"some": {"dataset": "out.csv", "rule": "shell: true"}},
        subscriptions={"views": {"url": hook.url(), "on": ["dataset-viewed"]}},
    )
    project.sched("run", code=1)
    project.sched("profile", "raw.csv")
    project.sched("schema", "out.csv")
    project.sched("import", "database", "shop")
    project.write("log.csv", "user,query\nann,SELECT id FROM orders\n")
    project.sched("import", "queries", "log.csv", "--connection", "shop")
    events = whole_run("0a1b2c3d-0000-4000-8000-000000000001", 0, ["a"], ["b"])
    project.write("events.json", "\n".join(map(json.dumps, events)))
    project.sched("import", "openlineage", "events.json")
    project.sched("incident", "open", "raw.csv", "-m", "a 'quote', a \\ and a\ttab")
    project.sched("announce", "raw.csv", "-m", "moving")
    workspace = Workspace(project.root, project.root)
    announcing.note_view(workspace, "raw.csv")
    with workspace.store.write() as tx:
        cursors.start(tx, "openlineage")
    duty.publish_settings(workspace)
    workspace.store.close()


def test_a_workspace_moves_to_postgresql_and_back_whole(
    project_on, postgres_server, hook, monkeypatch
):
    first = project_on("first")
    use_every_table(first, hook)
    token = first.sched("token", "create", "deploy", "--role", "operator").stdout.strip()
    with stores.writing(first.root) as connection:
        connection.execute(insert(t.datasets).values(id=500, name="gone", place="./gone/"))
        connection.execute(t.datasets.delete().filter_by(id=500))
    first.sched("backup", "../first.tar.gz")
    before, reports = rows_of(opened(first, monkeypatch)), reports_of(first)
    assert {name for name, rows in before.items() if not rows} <= NOT_AS_THEY_WERE

    # In place, and then into a copy of the data.
    first.env["SCHED_DATABASE_URL"] = postgres_server.new_database()
    aside = first.json("restore", "../first.tar.gz")["set_aside"]
    assert os.path.exists(f"{aside}/sched.db")
    assert not (first.root / ".sched/sched.db").exists()
    first.sched("backup", "../second.tar.gz")
    second = project_on("second")
    hidden = shutil.ignore_patterns(".*")
    shutil.copytree(first.root, second.root, ignore=hidden, dirs_exist_ok=True)
    second.sched("restore", "../second.tar.gz")

    for project in (first, second):
        after = rows_of(opened(project, monkeypatch))
        after["events"] = [row for row in after["events"] if "workspace.restored" not in row]
        for name in before.keys() - NOT_AS_THEY_WERE:
            assert after[name] == before[name], name
        project.sched("resume", "--all")
        assert reports_of(project) == reports
        project.sched("register", "later", "-i", "new.csv", "--", "true")
        workspace = opened(project, monkeypatch)
        assert credentials.identify(workspace, token, "token").role == "operator"
        with closing(workspace.store) as store, store.read() as connection:
            assert connection.scalar(select(func.max(t.jobs.c.id))) == 4
            assert connection.scalar(select(t.datasets.c.id).filter_by(name="new.csv")) > 500

    # Nothing is due that was not before, and the ids of runs go on.
    first.up()
    first.sched("rerun", "copy")
    assert first.json("runs", "copy")[0]["id"] == 4
    assert first.ran()[3:] == ["copy"]


def test_a_store_is_never_taken_for_another(project_on, postgres_server):
    def refusal(project, url, *words):
        project.env["SCHED_DATABASE_URL"] = url
        said = project.sched(*words or ["status"], code=2).stderr
        assert "s3cret" not in said
        return said

    ours, empty = postgres_server.new_database(), postgres_server.new_database()
    project = project_on("project")
    project.define({"a": {"command": "echo hi"}})
    project.sched("run", "a")
    project.sched("backup", "early.tar.gz")
    assert "move the workspace there: run `sched backup FILE`" in refusal(project, ours)
    assert execute(ours, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [(0,)]

    project.env["SCHED_DATABASE_URL"] = ""
    project.sched("pause", "a")
    project.sched("backup", "late.tar.gz")
    assert "holds what this backup does not" in refusal(project, ours, "restore", "early.tar.gz")
    project.sched("restore", "late.tar.gz")
    assert "is not empty" in refusal(project, ours, "restore", "late.tar.gz")
    for words in (["status"], ["down"], ["init"], ["register", "b", "--", "true"]):
        assert "SCHED_DATABASE_URL is not set" in refusal(project, "", *words)
    assert not (project.root / ".sched/sched.db").exists()
    assert "is empty, and the store of" in refusal(project, empty)

    other = project_on("other")
    assert "belongs to another workspace" in refusal(other, ours, "register", "b", "--", "true")
    assert os.listdir(other.root) == []
    other.sched("init", "--join")
    assert other.ran() == ["a"]

    third = project_on("third", empty)
    third.sched("init")
    assert "holds another workspace" in refusal(third, ours)

    # And back, in place.
    project.env["SCHED_DATABASE_URL"] = ""
    project.sched("restore", "late.tar.gz")
    assert project.sched("logs", "1").stdout == "hi\n"
    (project.root / ".sched/sched.db").unlink()
    assert "sched.db is missing, though jobs have run here" in refusal(project, "")


@pytest.mark.parametrize(
    ("mounts", "kind"),
    [
        ([("/", "ext4"), ("{}", "autofs"), ("{}", "nfs4")], "nfs4"),
        ([("/", "ext4"), ("{}/.sched", "fuse.sshfs")], "sshfs"),
        ([("/", "lustre")], "lustre"),
        ([("/", "cifs"), ("{}", "xfs")], None),
        ([("/", "ext4"), ("{}/.sch", "nfs"), ("{}/data", "nfs")], None),
    ],
)
def test_sqlite_on_a_network_file_system_is_refused(tmp_path, monkeypatch, mounts, kind):
    table = [SimpleNamespace(mountpoint=at.format(tmp_path), fstype=fs) for at, fs in mounts]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: table)
    workspace = Workspace(tmp_path, tmp_path)
    if kind is None:
        assert workspace.opener.check()
        return
    with pytest.raises(RefusedError, match=rf"\({kind}\).*local disk.*SCHED_DATABASE_URL"):
        workspace.create()
    assert os.listdir(tmp_path) == []
