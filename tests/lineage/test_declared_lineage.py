from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definitions, Job
from scheduler.core.graph import Graph, names_in
from scheduler.lineage import formats
from scheduler.lineage.found import Found
from scheduler.lineage.graph import LineageGraph
from scheduler.lineage.shapes import Node


def job(reads="", writes="", owner="data", **fields):
    inputs, outputs = tuple(reads.split()), tuple(writes.split())
    return Job(command="x", inputs=inputs, outputs=outputs, owner=owner, **fields)


def lineage_of(jobs, datasets=None):
    declared = Graph(jobs, names_in(jobs.values(), (), "/work"), {})
    return LineageGraph(Definitions(datasets=datasets or {}), declared, Found([], []), "/work")


def names(lineage):
    return {node.name for node in lineage.nodes}


DIAMOND = {
    "left": job("raw", "l"),
    "right": job("raw", "r", uses=("rates",)),
    "join": job("l r", "report", owner="finance"),
    "alone": job(),
}


def test_the_tree_shows_each_branch_once_and_jobs_without_edges_too():
    assert list(formats.tree(lineage_of(DIAMOND).whole(), None)) == [
        "rates",
        "└─ [right] data (uses)",
        "   └─ r",
        "      └─ [join] finance",
        "         └─ report",
        "raw",
        "├─ [left] data",
        "│  └─ l",
        "│     └─ [join] finance (see above)",
        "└─ [right] data (see above)",
        "[alone] data",
    ]


def test_lineage_around_a_dataset_leaves_out_its_siblings():
    found = lineage_of(DIAMOND).around(Node("dataset", "l"), up=True, down=True, depth=None)
    assert names(found) == {"raw", "left", "l", "join", "report"}


def test_depth_counts_jobs():
    found = lineage_of(DIAMOND).around(Node("dataset", "report"), up=True, down=False, depth=1)
    assert names(found) == {"report", "join", "l", "r"}


def test_impact_is_the_descendants_and_their_owners():
    graph = lineage_of(DIAMOND, {"report": DatasetSettings(owner="board")})
    found = graph.impact(Node("dataset", "rates"))
    assert (found.jobs, found.datasets) == (["join", "right"], ["r", "report"])
    assert found.owners == ["board", "data", "finance"]


def test_impact_passes_through_a_folder_but_not_on_to_its_other_files():
    graph = lineage_of({"a": job("raw", "o/a"), "all": job("o/"), "b": job("o/b")})
    assert graph.impact(Node("dataset", "raw")).jobs == ["a", "all"]


def test_a_job_and_a_dataset_of_one_name_are_two_nodes():
    whole = lineage_of({"orders": job("", "orders")}).whole()
    assert [edge.nodes for edge in whole.edges] == [(("job", "orders"), ("dataset", "orders"))]


def test_names_stay_text_in_dot_and_mermaid():
    whole = lineage_of({'a"]<b>\\': job("", "out")}).whole()
    assert r'  n1 [label="a\"]<b>\\", shape=box];' in formats.dot(whole)
    assert '  n1["a#34;]#60;b#62;#92;"]' in formats.mermaid(whole)


def test_looking_from_a_folder_leaves_the_shared_graph_as_it_was():
    graph = lineage_of({"a": job("raw", "o/a"), "b": job("o/b")})
    before, folder = graph.whole(), Node("dataset", "o/")
    assert graph.seen_from(folder).impact(folder).jobs == ["b"]
    assert graph.whole() == before


def test_a_node_is_expanded_only_once_it_is_shown():
    graph, report = lineage_of(DIAMOND), Node("dataset", "report")
    left = Node("dataset", "l")
    assert graph.expanded({report}, [left], []) == {report}
    shown = graph.expanded({report}, [left, report], [])
    assert {node.name for node in shown} == {"report", "join", "l", "r", "left", "raw"}
    assert graph.hidden_beside(Node("dataset", "raw"), shown) == (0, 1)
