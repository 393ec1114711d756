"""Streams, secrets, atomic outputs and capped logs, from the command line down."""

from tests.engine.stage import CLOCK, catch_up, reader, seen, step, until_seen
from tests.project import gate


def test_a_stream_publishes_by_notifying_restarts_and_stops_when_paused(project):
    command = f"echo -n x >> feed; {gate('a')}; sched notify feed kafka://orders; {gate('b')}"
    stream = {"command": command, "outputs": ["feed", "kafka://orders"], "streaming": True}
    topic = {"command": "echo $SCHED_INPUT >> .topic", "inputs": ["kafka://orders"]}
    jobs = {"stream": stream | {"retry_delay": "0s"}, "file": reader("feed"), "topic": topic}
    project.define(jobs | CLOCK)
    project.up("--no-web", "-j", "1")
    project.reach("a")
    catch_up(project)
    assert not seen(project)

    project.open("a")
    until_seen(project, "x")
    until_seen(project, "kafka://orders", ".topic")
    first = project.reach("b")
    (project.root / ".b.reached").unlink()
    first.kill()
    until_seen(project, "xx")

    second = project.reach("b")
    project.sched("pause", "stream")
    project.until_gone(second)


def test_a_secret_reaches_only_its_job_and_is_written_nowhere(project):
    project.write("raw", "1")
    leaky = 'echo -n "$TOKEN" > .got; echo "key=$TOKEN" | tee "$SCHED_REPORT"; exit 1'
    other = {"command": "echo ${TOKEN-unset} > .seen", "inputs": ["raw"]}
    project.define({"leaky": step("raw", "out", leaky, secrets=["TOKEN"]), "other": other})
    up = project.up("--no-web", env={"TOKEN": "hunter2-hunter2"})
    project.until_printed(up, "run.failed leaky")
    until_seen(project, "unset")

    assert project.read(".got") == "hunter2-hunter2"
    assert project.sched("logs", "leaky").stdout == "key=***\n"
    assert "hunter2" not in project.output_of(up)
    project.sched("down")
    for path in (project.root / ".sched").rglob("*"):
        assert not path.is_file() or b"hunter2" not in path.read_bytes()
    assert "TOKEN is not set" in project.sched("rerun", "leaky", code=1).stdout


def test_an_atomic_writer_neither_waits_for_readers_nor_publishes_a_failure(project):
    project.write("raw", "1")
    write = step("raw", "out", 'echo half > "$SCHED_OUTPUT"; grep -qv bad raw', atomic=True)
    project.define({"write": write, "read": {"command": gate("g"), "inputs": ["out"]}})
    up = project.up("--no-web")
    project.reach("g")
    project.write("raw", "2")
    project.until_reads("out", "2")

    project.write("raw", "bad")
    project.until_printed(up, "run.failed write")
    assert project.read("out") == "2"
    assert not list(project.root.glob(".sched-run-*"))


def test_a_long_log_keeps_its_head_and_its_tail(project):
    project.define({"chatty": {"command": "seq 200000"}})
    project.sched("run", env={"SCHED_LOG_LIMIT": "16KB"})
    log = project.sched("logs", "chatty").stdout
    assert log.startswith("1\n2\n")
    assert log.endswith("\n200000\n")
    assert len(log) < 17_000
