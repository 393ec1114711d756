"""Commands with SCHED_SERVER print what they print on the scheduler's machine."""

import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing

import click
import pytest

from scheduler.cli.main import sched
from tests.cli.typed import typed
from tests.project import Project
from tests.served import Served

#: With SCHED_SERVER set these refuse. Any other command has to be in the story below.
BOUND_TO_THE_MACHINE = [
    "demo",
    "init",
    "up",
    "down",
    "login",
    "worker",
    "backup a",
    "restore .sched",
]

FILES = {
    "raw.csv": "id,amount\n1,5\n2,\n",
    "prod.yaml": "team: billing\nunused: {a: [b]}\n",
    "etl/jobs.yaml": """
defaults: {when: manual, owner: "${{ team }}"}
jobs:
  clean: {command: sh clean.sh, inputs: ../raw.csv, outputs: ../clean.csv, timeout: 5m, tags: eu}
  sum: {command: cp ../clean.csv sum.csv, inputs: ../clean.csv, outputs: sum.csv, env: {A: b}}
  daily: {command: echo > "$SCHED_OUTPUT", outputs: "days/{date}"}
  broken: {command: "echo no luck; exit 3"}
  feed: {command: "true", inputs: "kafka://orders"}
datasets:
  ../raw.csv: {settle: 0s, fresh_within: 900d}
""",
    "etl/old.yaml": "jobs: {old: {command: 'true', when: manual}}",
    "etl/clean.sh": r"cp ../raw.csv ../clean.csv; printf 'one\n\377 two\nend'",
    "bad/jobs.yaml": "jobs:\n  x:\n    ouputs: a\n",
}
#: The server's copy lacks these.
SENT = {
    "crontab": "0 3 * * * echo hello\n",
    "q.sql": "INSERT INTO dw.b SELECT x FROM dw.a; SELEC",
    "count.txt": "== Physical Plan ==\nFileScan parquet dw.b[x#1]",
    "sales.twb": "<workbook><datasources/></workbook>",
    "events.jsonl": "{}\n",
    "protos/order.proto": 'syntax = "proto3"; import "id.proto"; message Order { Id id = 1; }',
    "third/id.proto": 'syntax = "proto3"; message Id { int64 n = 1; }',
}

# Each line has its exit code. "?" only looks, and "etl>" is typed in that folder.
STORY = r"""
0 apply etl --vars prod.yaml --dry-run
0 apply etl --vars prod.yaml
2 apply bad
2 apply etl
0 etl> apply . --vars ../prod.yaml --json
0 etl> register count -i sum.csv -o n --when MANUAL --retries 0 --env K=v -- wc -l sum.csv
0 register py --template python --when manual
2 register x --retries many -- true
2 register x --when sometimes -- true
0 set count --tag a --tag b --unset env
2 set count --unset evn
0 rename count lines
0 pool set db 2
0 etl> dataset set sum.csv --description 'The sum' --term churn
0 connection add dw sqlite:///dw.db
0 owner set billing 'They bill.'
0 namespace set eu --owner billing
0 glossary set churn 'Who left.' --synonym attrition
0 run sum --dry-run
0 run sum
0 run sum --json
0 rerun clean
1 rerun broken
0 backfill daily --from 2020-01-01 --to 2020-01-02 --max-slots 1
2 rerun claen
0 ? status
0 ? status daily --partition 2020-01-01
0 ? why broken
0 ? jobs --tag eu
0 ? datasets
0 ? runs --limit 0
0 ? runs clean --limit 1 --state succeeded
0 ? events clean --limit 3
0 ? show clean
0 ? etl> show sum.csv
0 ? show 1
2 ? show nothing
0 ? logs clean
0 ? logs clean --tail 2 -t
0 ? logs 1 -f
0 ? diff 1 clean
0 ? lineage clean.csv --down
0 ? lineage --format dot
0 ? impact raw.csv
0 ? search sum --kind job --limit 1
0 ? etl> export
0 ? connection list
0 ? owner list
0 ? namespace list
0 ? glossary list
0 ? cron @daily --from 2027-01-01
0 ? templates
0 accept broken
0 rerun --failed
0 notify kafka://orders
0 pause --tag eu
0 resume --all --json
0 cancel 1
2 cancel
2 rerun
2 prune --keep-logs soon
0 profile raw.csv
0 ? profile raw.csv --history --columns amount
0 ? schema raw.csv
0 ? schema raw.csv --versions
0 check add raw.csv 'not_null(amount)' --severity warning --cron '0 0 1 1 *'
0 check run
0 ? check list
0 ? check results
2 check accept raw.csv
0 check remove raw.csv 'not_null(amount)'
0 incident open raw.csv -m Doubled --hold
0 ? incident list
0 ? show clean
0 incident resolve raw.csv
0 subscribe --command true --name ops --on late
0 subscription test ops
0 ? subscription list
0 subscription remove ops
0 announce raw.csv -m 'In cents.'
0 ? announce raw.csv
0 import crontab crontab
1 import queries q.sql log.csv.gz --connection dw
0 import spark-plan count.txt --connection dw
0 import tableau sales.twb
1 import openlineage events.jsonl
0 import proto protos -I third
0 import database dw --cron '0 0 1 1 *'
1 ? sql q.sql --connection dw
0 ? show count
0 ? import list
0 import forget spark-plan
2 import forget 'spark plan'
0 token create ci --role viewer
0 ? token list
0 token revoke ci
0 token revoke --logins
0 owner remove billing
0 namespace remove eu
0 glossary remove churn
0 dataset remove etl/sum.csv
0 ? workers
0 prune --dry-run
0 unregister lines
"""
STEPS = re.findall(r"^(\d) (\? )?(?:(\w+)> )?(.+)$", STORY, re.MULTILINE)
#: What differs between two workspaces that are told the same.
PARTICULARS = re.compile(
    r"\d{4}-\d\d-\d\d[ T][\d:.+]+|[\d.]+ ?m?s\b|\"request\": \d+|^sched_\S+$", re.MULTILINE
)


def every_command(group=sched, above=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from every_command(command, f"{above}{name} ")
        else:
            yield above + name


def test_every_command_is_either_told_in_the_story_or_bound_to_the_machine():
    story = [words for *_, words in STEPS]
    told = [f"{words} " for words in (*story, "doctor", *BOUND_TO_THE_MACHINE)]
    assert [c for c in every_command() if not any(t.startswith(f"{c} ") for t in told)] == []


@pytest.mark.parametrize("words", BOUND_TO_THE_MACHINE)
def test_a_command_that_is_bound_to_the_machine_leaves_a_workspace_here_alone(words, tmp_path):
    (tmp_path / ".sched").mkdir()
    code, _, said = typed(words, tmp_path, {"SCHED_SERVER": "https://sched.invalid"})
    assert (code, "works only on the machine" in said) == (2, True)
    assert [path.name for path in tmp_path.rglob("*")] == [".sched"]


@pytest.fixture
def twin(tmp_path):
    with closing(Project(tmp_path / "twin")) as project:
        yield project


def test_commands_from_a_checkout_print_what_they_print_on_the_machine(project, twin, tmp_path):
    checkout = tmp_path / "checkout"
    for each in (project, twin):
        for path, text in (FILES | SENT if each is twin else FILES).items():
            each.write(path, text)
        with closing(sqlite3.connect(each.root / "dw.db")) as database:
            database.execute("CREATE TABLE t (x INT)")
    (twin.root / "log.csv.gz").write_bytes(gzip.compress(b"query\nINSERT INTO c SELECT x FROM t"))
    (shutil.copytree(twin.root, checkout) / ".git").mkdir()
    for each in (project, twin):
        each.sched("init")
    twin.up()
    served = Served(project)
    local = {"LOGNAME": "test-admin", "SCHED_DATABASE_URL": project.env.get("SCHED_DATABASE_URL")}
    apart = local | {"SCHED_DATABASE_URL": twin.env.get("SCHED_DATABASE_URL")}
    remote = {"SCHED_SERVER": served.url, "SCHED_TOKEN": served.token()}

    def alike(words, folder):
        sent, own = typed(words, checkout / folder, remote), typed(words, twin.root / folder, apart)
        masked = [PARTICULARS.sub("…", text) for text in (*sent[1:], *own[1:])]
        assert (sent[0], *masked[:2]) == (own[0], *masked[2:]), words
        return sent

    def same(words, folder):
        sent = typed(words, checkout / folder, remote)
        here = checkout if words.startswith("sql") else project.root
        own = typed(words, here / folder, local | {"SCHED_WORKSPACE": str(project.root)})
        assert sent == own, words
        return sent

    for code, looks, folder, words in STEPS:
        for form in (words, f"{words} --json") if looks else (words,):
            done = (same if looks else alike)(form, folder)
            assert done[0] == int(code), (form, done)

    # Its figures, such as the free space, never stand still.
    sent, own = (json.loads(typed("doctor --json", project.root, e)[1]) for e in (remote, local))
    assert [f["subject"] for f in sent["findings"]] == [f["subject"] for f in own["findings"]]

    for root in (checkout, twin.root):
        (root / "etl/old.yaml").unlink()
    assert "Removed job old" in alike("apply etl --vars prod.yaml --prune", "")[1]
    whole_path = typed(f"apply {checkout}/etl --vars prod.yaml --prune", checkout, remote)
    assert whole_path[1] == "Applied: 6 unchanged.\n"
    assert {e["author"] for e in served.get("events", job="old")} == {"test-admin"}
    assert not (checkout / ".sched").exists()
    assert not (checkout / "clean.csv").exists()
