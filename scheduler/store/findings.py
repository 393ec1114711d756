"""Storing lineage that was found, and reading it back."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from scheduler.core.findings import IMPORTED, End, Finding, Link, Queried, Sighted, Source
from scheduler.store import inventory
from scheduler.store import tables as t
from scheduler.store.database import Transaction
from scheduler.store.prepared import Prepared, replacing

_MOST_LOOKED_UP = 500

_LINK, _NODE, _QUERIED = t.links.c, t.sighted.c, t.queried.c
ENDS = _LINK["from_kind", "from_name", "from_column", "to_kind", "to_name", "to_column"]
_LINKS = select(*ENDS, *_LINK["source", "since", "until"])
_SIGHTED = select(t.sighted, *t.inventory.c["form", "gone_at"]).outerjoin_from(
    t.sighted, t.inventory, (_NODE.name == t.inventory.c.dataset) & (_NODE.kind == "dataset")
)
_ADD = Prepared(insert(t.links))
_DATE = Prepared(update(t.links).where(_LINK.id == bindparam("of")))
_END = Prepared(update(t.links).where(_LINK.id == bindparam("of")))
_PUT_NODE = replacing(t.sighted, "owner", "since", "description")
_PUT_QUERIED = replacing(t.queried, "since", "last_at")


def save_links(tx: Transaction, finding: Finding) -> tuple[list[tuple[End, End]], bool]:
    """Returns the links that are new, and whether anything changed."""
    own = (_LINK.source == finding.source, _LINK.origin == finding.origin, _LINK.until.is_(None))
    rows = tx.connection.execute(select(*ENDS, _LINK.id, _LINK.since).where(*own))
    held = {(End(*row[:3]), End(*row[3:6])): (row.id, row.since) for row in rows}
    new = [ends for ends in finding.links if ends not in held]
    about = {"source": finding.source, "origin": finding.origin}
    writes = {
        _ADD: [
            about
            | dict(zip(ENDS.keys(), (*start, *end), strict=True))
            | {"since": min(finding.links[start, end] or tx.now, tx.now)}
            for start, end in new
        ],
        _DATE: [
            {"of": held[ends][0], "since": at}
            for ends, at in finding.links.items()
            if at and ends in held and at < held[ends][1]
        ],
        _END: [
            {"of": id_, "until": tx.now}
            for ends, (id_, _) in held.items()
            if ends not in finding.links and (finding.is_whole or ends[1].name in finding.settled)
        ],
    }
    for statement, values in writes.items():
        if values:
            statement.write(tx.connection, values)
    return new, any(writes.values())


def save_queried(tx: Transaction, finding: Finding) -> bool:
    """True if anything changed."""
    if not finding.queried:
        return False
    own = queried(tx.connection, _QUERIED.origin == finding.origin)
    held, rows = {(each.dataset, each.user): each[2:] for each in own}, []
    for (dataset, user), span in finding.queried.items():
        old = held.get((dataset, user), ())
        times = [min(at, tx.now) for at in (*old, *(span or ()))] or [tx.now]
        if (min(times), max(times)) != old:
            row = {"origin": finding.origin, "dataset": dataset, "person": user}
            rows.append(row | {"since": min(times), "last_at": max(times)})
    if rows:
        _PUT_QUERIED.write(tx.connection, rows)
    return bool(rows)


def save_nodes(tx: Transaction, finding: Finding) -> bool:
    """True if one is new, is older than was known, or has a first owner or a new description."""
    seen_at = dict.fromkeys((*finding.owners, *finding.descriptions), tx.now)
    for ends, at in finding.links.items():
        for node in (end.whole for end in ends if not end.column):
            seen_at[node] = min(at or tx.now, seen_at.get(node, tx.now))
    for (dataset, _), span in finding.queried.items():
        node = End("dataset", dataset)
        seen_at[node] = min(span[0] if span else tx.now, seen_at.get(node, tx.now))
    known = {each.node: each for each in _sighted_among(tx.connection, seen_at)}
    rows = []
    for node, at in seen_at.items():
        old = known.get(node)
        owner = (old.owner if old else None) or finding.owners.get(node)
        description = finding.descriptions.get(node, old.description if old else "")
        if not old or (owner, description) != (old.owner, old.description) or at < old.since:
            since = min(at, old.since) if old else at
            rows.append(
                {"kind": node.kind, "name": node.name, "source": finding.source}
                | {"owner": owner, "since": since, "description": description}
            )
    if rows:
        _PUT_NODE.write(tx.connection, rows)
    return bool(rows)


def forget(tx: Transaction, source: Source, origin: str | None) -> tuple[int, int]:
    """Delete links, past ones too, and what only they named. Returns how many of each went."""
    doomed = [_LINK.source == source, *([_LINK.origin == origin] if origin else [])]
    named = {end for link in _links(tx.connection, *doomed) for end in (link.start, link.end)}
    if source == "database":
        named.update(End("dataset", name) for name in inventory.forget(tx, origin))
    if source == "query log":
        own = [_QUERIED.origin == origin] if origin else []
        named.update(End("dataset", each.dataset) for each in queried(tx.connection, *own))
        tx.connection.execute(delete(t.queried).where(*own))
    count = tx.connection.execute(delete(t.links).where(*doomed)).rowcount
    kept = {end for link in links(tx.connection) for end in (link.start, link.end)}
    kept.update(End("dataset", each.dataset) for each in queried(tx.connection))
    nodes = 0
    for each in sighted(tx.connection):
        is_meant = each.source == source and origin in (None, each.node.name)
        if each.node not in kept and (is_meant or each.node in named):
            is_it = (_NODE.kind == each.node.kind, _NODE.name == each.node.name)
            nodes += tx.connection.execute(delete(t.sighted).where(*is_it)).rowcount
    return count, nodes


def origins(connection: Connection) -> list[tuple[Source, str, int, float]]:
    """Each source and origin, with its links between wholes and when the last was first seen."""
    query = select(_LINK.source, _LINK.origin, func.count(), func.max(_LINK.since))
    query = query.where(_LINK.until.is_(None), _LINK.from_column == "")
    rows = connection.execute(query.group_by(_LINK.source, _LINK.origin))
    found = {(source, origin): (count, at) for source, origin, count, at in rows}
    for called, at in inventory.newest(connection).items():
        count, linked_at = found.get(("database", called), (0, at))
        found["database", called] = count, max(at, linked_at)
    logs = select(_QUERIED.origin, func.max(_QUERIED.since)).group_by(_QUERIED.origin)
    for called, at in connection.execute(logs):
        found.setdefault(("query log", called), (0, at))
    messages = select(_NODE.name, _NODE.since).where(_NODE.source == "proto")
    found |= {("proto", name): (0, at) for name, at in connection.execute(messages)}
    return [(*key, *figures) for key, figures in sorted(found.items())]


def digest(connection: Connection) -> int:
    """Within one process, the same for as long as the nodes and the links between wholes are."""
    links = select(*ENDS).where(_LINK.from_column == "", _LINK.until.is_(None))
    rows = (connection.execute(query).all() for query in (_SIGHTED, links))
    return hash(tuple(map(frozenset, rows)))


def has_imports(connection: Connection) -> bool:
    queries = (select(c.source).where(c.source.in_(IMPORTED)).limit(1) for c in (_NODE, _LINK))
    return any(connection.execute(query).first() for query in queries)


def links(connection: Connection) -> list[Link]:
    """Between wholes, past ones too."""
    return _links(connection, _LINK.from_column == "")


def column_links(connection: Connection, *, past_too: bool = False) -> list[Link]:
    held = [] if past_too else [_LINK.until.is_(None)]
    return _links(connection, _LINK.from_column != "", *held)


def queried(connection: Connection, *conditions: ColumnElement[bool]) -> list[Queried]:
    query = select(*_QUERIED["dataset", "person", "since", "last_at"]).where(*conditions)
    return [Queried(*row) for row in connection.execute(query)]


def sighted(connection: Connection, *conditions: ColumnElement[bool]) -> list[Sighted]:
    rows = connection.execute(_SIGHTED.where(*conditions).order_by(_NODE.name, _NODE.kind))
    return [Sighted(End(kind, name), *rest) for kind, name, *rest in rows]


def _links(connection: Connection, *conditions: ColumnElement[bool]) -> list[Link]:
    rows = connection.execute(_LINKS.where(*conditions).order_by(_LINK.id))
    return [Link(End(*row[:3]), End(*row[3:6]), *row[6:]) for row in rows]


def _sighted_among(connection: Connection, nodes: Collection[End]) -> list[Sighted]:
    if len(nodes) > _MOST_LOOKED_UP:
        return sighted(connection)
    return sighted(connection, _NODE.name.in_([node.name for node in nodes]))
