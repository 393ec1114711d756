"""The routes behind the pages of jobs and datasets."""

import pytest

from tests.served import Served

SAYS_NO = "! grep -q bad $SCHED_INPUT"
SOURCES = {
    "days": ("{date}", ["2027-01-30", "2027-01-31", "2027-02-02"]),
    "hours": ("{hour}", ["2027-01-04T23", "2027-01-05T00"]),
    "weeks": ("{week}", ["2026-W53", "2027-W01"]),
    "months": ("{month}", ["2026-12", "2027-01"]),
    "shops": ("{date}/{shop_id}", ["2027-01-04/a", "2027-01-04/b", "2027-01-05/a"]),
    "files": ("{file}", ["a", "b", "c_1", "서울"]),
}


def copying(name, keys):
    command = f"{SAYS_NO} && cp $SCHED_INPUT $SCHED_OUTPUT"
    return {"command": command, "inputs": [f"{name}/{keys}.txt"], "outputs": [f"out/{name}/{keys}"]}


@pytest.fixture(scope="module")
def served(shared_project):
    project = shared_project
    for name, (_, values) in SOURCES.items():
        for value in values:
            project.write(f"{name}/{value}.txt", "bad" if value.endswith(("b", "-31")) else value)
    project.write("raw", "1")
    jobs = {name: copying(name, keys) for name, (keys, _) in SOURCES.items()}
    jobs["plain"] = {
        "command": "cp raw copy; printf 'rows_read=7\\nrows_written=many\\nx=1\\n' > $SCHED_REPORT",
        "inputs": ["raw"],
        "outputs": ["copy"],
        "timeout": "90s",
        "env": {"KEY": "hunter2"},
    }
    jobs["nightly"] = {"command": "true", "cron": "0 2 29 2 *", "timezone": "Asia/Seoul"}
    project.define(jobs, datasets={"raw": {"owner": "billing", "settle": "10ms"}})
    project.sched("run", code=1)
    project.write("raw", "22")
    project.sched("run", "plain")
    return Served(project)


def calendar(served, kind, name, start, end):
    found = served.get(f"{kind}/calendar", name=name, from_=start, to=end)
    return {each["period"]: each["counts"] for each in found}


def test_the_api_answers_as_the_command_line_does(served):
    project = served.project
    assert served.get("jobs") == project.json("jobs")
    calm = {"incidents": served.get("incidents/bearing", kind="job", name="plain")}
    assert served.get("job", name="plain") | calm == project.json("show", "plain")
    raw = served.get("dataset", name="raw")
    assert raw | calm == project.json("show", "raw")
    assert (raw["kind"], raw["dataset_kind"], raw["files"]) == ("dataset", "file", 1)
    assert (raw["settle"], "probe" in raw) == ("10ms", False)


def test_a_jobs_fields_are_described_as_a_job_file_spells_them(served):
    described = served.get("openapi.json")["components"]["schemas"]["JobDetails"]["properties"]
    plain = served.get("job", name="plain", role="viewer")
    assert described.keys() == plain.keys()
    assert {"type": "string"} in described["timeout"]["anyOf"]
    assert (plain["timeout"], plain["env"]) == ("1m30s", {"KEY": "(hidden)"})


def test_a_list_that_is_kept_for_an_admin_is_not_shown_to_a_viewer(served):
    assert "hunter2" in str(served.get("jobs"))
    assert "hunter2" not in str(served.get("jobs", role="viewer"))


def test_durations_carry_only_the_standard_figures_that_are_numbers(served):
    newer, older = served.get("job/durations", name="plain")
    assert newer["figures"]["rows_read"] == 7
    assert not {"rows_written", "x"} & newer["figures"].keys()
    assert served.get("job/durations", name="plain", cursor=newer["id"]) == [older]
    assert {run["job"]: run["id"] for run in served.get("jobs/last-runs")}["plain"] == newer["id"]


def test_a_calendar_has_failures_partitions_at_rest_and_gaps(served):
    assert calendar(served, "job", "days", "2027-01", "2027-02") == {
        "2027-01-30": {"ok": 1},
        "2027-01-31": {"failed": 1},
        "2027-02-02": {"ok": 1},
    }
    assert served.get("job", name="days")["partitioning"] == {
        "grain": "date",
        "keys": [],
        "first": "2027-01-30",
        "last": "2027-02-02",
    }


@pytest.mark.parametrize(
    ("name", "day", "expected"),
    [
        ("hours", "2027-01-04", {"2027-01-04T23": {"ok": 1}}),
        ("weeks", "2027-01-02", {"2026-W53": {"ok": 1}}),
        ("months", "2027-01-15", {"2027-01": {"ok": 1}}),
        ("shops", "2027-01-04", {"2027-01-04": {"ok": 1, "failed": 1}}),
    ],
)
def test_a_range_is_taken_in_the_jobs_own_grain(served, name, day, expected):
    assert calendar(served, "job", name, day, day) == expected


def test_partitions_that_need_attention_are_listed_first(served):
    def listed(**query):
        return [each["partition"] for each in served.get("job/partitions", name="files", **query)]

    assert listed() == ["file=b", "file=a", "file=c_1", "file=서울"]
    assert listed(limit=2, cursor=1) == ["file=a", "file=c_1"]
    assert listed(q="_") == ["file=c_1"]
    assert served.get("job/partitions", name="files")[0]["last_run"]["state"] == "failed"


@pytest.mark.parametrize("day", ["2027-01-30", "2027-01-31", "2027-02-01", "2027-02-02"])
def test_one_partition_is_explained_as_why_explains_it(served, day):
    explained = served.get("job/partition", name="days", partition=day)
    assert [explained] == served.get("why", job="days", partition=day)


def test_versions_name_what_made_them(served):
    assert [(v["version"], v["size_bytes"], v["job"]) for v in versions(served, "copy")] == [
        (2, 2, "plain"),
        (1, 1, "plain"),
    ]
    assert [v["run"] for v in versions(served, "raw", cursor=2)] == [None]
    (only,) = versions(served, "days/{date-1}.txt", partition="2027-01-31")
    assert only["size_bytes"] == len("bad")


def versions(served, name, **query):
    return served.get("dataset/versions", name=name, **query)


def test_a_partition_of_a_dataset_that_is_removed_has_expired(served):
    name = "hours/{hour}.txt"
    (served.project.root / "hours/2027-01-05T00.txt").unlink()
    served.project.until(lambda: served.get("dataset", name=name)["partitions"] == 1)
    assert calendar(served, "dataset", name, "2027-01", "2027-01") == {
        "2027-01-04T23": {"present": 1},
        "2027-01-05T00": {"expired": 1},
    }
    states = [each["state"] for each in served.get("dataset/partitions", name=name)]
    assert states == ["present", "expired"]


def test_a_schedule_is_in_words_and_in_the_jobs_zone(served):
    schedule = served.get("job/schedule", name="nightly", count=2)
    assert schedule["words"].endswith("(Asia/Seoul)")
    assert [time[4:] for time in schedule["times"]] == ["-02-29T02:00:00+09:00"] * 2


@pytest.mark.parametrize(
    ("path", "query", "cause"),
    [
        ("job/calendar", {"name": "plain", "from": "2027-01", "to": "2027-01"}, "no partitions"),
        ("job/calendar", {"name": "files", "from": "2027-01", "to": "2027-01"}, "no time"),
        ("job/calendar", {"name": "hours", "from": "2020-01", "to": "2027-01"}, "2,500"),
        ("job/calendar", {"name": "days", "from": "2027-02", "to": "2027-01"}, "is after"),
        ("job/partitions", {"name": "days", "from": "2027-01"}, "two ends"),
        ("job/partition", {"name": "days", "partition": "2027-01"}, "not one partition"),
        ("job/partition", {"name": "shops", "partition": "2027-01-04"}, "not one partition"),
        ("job/schedule", {"name": "plain"}, "no cron times"),
        ("dataset/partitions", {"name": "raw"}, "no partitions"),
    ],
)
def test_a_question_that_does_not_suit_is_refused(served, path, query, cause):
    assert cause in served.get(path, 400, **query)["error"]
