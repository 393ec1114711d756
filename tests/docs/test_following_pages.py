"""The README, the quickstart and the how-tos work as typed. `reader.py` says how they are read."""

import subprocess
from pathlib import Path

import pytest

from tests.docs.pages import DOCS, README, WALKS, blocks
from tests.docs.reader import follow
from tests.engine.stage import step
from tests.served import Served

pytestmark = pytest.mark.sqlite_only
HOW_TO = DOCS / "how-to"


def program(project, path, text):
    project.write(path, f"#!/bin/sh\n{text}\n")
    (project.root / path).chmod(0o755)


def stand_in(project, name, text):
    """For a program that would reach beyond the test's folder."""
    program(project, f".bin/{name}", text)
    project.env["PATH"] = f"{project.root}/.bin:{project.env['PATH']}"


def git(folder, *words):
    author = ("-c", "user.name=ana", "-c", "user.email=ana@example.com")
    subprocess.run(["git", *author, *map(str, words)], cwd=folder, check=True, capture_output=True)


def test_every_walk_is_followed_here():
    stories = Path(__file__).read_text()
    assert [page.name for page in WALKS if page != README and page.name not in stories] == []


def test_the_readme(project):
    project.write("raw/payments.csv", "ana,19\n")
    program(project, "etl/payments.sh", "cp raw/payments.csv marts/")
    project.write("etl/payers.py", "open('marts/payers.csv', 'w').write('ana')")
    follow(README, project)
    project.until_reads("marts/payers.csv", "ana")


def test_the_quickstart(project):
    follow(DOCS / "quickstart.md", project)
    project.until_reads("count.txt", "3\n")


def test_coming_from_cron(project):
    page = HOW_TO / "from-cron.md"
    project.env |= {"HOME": str(project.root), "LOGNAME": "ana"}
    project.write("crontab.txt", blocks(page, "crontab")[0].text)
    stand_in(project, "crontab", '[ "$*" = -l ] && cat ~/crontab.txt')
    program(project, "etl/fetch.sh", "echo an order > orders.csv")
    program(project, "etl/report.sh", "wc -l < orders.csv > report.txt")
    follow(page, project)
    assert project.read("etl/report.txt") == "1\n"


def test_coming_from_airflow(project):
    project.write("raw/2026-03-01.csv", "an order")
    program(project, "clean.sh", 'cp "raw/$1.csv" clean/')
    program(project, "load.sh", 'cp "clean/$1.csv" loaded')
    follow(HOW_TO / "from-airflow.md", project)
    assert project.read("loaded") == "an order"


def test_a_daily_pipeline(project):
    follow(HOW_TO / "daily-pipeline.md", project)
    assert project.read("month/2026-03.txt") == "95\n"
    assert project.read("clean/2026-03-04.csv") is None


def test_recovering(project):
    follow(HOW_TO / "recovering.md", project)
    assert project.read("report.txt") == "-1900\n450\n1900\n"


def test_finding_a_column(project):
    follow(HOW_TO / "finding-a-column.md", project)
    assert project.json("impact", "orders", "--column", "net_amount")["datasets"] == [
        "db://shop/revenue"
    ]


def test_deploying_from_git_and_calling_the_api(make_project):
    checkout, server = make_project("checkout"), make_project("server")
    git(checkout.root, "init")
    git(checkout.root, "commit", "--allow-empty", "-m", "Begin")
    git(server.root, "clone", checkout.root, ".")
    server.write("raw/orders.csv", "an order")
    server.write("raw/payments.csv", "a payment")
    server.define({"payments": step("raw/payments.csv", "out")})
    served = Served(server)
    stand_in(checkout, "ssh", 'sh -c "$2"')
    checkout.env |= {"SCHED_SERVER": served.url, "SCHED_TOKEN": served.token()}
    checkout.env |= {"DEPLOY_HOST": "server", "DEPLOY_DIR": str(server.root)}

    def merge():
        program(checkout, "etl/revenue.sh", 'echo "$2" > "$SCHED_OUTPUT"')
        git(checkout.root, "add", "jobs", "vars", "etl")
        git(checkout.root, "commit", "-m", "Add revenue")

    follow(HOW_TO / "deploying.md", checkout, prepare=merge)
    assert server.read("marts/revenue.csv") == "prod\n"

    served.until_states(payments="ok")
    env = server.env | {"API": f"{served.url}/api/v1", "no_proxy": "127.0.0.1"}
    calls = blocks(DOCS / "api.md", "sh")[0].text
    subprocess.run(["bash", "-ec", calls], cwd=server.root, env=env, check=True)
    server.until(lambda: len(served.get("runs", job="payments")) == 2)
