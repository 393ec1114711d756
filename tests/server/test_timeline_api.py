"""Lanes, bars, marks and chains, as the API gives them."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text

from tests import stores
from tests.served import Served

COPY = 'cat "$SCHED_INPUT" > "$SCHED_OUTPUT"'
SECOND_TRY = f"[ $SCHED_ATTEMPT = 2 ] && {COPY}"
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
MINUTES = 60 * 24 * 30


@pytest.fixture(scope="module")
def served(shared_project):
    """The source has changed once since the first build, in a way that `shop/dedupe` undoes."""
    project = shared_project
    project.write("raw", "a\n")
    retrying = {"command": SECOND_TRY, "retries": 1, "retry_delay": "0s"}
    project.define(
        {
            "shop/report": {"command": COPY, "inputs": ["tidy"], "outputs": ["out"], "owner": "bi"},
            "shop/tidy": {**retrying, "inputs": ["unique"], "outputs": ["tidy"]},
            "shop/dedupe": {"command": "uniq raw unique", "inputs": ["raw"], "outputs": ["unique"]},
            "yearly": {"command": "true", "cron": "@yearly", "timezone": "UTC"},
            "often": {"command": "true", "cron": "* * * * *", "paused": True},
            "daily": {"command": "true", "outputs": ["days/{date}"], "when": "manual"},
        }
    )
    served = Served(project)
    project.until(lambda: len(served.get("runs", state="succeeded")) == 3)
    project.write("raw", "a\na\n")
    project.until(lambda: len(served.get("runs", state="succeeded")) == 4)
    return served


def lane(served, job, **query):
    [found] = served.get("timeline", job=job, **query)["lanes"]
    return found


def between(start, end):
    return {"from_": start.isoformat(), "to": end.isoformat()}


def around_now(**length):
    now = datetime.now(UTC)
    return between(now - timedelta(**length), now + timedelta(**length))


def add_runs(served, job, first_id, spans):
    """Each span is a start and an end in seconds after `LONG_AGO`, and a state."""
    statement = """
        INSERT INTO runs (id, job_id, partition, definition_id, attempt, state, cause, origin,
            recipe, mixed, replay, unasked, queued_at, started_at, ended_at, figures)
        SELECT :id, job_id, '', definitions.id, 1, :state, '', '', '{}', false, false, false,
            :start, :start, :end, '{}'
        FROM definitions JOIN jobs ON jobs.id = job_id WHERE name = :job"""
    zero = LONG_AGO.timestamp()
    rows = [
        {"id": id_, "job": job, "start": zero + start, "end": zero + end, "state": state}
        for id_, (start, end, state) in enumerate(spans, first_id)
    ]
    with stores.writing(served.project.root) as store:
        store.execute(text(statement), rows)


def test_lanes_come_in_lineage_order_and_in_pages(served):
    first = served.get("timeline", role="viewer", namespace="shop", limit=2)
    rest = served.get("timeline", namespace="shop", cursor=first["next_cursor"])
    jobs = [lane["job"] for lane in first["lanes"] + rest["lanes"]]
    assert jobs == ["shop/dedupe", "shop/tidy", "shop/report"]
    assert all(lane["bars"] for lane in first["lanes"])
    assert rest["next_cursor"] is None
    assert [lane["job"] for lane in served.get("timeline", owner="bi")["lanes"]] == ["shop/report"]
    assert len(served.get("timeline")["lanes"]) == 6


def test_a_run_that_changed_nothing_made_no_version(served):
    found = lane(served, "shop/dedupe", resolution_s=1e-6)
    made = [[(each["dataset"], each["version"]) for each in bar["made"]] for bar in found["bars"]]
    assert made == [[("unique", 1)], []]


def test_marks_tell_of_outside_changes_definitions_and_pauses(served):
    marks = lane(served, "shop/dedupe", **around_now(hours=1))["marks"]
    outside = [mark for mark in marks if mark["kind"] == "dataset.changed"]
    assert {mark["text"] for mark in outside} == {"raw"}
    assert sum(mark["count"] for mark in outside) == 2
    assert marks[0]["kind"] == "job.registered"
    served.post("pause", job="shop/report")
    assert lane(served, "shop/report", **around_now(hours=1))["marks"][-1]["kind"] == "job.paused"


def test_cron_times_are_those_to_come_and_are_bounded(served):
    def coming(job, **length):
        marks = lane(served, job, **around_now(**length))["marks"]
        return [datetime.fromisoformat(mark["at"]) for mark in marks if mark["kind"] == "cron"]

    assert coming("yearly", days=400)[0] == datetime(datetime.now(UTC).year + 1, 1, 1, tzinfo=UTC)
    assert coming("often", days=1) == []
    far = between(datetime(2200, 1, 1, tzinfo=UTC), datetime(8000, 1, 1, tzinfo=UTC))
    assert 50 < len(lane(served, "yearly", **far)["marks"]) <= 100


def test_a_month_of_minutes_merges_and_loses_no_run(served):
    states = ["failed" if minute % 1000 == 0 else "succeeded" for minute in range(MINUTES)]
    add_runs(served, "often", 10**6, [(60 * i, 60 * i + 5, s) for i, s in enumerate(states)])
    month = between(LONG_AGO, LONG_AGO + timedelta(days=30))
    bars = lane(served, "often", **month, resolution_s=0.001)["bars"]
    assert len(bars) <= 2001
    assert sum(bar["count"] for bar in bars) == MINUTES
    assert sum(bar["failed"] for bar in bars) == states.count("failed")
    # With no window given, it is that of the last runs, however long ago they were.
    recent = served.get("timeline", job="often")
    assert recent["to"] == recent["last_at"]
    assert [bar["count"] for bar in recent["lanes"][0]["bars"]] == [1] * 4


def test_long_runs_side_by_side_stay_apart_and_show_in_a_window_within_them(served):
    add_runs(served, "daily", 2 * 10**6, [(0, 600, "succeeded")] * 3 + [(300, 301, "lost")])
    whole = between(LONG_AGO, LONG_AGO + timedelta(hours=1))
    assert [bar["count"] for bar in lane(served, "daily", **whole)["bars"]] == [1] * 4
    within = between(LONG_AGO + timedelta(seconds=10), LONG_AGO + timedelta(seconds=20))
    assert [bar["state"] for bar in lane(served, "daily", **within)["bars"]] == ["succeeded"] * 3


def test_a_chain_goes_from_the_outside_change_through_a_retry_to_the_end(served):
    links = {(None, 1, "raw"), (1, 2, "unique"), (2, 3, None), (3, 4, "tidy")}
    for run in (1, 2, 3, 4):
        chain = served.get(f"runs/{run}/chain", role="viewer")
        assert {
            (each["cause"], each["effect"], each["dataset"]) for each in chain["links"]
        } == links
        assert [each["id"] for each in chain["runs"]] == [1, 2, 3, 4]
        assert not chain["truncated"]
    assert served.get("runs/3/chain")["followers"] == ["shop/report", "shop/tidy"]


def test_a_chain_that_is_cut_keeps_the_nearest_and_says_so(served):
    chain = served.get("runs/4/chain", limit=1)
    assert [run["id"] for run in chain["runs"]] == [3, 4]
    assert chain["truncated"]


def test_bad_requests_name_their_cause(served):
    assert "shop/tidy" in served.get("timeline", 404, job="shop/tidi")["error"]
    assert "before" in served.get("timeline", 400, **between(LONG_AGO, LONG_AGO))["error"]
    assert "resolution_s" in served.get("timeline", 400, resolution_s="nan")["error"]
    assert "no run 999" in served.get("runs/999/chain", 404)["error"]
    served.get("timeline", to="1970-01-01T00:00:00Z")
    served.get("timeline", from_="1970-01-01T00:00:00+14:00", to="8999-12-31T23:59:59-12:00")
