"""A workspace into which tests import files, in their own process."""

import csv
import io

from scheduler.lineage.inputs import Input
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Draft
from scheduler.operations.lineage.query_logs import Reading, import_queries
from scheduler.operations.workspace import Workspace
from scheduler.store import findings


def csv_of(*rows, header=("query", "user", "time"), **style):
    text = io.StringIO()
    csv.writer(text, **style).writerows([header, *rows])
    return text.getvalue()


def inputs(files):
    return [Input.of(n, c.encode() if isinstance(c, str) else c) for n, c in files.items()]


class Imports:
    """Names on the connection "dw" are given without their db://dw/."""

    def __init__(self, root):
        root.mkdir(exist_ok=True)
        self.workspace = Workspace(root, root)
        self.workspace.create()
        self.connect("dw")

    def connect(self, name, **values):
        written = defining.from_flags(self.workspace, "connection", name, values, amends=False)
        defining.submit(self.workspace, Draft(connections=[written]))

    def queries(self, content, name="history.csv", **how):
        files = content if isinstance(content, dict) else {name: content}
        return import_queries(self.workspace, inputs(files), "dw", Reading(**how))

    def since(self):
        with self.workspace.store.read() as connection:
            links = findings.links(connection)
        return {_arrow(link): link.since for link in links if link.until is None}

    def edges(self):
        return set(self.since())

    def columns(self):
        with self.workspace.store.read() as connection:
            return set(map(_arrow, findings.column_links(connection)))

    def owners(self):
        with self.workspace.store.read() as connection:
            return {_short(s.node): s.owner for s in findings.sighted(connection) if s.owner}


def _arrow(link):
    return f"{_short(link.start)} > {_short(link.end)}"


def _short(end):
    return end.name.removeprefix("db://dw/") + (f":{end.column}" if end.column else "")
