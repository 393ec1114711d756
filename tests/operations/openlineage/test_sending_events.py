"""Events for the workspace's own runs, and a receiver that is down, slow or choosy."""

import json
import sys
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import UUID

import pytest
from openlineage.client import event_v2

from scheduler.core.definitions import Connection
from scheduler.core.findings import End, Finding, SchemaField
from scheduler.core.records import Leader
from scheduler.lineage.openlineage.spec_names import spec_name
from scheduler.operations import redelivery
from scheduler.operations.lineage import findings
from scheduler.operations.openlineage import relay, sending
from scheduler.operations.steering import following, orders
from scheduler.operations.workspace import Workspace
from scheduler.store import history
from tests.project import gate

KEY = "key-of-the-receiver"


class Marquez(ThreadingHTTPServer):
    """`status_for` decides on each event. Those that it takes are kept."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.events, self.asked = [], []
        self.status_for = lambda event: 201

    def story(self):
        return [f"{event['job']['name']} {event['eventType']}" for event in self.events]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, self.headers["Authorization"]))
        if (status := self.server.status_for(event)) == 201:
            self.server.events.append(event)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def marquez(monkeypatch):
    monkeypatch.setattr(relay, "_PATIENCE_S", (60, 60))
    with Marquez() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run(receiver, marquez=None, jobs=()):
    """As `sched run` or `sched rerun` would."""
    setting = f'openlineage_url = "{marquez.url}"' if marquez else ""
    (receiver.root / ".sched/config.toml").write_text(setting)
    workspace = Workspace(receiver.root, receiver.root)
    order = (
        orders.to_rerun(workspace, jobs, (), force=False)
        if jobs
        else orders.to_run(workspace, (), ())
    )
    with following.Following(workspace, orders.place(workspace, order), slots=1) as followed:
        followed.answer()
    workspace.store.close()


def notes(receiver):
    with receiver.workspace.store.read() as connection:
        found = history.events(connection)
    return [(each.kind, each.text) for each in found if each.kind.startswith("openlineage.")]


def check_against_spec(event):
    """What the schemas require of every event and facet. The client's classes do the rest."""
    assert event["schemaURL"] == event_v2.RunEvent._get_schema()
    assert datetime.fromisoformat(event["eventTime"]).tzinfo
    assert UUID(event["run"]["runId"]).version == 7
    for part in (event["job"], *event["inputs"], *event["outputs"]):
        assert part["namespace"]
        assert part["name"]
    for part in (event["run"], event["job"], *event["inputs"], *event["outputs"]):
        for key in ("facets", "inputFacets", "outputFacets"):
            for facet in part.get(key, {}).values():
                assert facet["_producer"] == event["producer"]
                assert facet["_schemaURL"].startswith("https://openlineage.io/spec/")


@pytest.mark.both_stores
def test_a_run_is_told_with_its_data_and_its_own_events_are_not_taken_back_in(
    receiver, marquez, monkeypatch
):
    monkeypatch.setenv(sending.KEY_VARIABLE, KEY)
    (receiver.root / "raw").mkdir()
    (receiver.root / "raw/2024-03-01").write_text("abc")
    receiver.define("connection", "dw", url="postgresql://me@db/shop")
    command = 'echo rows_written=7 > "$SCHED_REPORT"'
    data = {"inputs": "raw/{date}", "outputs": "db://dw/sales/{date}", "timezone": "Asia/Seoul"}
    receiver.define("job", "load", command=command, owner="mira", **data)
    columns = [SchemaField("to", "struct"), SchemaField("to.city", "text")]
    finding = Finding("sql", "load", schemas={"db://dw/sales/{date}": columns})
    finding.link(End("dataset", "raw/{date}", "town"), End("dataset", "db://dw/sales/{date}", "to"))
    findings.record(receiver.workspace, [finding])
    run(receiver, marquez)

    assert marquez.story() == ["load START", "load COMPLETE"]
    assert set(marquez.asked) == {("/api/v1/lineage", f"Bearer {KEY}")}
    start, end = marquez.events
    for each in marquez.events:
        check_against_spec(each)
    assert start["run"]["runId"] == end["run"]["runId"]
    assert end["run"]["facets"]["nominalTime"]["nominalEndTime"] == "2024-03-02T00:00:00+09:00"
    assert end["job"]["facets"]["ownership"]["owners"] == [{"name": "mira"}]
    (read,), (written,) = end["inputs"], end["outputs"]
    assert (read["namespace"], read["name"]) == ("file", f"{receiver.root}/raw/2024-03-01")
    assert read["inputFacets"]["inputStatistics"]["size"] == 3
    assert (written["namespace"], written["name"]) == ("postgres://db:5432", "shop.public.sales")
    assert written["outputFacets"]["outputStatistics"]["rowCount"] == 7
    assert written["facets"]["version"]["datasetVersion"] == "1"
    assert written["facets"]["schema"]["fields"][0]["fields"][0]["name"] == "city"
    (source,) = written["facets"]["columnLineage"]["fields"]["to"]["inputFields"]
    assert (source["name"], source["field"]) == (read["name"], "town")

    before = receiver.workspace.store.counters().last_event
    receiver.take(start, end)
    assert receiver.workspace.store.counters().last_event == before


def test_a_failure_is_told_without_its_secrets_and_history_is_not(receiver, marquez, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    receiver.define("job", "leak", command='echo "bad $TOKEN"; exit 3', secrets=["TOKEN"])
    run(receiver, jobs=["leak"])
    run(receiver, marquez, ["leak"])
    assert marquez.story() == ["leak START", "leak FAIL"]
    assert marquez.events[1]["run"]["facets"]["errorMessage"]["message"].startswith("exit code 3")
    assert "hunter2" not in json.dumps(marquez.events)


@pytest.mark.parametrize("status", [302, 401, 503])
def test_what_a_receiver_does_not_take_waits_for_the_next_leader(receiver, marquez, status):
    for name in "ab":
        receiver.define("job", name, command="true")
    marquez.status_for = lambda event: status
    run(receiver, marquez, ["a"])
    marquez.status_for = lambda event: 201
    run(receiver, marquez, ["b"])
    assert marquez.story() == ["a START", "a COMPLETE", "b START", "b COMPLETE"]
    ((kind, text),) = notes(receiver)
    assert (kind, f"answers {status}" in text) == ("openlineage.failed", True)


def test_a_scheduler_without_the_url_keeps_what_is_unsent_and_adds_nothing(receiver, marquez):
    for name in ("before", "between", "after"):
        receiver.define("job", name, command="true")
    marquez.status_for = lambda event: 503
    run(receiver, marquez, ["before"])
    for _ in range(2):
        sending.start(receiver.workspace, Leader(1, "up", 1))
        run(receiver, jobs=["between"])
    marquez.status_for = lambda event: 201
    run(receiver, marquez, ["after"])
    assert marquez.story() == ["before START", "before COMPLETE", "after START", "after COMPLETE"]
    kinds = [kind.removeprefix("openlineage.") for kind, _ in notes(receiver)]
    assert kinds == ["failed", "stopped", "restarted"]


@pytest.mark.parametrize("status", [422, 500])
def test_an_event_that_is_never_taken_is_named_and_passed(receiver, marquez, monkeypatch, status):
    monkeypatch.setattr(redelivery, "FAILURES_BEFORE_DOUBT", 0)
    receiver.define("job", "a", command="true")
    marquez.status_for = lambda event: status if event["eventType"] == "START" else 201
    run(receiver, marquez, ["a"])
    assert marquez.story() == ["a COMPLETE"]
    (text,) = (text for kind, text in notes(receiver) if kind == "openlineage.rejected")
    assert text.startswith("run.started of run 1 is left out")


def test_a_run_that_was_taken_back_leaves_no_start(receiver, marquez):
    receiver.define("job", "a", command="true")
    run(receiver, marquez, ["a"])
    with receiver.workspace.store.write() as tx:
        tx.last_run += 1
        for kind in ("run.started", "run.deferred"):
            tx.event(kind, "", job_id=1, run_id=tx.last_run)
    run(receiver, marquez, ["a"])
    assert marquez.story() == ["a START", "a COMPLETE"] * 2


def test_a_missing_client_is_named_and_loses_nothing(receiver, marquez, monkeypatch, caplog):
    receiver.define("job", "a", command="true")
    with monkeypatch.context() as patched:
        patched.setitem(sys.modules, "scheduler.operations.openlineage.client", None)
        run(receiver, marquez, ["a"])
    assert "pip install 'sched-workflows[openlineage]'" in caplog.text
    run(receiver, marquez)
    assert marquez.story() == ["a START", "a COMPLETE"]


def test_a_receiver_that_hangs_and_stumbles_holds_up_no_job(project, marquez):
    answers, statuses = threading.Event(), iter([503])
    marquez.status_for = lambda event: answers.wait() and next(statuses, 201)
    project.write("raw", "1")
    project.define(
        {
            "copy": {"command": "cp raw out", "inputs": "raw", "outputs": "out"},
            "wait": {"command": gate("wait"), "inputs": "out"},
        }
    )
    process = project.up(env={"SCHED_OPENLINEAGE_URL": marquez.url})
    project.reach("wait")
    answers.set()
    project.until(lambda: "wait START" in marquez.story())
    project.sched("cancel", "wait")
    project.until(lambda: len(marquez.events) == 4)
    assert marquez.story() == ["copy START", "copy COMPLETE", "wait START", "wait ABORT"]
    project.until_printed(process, "openlineage.resumed")


@pytest.mark.parametrize(
    ("text", "namespace", "name"),
    [
        ("data/*.csv", "file", "/ws/data/*.csv"),
        ("s3://bucket/a/", "s3://bucket", "a"),
        ("hdfs://nn:8020/a", "hdfs://nn:8020", "/a"),
        ("kafka://orders", "kafka", "orders"),
        ("kafka://broker:9092/orders", "kafka://broker:9092", "orders"),
        ("db://lake/sales.t/2024-03-01", "hive://metastore:9083", "sales.t"),
        ("db://bq/sales.t", "bigquery", "acme.sales.t"),
        ("db://bq/t", "bigquery", "acme.raw.t"),
        ("db://plain/t", "db://plain", "t"),
    ],
)
def test_datasets_are_sent_under_the_names_of_the_spec(text, namespace, name):
    connections = {
        "lake": Connection(aliases=("hive://metastore:9083",)),
        "bq": Connection("bigquery://acme/raw"),
        "plain": Connection(),
    }
    assert spec_name(text, "/ws", connections) == (namespace, name)
