"""The templates that run a user's shell script, Python function or consumer."""

import json

from tests.templates.starting import failure_of, figures_of, register


def test_a_shell_script_that_fails_publishes_nothing(project):
    project.write("a.txt", "one\n")
    register(project, "copy", "shell", "-i", "a.txt", "-o", "b.txt")
    project.sched("run")
    assert project.read("b.txt") == "one\n"
    project.write("jobs/copy.sh", 'echo half > "$SCHED_OUTPUT"; false; true')
    assert project.states() == {"copy": "outdated"}
    project.sched("run", code=1)
    assert project.read("b.txt") == "one\n"


def test_a_python_job_below_the_root_runs_and_reports_its_rows(project):
    project.sched("init")
    project.write("team/a.txt", "one\ntwo\n")
    register(project, "json", "python", "-i", "a.txt", "-o", "b.txt", cwd="team")
    project.sched("run")
    assert project.read("team/b.txt") == "one\ntwo\n"
    assert figures_of(project, "json")["rows_written"] == 2
    project.write("team/jobs/json.py", "import json; json.dumps")
    assert "does not define `run`" in failure_of(project, "json")


def test_a_python_function_is_given_its_partition(project):
    project.write("raw/eu/2027-01-01.txt", "")
    project.write(
        "keys.py",
        "import json\ndef run(inputs, outputs, keys): json.dump(keys, open(outputs[0], 'w'))",
    )
    flags = ("-i", "raw/{region}/{date}.txt", "-o", "out/{region}/{date}.json")
    register(project, "keys", "python", *flags, script="keys.py")
    project.sched("run")
    keys = json.loads(project.read("out/eu/2027-01-01.json"))
    assert keys == {"region": "eu", "date": "2027-01-01"}


def test_a_consumer_feeds_its_readers_and_resumes_where_it_committed(project):
    def seen():
        return [json.loads(line)["line"] for line in (project.read("all.txt") or "").splitlines()]

    project.write("orders.log", "a\nb\n")
    register(project, "orders", "stream-consumer", "-o", "raw/", source="orders.log", batch_rows=1)
    gather = 'cat raw/*.jsonl > "$SCHED_OUTPUT"'
    project.sched("register", "all", "-i", "raw/", "-o", "all.txt", "--atomic", "--", gather)
    project.up()
    project.until(lambda: seen() == ["a", "b"] and project.read("jobs/.orders.offset"))
    project.sched("cancel", "orders")
    project.write("orders.log", "a\nb\nc\n")
    project.until(lambda: "c" in seen())
    assert seen() == ["a", "b", "c"]
