"""Who hears of what, from real runs and against receivers on loopback."""

import json
import time

import pytest
from sqlalchemy import select

from scheduler.operations import redelivery
from scheduler.operations.access import Caller
from scheduler.operations.definitions import defining
from scheduler.operations.notifications import announcing, courier, dispatch, sorting, subscribing
from scheduler.operations.workspace import Workspace
from scheduler.store import declared, history
from scheduler.store import tables as t
from tests.project import gate

CHAIN = {
    "load": {
        "command": "echo card 4111; cp good a",
        "inputs": "raw",
        "outputs": "a",
        "owner": "ops",
    },
    "sum": {"command": "cp a b", "inputs": "a", "outputs": "b", "owner": "finance"},
    "plot": {"command": "cp b c", "inputs": "b", "outputs": "c", "owner": "finance", "tags": "bi"},
}


@pytest.fixture
def workspace(project, monkeypatch):
    monkeypatch.setattr(redelivery, "BACKOFF_S", (0, 0))
    monkeypatch.setattr(courier, "_LOOK_INTERVAL_S", 0.005)
    monkeypatch.setattr(dispatch, "PATIENCE_S", 60)
    project.write("raw", "1")
    project.define(CHAIN)
    return Workspace(project.root, project.root)


def subscribe(workspace, name, **fields):
    defining.set_item(workspace, "subscription", name, fields, amends=False)


def contact(workspace, owner, url):
    defining.set_item(workspace, "owner", owner, {"contacts": url}, amends=True)


def happen(workspace, kind, *datasets, text="Something."):
    with workspace.store.write() as tx:
        declared.add_datasets(tx, datasets)
        for name in datasets:
            dataset_id = tx.connection.scalar(select(t.datasets.c.id).filter_by(name=name))
            tx.event(kind, text, dataset_id=dataset_id)


def test_a_root_failure_is_one_message_and_its_recovery_another(project, hook):
    project.write("raw", "1")
    project.define(
        CHAIN | {"load": CHAIN["load"] | {"retries": "2", "retry_delay": "0"}},
        owners={"ops": {"contacts": hook.url()}, "finance": {"contacts": hook.url("finance")}},
        subscriptions=[hook.url(), {"url": hook.url("all"), "details": "true", "on": "failed"}],
    )
    project.sched("run", code=1)
    [failure] = hook.taken["hook"]
    assert failure["text"].splitlines() == [
        "load failed",
        "exit code 1",
        "Blocked: plot and sum (finance)",
        "Owner: ops",
        "To clear it: sched rerun load",
    ]
    assert (failure["event"], failure["job"], failure["run"]) == ("failed", "load", 3)
    assert "No such file" in hook.taken["all"][0]["reason"]

    project.write("good", "1")
    project.sched("rerun", "load")
    assert hook.titles() == ["load failed", "load recovered"]
    assert hook.titles("finance") == []


@pytest.mark.both_stores
def test_a_new_subscription_starts_from_now_but_hears_of_a_recovery(project, workspace, hook):
    project.sched("run", code=1)
    subscribe(workspace, "late", url=hook.url())
    dispatch.flush(workspace)
    assert hook.titles() == []
    project.write("good", "1")
    project.sched("run")
    assert hook.titles() == ["load recovered"]


def test_a_clock_that_was_a_year_ahead_holds_up_and_loses_no_message(workspace, hook):
    year_ahead = time.time() + 365 * 86400
    workspace.store.clock = lambda: year_ahead
    subscribe(workspace, "ops", url=hook.url())
    sorting.sort(workspace)
    workspace.store.clock = time.time
    happen(workspace, "dataset.late", "b")
    sorting.sort(workspace)
    with workspace.store.write() as tx:
        tx.connection.execute(t.mailboxes.update().values(retry_at=year_ahead))
    dispatch.flush(workspace)
    assert hook.titles() == ["b is late"]


def test_an_owner_hears_nothing_from_before_their_first_contact(workspace, hook):
    defining.set_item(workspace, "owner", "finance", {}, amends=True)
    happen(workspace, "dataset.late", "b")
    contact(workspace, "finance", hook.url())
    happen(workspace, "dataset.late", "c")
    dispatch.flush(workspace)
    assert hook.titles() == ["c is late"]


def test_a_source_that_fails_several_checks_is_one_hold_and_one_message(project, hook):
    project.write("raw", "1")
    project.write("good", "1")
    checks = {"raw": ["shell: exit 1", "shell: exit 2"]}
    project.define(CHAIN, checks=checks, owners={"ops": {"contacts": hook.url()}})
    assert project.sched("run", code=1).stdout.count("Held by") == 1
    assert "exited with 1 (and 1 more check)" in project.sched("show", "raw").stdout
    [failure] = hook.taken["hook"]
    assert failure["text"].splitlines()[3:] == [
        "Blocked: load (ops); plot and sum (finance)",
        "To clear it: sched accept raw",
    ]
    project.sched("accept", "raw")
    assert hook.titles() == ["raw failed a check", "raw was accepted"]


def test_a_last_log_line_cannot_pass_for_a_retry(project, hook):
    job = {"command": "echo 'refused; again in 5s'; exit 1", "outputs": "a"}
    project.define({"load": job}, subscriptions=[hook.url()])
    project.sched("run", code=1)
    assert hook.titles() == ["load failed"]


@pytest.mark.both_stores
def test_owners_downstream_hear_once_of_what_spreads(workspace, hook):
    for owner in ("ops", "finance"):
        contact(workspace, owner, hook.url(owner))
    subscribe(workspace, "same", url=hook.url("finance"), on="incident")
    for kind in ("incident.opened", "schema.changed", "schema.broken", "dataset.late"):
        happen(workspace, kind, "a")
    made = announcing.announce(workspace, "raw", "Cents, from Monday.")
    happen(workspace, "incident.opened", "c")
    assert not dispatch.flush(workspace)
    assert made.told == ["finance", "ops"]
    assert [(m["event"], m["dataset"]) for m in hook.taken["finance"]] == [
        *[("incident", "a"), ("schema-broken", "a"), ("announcement", "raw"), ("incident", "c")]
    ]
    assert [m["event"] for m in hook.taken["ops"]] == [
        *("incident", "schema-broken", "late", "announcement")
    ]
    assert [a.text for a in announcing.about(workspace, "c", None)] == ["Cents, from Monday."]


def test_filters_choose_by_job_dataset_owner_and_tag(workspace, hook):
    filters = {"jobs": "load", "datasets": "b", "owners": "finance", "tags": "bi"}
    for field, value in filters.items():
        subscribe(workspace, field, url=hook.url(field), **{field: value})
    happen(workspace, "dataset.late", "a", "b", "c")
    dispatch.flush(workspace)
    heard = {field: [m["dataset"] for m in hook.taken[field]] for field in filters}
    assert heard == {"jobs": ["a"], "datasets": ["b"], "owners": ["b", "c"], "tags": ["c"]}


def test_a_flood_is_one_digest(workspace, hook):
    subscribe(workspace, "schemas", url=hook.url(), on="Schema changed")
    happen(workspace, "schema.changed", *(f"kafka://t{n}" for n in range(500)))
    dispatch.flush(workspace)
    [digest] = hook.taken["hook"]
    assert (digest["title"], len(digest["items"])) == ("500 schema changes", 500)
    assert digest["text"].endswith("And 490 more.")


def test_a_message_that_a_receiver_never_takes_does_not_stop_the_others(workspace, hook):
    subscribe(workspace, "picky", url=hook.url())
    hook.status["hook"] = lambda message: 400 if message["dataset"] == "a" else 200
    happen(workspace, "dataset.late", "a", "b", "c")
    assert not dispatch.flush(workspace)
    assert hook.titles() == ["b is late", "c is late"]
    with workspace.store.read() as connection:
        assert len(history.events(connection, kinds=["notification.rejected"])) == 1


@pytest.mark.both_stores
def test_messages_wait_for_a_dead_receiver_and_follow_it_to_a_new_url(workspace, hook, monkeypatch):
    monkeypatch.setattr(redelivery, "BACKOFF_S", (600, 600))
    subscribe(workspace, "ops", url=hook.url("t0ken"))
    hook.status["t0ken"] = 503
    happen(workspace, "dataset.late", "a", "b")
    assert dispatch.flush(workspace)
    [ops] = subscribing.listing(workspace)
    assert (ops.state, ops.waiting, ops.error) == ("failed", 2, "it answered 503")
    assert ops.url == hook.url("***")

    subscribe(workspace, "ops", url=hook.url())
    assert not dispatch.flush(workspace)
    assert hook.titles() == ["a is late", "b is late"]


def test_a_command_gets_the_event_as_data(project, workspace):
    keep = 'cat > got.json; printf %s "$SCHED_EVENT $SCHED_EVENT_TEXT" > got.txt'
    subscribe(workspace, "script", command=keep)
    announcing.announce(workspace, "c", "$(touch oops) `touch oops`")
    dispatch.flush(workspace)
    assert json.loads(project.read("got.json"))["reason"] == "$(touch oops) `touch oops`"
    assert project.read("got.txt").startswith("announcement c has an announcement")
    assert project.read("oops") is None

    subscribe(workspace, "script", command=gate("never"), timeout="50ms")
    assert subscribing.try_out(workspace, "script")[0].error == "its command was stopped after 50ms"


@pytest.mark.both_stores
def test_a_view_is_recorded_once_and_only_where_it_is_wanted(project, workspace, hook):
    ann = workspace.used_by(Caller("ann", "viewer"))
    announcing.note_view(ann, "a")
    subscribe(workspace, "curious", url=hook.url(), on="dataset.viewed", datasets="a")
    for name in ("a", "a", "b"):
        announcing.note_view(ann, name)
    project.sched("show", "a")
    assert hook.titles() == ["a was viewed, by ann", f"a was viewed, by {workspace.author}"]
    with workspace.store.read() as connection:
        assert len(history.events(connection, kinds=["dataset.viewed"])) == 2


def test_a_scheduler_delivers_past_a_hanging_receiver_and_across_a_kill(project, hook, monkeypatch):
    crashing = f"[ $SCHED_ATTEMPT -gt 3 ] || exit 1; echo $HOOK > seen; {gate('steady')}"
    project.write("raw", "1")
    project.define(
        {
            "stream": {"command": crashing, "streaming": "true", "retry_delay": "0"},
            "slow": {"command": gate("slow"), "inputs": "raw"},
        },
        subscriptions={"a": hook.url("hanging"), "b": "${HOOK}", "c": hook.url("dead")},
    )
    project.env["HOOK"] = hook.url()
    hook.status["dead"], release = 500, hook.hang("hanging")
    scheduler = project.up()
    project.reach("slow")
    project.sched("cancel", "slow")
    project.reach("steady")
    project.until(lambda: hook.titles() and hook.tries.get("dead") and hook.tries.get("hanging"))
    assert project.read("seen") == "\n"

    couriers = [p for p in project.children_of(scheduler) if "courier" in " ".join(p.cmdline())]
    for process in (scheduler, *couriers):
        process.kill()
    scheduler.wait()
    hook.status.clear()
    release.set()
    monkeypatch.setenv("HOOK", hook.url())
    monkeypatch.setattr(sorting, "STEADY_S", 0)
    workspace = Workspace(project.root, project.root)
    project.until(lambda: not dispatch.flush(workspace))
    for path in ("hook", "hanging", "dead"):
        assert list(dict.fromkeys(hook.titles(path))) == ["stream failed", "stream recovered"]
    assert len(hook.titles("dead")) == 2
