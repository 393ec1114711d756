"""Imported jobs and datasets in listings, in full, and in the drawings of past moments."""

from datetime import UTC, datetime

import pytest

from scheduler.core.errors import NotFoundError
from scheduler.core.findings import SchemaField
from scheduler.operations.lineage import past_states, pictures
from scheduler.operations.lineage.pictures import View
from scheduler.operations.naming import Filter
from scheduler.operations.reports import activity_track, dataset_listings, details, listings
from scheduler.operations.workspace import Workspace
from tests.operations.lineage.test_found_lineage import DAY_S, define, find


@pytest.fixture
def workspace(project):
    made = Workspace(project.root, project.root)
    made.create()
    yield made
    made.store.close()


def day(number):
    return datetime.fromtimestamp(number * DAY_S, UTC)


def test_imported_tables_are_listed_among_the_declared_and_add_no_job(workspace):
    define(workspace, "job", "load", command="true", outputs="db://dw/b", owner="platform")
    find(workspace, "a > b", "b > c", owners={"c": "bi"})
    find(workspace, "b > [Sales]", source="workbook")

    found = dataset_listings.datasets(workspace, Filter())
    assert [(d.name, d.state, d.imported, d.owner, d.source) for d in found] == [
        ("db://dw/a", "imported", "query log", None, True),
        ("db://dw/b", "missing", None, "platform", False),
        ("db://dw/c", "imported", "query log", "bi", False),
    ]
    assert (found[1].writers, found[1].readers) == (["load"], ["Sales"])
    assert dataset_listings.datasets(workspace, Filter(owners=("bi",))) == found[2:]
    assert dataset_listings.datasets(workspace, Filter(), ["db://dw/a", "nothing"]) == found[:1]
    assert [job.name for job in listings.jobs(workspace, Filter())] == ["load"]


def test_show_takes_a_table_by_its_last_parts_and_an_imported_job(project, workspace):
    schemas = {"db://dw/mart.sales": [SchemaField("Total", "DECIMAL")]}
    find(workspace, "raw#x > mart.sales#total", "raw#y > mart.sales#tax", schemas=schemas)
    find(workspace, "mart.sales > [Board]", source="workbook", owners={"[Board]": "ana"})

    table = details.show(workspace, "sales")
    assert table.columns == [SchemaField("Total", "DECIMAL"), SchemaField("tax")]
    assert [(n.name, n.owner, n.source) for n in table.downstream] == [("Board", "ana", "workbook")]
    assert "is imported (query log)" in project.sched("show", "sales").stdout
    assert "db://dw/mart.sales  dataset (workbook)" in project.sched("show", "Board").stdout
    asked = {"_SCHED_COMPLETE": "bash_complete", "COMP_WORDS": "sched show B", "COMP_CWORD": "2"}
    assert project.sched(env=asked).stdout.split() == ["plain,Board"]
    with pytest.raises(NotFoundError, match='Did you mean "Board"'):
        details.show(workspace, "Boarb")


def test_an_imported_table_is_shown_though_its_partitions_are_declared(workspace):
    days = "db://dw/pay/ymd={date}"
    define(workspace, "job", "load", command="true", inputs="in/{date}", outputs=days)
    find(workspace, "pay > report")
    assert details.show(workspace, "db://dw/pay").writers == ["load"]
    assert details.show(workspace, days).imported is None


def test_one_drawing_serves_every_moment_at_which_the_graph_only_grew(workspace):
    find(workspace, "a > b", at=10 * DAY_S)
    find(workspace, "b > c", "a > b", at=20 * DAY_S)
    drawn = pictures.layout(workspace, None, None)
    assert pictures.layout(workspace, None, day(15)) is drawn
    assert [node.since / DAY_S for node in drawn.nodes] == [10, 10, 20]
    assert [edge.since / DAY_S for edge in drawn.edges] == [10, 20]
    assert past_states.states(workspace, None, day(15)).states == ["imported"] * 3


def test_an_edge_that_has_ended_is_drawn_in_its_time(workspace):
    def edges(at):
        drawn = pictures.layout(workspace, None, at)
        return [drawn.nodes[edge.start].name for edge in drawn.edges]

    find(workspace, "a > [Old]", source="workbook", at=5 * DAY_S, is_whole=True)
    find(workspace, "z > [Old]", source="workbook", is_whole=True)
    assert (edges(day(6)), edges(None)) == (["db://dw/a"], ["db://dw/z"])


def test_stepping_through_a_neighbourhood_passes_over_what_was_seen_elsewhere(workspace):
    for number, arrow in enumerate(("a > b", "x > y", "b > c"), start=1):
        find(workspace, arrow, at=number * DAY_S)
    assert activity_track.steps(workspace, None, day(1)).next == day(2)
    assert activity_track.steps(workspace, View("b", 2), day(1)).next == day(3)


def test_a_column_is_drawn_as_it_was_and_a_misspelt_one_is_refused(workspace):
    def drawn(column, at=None):
        nodes = pictures.layout(workspace, View("b", 2, column=column), at).nodes
        return [(node.name, node.of) for node in nodes]

    find(workspace, "a#id > b#id", at=10 * DAY_S)
    find(workspace, "a#fee > b#amount", at=20 * DAY_S)
    own = ("db://dw/b.amount", "dataset:db://dw/b")
    assert drawn("amount", day(25)) == [("db://dw/a.fee", "dataset:db://dw/a"), own]
    assert drawn("amount", day(15)) == [own]
    with pytest.raises(NotFoundError, match='Did you mean "amount"'):
        drawn("amuont")
