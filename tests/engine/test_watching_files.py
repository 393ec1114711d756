"""What a scheduler that is up makes of files that come, change and go."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from tests.engine.stage import CLOCK, catch_up, reader, reason, seen, step, until_seen

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")


def point(link, target):
    """Swap a symlink in one step."""
    draft = link.with_name(".link")
    draft.symlink_to(target)
    draft.rename(link)


@on_linux
def test_a_slow_upload_is_read_once_it_is_closed_and_why_says_so(project):
    project.define({"early": reader("early.csv", ".early"), "late": reader("in/")})
    (project.root / "in").mkdir()
    with open(project.root / "early.csv", "wb", buffering=0) as early:
        early.write(b"begun before ")
        project.up("--no-web")
        until_seen(project, "")
        with open(project.root / "in/late.csv", "wb", buffering=0) as late:
            late.write(b"one ")
            project.until(lambda: "in/: late.csv is open for writing" in reason(project, "late"))
            project.until(lambda: "early.csv: it is open for writing" in reason(project, "early"))
            late.write(b"two")
        early.write(b"up")

    until_seen(project, "one two")
    until_seen(project, "begun before up", ".early")
    assert seen(project) == ["", "one two"]
    assert seen(project, ".early") == ["begun before up"]


def test_temporary_names_count_only_once_they_are_renamed_into_place(project):
    project.write("in/a.csv", "a")
    project.define({"load": reader("in/"), **CLOCK})
    project.up("--no-web")
    until_seen(project, "a")

    for name in ("b.csv.part", ".b.csv", "b.csv~", "b.tmp", "_temporary/b.csv"):
        project.write(f"in/{name}", "b")
    catch_up(project)
    assert seen(project) == ["a"]

    os.rename(project.root / "in/b.csv.part", project.root / "in/b.csv")
    until_seen(project, "ab")
    project.write("../elsewhere.csv", "c")
    os.rename(project.root / "../elsewhere.csv", project.root / "in/c.csv")
    until_seen(project, "abc")
    os.rename(project.root / "in/a.csv", project.root / "../elsewhere.csv")
    until_seen(project, "bc")
    assert seen(project) == ["a", "ab", "abc", "bc"]


def test_touch_is_a_change_only_by_modification_time(project):
    project.write("content", "c")
    project.write("time", "t")
    jobs = {"content": reader("content"), "time": reader("time", ".time"), **CLOCK}
    project.define(jobs, datasets={"time": {"fingerprint": "mtime"}})
    project.up("--no-web")
    project.until(lambda: seen(project) and seen(project, ".time"))

    project.write("content", "c")
    os.utime(project.root / "content", (1, 1))
    os.utime(project.root / "time", (1, 1))
    project.until(lambda: seen(project, ".time") == ["t", "t"])
    catch_up(project)
    assert seen(project) == ["c"]


def test_a_settling_file_waits_until_it_has_rested_or_is_announced(project):
    datasets = {"slow": {"settle": "1h"}, "quick": {"settle": "0.3s"}}
    project.define({"slow": reader("slow"), "quick": reader("quick", ".quick")}, datasets=datasets)
    project.up("--no-web")

    project.write("slow", "s")
    project.write("quick", "q")
    until_seen(project, "q", ".quick")
    project.until(lambda: "has to rest for 1h" in reason(project, "slow"))
    assert not seen(project)

    project.sched("notify", "slow")
    until_seen(project, "s")


@pytest.mark.parametrize("dataset", ["a/b/in/x.csv", "a/b/in/", "a/b/*/*.csv", "a/**/*.csv"])
def test_a_folder_may_come_late_be_made_again_or_be_swapped(project, dataset):
    project.define({"load": reader(dataset)})
    project.up("--no-web", env={"SCHED_SCAN_INTERVAL": "1h"})
    root, contents = project.root, map(str, range(100))

    def is_still_watched():
        for _ in range(2):
            project.write("a/b/in/x.csv", content := next(contents))
            until_seen(project, content)

    is_still_watched()
    for folder in ("a/b/in", "a/b", "a"):
        shutil.rmtree(root / folder)
        is_still_watched()
        project.write("new/a/b/in/x.csv", f"new {folder}")
        os.rename(root / folder, root / f"old-{next(contents)}")
        os.rename(root / "new" / folder, root / folder)
        until_seen(project, f"new {folder}")
        is_still_watched()


def test_a_deep_glob_takes_only_what_matches_and_follows_renamed_folders(project):
    project.define({"load": reader("raw/**/*.json"), **CLOCK})
    project.up("--no-web", env={"SCHED_SCAN_INTERVAL": "1h"})
    project.write("raw/2027/01/a.json", "a")
    until_seen(project, "a")
    project.write("raw/2027/01/notes.txt", "ignored")
    catch_up(project)
    assert seen(project) == ["a"]

    project.write("raw/.incoming/b.json", "b")
    os.rename(project.root / "raw/.incoming", project.root / "raw/2028")
    until_seen(project, "ab")
    os.rename(project.root / "raw/2027", project.root / "raw/2029")
    until_seen(project, "ba")
    project.write("raw/2029/01/a.json", "A")
    until_seen(project, "bA")


@pytest.mark.parametrize(
    ("dataset", "inside"),
    [("current", "/in/x"), ("current/", "/in"), ("current/in/x", ""), ("current/in/", "")],
    ids=["file", "folder", "above a file", "above a folder"],
)
def test_a_swapped_symlink_is_followed_to_its_new_target(project, dataset, inside):
    project.write("v1/in/x", "one")
    project.write("../v2/in/x", "two")
    point(project.root / "current", f"v1{inside}")
    project.define({"load": reader(dataset)})
    project.up("--no-web", env={"SCHED_SCAN_INTERVAL": "1h"})
    until_seen(project, "one")
    project.write("v1/in/x", "one, edited")
    until_seen(project, "one, edited")

    point(project.root / "current", f"../v2{inside}")
    until_seen(project, "two")
    project.write("../v2/in/x", "two, edited")
    until_seen(project, "two, edited")


@on_linux
def test_no_change_is_lost_when_the_kernel_drops_events(project):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("this kernel's queue takes too long to fill")
    project.write("in/a", "a")
    project.write("other/file", "old")
    project.define({"folder": reader("in/"), "file": reader("other/file", ".file")})
    up = project.up("--no-web", env={"SCHED_SCAN_INTERVAL": "1h"})
    project.until(lambda: seen(project) and seen(project, ".file"))

    up.send_signal(signal.SIGSTOP)
    os.waitpid(up.pid, os.WUNTRACED)
    for number in range(room):
        (project.root / f"in/.noise{number % 2}").write_bytes(b"x")
    project.write("in/new/b", "b")
    project.write("other/file", "new")
    up.send_signal(signal.SIGCONT)

    until_seen(project, "ab")
    until_seen(project, "new", ".file")
    project.write("in/new/b", "B")
    until_seen(project, "aB")


def test_changes_made_while_nothing_ran_make_one_run(project):
    project.write("in/a", "a")
    project.write("same", "s")
    project.define({"load": reader("in/"), "same": reader("same", ".same"), **CLOCK})
    project.sched("run")
    project.write("in/a", "A")
    project.write("in/b", "b")

    project.up("--no-web")
    until_seen(project, "Ab")
    catch_up(project)
    assert (seen(project), seen(project, ".same")) == (["a", "Ab"], ["s"])


def test_without_file_events_the_scan_finds_changes(project):
    project.define({"copy": step("in/*", "out"), "load": reader("out")})
    project.up("--no-web", env={"SCHED_WATCH": "false", "SCHED_SCAN_INTERVAL": "0.1s"})
    project.write("in/a", "a")
    until_seen(project, "a")
    project.write("in/a", "b")
    until_seen(project, "b")


def test_a_job_may_read_the_whole_workspace_and_write_into_it(project):
    project.write("a", "a")
    index = {"command": "echo $(ls) > index; cat index >> .seen", "inputs": ["./"]}
    project.define({"index": index | {"outputs": ["index"]}, **CLOCK})
    project.up("--no-web", env={"SCHED_SCAN_INTERVAL": "1h"})
    project.until(lambda: seen(project))

    project.write("sub/deep/b", "b")
    until_seen(project, "a index sub")
    catch_up(project)
    before = len(seen(project))
    project.write("sub/deep/b", "B")
    project.until(lambda: len(seen(project)) > before)
    catch_up(project)
    assert len(seen(project)) == before + 1


def test_a_job_that_writes_into_a_watched_folder_starts_its_reader_once(project):
    project.write("in/a", "a")
    project.write("source", "1")
    pieces = "for i in 1 2 3; do cat source >> in/b; sleep 0.1; done"
    writer = {"command": f": > in/b; {pieces}", "inputs": ["source"], "outputs": ["in/b"]}
    project.define({"write": writer, "load": reader("in/"), **CLOCK})
    project.up("--no-web")
    until_seen(project, "a111")
    project.write("source", "2")
    until_seen(project, "a222")
    project.write("in/a", "A")
    until_seen(project, "A222")
    catch_up(project)
    assert seen(project) == ["a111", "a222", "A222"]


def test_an_edited_output_is_read_and_a_deleted_one_is_rebuilt_only_when_needed(project):
    project.write("raw", "r")
    project.write("other", "1")
    project.define({"clean": step("raw", "mid"), "join": step("mid other", "out"), **CLOCK})
    project.up("--no-web")
    project.until_reads("out", "r1")

    project.write("mid", "edited")
    project.until_reads("out", "edited1")
    (project.root / "mid").unlink()
    catch_up(project)
    assert project.read("mid") is None

    project.write("other", "2")
    project.until_reads("out", "r2")
    assert project.ran().count("clean") == 2
