import os
import shutil
import subprocess

import pytest

from tests.project import SCHED


def test_paths_and_commands_belong_to_the_folder_they_were_typed_in(project):
    project.sched("init")
    project.write("etl/in.txt", "x")
    project.sched(
        "register", "a", "-i", "in.txt", "-o", "../out", "--", "cp in.txt ../out", cwd="etl"
    )
    project.sched("run")
    assert project.read("out") == "x"
    assert project.json("show", "in.txt", cwd="etl")["name"] == "etl/in.txt"


def test_a_workspace_can_be_named_from_outside(chain):
    assert len(chain.json("-C", "project", "jobs", cwd="..")) == 3
    assert len(chain.json("jobs", cwd="..", env={"SCHED_WORKSPACE": "project"})) == 3
    assert len(chain.json("-C", ".", "jobs", env={"SCHED_WORKSPACE": "nowhere"})) == 3
    assert "no folder" in chain.sched("-C", "misspelt", "pause", "--all", code=2).stderr


def test_a_moved_workspace_is_up_to_date_and_works_in_its_new_place(chain):
    chain.sched("run")
    moved = chain.root.rename(chain.root.with_name("moved {here} *"))
    assert chain.json("run", cwd=moved)["runs"] == []
    (moved / "raw.csv").write_text("new\n")
    chain.sched("run", cwd=moved)
    assert (moved / "out/report.csv").read_text() == "new\n"
    assert not chain.root.exists()


@pytest.mark.sqlite_only
def test_a_flag_beats_the_environment_which_beats_the_settings_file(project):
    slots = 'sched why b --json > "$SCHED_OUTPUT"'
    project.define(
        {"a": {"command": slots, "outputs": "why", "priority": 1}, "b": {"command": ":"}}
    )
    project.write(".sched/config.toml", "slots = 1")

    def b_had_to_wait(*flags, **env):
        project.sched("rerun", "a", "b", *flags, env=env)
        return "1 slot" in project.read("why")

    assert b_had_to_wait()
    assert not b_had_to_wait(SCHED_SLOTS="2")
    assert b_had_to_wait("-j", "1", SCHED_SLOTS="2")


@pytest.mark.sqlite_only
def test_what_may_not_be_written_is_refused_by_its_path(chain):
    # Root may write anywhere, until it gives that right up.
    humbly = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if humbly and (not shutil.which("setpriv") or subprocess.call([*humbly, "true"])):
        pytest.skip("root cannot give up its rights here")

    def refusal(*args):
        argv = [*humbly, SCHED, *args]
        done = subprocess.run(argv, cwd=chain.root, env=chain.env, capture_output=True, text=True)
        assert done.returncode == 2, done.stderr
        return done.stderr

    (chain.root / "shut").mkdir(mode=0o555)
    assert "shut: cannot make a workspace: Permission denied" in refusal("-C", "shut", "init")
    (chain.root / ".sched/sched.db").chmod(0o444)
    assert "sched.db: attempt to write a readonly database. Check" in refusal("run")
    assert chain.read("out/clean.csv") is None


def test_a_locale_that_cannot_spell_a_name_is_explained(project):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    project.sched("init")
    assert "UTF-8" in project.sched("runs", "결제", env=ascii_only, code=2).stderr


def test_many_commands_at_once_all_get_their_turn(project):
    def at_once(commands):
        for process in [project.spawn(*command) for command in commands]:
            assert process.wait() == 0, project.output_of(process)

    names = [f"j{number}" for number in range(8)]
    at_once(("register", name, "-o", name, "--", f"echo ran >> {name}") for name in names)
    others = [("status",), ("set", "j0", "--tag", "x"), ("notify", "j1"), ("pool", "set", "p", 1)]
    at_once([("run",), *others, ("run",), ("run", "j7"), ("events",)])
    assert [project.read(name) for name in names] == ["ran\n"] * 8
