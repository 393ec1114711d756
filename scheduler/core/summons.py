"""Finding the partitions that a change concerns, and putting their tasks on the board."""

from collections.abc import Iterable, Iterator

from scheduler.core.families import Family
from scheduler.core.names import Name
from scheduler.core.partitions import WHOLE, Partition, Template, template_of
from scheduler.core.rosters import Roster
from scheduler.core.tasks import Dataset, Task
from scheduler.core.wiring import Wiring


def readers(wiring: Wiring, dataset: Dataset, *, uses: bool = False) -> None:
    """The tasks that a dataset starts, and with `uses` all that read it."""
    if dataset.is_gather:
        return
    for roster, text, is_trigger in wiring.partitioned_readers.get(dataset.declared, ()):
        if not (is_trigger or uses):
            continue
        template, layout = template_of(text), roster.layout
        found = layout.readers(template, dataset.partition) if template else [(WHOLE, False)]
        for keys, creates in found:
            owed_at = roster.struck_at(keys) if roster.layout.free else None
            creates &= is_trigger and (roster.definition.job.rule != "cron" or owed_at is not None)
            if layout.fits(keys):
                exists = roster.has(keys) or (creates and layout.takes(keys))
                partitions = [keys] if exists else []
            else:
                new = possible(wiring, roster, keys) if creates else []
                partitions = roster.known(keys) + new
            for partition in partitions:
                task = wiring.task(roster, partition)
                # The clock knew only the values that had data when it struck.
                if creates and owed_at is not None and task.standing == "void":
                    task.memory.owed = (owed_at,)


def downstream(wiring: Wiring, task: Task, *, uses: bool) -> None:
    """The tasks that read what this one writes."""
    for family, keys in families_written(wiring, task):
        _partitions(wiring, family, keys)
    for dataset in list(task.footprint):
        readers(wiring, dataset, uses=uses)


def partitions_at(wiring: Wiring, name: Name) -> None:
    """The partitions of any dataset that share data with a name."""
    for text, keys in wiring.graph.touched(name):
        if family := wiring.families.get(text):
            _partitions(wiring, family, keys)


def _partitions(wiring: Wiring, family: Family, keys: Partition) -> None:
    if family.template.is_complete(keys):
        wiring.part(family, keys)
        return
    for partition, memory in family.matching(keys):
        if memory.present:
            wiring.part(family, partition)


def upstream(wiring: Wiring, task: Task) -> Iterator[tuple[Roster, Partition]]:
    """The partitions of other jobs that write what this task reads, whether they exist or not."""
    for dataset in task.reads:
        for name in wiring.graph.feeders(task.name, dataset.declared) if dataset.family else ():
            roster = wiring.roster_named(name)
            for output in roster.layout.outputs:
                keys = keys_at(wiring, wiring.families[output.family], dataset.spellings)
                if keys and roster.layout.fits(keys):
                    yield roster, keys


def families_written(wiring: Wiring, task: Task) -> Iterator[tuple[Family, Partition]]:
    """Each other partitioned dataset that a task's outputs overlap, and the keys that they fix."""
    for output in task.writes:
        for text in wiring.graph.overlaps[output.declared]:
            family = wiring.families.get(text)
            if family and family is not output.family:
                keys = keys_at(wiring, family, output.spellings)
                if keys is not None:
                    yield family, keys


def keys_at(wiring: Wiring, family: Family, names: Iterable[Name]) -> Partition | None:
    """The keys that a name gives a family. None if the two share nothing."""
    for name in names:
        for spelling in wiring.graph.spellings(family.name.text):
            # A plain name may be a folder or a table, with the family's partition inside it.
            is_above = not name.pattern and name.base[: len(spelling.base)] == spelling.base
            if is_above or spelling.overlaps(name):
                return family.template.bind("/".join(name.base[len(spelling.base) :]))
    return None


def possible(
    wiring: Wiring, roster: Roster, keys: Partition = WHOLE, *, since: bool = True
) -> list[Partition]:
    """The job's partitions for which there is input, among those that agree with `keys`."""
    layout = roster.layout
    whole = [template for template in layout.creators if _fixes_all(roster, template)]
    if whole:
        found = {each for template in whole for each in _offered(wiring, roster, template, keys)}
    else:  # no one input has all the keys, so they are joined
        found = {keys}
        for template in layout.creators:
            offered = _offered(wiring, roster, template, keys)
            found = {a.merged(b) for a in found for b in offered if a.agrees_with(b)}
    return sorted(each for each in found if layout.fits(each) and (not since or layout.takes(each)))


def _fixes_all(roster: Roster, template: Template) -> bool:
    layout = roster.layout
    return bool(template.grain or not layout.grain) and set(layout.free) <= set(template.free)


def _offered(wiring: Wiring, roster: Roster, template: Template, keys: Partition) -> set[Partition]:
    family = wiring.families[template.family]
    return {
        offered
        for partition, memory in family.matching(WHOLE)
        if memory.present
        for offered, creates in roster.layout.readers(template, partition)
        if creates and offered.agrees_with(keys)
    }
