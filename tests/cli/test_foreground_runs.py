COPY = 'cat "$SCHED_INPUT" > "$SCHED_OUTPUT"'
BROKEN = "echo half > out/clean.csv; echo 'no such column' >&2; exit 3\n"


def ran(project, *args, **how):
    """The jobs that one command ran, from what it printed."""
    lines = project.sched(*args, **how).stdout.splitlines()
    return [line.split()[1] for line in lines if line.startswith(("succeeded", "failed"))]


def planned(project, *args):
    return {step["job"]: step["action"] for step in project.json(*args, "--dry-run")}


def test_only_what_a_change_reaches_is_run(chain):
    assert planned(chain, "run") == {"clean": "runs", "eu/sum": "runs", "report": "runs"}
    assert ran(chain, "run", "eu/sum") == ["clean", "eu/sum"]
    assert ran(chain, "run") == ["report"]
    chain.write("raw.csv", "a\nb\n")
    assert ran(chain, "run") == ["clean"]
    (chain.root / "raw.csv").touch()
    assert "Everything is up to date" in chain.sched("run").stdout
    (chain.root / "out/sum.csv").unlink()
    assert ran(chain, "run") == ["eu/sum"]


def test_a_failure_says_whom_it_blocks_and_one_rerun_recovers(chain):
    working = chain.read("clean.sh")
    chain.write("clean.sh", BROKEN)
    printed = chain.sched("run", code=1).stdout
    for part in ("| no such column", "eu/sum (owner finance)", "Recover with: sched rerun clean"):
        assert part in printed
    assert "It blocks 2 jobs" in chain.sched("status").stdout
    assert chain.sched("why", "report").stdout.startswith("report is blocked by clean, which")
    (why,) = chain.json("why", "report")
    assert (why["state"], why["remedy"]) == ("blocked", "sched rerun clean")
    assert chain.json("rerun", "clean", code=1)["failures"][0]["job"] == "clean"
    chain.write("clean.sh", working)
    assert ran(chain, "rerun", "--failed") == ["clean", "eu/sum", "report"]
    assert chain.read("out/report.csv") == "a\nb\n"
    assert "Nothing has failed" in chain.sched("rerun", "--failed").stdout


def test_accepting_a_failure_lets_its_readers_go_on(chain):
    assert "has not failed" in chain.sched("accept", "clean", code=2).stderr
    chain.write("clean.sh", BROKEN)
    chain.sched("run", code=1)
    chain.sched("accept", "clean")
    assert ran(chain, "run") == ["eu/sum", "report"]
    assert chain.read("out/report.csv") == "half\n"


def test_a_rerun_stops_where_nothing_changed_unless_forced(chain):
    chain.sched("run")
    assert ran(chain, "rerun", "clean") == ["clean"]
    assert chain.json("rerun", "clean", "--force", "--no-wait")["request"]
    assert chain.states()["clean"] == "queued"
    chain.sched("run")
    assert chain.ran()[4:] == ["clean", "eu/sum", "report"]


def test_changed_code_outdates_a_job_and_a_new_owner_does_not(chain):
    chain.sched("run")
    chain.write("clean.sh", "sort -r raw.csv > out/clean.csv\n")
    chain.sched("set", "report", "--owner", "ceo")
    assert chain.states() == {"clean": "outdated", "eu/sum": "ok", "report": "ok"}
    assert ran(chain, "run") == ["clean", "eu/sum", "report"]


def test_a_paused_job_loses_no_change(chain):
    assert chain.json("pause", "--namespace", "eu") == {"paused": ["eu/sum"]}
    assert ran(chain, "run") == ["clean"]
    assert "sched resume eu/sum" in chain.sched("rerun", "eu/sum", code=2).stderr
    assert chain.json("resume", "--all") == {"resumed": ["eu/sum"]}
    assert ran(chain, "run") == ["eu/sum", "report"]


def test_a_rerun_lists_what_it_may_not_start(project):
    project.define(
        {
            "load": {"command": "echo $SCHED_RUN_ID > data", "outputs": "data"},
            "mail": {"command": ":", "inputs": "data", "no_replay": True},
            "audit": {"command": ":", "inputs": "data", "when": "manual"},
            "later": {"command": ":", "inputs": "data", "paused": True},
        }
    )
    assert ran(project, "run") == ["load", "mail"]
    skipped = dict.fromkeys(["mail", "audit", "later"], "skipped")
    assert planned(project, "rerun", "load") == {"load": "runs", **skipped}
    answer = project.json("rerun", "load")
    assert len(answer["runs"]) == 1
    assert {left["job"] for left in answer["left"] if left["skipped"]} == set(skipped)
    assert ran(project, "run", "audit") == ["audit"]


def test_each_job_waits_for_the_changes_that_it_asked_for(project):
    for path in ("a", "b", "done"):
        project.write(path, "1")
    project.define(
        {
            "all": {"command": ":", "inputs": ["a", "b"], "when": "all"},
            "uses": {"command": ":", "inputs": "b", "uses": "a"},
            "old": {"command": COPY, "inputs": "a", "outputs": "done", "baseline": True},
            "topic": {"command": ":", "inputs": "kafka://orders"},
        }
    )
    assert sorted(ran(project, "run")) == ["all", "uses"]
    project.write("a", "2")
    assert ran(project, "run") == ["old"]
    project.write("b", "2")
    assert project.json("notify", "kafka://orders") == {"changed": ["kafka://orders"]}
    assert sorted(ran(project, "run")) == ["all", "topic", "uses"]


def test_a_command_is_told_its_files_and_reports_its_figures(project):
    script = """
        echo "$SCHED_JOB $SCHED_RUN_ID $SCHED_ATTEMPT $GREETING" > "$SCHED_OUTPUT"
        cat "$SCHED_INPUT_LIST" > all; cat "$SCHED_CHANGED_LIST" > changed
        echo rows_written=7 > "$SCHED_REPORT"
    """
    job = {"command": script, "inputs": "raw/*.csv", "outputs": "new/out", "env": "GREETING=hi"}
    project.define({"a": job})
    project.write("raw/1.csv", "one")
    project.sched("run")
    project.write("raw/2.csv", "two")
    project.sched("run")
    one, two = (f"{project.root}/raw/{number}.csv\n" for number in (1, 2))
    assert [project.read(path) for path in ("all", "changed")] == [one + two, two]
    assert project.read("new/out") == "a 2 1 hi\n"
    figures = project.json("runs")[0]["figures"]
    assert (figures["rows_written"], figures["bytes_read"], figures["bytes_written"]) == (7, 6, 9)
    assert {"duration_s", "cpu_s", "peak_memory_bytes"} <= figures.keys()


def test_odd_file_names_stay_text(project):
    odd = "$(touch ran) `touch ran`; 'x\" [1]?.csv"
    project.write(odd, "kept")
    project.write("raw/plain", "")
    project.define({"a": {"command": COPY, "inputs": [odd, "raw/"], "outputs": f"out/{odd}"}})
    project.sched("run")
    for leaf in ("\x1b[2J", "two\nlines", "{date}*", "\udcff"):
        project.write(f"raw/{leaf}", "x")
    project.sched("run")
    assert (project.read(f"out/{odd}"), project.read("ran")) == ("kept", None)
    (folder,) = project.json("diff", "1", "2")["inputs"]
    assert set(folder["files"]) == {r"\x1b[2J", r"two\nlines", "{date}*", r"\udcff"}
