"""Each GET route, under `sched up`."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.dashboard.client import Client
from benchmarks.scale.subjects import Subjects
from benchmarks.scale.trials import median_of
from benchmarks.tools import Cost
from scheduler.server.every_route import ROUTES

_DAYS = "from={day}&to={day}"
#: By path. A route that is not here is asked once, with no query.
_QUERIES = {
    "/dataset": ["name={dataset}", "name={daily_dataset}"],
    "/dataset/calendar": ["name={daily_dataset}&" + _DAYS],
    "/dataset/partitions": ["name={daily_dataset}"],
    "/dataset/versions": ["name={dataset}"],
    "/datasets": ["", "name={dataset}"],
    "/diff": ["before={earlier_run}&after={run}"],
    "/directory": ["kind=owner", "kind=namespace"],
    "/directory/group": ["kind=owner&name={owner}"],
    "/directory/members": ["kind=owner&name={owner}"],
    "/cron": ["expression=@daily"],
    "/events": ["", "job={job}", "owner={owner}", "job={daily_job}&partition={day}"],
    "/impact": ["dataset={dataset}"],
    "/incidents/bearing": ["kind=job&name={job}"],
    "/job": ["name={job}", "name={daily_job}&partition={day}"],
    "/job/calendar": ["name={daily_job}&" + _DAYS],
    "/job/durations": ["name={cron_job}"],
    "/job/fate": ["name={removed_job}"],
    "/job/imported": ["name={imported_job}"],
    "/job/partition": ["name={daily_job}&partition={day}"],
    "/job/partitions": ["name={daily_job}"],
    "/job/schedule": ["name={cron_job}"],
    "/lineage": ["", "name={job}", "name={dataset}&version=0"],
    "/lineage/activity": ["", "name={job}"],
    "/lineage/columns": ["dataset={dataset}"],
    "/lineage/layout": ["", "name={job}", "at={last_week}"],
    "/lineage/relatives": ["name={job}"],
    "/lineage/states": ["", "name={job}", "at={last_week}"],
    "/lineage/steps": ["", "name={job}"],
    "/names": ["prefix={namespace}&jobs=true&datasets=true"],
    "/profile": ["dataset={dataset}"],
    "/profiles": ["dataset={dataset}"],
    "/run": ["name={job}"],
    "/runs": ["", "job={job}", "owner={owner}", "state=failed", "state=running", "state=lost"],
    "/schema": ["dataset={dataset}"],
    "/schema/versions": ["dataset={dataset}"],
    "/search": ["q=invoices"],
    "/search/counts": ["q=invoices"],
    "/show": ["name={job}", "name={dataset}"],
    "/status": ["", "job={job}", "state=failed"],
    "/timeline": ["", "from={last_week}", "job={job}"],
    "/why": ["job={job}"],
    "/why/report": ["job={job}"],
}
#: The stream never ends, so the pages time it. The store numbers external runs from 1.
_PATHS = {"/events/stream": None, "/external/runs/{run}": "/external/runs/1"}


def questions() -> Iterator[str]:
    for route in ROUTES:
        if route.method == "GET" and (path := _PATHS.get(route.path, route.path)):
            for query in _QUERIES.get(route.path, [""]):
                yield f"{path[1:]}?{query}".removesuffix("?")


def costs(client: Client, subjects: Subjects, repeat: int) -> Iterator[tuple[str, Cost]]:
    """The first answer may have to work out what later ones find kept."""
    for question in questions():
        trial = partial(_cost, client, subjects.fill(question))
        yield f"`GET {question}`, the first time", trial()
        yield f"`GET {question}`", median_of(repeat, trial)


def _cost(client: Client, path: str) -> Cost:
    began_s = time.perf_counter()
    client.send("GET", path)
    return Cost(time.perf_counter() - began_s, 0)
