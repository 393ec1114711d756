"""`sched templates`, and what `register --template` writes and refuses."""

import pytest

from tests.servers import NOWHERE
from tests.templates.starting import register

GREETING = """
description: Greet someone.
settings:
  who: {help: Whom to greet., required: true}
job:
  command: printf 'hello %s' "$SETTING_WHO" > "$SCHED_OUTPUT"
"""


def definition_of(project, job):
    return project.json("export")["jobs"][job]


def test_templates_are_listed_and_explained_without_a_workspace(project):
    listed = project.json("templates")
    assert len(listed) == 11
    assert all(t["description"] and t["example"] for t in listed)
    assert all(setting["help"] for t in listed for setting in t["settings"])
    assert "keep_days" in project.sched("templates").stdout
    assert "(required)" in project.sched("templates", "http-download").stdout
    assert list(project.root.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--template pyton", 'Did you mean "python"?'),
        ("--template python --set scrip=a.py", 'Did you mean "script"?'),
        ("--template http-download -o a.csv", "--set url=VALUE"),
        ("--template retention --set pattern=x --set keep_days=0", "whole number from 1"),
        ("--template duckdb -i a.csv -o db://wh/t", "-o with a local file"),
        ("--template sql", "--connection NAME"),
        ("--template spark-submit --set script=app.jar", 'there is no file "app.jar"'),
        ("--template python --retries many", "retries"),
        ("--set a=b -- true", "Add --template"),
    ],
)
def test_a_refused_registration_leaves_nothing_behind(project, arguments, complaint):
    assert complaint in project.sched("register", "job", *arguments.split(), code=2).stderr
    assert list(project.root.iterdir()) == []


def test_a_refusal_takes_back_only_the_files_that_it_wrote(project):
    register(project, "first", "python", "-o", "a.txt")
    before = sorted((project.root / "jobs").rglob("*"))
    register(project, "second", "duckdb", "-i", "b.csv", "-o", "a.txt", code=2)
    assert sorted((project.root / "jobs").rglob("*")) == before


def test_files_that_exist_are_never_written_over(project):
    project.write("jobs/clean.py", "mine")
    project.write("jobs/_plumbing/run_python.py", "also mine")
    assert "Kept jobs/clean.py" in register(project, "clean", "python").stdout
    assert project.read("jobs/clean.py") == "mine"
    assert project.read("jobs/_plumbing/run_python.py") == "also mine"


def test_flags_win_over_the_templates_fields(project):
    flags = ("-o", "a.csv", "--retries", "7", "--no-atomic", "--env", "A=b")
    register(project, "get", "http-download", *flags, url=f"http://{NOWHERE}/a")
    job = definition_of(project, "get")
    assert (job["retries"], job["timeout"], job.get("atomic")) == (7, "1h", None)
    assert job["env"].items() >= {"A": "b", "SETTING_URL": f"http://{NOWHERE}/a"}.items()


def test_a_jobs_name_cannot_lead_its_file_out_of_the_folder(project):
    register(project, "../../it's", "shell")
    assert [path.name for path in (project.root / "jobs").rglob("*.sh")] == ["it_s.sh"]


def test_a_workspaces_own_template_wins_and_its_settings_stay_text(project):
    project.write("job_templates/shell/template.yaml", GREETING)
    register(project, "greet", "shell", "-o", "out.txt", who="$(touch oops)'")
    project.sched("run")
    assert project.read("out.txt") == "hello $(touch oops)'"
    assert project.read("oops") is None


def test_a_mistake_in_a_template_is_reported_with_its_line(project):
    project.write("job_templates/greet/template.yaml", GREETING.replace("required", "requird"))
    complaint = project.sched("templates", "greet", code=2).stderr
    assert "template.yaml:4" in complaint
    assert 'Did you mean "required"?' in complaint


def test_one_template_serves_many_jobs_of_a_job_file(project):
    project.write("job_templates/greeting/template.yaml", GREETING)
    jobs = "".join(f"  {who}: {{set: {{who: {who}}}, outputs: [{who}.txt]}}\n" for who in "ab")
    project.write("jobs.yaml", f"defaults: {{template: greeting}}\njobs:\n{jobs}")
    project.sched("init")
    project.sched("apply", ".")
    project.sched("run")
    assert (project.read("a.txt"), project.read("b.txt")) == ("hello a", "hello b")

    project.write("jobs.yaml", "jobs:\n  c: {template: python}\n  d: {template: pyton}\n")
    assert 'jobs.yaml:3: job "d": template' in project.sched("apply", ".", code=2).stderr
    assert not (project.root / "jobs").exists()
