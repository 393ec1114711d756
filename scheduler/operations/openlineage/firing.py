"""Telling the scheduler what an external run has written."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from scheduler.core.definitions import Definitions
from scheduler.core.external import ExternalRun, Written
from scheduler.core.graph import Graph
from scheduler.core.names import parse
from scheduler.core.partitions import Partition, template_of
from scheduler.core.records import version_key
from scheduler.core.requests import Notify
from scheduler.datasets.aliases import Spellings
from scheduler.datasets.sensors import is_remote_files
from scheduler.lineage.openlineage.partitions import completed
from scheduler.store import external_runs, memory, requests
from scheduler.store.database import Transaction


class Firing:
    def __init__(self, definitions: Definitions, graph: Graph, root: str) -> None:
        self._definitions = definitions
        self._graph = graph
        self._root = root
        self._spellings = Spellings(graph.names, definitions.connections)

    def fire(self, tx: Transaction, run: ExternalRun) -> list[str]:
        """Returns the version keys that it asks the scheduler to look at. Save the run next."""
        if run.firing != "due" or run.state != "succeeded":
            return []
        shapes = external_runs.shapes_of(tx.connection, [run])
        if not (outputs := [written for shape in shapes for written in shape.written]):
            return []  # its START may yet name them
        run.firing = "done"
        keys, unclear = dict[str, None](), dict[str, None]()
        live = {key.job_id for key in memory.live_run_ids(tx.connection)}
        for text, partition in self._touched(outputs, run):
            if self._is_being_written(text, live):
                continue
            name, template = self._graph.names[text], template_of(text)
            # Files can be looked at. For anything else, a partial key would mean all that match.
            is_visible = name.is_local or is_remote_files(name)
            if is_visible or not template or template.is_complete(partition):
                keys[version_key(text, partition.text)] = None
            else:
                unclear[text] = None
        for text in unclear:
            tx.event(
                "external.unclear",
                f"{run.job} wrote {text} without saying which partition. Give the run a "
                "nominalTime facet or the output a subset facet, or use `sched notify`.",
            )
        if keys:
            requests.add(tx, Notify(tuple(keys)), f"the OpenLineage event of {run.job}")
        return list(keys)

    def _touched(self, outputs: list[Written], run: ExternalRun) -> Iterator[tuple[str, Partition]]:
        narrowed = {written.dataset for written in outputs if written.subsets}
        for written in outputs:
            if not written.subsets and written.dataset in narrowed:
                continue  # as its START named it, before it knew more
            for spelled in {written.dataset, self._spellings.of_found(written.dataset)}:
                for text, named in self._graph.touched(parse(spelled, self._root)):
                    found, template = [named], template_of(text)
                    if template and not template.is_complete(named):
                        zones = self._zones_of_readers(text)
                        found = completed(template, named, written.subsets, run.nominal, zones)
                    yield from ((text, partition) for partition in found)

    def _is_being_written(self, text: str, live_job_ids: set[int]) -> bool:
        """A running job whose own tool reports its output makes the version when it ends."""
        writers = (self._definitions.jobs[name] for name in self._graph.writers.get(text, ()))
        return any(each.job_id in live_job_ids and not each.job.streaming for each in writers)

    def _zones_of_readers(self, text: str) -> list[ZoneInfo]:
        zones = {job.timezone for job in self._graph.jobs.values() if text in job.inputs}
        return [ZoneInfo(zone) for zone in zones if zone]
