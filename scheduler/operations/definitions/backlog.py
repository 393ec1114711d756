"""Keeping a new job from starting on years of old partitions by surprise."""

from contextlib import suppress

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.definitions import Definition
from scheduler.core.errors import RefusedError
from scheduler.core.layout import Layout
from scheduler.core.names import parse
from scheduler.core.partitions import Partition, Template, parse_partition
from scheduler.datasets import discovery
from scheduler.datasets.readings import SensorError
from scheduler.operations.definitions.drafts import Plan
from scheduler.operations.workspace import Workspace
from scheduler.store.memory import StoredRecall

MOST_UNASKED = 100


def check(workspace: Workspace, plan: Plan) -> None:
    existing: dict[str, set[Partition]] = {}
    for name, definition in plan.after.jobs.items():
        old = plan.before.jobs.get(name)
        if definition is old or name in plan.baselines or not _takes_backlog(definition, old):
            continue
        layout = Layout(definition.job)
        tasks: set[Partition] = set()
        for template in layout.creators if layout.is_partitioned else ():
            if template.family not in existing:
                existing[template.family] = _existing(workspace, plan, template)
            offers = (
                layout.readers(template, partition) for partition in existing[template.family]
            )
            tasks |= {keys for offer in offers for keys, creates in offer if creates}
        if len(tasks) > MOST_UNASKED:
            since = "--since DATE to begin there, " if layout.grain else ""
            raise RefusedError(
                f'job "{name}" would start on {len(tasks):,} partitions that exist already. '
                f"Give {since}--since all to run them all, or --baseline to count them as done."
            )


def _takes_backlog(new: Definition, old: Definition | None) -> bool:
    job = new.job
    if job.since or job.rule in ("cron", "manual"):
        return False
    if old is None or old.job.rule in ("cron", "manual") or old.job.since:
        return True
    # Another output under the same keys is like changed code, and outdates only the latest.
    now, before = Layout(job), Layout(old.job)
    return (job.inputs, now.grain, now.free) != (old.job.inputs, before.grain, before.free)


def _existing(workspace: Workspace, plan: Plan, template: Template) -> set[Partition]:
    name = parse(template.family, str(workspace.root))
    with suppress(OSError, SensorError):  # what cannot be listed now is counted from the store
        if name.is_local:
            return set(discovery.stamps_on_disk(name, template))
        from scheduler.datasets.sensors import is_remote_files, sensor_for

        settings = plan.after.datasets.get(template.family, DatasetSettings())
        if sensor := sensor_for(name, settings, plan.after.connections, str(workspace.root)):
            lists_files = is_remote_files(name) and not settings.probe
            named = (
                discovery.partition_of(template, name, each, lists_files) for each in sensor.read()
            )
            return set(filter(None, named))
    if not workspace.state_dir.is_dir():
        return set()
    stored = StoredRecall(workspace.store).partitions(template.family)
    return {parse_partition(text) for text, memory in stored.items() if memory.present}
