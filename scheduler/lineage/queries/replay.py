"""Going through a history's queries in the order in which they ran."""

from collections.abc import Callable, Sequence
from functools import partial

from scheduler.core.errors import RefusedError
from scheduler.lineage.inputs import Problems
from scheduler.lineage.queries.effects import HASH, Effect, Effects, Scope, scope_after
from scheduler.lineage.queries.sessions import Gathered, Naming, Session, Step, is_temporary
from scheduler.lineage.queries.spool import Query, Spool
from scheduler.lineage.sql.results import Relation

Columns = Sequence[str] | None

#: Of all sessions together. Beyond it they are settled early, and a later DROP is not seen.
_MOST_WAITING = 600_000
_MOST_USES = 4


class Replay:
    """`known` gives the columns of a table for as long as the history has not created it."""

    def __init__(
        self,
        connection: str,
        effects: Effects,
        dataset: Naming,
        known: Callable[[str], Columns],
        problems: Problems,
    ) -> None:
        self.gathered = Gathered(connection)
        self.problems = problems
        #: The columns that the history leaves each table with.
        self.schemas: dict[str, Columns] = {}
        #: Tables whose columns were wanted and not known.
        self.unknown: set[str] = set()
        #: How many queries relied on their session, without saying which that was.
        self.temporary_by_user = 0
        self.uses_ignored = 0
        #: Tables whose names hold a placeholder.
        self.unresolved: set[str] = set()
        self._effects = effects
        self._dataset = dataset
        self._known = known
        self._sessions: dict[tuple[str, str], Session] = {}
        self._waiting: dict[tuple[str, str], int] = {}
        self._all_waiting = 0

    def run(self, spool: Spool, progress: Callable[[int], None]) -> None:
        self._effects.forget_notes()
        for done, (number, query, is_last) in enumerate(spool.in_order()):
            key = (query.session, query.user)
            if key not in self._sessions:
                self._sessions[key] = Session(query.user, self.gathered, self._dataset)
            try:
                self._take(query, self._sessions[key], partial(spool.text, number))
            except RefusedError as error:
                self.problems.add(query.file, query.line, str(error))
            if is_last or not query.session:
                self._settle(key)
            if is_last:
                del self._sessions[key]
            for each in list(self._waiting) if self._all_waiting > _MOST_WAITING else ():
                self._settle(each)
            progress(done)

    def _settle(self, key: tuple[str, str]) -> None:
        self._sessions[key].settle()
        self._all_waiting -= self._waiting.pop(key, 0)

    def _take(self, query: Query, session: Session, text: Callable[[], str]) -> None:
        scope = Scope(query.schema, query.database)
        if session.uses and not query.schema:
            scope = scope_after(session.uses, self._effects.dialect)
        effect = self._effects.of(query.shape, text, partial(self._columns, session, scope))
        for line, error in effect.script.problems:
            self.problems.add(query.file, query.line + (line - 1) * query.is_script, error)
        for relation in (*effect.script.inputs, *effect.script.outputs):
            self._dataset(relation, scope)  # refuses the query while nothing of it is noted
        self._change_schemas(effect, session, scope)
        self._check_temporary(query, effect, session, scope)
        self.unresolved.update(relation.name for relation in effect.script.unresolved)
        if effect.use and query.session:
            session.uses = (*session.uses, effect.use)[-_MOST_USES:]
        if not query.session:
            self.uses_ignored += bool(effect.use and not query.schema)
            self.temporary_by_user += effect.is_temporary
        step = Step(effect, scope, query.at)
        if not (effect.script.outputs or effect.drops or (effect.shows and session.steps)):
            # With nothing waiting before it, it is clear what it reads.
            session.note_shown(step)
        else:
            session.steps.append(step)
            key, size = (query.session, query.user), effect.size
            self._waiting[key] = self._waiting.get(key, 0) + size
            self._all_waiting += size

    def _check_temporary(
        self, query: Query, effect: Effect, session: Session, scope: Scope
    ) -> None:
        for relation in effect.script.inputs:
            if HASH in relation.name and self._dataset(relation, scope) not in session.temporary:
                table = relation.name.rpartition(HASH)[2]
                error = f'"#{table}" was not created in this session. Export all of its queries.'
                self.problems.add(query.file, query.line, error)

    def _change_schemas(self, effect: Effect, session: Session, scope: Scope) -> None:
        script = effect.script
        for relation in script.outputs:
            if is_temporary(effect, relation):
                session.temporary.setdefault(self._dataset(relation, scope), None)
        created = script.outputs if effect.creates else ()
        for relation in (*created, *effect.alters, *script.schemas):
            name, columns = self._dataset(relation, scope), script.schemas.get(relation)
            if name in session.temporary:
                session.temporary[name] = columns
            elif columns or name in self.schemas or effect.alters:
                self.schemas[name] = columns
        for relation in effect.drops:
            session.temporary.pop(self._dataset(relation, scope), None)

    def _columns(self, session: Session, scope: Scope, relation: Relation) -> Columns:
        name = self._dataset(relation, scope)
        for schemas in (session.temporary, self.schemas):
            if name in schemas:
                return schemas[name]
        if (columns := self._known(name)) is None:
            self.unknown.add(name)
        return columns
