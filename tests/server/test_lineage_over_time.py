"""One history is made for real, and then asked about."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.served import Served

COPY = 'cat "$SCHED_INPUT" > "$SCHED_OUTPUT"'
PICKY = f'! grep -q bad "$SCHED_INPUT" && {COPY}'
JOBS = {
    "clean": {"command": PICKY, "inputs": "raw", "outputs": "tidy", "owner": "ann"},
    "sum": {"command": COPY, "inputs": "tidy", "outputs": "total", "owner": "bob"},
    "old": {"command": COPY, "inputs": "total", "outputs": "copy", "owner": "bob"},
    "daily": {"command": PICKY, "inputs": "in/{date}", "outputs": "out/{date}"},
    "flaky": {
        "command": f'[ "$SCHED_ATTEMPT" = 2 ] && {COPY}',
        "inputs": "seed",
        "outputs": "grown",
        "retries": 1,
        "retry_delay": "0.1s",
    },
    "after": {"command": COPY, "inputs": "grown", "outputs": "ripe"},
    "asleep": {"command": "true", "paused": True},
}


@pytest.fixture(scope="module")
def past(shared_project):
    project, moments = shared_project, {}

    def note(name):
        moments[name] = datetime.now(UTC).isoformat()

    note("nothing")
    project.define(JOBS)
    note("registered")
    for path, text in {"raw": "1", "seed": "1", "in/2027-01-01": "bad"}.items():
        project.write(path, text)
    served = Served(project)
    served.until_states(old="ok", after="ok", daily="failed")
    note("good")
    project.write("raw", "bad")
    project.write("in/2027-01-02", "fine")
    served.until_states(clean="failed")
    project.until(lambda: served.get("runs", job="daily", state="succeeded"))
    note("broken")
    served.post("accept", job="clean")
    served.post("resume", job="asleep")
    project.write("in/2027-01-01", "mended")
    served.until_states(clean="ok", old="ok", daily="ok")
    note("mended")
    project.sched("unregister", "old")
    project.define({"new": {"command": "true", "uses": "total"}}, datasets={"lone": {"owner": "x"}})
    return SimpleNamespace(served=served, get=served.get, project=project, **moments)


def jobs_in(lineage):
    return {node["name"] for node in lineage["nodes"] if node["kind"] == "job"}


def states(past, at, **more):
    asked = more | ({"at": at} if at else {})
    found = past.get("lineage/states", role="viewer", **asked)
    asked.pop("since", None)
    layout = past.get("lineage/layout", role="viewer", **asked)
    assert found["shape"] == layout["shape"]
    names = [node[1] for node in layout["nodes"]]
    return SimpleNamespace(
        of=dict(zip(names, found["states"], strict=True)),
        number=dict(zip(names, found["numbers"], strict=True)),
        ran={names[position] for position in found["ran"]},
        ran_badly={names[position] for position in found["ran_badly"]},
        shape=found["shape"],
    )


def later(time, ms):
    return (datetime.fromisoformat(time) + timedelta(milliseconds=ms)).isoformat()


def test_the_past_has_the_jobs_that_were_registered_then(past):
    assert past.get("lineage", at=past.nothing)["nodes"] == []
    assert jobs_in(past.get("lineage", at=past.good)) == set(JOBS)
    assert jobs_in(past.get("lineage")) == set(JOBS) - {"old"} | {"new"}
    assert past.get("impact", dataset="total", at=past.good)["jobs"] == ["old"]
    assert "at that time" in past.get("lineage", 404, name="new", at=past.good)["error"]


def test_a_dataset_that_no_job_names_is_there_from_when_it_was_declared(past):
    assert "lone" not in states(past, past.mended).of
    assert "lone" in states(past, None).of


def test_the_command_line_looks_back_too(past):
    assert past.project.json("impact", "total", "--at", past.good)["jobs"] == ["old"]
    assert "[old]" in past.project.sched("lineage", "--at", past.good).stdout
    assert "--at" in past.project.sched("lineage", "--at", "soon", code=2).stderr


def test_a_failure_blocks_what_is_below_it_until_it_is_accepted(past):
    assert states(past, past.registered).of["clean"] == "new"
    broken = states(past, past.broken)
    assert [broken.of[job] for job in ("clean", "sum", "old")] == ["failed", "blocked", "blocked"]
    assert broken.number["old"] == past.get("runs", job="clean", state="failed")[0]["id"]
    assert {states(past, past.mended).of[job] for job in ("clean", "sum", "old")} == {"ok"}


def test_a_failure_outside_a_neighbourhood_blocks_it_too(past):
    near = states(past, past.broken, name="old", depth=0)
    assert near.of == {"old": "blocked", "total": "present", "copy": "present"}


def test_a_failed_partition_shows_until_that_partition_succeeds(past):
    assert states(past, past.broken).of["daily"] == "failed"
    assert states(past, past.mended).of["daily"] == "ok"


def test_a_failure_that_was_to_be_retried_blocks_nothing(past):
    [first] = past.get("runs", job="flaky", state="failed")
    between = states(past, later(first["ended_at"], 1))
    assert (between.of["flaky"], between.of["after"]) == ("retrying", "new")


def test_a_job_that_was_registered_paused_was_paused_until_it_was_resumed(past):
    assert states(past, past.good).of["asleep"] == "paused"
    assert states(past, past.mended).of["asleep"] == "new"


def test_a_dataset_has_the_version_that_held(past):
    times = (past.registered, past.good, past.broken)
    assert [states(past, at).number["raw"] for at in times] == [None, 1, 2]


def test_runs_between_two_frames_are_reported(past):
    frame = states(past, past.broken, since=past.good)
    assert (frame.ran, frame.ran_badly) == ({"daily"}, {"clean"})


def test_the_shape_changes_only_with_what_is_shown(past):
    assert states(past, past.good).shape == states(past, past.mended).shape
    assert states(past, past.good).shape != states(past, None).shape
    assert states(past, past.good, name="flaky").shape == states(past, None, name="flaky").shape


def test_steps_lead_through_each_start_and_end_and_back(past):
    view, seen = {"name": "flaky", "depth": 0}, []
    at = past.registered
    for _ in range(4):
        before, at = at, past.get("lineage/steps", at=at, **view)["next"]
        seen.append(states(past, at, **view).of["flaky"])
    assert seen == ["running", "retrying", "running", "ok"]
    assert past.get("lineage/steps", at=at, **view)["previous"] == before
    assert past.get("lineage/steps")["next"] is None


def test_the_track_counts_runs_and_failures_and_marks_definitions(past):
    track = past.get("lineage/activity", stretches=500)
    assert sum(track["runs"]) == len(past.get("runs"))
    assert sum(track["failures"]) == 3
    assert "old unregistered" in " ".join(change["text"] for change in track["changes"])
    assert sum(past.get("lineage/activity", name="old", depth=0)["runs"]) >= 1


def test_a_neighbourhood_says_what_it_hides_and_expands(past):
    def hidden(**more):
        nodes = past.get("lineage/layout", name="clean", depth=0, **more)["nodes"]
        return {node[1]: node[-3] for node in nodes}

    assert hidden() == {"raw": 0, "clean": 0, "tidy": 1}
    wider = hidden(expand_down="dataset:tidy")
    assert wider == {"raw": 0, "clean": 0, "tidy": 0, "sum": 0, "total": 1}


def test_relatives_are_counted_by_owner(past):
    found = past.get("lineage/relatives", name="dataset:tidy", at=past.good)
    assert found["downstream"] == {"jobs": 2, "datasets": 2, "owners": [["bob", 4]]}
    assert found["upstream"] == {"jobs": 1, "datasets": 1, "owners": [["ann", 1]]}


def test_a_name_from_another_time_is_empty_and_an_unknown_one_is_refused(past):
    assert past.get("lineage/layout", name="job:new", at=past.good)["nodes"] == []
    assert "Did you mean" in past.get("lineage/layout", 404, name="claen")["error"]
    assert "from" in past.get("lineage/activity", 400, from_=past.good, to=past.nothing)["error"]
    assert (
        'Drop "at"' in past.get("lineage", 400, name="daily", partition="x", at=past.good)["error"]
    )
