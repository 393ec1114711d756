"""Deleting old partitions, and nothing else."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.templates.starting import failure_of, figures_of, register


def left_of(project, paths):
    return [path for path in paths if project.read(path) is not None]


def test_only_old_partitions_go_and_a_dry_run_deletes_none(project):
    recent = (datetime.now(UTC) - timedelta(days=30)).date()
    old = ["raw/2001-01-04/a.csv", "raw/.expired-2001-01-03/a.csv"]
    kept = [
        f"raw/{recent}/a",
        "raw/2001-13-04/a",
        "raw/2001-01-04.bak/a",
        "raw/2001-01-06",
        "own/a",
    ]
    for path in old + kept:
        project.write(path, "")
    (project.root / "raw/2001-01-05").symlink_to("../own")
    (project.root / "raw/2001-01-04/link").symlink_to("../../own")
    register(project, "tidy", "retention", pattern="raw/{date}/", keep_days=30, dry_run="yes")
    project.sched("run", "tidy")
    assert "Would delete raw/2001-01-04" in project.sched("logs", "tidy").stdout
    assert left_of(project, old) == old
    project.sched("set", "tidy", "--env", "SETTING_DRY_RUN=false")
    project.sched("rerun", "tidy")
    assert left_of(project, old + kept) == kept
    assert (project.root / "raw/2001-01-05").is_symlink()
    assert figures_of(project, "tidy")["partitions_deleted"] == 2


def test_a_time_may_span_folders_below_a_free_key(project):
    paths = ["logs/eu/2001/01/a04.gz", "logs/eu/2001/01/04.gz.sum", "own/2001/01/04.gz"]
    paths.append("logs/eu/2001/01/04-or-05.gz")
    for path in paths:
        project.write(path, "")
    (project.root / "logs/us").symlink_to("../own")
    pattern = "logs/{region}/{date:%Y/%m}/*{date:%d}*.gz"
    register(project, "tidy", "retention", "--when", "manual", pattern=pattern, keep_days=1)
    project.sched("run", "tidy")
    assert left_of(project, paths) == paths[1:]


def test_an_hour_beside_a_date_is_that_of_the_day_as_in_a_datasets_name(project):
    project.write("raw/2001-01-04/05.csv", "")
    register(project, "tidy", "retention", pattern="raw/{date}/{hour}.csv", keep_days=1)
    project.sched("run", "tidy")
    assert project.read("raw/2001-01-04/05.csv") is None


@pytest.mark.parametrize(
    ("pattern", "complaint"),
    [
        ("raw/*", "does not say when"),
        ("link/{date}", "is a symlink"),
        ("raw/{date-1}", "plain keys"),
    ],
)
def test_a_doubtful_pattern_deletes_nothing(project, pattern, complaint):
    project.write("raw/2001-01-04", "")
    (project.root / "link").symlink_to("raw")
    register(project, "tidy", "retention", pattern=pattern, keep_days=1)
    assert complaint in failure_of(project, "tidy")
    assert project.read("raw/2001-01-04") == ""
