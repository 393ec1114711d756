"""What a restored workspace does and leaves undone, and which files are refused."""

import gzip
import io
import os
import shutil
import sqlite3
import stat
import tarfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from scheduler.core.errors import RefusedError
from scheduler.operations.backups import archive
from scheduler.operations.backups.making import back_up
from scheduler.operations.backups.restoring import restore
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, migrations
from scheduler.store.sqlite import SqliteStore
from scheduler.store.tables import REVISION
from tests.engine.stage import endings, step
from tests.project import gate
from tests.servers import execute

pytestmark = pytest.mark.sqlite_only


def test_a_restored_workspace_does_nothing_until_it_is_resumed(project_on, hook):
    original = project_on("original")
    original.write("raw", "1")
    original.write(".sched/config.toml", "slots = 3\n# database_url = 'postgresql://u:s3cret@h/d'")
    original.write(".sched/notes/mine.txt", "kept")
    hook.status = {"hook": 500, "api/v1/lineage": 503}
    original.define(
        {
            "slow": step("raw", "out", f"echo begun; {gate('slow')}"),
            "below": step("out", "end", when="manual"),
            "bad": {"command": "exit 1", "inputs": "raw"},
            "fresh": step("raw", "copy"),
            "resting": step("raw", "never", paused=True),
        },
        subscriptions={"all": {"url": hook.url(), "on": ["failed", "incident"]}},
    )
    lineage = {"SCHED_OPENLINEAGE_URL": hook.url("")}
    scheduler = original.up(env=lineage)
    original.reach("slow")
    original.until(lambda: "hook" in hook.tries and original.states()["fresh"] == "ok")
    original.sched("run", "below", "--no-wait")
    assert "1 run under way" in original.sched("backup", "../b.tar.gz").stderr
    assert "a scheduler is up" in original.sched("restore", "../b.tar.gz", code=2).stderr
    assert "--force" in original.sched("backup", "../b.tar.gz", code=2).stderr
    file = original.root.with_name("b.tar.gz")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert b"s3cret" not in gzip.decompress(file.read_bytes())
    scheduler.kill()
    original.close()

    copy = project_on("copy")
    copy.write(".sched/config.toml", "watch = true")
    copy.write("raw", "2")
    copy.open("slow")
    hook.status = {}
    restored_at = datetime.now(UTC)
    said = copy.sched("restore", file).stdout
    assert "Lost, since under way then: 1 run" in said
    assert "1 notification" in said
    assert copy.read(".sched/config.toml") == "watch = true\nslots = 3\n"
    assert copy.read(".sched/notes/mine.txt") == "kept"
    assert endings(copy, "slow") == [("lost", None)]
    assert copy.sched("logs", "slow").stdout == "begun\n"

    copy.sched("incident", "open", "copy", "-m", "meanwhile")
    scheduler = copy.up(env=lineage)
    copy.until_printed(scheduler, "paused since it was restored")
    assert set(copy.states().values()) == {"paused"}
    assert "sched resume --all" in copy.json("why", "fresh")[0]["reason"]
    assert copy.sched("export").stdout.count("paused") == 1
    assert "wait for `sched resume --all`" in copy.sched("resume", "fresh").stderr
    copy.until(lambda: copy.states()["fresh"] == "ok")
    assert (copy.ran()[3:], hook.taken) == (["fresh"], {})

    assert "is over" in copy.sched("resume", "--all").stderr
    copy.until_reads("end", "2")  # the request from before the backup
    copy.until(lambda: len(hook.titles()) >= 2 and len(hook.taken) == 2)
    assert len(hook.titles()) == 2, "the incident, and the new failure"
    first = hook.taken["api/v1/lineage"][0]
    assert (first["job"]["name"], first["eventType"]) == ("fresh", "START")
    assert datetime.fromisoformat(first["eventTime"]) > restored_at
    assert copy.states()["resting"] == "paused"
    assert "restored" not in copy.sched("status").stdout


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    root = tmp_path_factory.mktemp("backed-up")
    workspace = Workspace(root, root)
    workspace.create()
    with closing(workspace.store) as store, store.write() as tx:
        declared.set_pools(tx, {"db": 2})
        tx.event("odd", "a \0 in text")
    (root / ".sched/logs/0").mkdir(parents=True)
    (root / ".sched/logs/0/7.log").write_text("of a run that began after the store was copied")
    (root / ".sched/big").write_bytes(os.urandom(100_000))
    back_up(workspace, root / "b.tar.gz")
    return root / "b.tar.gz"


def repacked(backup, change):
    """`change` is given the members, each with its content, by name."""
    with tarfile.open(backup) as tar:
        members = {each.name: (each, tar.extractfile(each).read()) for each in tar}
    change(members)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as tar:
        for entry, content in members.values():
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def adding(name, **fields):
    entry = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(entry, field, value)
    return lambda backup: repacked(backup, lambda members: members.update({name: (entry, b"")}))


def editing(name, edit):
    def change(members):
        members[name] = members[name][0], edit(members[name][1])

    return lambda backup: repacked(backup, change)


def flipping(position):
    def flip(backup):
        content = bytearray(backup.read_bytes())
        content[position] ^= 1
        return bytes(content)

    return flip


def after_sql(statement):
    def edit(content):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as store:
            store.deserialize(content[:18] + b"\1\1" + content[20:])  # not in WAL mode
            store.execute(statement)
            return store.serialize()

    return editing("sched.db", edit)


BAD_FILES = {
    "empty": (lambda _: b"", "is not a backup"),
    "text": (lambda _: b"notes", "is not a backup"),
    "another tar": (lambda b: repacked(b, lambda m: m.pop(archive.MANIFEST)), "is not a backup"),
    "cut short": (lambda b: b.read_bytes()[:-4], "is damaged"),
    "a flipped bit": (flipping(-50_000), "is damaged"),
    "no store": (lambda b: repacked(b, lambda m: m.pop("sched.db")), "holds no store"),
    "a broken store": (editing("sched.db", lambda db: db[:8192] + bytes(len(db))), "is damaged"),
    "a foreign store": (after_sql("DROP TABLE alembic_version"), "not one of sched's"),
    "a newer store": (after_sql("UPDATE alembic_version SET version_num = 'x'"), "newer release"),
    "a newer format": (editing(archive.MANIFEST, lambda m: m.replace(b":1,", b":2,")), "newer"),
    "upwards": (adding("logs/../../../escaped"), "no backup holds"),
    "a symlink": (adding("logs", type=tarfile.SYMTYPE, linkname=".."), "no backup holds"),
    "a live run": (adding("live/1.exit"), "no backup holds"),
}


@pytest.mark.parametrize(("spoil", "refusal"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_refused_and_leaves_nothing(backup, tmp_path, spoil, refusal):
    (file := tmp_path / "bad").write_bytes(spoil(backup))
    with pytest.raises(RefusedError, match=refusal):
        restore(Workspace(tmp_path, tmp_path), file)
    assert os.listdir(tmp_path) == ["bad"]


def test_an_absolute_path_is_refused(backup, tmp_path):
    (file := tmp_path / "bad").write_bytes(adding(f"{tmp_path}/escaped")(backup))
    with pytest.raises(RefusedError, match="no backup holds"):
        restore(Workspace(tmp_path, tmp_path), file)
    assert os.listdir(tmp_path) == ["bad"]


def test_a_restore_that_fails_at_the_end_changes_nothing(
    backup, tmp_path, postgres_server, monkeypatch
):
    def fail(_):
        raise OSError("the disk went away")

    (tmp_path / ".sched/logs").mkdir(parents=True)
    (tmp_path / ".sched/logs/earlier").touch()
    monkeypatch.setenv("SCHED_DATABASE_URL", url := postgres_server.new_database())
    workspace = Workspace(tmp_path, tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("scheduler.operations.backups.restoring.flush", fail)
        with pytest.raises(OSError, match="went away"):
            restore(workspace, backup)
    left = {path.name for path in (tmp_path / ".sched").rglob("*") if path.suffix != ".lock"}
    assert left == {".gitignore", "logs", "earlier"}
    assert execute(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [(0,)]

    assert os.listdir(Path(restore(workspace, backup).set_aside, "logs")) == ["earlier"]
    assert not (tmp_path / ".sched/logs").exists()
    assert execute(url, "SELECT text FROM events WHERE kind = 'odd'") == [("a \ufffd in text",)]
    workspace.store.close()


def test_a_damaged_store_makes_no_backup_and_spares_the_last(backup, tmp_path):
    shutil.copytree(backup.with_name(".sched"), tmp_path / ".sched")
    (file := tmp_path / "b.tar.gz").write_text("the last one")
    with closing(sqlite3.connect(tmp_path / ".sched/sched.db")) as store, store:
        store.execute("INSERT INTO job_states VALUES (9, '{}', 0)")
    with pytest.raises(RefusedError, match="is damaged, so no backup was made"):
        back_up(Workspace(tmp_path, tmp_path), file, overwrite=True)
    assert (sorted(os.listdir(tmp_path)), file.read_text()) == (
        [".sched", file.name],
        "the last one",
    )


def test_an_older_store_is_backed_up_as_it_is_and_migrated_when_restored(
    backup, tmp_path, later_scripts, monkeypatch
):
    for module in ("making", "staging"):
        name = f"scheduler.operations.backups.{module}.resource_folder"
        monkeypatch.setattr(name, lambda _: later_scripts)
    monkeypatch.setattr("scheduler.store.tables.REVISION", "later")
    original = Workspace(backup.parent, backup.parent)
    back_up(original, file := tmp_path / "b.tar.gz")
    restore(Workspace(tmp_path, tmp_path), file)
    with closing(SqliteStore(tmp_path / ".sched/sched.db")) as store:
        revisions = migrations.revision_of(original.opener.store), migrations.revision_of(store)
    assert revisions == (REVISION, "later")
