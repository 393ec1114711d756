"""Tokens, roles, sessions, and what keeps other sites out."""

import re
import socket
from contextlib import closing

import pytest

from scheduler.server.every_route import ROUTES
from tests import stores
from tests.served import Served, send

EVERYONE = {None, "reporter", "viewer", "operator", "admin"}
REPORTERS = {"reporter", "operator", "admin"}
VIEWERS = {"viewer", "operator", "admin"}
OPERATORS = {"operator", "admin"}
ADMINS = {"admin"}

# Written out, and not taken from the routes, so that a new route needs a decision here too.
MAY_USE = {
    frozenset(EVERYONE): "GET /session, POST /session, DELETE /session",
    frozenset(REPORTERS): "POST /notify, POST /lineage",
    frozenset(VIEWERS): """
        GET /status, GET /why, GET /overview, GET /failures, GET /scheduler, GET /runs,
        GET /runs/{run}, GET /diff, GET /events, GET /events/stream, GET /cron, GET /jobs, GET /job,
        GET /checks, GET /checks/results,
        GET /search, GET /search/counts,
        GET /workers, GET /queues,
        GET /external/jobs, GET /external/runs/{run},
        GET /schema, GET /schema/versions,
        GET /directory, GET /directory/group, GET /directory/members,
        GET /datasets, GET /dataset, GET /lineage, GET /impact, GET /jobs/last-runs, GET /job/fate,
        GET /job/schedule, GET /job/durations, GET /job/calendar, GET /job/partitions,
        GET /job/partition, GET /dataset/versions, GET /dataset/calendar, GET /dataset/partitions,
        GET /timeline, GET /runs/{run}/chain, GET /runs/{run}/relatives, GET /lineage/columns,
        GET /lineage/relatives, GET /lineage/layout, GET /lineage/states, GET /lineage/steps,
        GET /announcements, POST /dataset/viewed,
        GET /lineage/activity, GET /jobs/imported, GET /job/imported,
        GET /retention,
        GET /profile, GET /profiles,
        GET /incidents, GET /incidents/bearing, GET /holds,
        GET /status/report, GET /why/report, GET /run, GET /show, GET /names,
        GET /imports, POST /sql""",
    frozenset(OPERATORS): """
        POST /run, POST /rerun, POST /backfill, POST /pause, POST /resume, POST /cancel,
        POST /runs/{run}/cancel, POST /accept, POST /describe, GET /requests,
        PATCH /term, DELETE /term,
        POST /schema/refresh, POST /schema/catch-up, GET /runs/{run}/log/bytes,
        GET /requests/{request}/extent, GET /requests/{request}/news,
        GET /requests/{request}/holdup, GET /requests/{request}/obstacles,
        POST /requests/{request}/withdraw,
        POST /incidents, POST /incidents/resolve,
        GET /requests/{request}, GET /connections, GET /export, GET /templates,
        POST /profile,
        POST /checks/run, POST /checks/accept,
        GET /runs/{run}/log, GET /runs/{run}/log/search, GET /runs/{run}/log/marks,
        POST /announce, GET /runs/{run}/log/download""",
    frozenset(ADMINS): """
        GET /doctor,
        GET /subscriptions, PUT /subscription, DELETE /subscription, POST /subscription/test,
        POST /import/queries, POST /import/spark-plan, POST /import/tableau, POST /import/database,
        DELETE /dataset, PATCH /owner, DELETE /owner, PATCH /namespace, DELETE /namespace,
        POST /prune,
        PUT /check, DELETE /check, PUT /import/job, DELETE /logins,
        PUT /job, PATCH /job, DELETE /job, POST /rename, PATCH /dataset, PUT /connection, PUT /pool,
        POST /apply, POST /import/crontab, POST /down, GET /tokens, POST /tokens, DELETE /tokens,
        POST /import/proto, POST /import/openlineage, DELETE /imports""",
}
ROLES_BY_ROUTE = {
    route.strip(): roles for roles, routes in MAY_USE.items() for route in routes.split(",")
}
SECRET = "hunter2"


@pytest.fixture(scope="module")
def served(shared_project):
    project = shared_project
    project.write("raw", "1")
    said = 'printf "%s=$KEY\\n" worst rows_read > "$SCHED_REPORT"; echo "bad row: $KEY"; exit 3'
    project.define(
        {
            "load": {"command": said, "inputs": "raw", "outputs": "out", "env": {"KEY": "old"}},
            "sum": {"command": "cp out sum", "inputs": "out", "outputs": "sum"},
            "poll": {"command": "true", "inputs": "kafka://orders"},
        },
        datasets={"kafka://orders": {"probe": "cat .complaint >&2; exit 1"}},
    )
    project.write(".complaint", SECRET)
    project.sched("set", "load", "--env", f"KEY={SECRET}")
    served = Served(project)
    served.until_states(load="failed")
    project.until(lambda: SECRET in served.get("why", job="poll")[0]["reason"])
    return served


def cookie_of(reply):
    return reply.headers["Set-Cookie"].partition(";")[0]


def test_every_route_has_a_decision_on_who_may_use_it():
    assert {f"{route.method} {route.path}" for route in ROUTES} == set(ROLES_BY_ROUTE)


@pytest.mark.parametrize("role", sorted(EVERYONE, key=str))
def test_every_route_lets_in_exactly_its_roles(served, role):
    for route, roles in ROLES_BY_ROUTE.items():
        method, path = route.split()
        # Whoever is let in is told of the parameter, and so nothing is done.
        reply = served.send(method, re.sub("{.*}", "1", path)[1:] + "?misspelt=1", role=role)
        assert reply.status == (400 if role in roles else 403 if role else 401), route
        assert reply.json["error"]
    assert (served.send("GET", "/metrics", role=role).status == 200) == (role in VIEWERS)
    assert served.send("GET", "/healthz", role=role).status == 200


def test_a_viewer_sees_no_log_line_environment_or_reported_value(served):
    telling = ["status", "why?job=sum", "why?job=poll", "overview", "failures", "runs", "runs/1"]
    telling += ["events", "jobs", "job?name=load", "datasets", "dataset?name=kafka://orders"]
    telling += ["status/report", "why/report?job=sum", "run?name=load", "show?name=load"]
    for path in telling:
        assert SECRET.encode() in served.send("GET", path, role="operator").content, path
        shown = served.send("GET", path, role="viewer")
        assert shown.status == 200
        assert SECRET.encode() not in shown.content, path
    assert served.get("runs/1", role="viewer")["error"] == "exit code 3"


def test_a_token_is_printed_once_kept_as_a_hash_and_dead_when_revoked(served):
    project = served.project
    token = project.sched("token", "create", "deploy", "--role", "viewer").stdout.removesuffix("\n")
    bearer = {"role": None, "Authorization": f"Bearer {token}"}
    assert served.send("GET", "status", **bearer).status == 200
    assert "deploy" in [each["name"] for each in project.json("token", "list")]
    assert token not in stores.dump_of(project.root)
    cookie = cookie_of(served.send("POST", "session", {"token": token}, role=None))
    assert served.send("GET", "status", role=None, Cookie=cookie).status == 200
    served.post("tokens", status=400, name="deploy", role_="admin")

    assert 'mean "deploy"' in project.sched("token", "revoke", "deplyo", code=2).stderr
    project.sched("token", "revoke", "deploy")
    assert served.send("GET", "status", **bearer).status == 401
    assert served.send("GET", "status", role=None, Cookie=cookie).status == 401


def test_the_login_link_works_once_and_its_cookie_only_from_the_dashboard(served):
    path = served.link.removeprefix(served.url)
    assert "Set-Cookie" not in served.send("HEAD", path, role=None).headers
    reply = served.send("GET", path, role=None)
    assert (reply.status, reply.headers["Location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=Strict"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert "Set-Cookie" not in served.send("GET", path, role=None).headers

    def resume(**headers):
        headers |= {"Cookie": cookie_of(reply)}
        return served.send("POST", "resume", {"job": "sum"}, role=None, **headers).status

    assert resume(Origin=served.url) == 200
    assert resume(Origin=f"http://127.0.0.1:{served.port + 1}") == 403
    assert resume(Origin="null") == resume() == 403
    as_token = f"Bearer {cookie_of(reply).partition('=')[2]}"
    assert served.send("GET", "status", role=None, Authorization=as_token).status == 401
    served.project.sched("token", "revoke", "--logins")
    assert resume(Origin=served.url) == 401


def test_a_link_carries_its_role(served):
    link = served.project.sched("login", "--role", "viewer").stdout.strip()
    cookie = cookie_of(served.send("GET", link.removeprefix(served.url), role=None))
    assert served.send("GET", "session", role=None, Cookie=cookie).json["role"] == "viewer"
    assert served.send("GET", "export", role=None, Cookie=cookie).status == 403


@pytest.mark.parametrize("path", ["/", "/static/app.js", "/api/v1/status", "/nothing"])
def test_every_response_forbids_foreign_and_inline_scripts(served, path):
    headers = served.send("GET", path).headers
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_only_the_files_of_the_dashboard_are_served(served):
    assert served.send("GET", "/static/../pyproject.toml").status == 404
    assert served.send("GET", "/static/%2e%2e/pyproject.toml").status == 404


def test_behind_a_proxy_it_answers_to_its_url_and_its_cookie_is_for_https(project):
    project.define({})
    project.sched("login", code=2)
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    up = project.serve("--link", "--port", port, "--url", "https://Sched.example/")
    path = re.search(r"https://sched\.example(/login\S+)", project.output_of(up))[1]
    assert send(port, "GET", path, Host="other.example").status == 400
    assert "Secure" in send(port, "GET", path, Host="sched.example").headers["Set-Cookie"]


def test_a_proxy_s_own_authorization_is_passed_over(served):
    cookie = cookie_of(served.send("POST", "session", {"token": served.token()}, role=None))
    for basic in ("Basic dXNlcjpwdw==", "Basic \xff"):
        assert served.send("GET", "status", role=None, Authorization=basic).status == 401
        assert (
            served.send("GET", "jobs", role=None, Authorization=basic, Cookie=cookie).status == 200
        )


def test_a_dataset_s_name_may_hold_no_password(served):
    reply = served.send("PATCH", "dataset", {"name": f"thing://h/t?password={SECRET}"})
    assert (reply.status, SECRET.encode() in reply.content) == (400, False)
