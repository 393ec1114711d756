"""`sched import crontab`, as a user types it."""

import json
import subprocess

import pytest

from tests.project import SCHED

CRONTAB = """\
MAILTO=ops@example.com
# Load the payments
0 2 * * * ./load.sh payments
0 3 * * * ./load.sh payers
"""


@pytest.fixture
def take(project):
    """Import a text, and return what happened to each job."""
    project.env["HOME"] = str(project.root)

    def import_text(text, *flags, code=0):
        project.write("jobs.cron", text)
        report = project.json("import", "crontab", "jobs.cron", *flags, code=code)
        return [(job["name"], job["action"]) for job in report["jobs"]]

    return import_text


def test_jobs_arrive_paused_in_a_new_workspace_and_owe_nothing(project):
    project.write("jobs.cron", CRONTAB)
    said = project.sched("import", "crontab", "jobs.cron").stdout
    assert "MAILTO is not acted on" in said
    assert "sched resume --tag crontab" in said
    assert project.states() == {"load": "paused", "load-2": "paused"}
    job = project.json("export")["jobs"]["load"]
    assert (job["catchup"], job["description"]) == ("none", "Load the payments")


def test_an_imported_job_runs_as_it_did_under_cron(project, take):
    take("A = ' x '\n@daily { echo \"[$A] $PATH 5\\%\"; cat; } > out.txt%$A%b\n")
    project.sched("resume", "--tag", "crontab")
    project.sched("rerun", "echo")
    assert project.read("out.txt") == "[ x ] /usr/bin:/bin 5%\n$A\nb\n"


def test_importing_again_changes_nothing_whatever_became_of_the_jobs(project, take):
    take(CRONTAB)
    project.sched("resume", "--all")
    project.sched("rename", "load", "payments")
    project.sched("set", "load-2", "--retries", 2, "--env", "PATH=/opt/bin", "--owner", "billing")
    before = project.json("export"), project.states()
    assert take(CRONTAB) == [("payments", "unchanged"), ("load-2", "unchanged")]
    assert (project.json("export"), project.states()) == before


def test_an_imported_job_can_follow_its_input_in_place_of_the_clock(project, take):
    take(CRONTAB)
    project.sched("set", "load-2", "-i", "payments.csv", "--unset", "cron")
    assert {"cron", "catchup"}.isdisjoint(project.json("export")["jobs"]["load-2"])


def test_an_unrelated_job_keeps_its_name(project, take):
    project.sched("register", "load", "--", "echo mine")
    assert take(CRONTAB) == [("load-2", "added"), ("load-3", "added")]
    assert project.json("export")["jobs"]["load"]["command"] == "echo mine"


def test_lines_that_differ_only_in_their_variables_are_separate_jobs(take):
    seoul, busan = (f"CITY={city}\n@daily ./load.sh\n" for city in ("seoul", "busan"))
    take(seoul)
    assert take(busan + seoul) == [("load-2", "added"), ("load", "unchanged")]
    assert take(busan + seoul) == [("load-2", "unchanged"), ("load", "unchanged")]


def test_bad_lines_are_reported_by_number_and_the_rest_are_taken(project):
    project.write("jobs.cron", "61 * * * * a\n@daily b\n@reboot c\n0 2 * * *\nSCHED_X=1\n")
    errors = project.sched("import", "crontab", "jobs.cron", code=1).stderr.splitlines()
    places = [error.split(": ")[0] for error in errors if error.startswith("jobs.cron")]
    assert places == ["jobs.cron:1", "jobs.cron:3", "jobs.cron:4", "jobs.cron:5"]
    assert list(project.states()) == ["b"]


def test_a_dry_run_or_an_empty_crontab_makes_no_workspace(project, take):
    assert take(CRONTAB, "--dry-run") == [("load", "added"), ("load-2", "added")]
    assert take("# nothing yet\n") == []
    assert not (project.root / ".sched").exists()


@pytest.mark.parametrize("flags", [[], ["--json"], ["--dry-run"], ["--system"]])
def test_no_secret_is_printed(project, flags):
    lines = [
        "DB_PASSWORD=hunter2",
        "export API_TOKEN=hunter2 a b c d",
        "SECRET='hunter2' # quoted wrongly",
        "0 2 * * PGPASSWORD=hunter2 psql -l",
        "@daily API_KEY=hunter2 ./load.sh",
        "@daily deploy ./load.sh",
    ]
    project.write("jobs.cron", "\n".join(lines))
    done = project.sched("import", "crontab", "jobs.cron", *flags, code=1)
    assert "hunter2" not in done.stdout + done.stderr
    assert "DB_PASSWORD looks like a secret" in done.stdout


def test_a_dash_reads_standard_input(project):
    done = subprocess.run(
        [SCHED, "import", "crontab", "-", "--json"],
        input=b"@daily ./a.sh\nnonsense\n",
        cwd=project.root,
        env=project.env,
        capture_output=True,
    )
    report = json.loads(done.stdout)
    assert [job["name"] for job in report["jobs"]] == ["a"]
    assert [(problem["file"], problem["line"]) for problem in report["problems"]] == [
        ("<stdin>", 2)
    ]
