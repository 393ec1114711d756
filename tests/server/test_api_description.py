"""Schemathesis, against the API's own description.

No scheduler is up, so no stored command ever runs. What could still have the server read or run
something is kept harmless: probes do nothing, and paths stay inside the workspace.
"""

import os
import re
import shutil
from contextlib import closing

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from benchmarks.history import generate
from scheduler.operations import credentials
from scheduler.operations.workspace import Workspace
from scheduler.server.app import create_app
from scheduler.server.every_route import ROUTES
from scheduler.server.guard import Site
from scheduler.server.routes import PREFIX
from tests import stores

EXAMPLES = int(os.environ.get("API_EXAMPLES", 15))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def original(tmp_path_factory, store_kind):
    root = tmp_path_factory.mktemp("described") / "project"
    generate(root, jobs=20, runs=150, days=3)
    return root


@pytest.fixture(scope="module")
def schema(original):
    app = app_for(workspace := Workspace(original, original))
    # Otherwise many cases would only spoil the token, and get no further.
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    with closing(workspace.store):
        return schemathesis.openapi.from_wsgi(f"{PREFIX}/openapi.json", app, config=config)


@pytest.fixture
def workspace(original, tmp_path):
    """A copy, since one route removes the jobs that the next would ask about."""
    root = shutil.copytree(original, tmp_path / "project")
    stores.url_of(root, like=original)
    return Workspace(root, root)


def app_for(workspace):
    app = create_app(workspace, Site("127.0.0.1", "http://127.0.0.1"))
    app.config["PROPAGATE_EXCEPTIONS"] = True
    return app


def harmless(value, key=""):
    if isinstance(value, dict):
        return {harmless(k): harmless(each, k) for k, each in value.items()}
    if isinstance(value, list):
        return [harmless(each, key) for each in value]
    if not isinstance(value, str):
        return value
    return "true" if key == "probe" else re.sub(r"^[/~]+|\.\.|://", "_", value)


def with_real_names(values, names, data):
    """Random text names nothing, and would never get past the first look-up."""
    for key in values.keys() & names.keys() if isinstance(values, dict) else ():
        if data.draw(st.integers(0, 3)):
            name = data.draw(st.sampled_from(names[key]))
            values[key] = [name] if isinstance(values[key], list) else name


@pytest.mark.parametrize(
    "route",
    [route for route in ROUTES if route.media_type != "text/event-stream"],
    ids=lambda route: route.handler.__name__,
)
def test_any_request_gets_a_described_answer_and_never_a_500(schema, workspace, route):
    app, token = app_for(workspace), credentials.create_token(workspace, "fuzzer", "admin")
    operation = schema[PREFIX + route.path][route.method]
    graph = workspace.graph()
    jobs, datasets = sorted(graph.jobs), sorted(graph.names)
    names = {"job": jobs, "dataset": datasets, "name": jobs + datasets}
    names["partition"] = ["2027-01-01", "2026-12-01..2027-01-02", "region=eu", "2027-01"]
    modes = schemathesis.GenerationMode
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in modes)

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.data())
    def ask(case, data):
        case.body = harmless(case.body)
        for values in (case.query, case.body):
            with_real_names(values, names, data)
        response = case.call(app=app, headers={"Authorization": f"Bearer {token}"})
        assert response.status_code != 401 or route.role is None
        case.validate_response(response, checks=CHECKS)

    ask()
