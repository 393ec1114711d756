"""What the command line does, done through the API."""

import json
import re
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families

from scheduler import __version__
from tests.engine.stage import step
from tests.project import gate
from tests.served import Served
from tests.servers import NOWHERE

JOBS = """
jobs:
  clean: {command: cp .fixed clean, inputs: raw, outputs: clean, owner: "${{ team }}"}
  sum: {command: cp clean sum, inputs: clean, outputs: sum, owner: finance}
"""


@pytest.fixture
def served(project):
    project.define({})
    return Served(project)


def verdict_of(served, request):
    def answered():
        progress = served.get(f"requests/{request}")
        return progress["verdict"] != "open" and progress

    return served.project.until(answered)


@pytest.mark.both_stores
def test_a_pipeline_is_applied_breaks_and_recovers(served):
    project = served.project
    project.write("raw", "1")
    sent = {"files": {"jobs.yaml": JOBS}, "vars": {"team": "billing"}}
    assert [c["action"] for c in served.post("apply", **sent, dry_run=True)] == ["added"] * 2
    assert served.get("jobs") == []
    served.post("apply", **sent)
    served.until_states(clean="failed", sum="blocked")
    for command in ("status", "jobs", "runs", "lineage"):
        assert served.get(command) == project.json(command)
    (failure,) = served.get("failures")
    assert (failure["owner"], failure["blocks"]) == ("billing", {"finance": ["sum"]})

    project.write(".fixed", "")
    steps = served.post("rerun", job="clean", dry_run=True)["steps"]
    assert [each["job"] for each in steps] == ["clean", "sum"]
    progress = verdict_of(served, served.post("rerun", role="operator", job="clean")["request"])
    assert progress["summary"] == "sched rerun clean by test-operator"
    assert progress["verdict"] == "done"
    ran = [(j["name"], j["after"], [t["state"] for t in j["tasks"]]) for j in progress["jobs"]]
    assert ran == [("clean", [], ["succeeded"]), ("sum", ["clean"], ["succeeded"])]
    assert served.post("rerun", failed=True)["request"] is None

    scraped = text_string_to_metric_families(served.send("GET", "/metrics").content.decode())
    samples = {(s.name, *s.labels.values()): s.value for each in scraped for s in each.samples}
    assert samples["sched_runs_total", "failed"] == 1
    assert samples["sched_runs_total", "succeeded"] == samples["sched_jobs", "ok"] == 2
    assert samples["sched_job_last_success_timestamp_seconds", "sum"] > 0

    only_one = {"jobs.yaml": JOBS.rpartition("  sum")[0]}
    pruned = served.post("apply", files=only_one, vars=sent["vars"], prune=["jobs.yaml"])
    assert [each["action"] for each in pruned] == ["unchanged", "removed"]


def test_definitions_are_made_changed_and_removed(served):
    def change(method, path, **body):
        reply = served.send(method, path, body or None)
        assert reply.status == 200, reply.content
        return reply.json[0]

    change("PUT", "pool", name="db", slots=2)
    change("PUT", "connection", name="dw", url="postgresql://etl:hunter2@db.invalid/dw")
    job = {"command": ["echo", "a b"], "outputs": ["out"], "retries": 2, "pool": "db"}
    assert change("PUT", "job", name="eu/a", **job)["action"] == "added"
    amended = change("PATCH", "job", name="eu/a", retries=None, timeout="90s")["differences"]
    assert [(each["field"], each["after"]) for each in amended] == [
        ("retries", 0),
        ("timeout", "1m30s"),
    ]
    change("PATCH", "dataset", name="out", owner="finance")
    served.post("describe", role="operator", job="eu/a", description="Says hello.")
    served.post("describe", role="operator", dataset="out", description="A greeting.")
    served.post("describe", role="operator", status=404, dataset="new.csv", description="No.")
    served.post("rename", job="eu/a", to="eu/b")
    assert served.get("export") == served.project.json("export")
    assert served.get("export")["jobs"]["eu/b"]["description"] == "Says hello."
    assert "hunter2" not in json.dumps([served.get("export"), served.get("connections")])
    assert change("DELETE", "job?name=eu/b")["action"] == "removed"

    imported = served.post("import/crontab", text="0 2 * * * ./backup.sh\n")
    assert served.states() == {imported["jobs"][0]["name"]: "paused"}
    download = {"template": "http-download", "set": {"url": f"http://{NOWHERE}/a"}}
    change("PUT", "job", name="fetch", outputs=["a"], **download)
    assert (served.project.root / "jobs").is_dir()


def test_an_imports_notes_and_problems_name_fields_unless_a_command_asks(served):
    served.send("PUT", "/api/v1/connection", {"name": "dw", "dialect": "postgres"})
    history = "query,time\nINSERT INTO b SELECT * FROM a,\nSELECT 1,--dialect\n"
    sent = {"files": {"--dialect.csv": history}, "connection": "dw"}
    report = served.post("import/queries", **sent)
    assert report["notes"][0].endswith('name that with "columns.user".')
    for problem in (report["problems"][0], report["problem_groups"][0]["first"]):
        assert problem["file"] == "--dialect.csv"
        assert problem["error"].startswith('"--dialect"')
        assert problem["error"].endswith('with "columns.time".')

    as_command = {"Sched-Version": __version__}
    report = served.send("POST", "/api/v1/import/queries", sent, **as_command).json
    assert report["notes"][0].endswith("name that with --user-column.")


def test_variables_in_json_are_filled_in_as_json_spells_them(served):
    file = "jobs: {a: {command: 'echo ${{ n }} ${{ dry }}'}}"
    served.post("apply", files={"a.yaml": file}, vars={"n": 0, "dry": True})
    assert served.get("job", name="a")["command"] == "echo 0 true"


def test_runs_are_started_stopped_accepted_and_backfilled(served):
    project = served.project
    daily = {"command": 'echo "$SCHED_DATE" > "$SCHED_OUTPUT"', "outputs": "days/{date}"}
    slow = {"command": f"echo 1 > out; {gate('g')}", "inputs": "kafka://in", "outputs": "out"}
    project.define({"slow": slow, "next": step("out", "end"), "daily": daily})

    assert served.post("pause", job="slow")["changed"] == ["slow"]
    assert served.post("notify", role="reporter", dataset="kafka://in")["changed"] == ["kafka://in"]
    assert served.post("resume", all=True)["changed"] == ["slow"]
    project.reach("g")
    assert served.post("runs/1/cancel")["changed"] == ["slow"]
    served.until_states(slow="failed", next="blocked")
    served.post("accept", job="slow")
    served.until_states(slow="ok", next="ok")
    assert "run.accepted" in [event["kind"] for event in served.get("events", job="slow")]

    request = served.post("backfill", job="daily", from_="2027-01-01", to="2027-01-05")["request"]
    assert len(verdict_of(served, request)["jobs"][0]["tasks"]) == 5
    assert served.get("status") == project.json("status")
    assert served.send("POST", "down").status == 204
    assert served.process.wait() == 0


def test_lists_come_in_pages_that_miss_and_repeat_nothing(project):
    project.write("raw", "1")
    project.define({f"job{n}": step("raw", f"out{n}") for n in range(5)})
    project.sched("run")
    served = Served(project)

    def pages(path):
        reply = served.send("GET", path)
        following = re.fullmatch(r'<(.*)>; rel="next"', reply.headers.get("Link", ""))
        return [reply.json, *(pages(following[1]) if following else [])]

    for path in ("runs", "status", "jobs"):
        found = pages(f"{path}?limit=2")
        assert list(map(len, found)) == [2, 2, 1]
        assert [item for page in found for item in page] == served.get(path)
    every = served.get("events")
    assert [event for page in reversed(pages("events?limit=4")) for event in page] == every
    assert [event for page in pages("events?limit=4&after=0") for event in page] == every


def test_a_bad_request_is_told_its_cause(served):
    served.send("PUT", "job", {"name": "payments", "command": "true"})
    served.send("PUT", "job", {"name": "hourly", "command": "true", "outputs": ["h/{hour}"]})
    for method, path, body, status, cause in [
        ("GET", "runs?limt=1", None, 400, 'Did you mean "limit"?'),
        ("GET", "runs?limit=many", None, 400, "limit: Expected `int`"),
        ("GET", "runs?limit=1&limit=2", None, 400, "more than once"),
        ("GET", "runs?state=broken", None, 400, "state[0]: Invalid enum value"),
        ("GET", "runs/99", None, 404, "no run 99"),
        ("GET", "runs/" + "9" * 30, None, 400, "run: Expected"),
        ("GET", "why", None, 400, "missing required field `job`"),
        ("GET", "why?job=paymnets", None, 404, 'Did you mean "payments"?'),
        ("GET", "cron?expression=@daily&from=0001-01-01T00:00:00Z", None, 400, "year 1 is out"),
        ("GET", "rerun", None, 405, "Use POST"),
        ("GET", "stauts", None, 404, 'Did you mean "/api/v1/status"?'),
        ("POST", "rerun?job=payments", None, 400, "Put it in the JSON body"),
        ("POST", "rerun", {}, 400, "say what to rerun"),
        ("POST", "rerun", [], 400, "Expected `object`"),
        ("POST", "rerun", b"job=payments", 400, "not JSON"),
        ("POST", "rerun", b'{"job": "\xff"}', 400, "not JSON"),
        ("POST", "rerun", b"[" * 100_000, 400, "nests too deeply"),
        ("POST", "rerun", b" " * 2**21, 413, "over 1.0 MB"),
        ("POST", "run", {"job": []}, 400, "job: Expected `array` of length >= 1"),
        ("POST", "rerun?" + "://:" * 50_000, None, 400, "is in the query"),
        (
            "GET",
            "why?job=hourly" + "&partition=2000-01-01..2026-01-01" * 900,
            None,
            400,
            "over 5,000",
        ),
        ("POST", "pause", {}, 400, 'a filter such as "owner", or "all".'),
        ("POST", "prune", {"keep_logs": "--dry-run"}, 400, '"keep_logs": "--dry-run" is not'),
        ("GET", "why?job=payments&partition=2027-01-04", None, 400, 'Drop "partition".'),
        ("GET", "job/schedule?name=payments", None, 400, "`sched set payments --cron EXPR`"),
        ("POST", "apply", {"files": {"a.yaml": "jobs: [1"}}, 400, "a.yaml:2: this is not valid"),
        ("PUT", "job", {"name": "a", "command": "true", "cron": "61 * * * *"}, 400, "cron"),
    ]:
        reply = served.send(method, path, body)
        assert (reply.status, cause in reply.json["error"]) == (status, True), (path, reply.json)


def test_the_stream_tells_of_runs_and_states_until_its_token_is_revoked(project):
    project.define({"copy": step("raw", "out", "echo private; exit 1")})
    served = Served(project)
    with closing(HTTPConnection("127.0.0.1", served.port, timeout=60)) as connection:
        bearer = {"Authorization": f"Bearer {served.token('viewer')}"}
        connection.request("GET", "/api/v1/events/stream", headers=bearer)
        response = connection.getresponse()
        heard = []

        def until(*texts):
            while not all(text in "".join(heard) for text in texts):
                heard.append(response.readline().decode())
                assert heard[-1]

        until('"state":"waiting"')
        project.write("raw", "1")
        until('"kind":"run.failed"', '"counts":{"failed":1}')
        assert "private" not in "".join(heard)
        served.send("DELETE", "tokens?name=test-viewer")
        served.post("pause", job="copy")
        assert b"job.paused" not in response.read()


def test_one_caller_cannot_take_every_stream(served):
    def follow(role):
        connection = streams.enter_context(closing(HTTPConnection("127.0.0.1", served.port, 60)))
        bearer = {"Authorization": f"Bearer {served.token(role)}"}
        connection.request("GET", "/api/v1/events/stream", headers=bearer)
        return streams.enter_context(connection.getresponse()).status

    with ExitStack() as streams:
        assert [follow("viewer") for _ in range(25)] == [200] * 24 + [429]
        assert [follow("operator") for _ in range(24)] == [200] * 24
        assert [follow("admin") for _ in range(17)] == [200] * 16 + [503]
    with ExitStack() as streams:
        served.project.until(lambda: follow("viewer") == 200)


def test_a_server_that_dies_is_started_again(served):
    (server,) = (
        child
        for child in served.project.children_of(served.process)
        if "scheduler.server" in child.cmdline()
    )
    server.kill()
    served.project.until_gone(server)
    assert served.get("scheduler")["state"] == "up"
