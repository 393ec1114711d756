"""The queries of one session, whose staging tables are seen through."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from scheduler.core.findings import EVERY_COLUMN, End, Finding
from scheduler.lineage.queries.effects import HASH, Effect, Scope
from scheduler.lineage.queries.spool import UNDATED
from scheduler.lineage.sql.results import Relation

#: The dataset that a relation is, in a scope.
Naming = Callable[[Relation, Scope], str]
#: What a staging table is made from: by column, and under "" as a whole.
Makings = dict[str, set[End]]


class Step(NamedTuple):
    effect: Effect
    scope: Scope
    at: float


class Session:
    """Its steps wait for its end, since only a DROP shows that a table was for staging."""

    def __init__(self, user: str, gathered: "Gathered", dataset: Naming) -> None:
        self.uses: tuple[str, ...] = ()
        #: The columns of its temporary tables.
        self.temporary: dict[str, Sequence[str] | None] = {}
        self.steps: list[Step] = []
        self._user = user
        self._gathered = gathered
        self._dataset = dataset
        self._staged: dict[str, Makings] = {}

    def settle(self) -> None:
        """Note the links of the steps so far."""
        dropped = self._made_and_dropped()
        for step in self.steps:
            effect = step.effect
            for relation in effect.script.outputs:
                name = self._dataset(relation, step.scope)
                if (effect.creates and name in dropped) or is_temporary(effect, relation):
                    self._staged.setdefault(name, {})
            self.note_shown(step)
            self._note(step)
            for name in self._names(effect.drops, step):
                self._staged.pop(name, None)
        self.steps.clear()

    def note_shown(self, step: Step) -> None:
        for name in self._names(step.effect.shows if self._user else (), step):
            for origin in _origins(End("dataset", name), self._staged):
                self._gathered.queried(origin.name, self._user, step.at)

    def _made_and_dropped(self) -> set[str]:
        is_dropped: dict[str, bool] = {}
        for step in self.steps:
            if step.effect.creates and not step.effect.is_temporary:
                is_dropped |= dict.fromkeys(self._names(step.effect.script.outputs, step), False)
            is_dropped |= {n: True for n in self._names(step.effect.drops, step) if n in is_dropped}
        return {name for name, is_gone in is_dropped.items() if is_gone}

    def _note(self, step: Step) -> None:
        effect, scope, at = step
        written = self._names(effect.script.outputs, step)
        for name in written:
            if name not in self._staged:
                self._gathered.written(name, self._user, at)
        named = [*written, *self._names(effect.script.inputs, step)] if self._staged else []
        if self._staged.keys().isdisjoint(named):
            if scope in effect.noted_at and effect.noted_at[scope] <= at:
                return
            effect.noted_at[scope] = at
        # A table that is made anew may be made from its own old rows.
        replaced = {name: self._staged[name] for name in written if name in self._staged}
        if effect.creates:
            self._staged |= {name: {} for name in replaced}
        for end, sources in self._links(step):
            starts = [
                origin
                for each in sources
                for origin in _origins(each, replaced if each.name == end.name else self._staged)
            ]
            if end.name in self._staged:
                self._staged[end.name].setdefault(end.column, set()).update(starts)
            else:
                self._gathered.link(starts, end, at)

    def _links(self, step: Step) -> Iterable[tuple[End, list[End]]]:
        def end(relation: Relation, column: str = "") -> End:
            return End("dataset", self._dataset(relation, step.scope), column)

        for flow in step.effect.script.flows:
            yield end(flow.target), [end(source) for source in flow.sources]
        for target, sources in step.effect.script.columns.items():
            yield end(*target), [end(*source) for source in sources]

    def _names(self, relations: Iterable[Relation], step: Step) -> list[str]:
        return [self._dataset(relation, step.scope) for relation in relations]


class Gathered:
    """The finding of a whole history. Sessions end in any order, so times decide."""

    def __init__(self, connection: str) -> None:
        self.finding = Finding("query log", connection)
        self._first_writers: dict[str, tuple[float, str]] = {}
        self._ends: dict[End, End] = {}

    def link(self, starts: Iterable[End], end: End, at: float) -> None:
        shared = self._ends.setdefault
        for start in starts:
            if start != end and HASH not in start.name:
                self.finding.link(
                    shared(start, start), shared(end, end), None if at == UNDATED else at
                )

    def queried(self, name: str, user: str, at: float) -> None:
        if HASH not in name:
            span = self.finding.queried.setdefault((name, user), None)
            if at != UNDATED:
                first, last = span or (at, at)
                self.finding.queried[name, user] = min(first, at), max(last, at)

    def written(self, name: str, user: str, at: float) -> None:
        first = self._first_writers.get(name)
        if user and (not first or (at, user) < first):
            self._first_writers[name] = (at, user)
            self.finding.owners[End("dataset", name)] = user
        elif not first:
            self.finding.owners[End("dataset", name)] = None


def is_temporary(effect: Effect, output: Relation) -> bool:
    return effect.is_temporary or HASH in output.name


def _origins(end: End, staged: Mapping[str, Makings]) -> Iterable[End]:
    if (makings := staged.get(end.name)) is None:
        return [end]
    if end.column == EVERY_COLUMN:
        return sorted({each for name, all_ in makings.items() if name for each in all_})
    if end.column in makings or not end.column:
        return sorted(makings.get(end.column, ()))
    # It came through a * that could not be listed.
    stars = sorted(makings.get(EVERY_COLUMN, ()))
    return [stars[0]._replace(column=end.column)] if len(stars) == 1 else stars
