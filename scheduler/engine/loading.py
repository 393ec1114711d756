"""From stored definitions to the graph and the board."""

import time
from collections.abc import Mapping

from sqlalchemy import Connection

from scheduler.core.board import Board
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definitions, Job
from scheduler.core.graph import Graph, UnsoundError, names_in
from scheduler.core.layout import Layout
from scheduler.core.names import Name
from scheduler.core.partitions import family_of, template_of
from scheduler.core.versions import Maker
from scheduler.datasets.aliases import table_links
from scheduler.datasets.links import Resolver
from scheduler.datasets.readings import Sensor
from scheduler.store import memory
from scheduler.store.database import Store


def linked_graph(jobs: Mapping[str, Job], definitions: Definitions, root: str) -> Graph:
    """The graph as symlinks and aliases now lead. Refuses a cycle."""
    names = names_in(jobs.values(), definitions.datasets, root)
    links = Resolver().links(names.values()) | table_links(names.values(), definitions.connections)
    return Graph(jobs, names, links)


def graph_of(definitions: Definitions, root: str) -> Graph:
    jobs = {name: definition.job for name, definition in definitions.jobs.items()}
    try:
        graph = linked_graph(jobs, definitions, root)
    except UnsoundError:
        # A symlink has since closed a cycle. The names as they were declared form none.
        graph = Graph(jobs, names_in(jobs.values(), definitions.datasets, root), {})
    sensed = sensors_of(definitions, graph, root)
    graph.unseen = {
        text
        for text in graph.names
        if graph.spellings(text)[-1].base[0].startswith("db://")
        and text not in sensed
        and not graph.writers[text]
    }
    return graph


def sensors_of(definitions: Definitions, graph: Graph, root: str) -> dict[str, Sensor]:
    """The datasets that are polled."""
    remote = [text for text, name in graph.names.items() if not name.is_local]
    if not remote:
        return {}
    from scheduler.datasets.sensors import is_remote_files  # slow to import

    read = {text for job in graph.jobs.values() for text in job.reads}
    read |= _kept_fresh(definitions)
    tables = tables_to_poll(definitions, graph)
    sensors = {}
    for text in remote:
        settings = definitions.datasets.get(text, DatasetSettings())
        is_wanted = text in (read if is_remote_files(graph.names[text]) else tables)
        if is_wanted or settings.probe or settings.probe_sql:
            sensors[text] = sensor_of(text, definitions, graph, root)
    return {text: sensor for text, sensor in sensors.items() if sensor}


def sensor_of(text: str, definitions: Definitions, graph: Graph, root: str) -> Sensor | None:
    from scheduler.datasets.sensors import sensor_for

    settings = definitions.datasets.get(text, DatasetSettings())
    return sensor_for(polled_as(text, graph), settings, definitions.connections, root)


def polled_as(text: str, graph: Graph) -> Name:
    """A table that is named by an alias is looked for on its connection."""
    from scheduler.datasets.sensors import is_remote_files

    name = graph.names[text]
    return name if is_remote_files(name) else graph.links.get(text, name)


def tables_to_poll(definitions: Definitions, graph: Graph) -> set[str]:
    """Those that start a job or can be late, and of whose changes no job's success tells.

    A job's write is a change in any case, and must not be seen a second time. But one to a whole
    table does not say which partitions there are.
    """
    starting = {
        family_of(text)
        for definition in definitions.jobs.values()
        for text in definition.job.inputs
        if definition.job.rule != "cron" or Layout(definition.job).is_partitioned
    }

    def is_told(text: str) -> bool:
        written = (o for writer in graph.writers[text] for o in graph.jobs[writer].outputs)
        outputs = [output for output in written if output in graph.overlaps[text]]
        return any(map(template_of, outputs)) if template_of(text) else bool(outputs)

    wanted = starting | _kept_fresh(definitions)
    return {text for text in wanted if not graph.names[text].is_local and not is_told(text)}


def _kept_fresh(definitions: Definitions) -> set[str]:
    return {text for text, settings in definitions.datasets.items() if settings.fresh_within_s}


def load_board(
    store: Store,
    connection: Connection,
    definitions: tuple[Definitions, Graph],
    root: str,
    *,
    slots: int,
    autonomous: bool,
    will_look: bool = True,
) -> Board:
    remembered = memory.load(connection, members=will_look), memory.StoredRecall(store)
    board = Board(*definitions, *remembered, root=root, slots=slots, autonomous=autonomous)
    take_in_tables(board)
    return board


def take_in_tables(board: Board) -> None:
    """What the definitions imply of databases, and the core cannot work out for itself."""
    if board.definitions.connections:
        from scheduler.datasets.databases.single_writers import DatabaseFiles

        files = DatabaseFiles(board.definitions.connections, board.graph, board.root)
        board.queue.take_turns_at(files.opened_by)
    # A table that nothing can see counts as existing.
    for text in sorted(board.graph.unseen):
        dataset = board.wiring.datasets.get(text)
        if dataset and not dataset.memory.present:
            board.data.announce(dataset, Maker(time.time(), f"{text} changed", presumes=True))
