"""Events as other tools send them, and a workspace that takes them in this process."""

import json
from datetime import UTC, datetime, timedelta

from scheduler.lineage.inputs import Input
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.lineage import tracing
from scheduler.operations.lineage.tracing import Question
from scheduler.operations.openlineage import receiving
from scheduler.operations.workspace import Workspace

BEGINNING = datetime(2024, 3, 1, tzinfo=UTC)


def when(minute):
    return BEGINNING + timedelta(minutes=minute)


def dataset(written, **facets):
    """A key in the bucket `b`, or else a namespace and a name."""
    if isinstance(written, dict):
        return written
    namespace, name = ("s3://b", written) if isinstance(written, str) else written
    return {"namespace": namespace, "name": name, "facets": facets}


def event(kind, run, minute, reads=(), writes=(), *, job="etl", of_job=None, **of_run):
    return {
        "eventType": kind,
        "eventTime": when(minute).isoformat(),
        "producer": "https://example.com/tests",
        "run": {"runId": run, "facets": of_run},
        "job": {"namespace": "ns", "name": job, "facets": of_job},
        "inputs": [dataset(each) for each in reads],
        "outputs": [dataset(each) for each in writes],
    }


def whole_run(run, minute, reads, writes, ending="COMPLETE", **how):
    """Inputs only on START, and outputs only at the end."""
    return [
        event("START", run, minute, reads, **how),
        event(ending, run, minute + 1, (), writes, **how),
    ]


class Receiver:
    def __init__(self, root):
        self.root = root
        self.workspace = Workspace(root, root)
        self.workspace.create()

    def define(self, kind, name, **values):
        written = defining.from_flags(self.workspace, kind, name, values, amends=False)
        defining.submit(self.workspace, Draft(**{f"{kind}s": [written]}))

    def reader_of(self, *inputs, name="reader", **how):
        self.define("job", name, command="true", inputs=list(inputs), **how)

    def take(self, *events):
        """One by one, as if live. Returns what the scheduler is told of."""
        bodies = (json.dumps(each).encode() for each in events)
        taken = [receiving.receive(self.workspace, body) for body in bodies]
        return [key.replace("\t", " ") for each in taken for key in each.notified]

    def import_(self, text):
        return receiving.import_events(self.workspace, [Input.of("events", text.encode())])

    def edges(self, name=None, **how):
        found, _ = tracing.lineage(self.workspace, Question(name, **how))
        arrows = (f"{edge.start} > {edge.end}" for edge in found.edges)
        return sorted(arrow.replace("s3://b/", "").replace("ns/", "") for arrow in arrows)
