from urllib.parse import quote

import pytest

from tests.remote.stories import reader
from tests.servers import NOWHERE, PASSWORD, execute

URL = f"postgresql://etl:hunter2@{NOWHERE}/dw"


@pytest.mark.parametrize("written", ["in the URL", "in a variable"])
def test_nothing_that_sched_prints_holds_a_password(project, postgres_url, written):
    execute(postgres_url, "CREATE TABLE IF NOT EXISTS guarded (id int)")
    url, escaped = postgres_url, quote(PASSWORD, safe="")
    if written == "in a variable":
        url, project.env["DW"] = url.replace(escaped, "${DW}"), PASSWORD
    project.write("login", PASSWORD)
    blurt = 'echo "$SCHED_CONNECTION_URL"; cat login; echo "note=$(cat login)" > $SCHED_REPORT'
    project.define(
        {
            "blurts": reader("db://dw/guarded", then=blurt, connection="dw"),
            "fails": reader("db://dw/guarded", then=f"{blurt}; exit 1", connection="dw"),
            "waits": reader("db://gone/t", "kafka://orders"),
        },
        connections={"dw": {"url": url}, "gone": {"url": f"{url}_gone"}},
        datasets={"kafka://orders": {"probe": "cat login >&2; false"}},
    )
    done = [project.sched("run", code=1), project.sched("export"), project.sched("logs", "blurts")]
    for report in ("status", "datasets", "runs", "events", "connection list"):
        done.append(project.sched(*report.split(), "--json"))
    done.append(project.sched("connection", "add", "dw", url.replace("/postgres", "/other")))
    printed = "".join(each.stdout + each.stderr for each in done)
    assert "exited with 1: ***" in printed
    assert PASSWORD not in printed
    assert escaped not in printed


@pytest.mark.parametrize(
    "mistake",
    [
        ("connection", "add", URL),
        ("connection", "add", "dw", "url", URL),
        ("connection", "add", "dw", "--alias", URL.removeprefix("postgresql://")),
        ("register", "r", "--connection", URL, "--", "true"),
        ("dataset", "set", URL),
        ("dataset", "set", "db://dw/t", "--probe", f"psql {URL} -c 'SELECT 1'"),
        ("apply", "broken.yaml"),
    ],
    ids=lambda mistake: " ".join(mistake[:4]).replace(NOWHERE, "HOST"),
)
def test_a_refusal_does_not_repeat_a_password(project, mistake):
    (project.root / ".sched").mkdir()
    project.write("broken.yaml", f"connections:\n  dw: {{url {URL}}}\n")
    refused = project.sched(*mistake, code=2)
    assert "hunter2" not in refused.stdout + refused.stderr


def test_applying_an_export_keeps_the_password_and_a_new_one_is_a_change(project):
    project.define({}, connections={"dw": {"url": URL}})
    project.write("jobs.yaml", project.sched("export").stdout)
    assert [change["action"] for change in project.json("apply", "jobs.yaml")] == ["unchanged"]
    other = URL.replace("hunter2", "hunter3")
    changed = project.sched("connection", "add", "dw", other, "--default-schema", "sales")
    assert "password: *** -> ***" in changed.stdout
