"""Seeing a PostgreSQL table change, from the catalog and the row counters alone."""

from scheduler.datasets.databases.servers import visit
from scheduler.datasets.digests import token_of
from scheduler.datasets.readings import Entry, Reading
from scheduler.datasets.tables import Table, needs_probe

# Counters that start again from zero, after a reset or a crash, could come back to the values
# last seen. The times of those resets tell the two apart.
_SERVER = """
SELECT pg_is_in_recovery() AS is_standby,
       current_setting('track_counts')::boolean AS counts,
       concat((SELECT extract(epoch FROM stats_reset) FROM pg_stat_archiver), '/',
              (SELECT extract(epoch FROM stats_reset) FROM pg_stat_database
               WHERE datname = current_database())) AS resets
"""

# The table as spelled, or else as unquoted SQL would fold it, with all its partitions.
# Dropping it changes the oid, and TRUNCATE or REFRESH the file. None of this takes a lock.
_RELATIONS = """
WITH RECURSIVE family(oid) AS (
    (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
     WHERE c.relname IN (CAST(:name AS name), CAST(lower(:name) AS name))
       AND c.relkind IN ('r', 'p', 'm', 'v', 'f')
       AND CASE WHEN :schema = '' THEN pg_table_is_visible(c.oid)
                ELSE n.nspname IN (:schema, lower(:schema)) END
     ORDER BY n.nspname = :schema DESC, c.relname = :name DESC LIMIT 1)
    UNION
    SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid
)
SELECT relkind::text, oid::bigint, relfilenode::bigint, pg_stat_get_tuples_inserted(oid),
       pg_stat_get_tuples_updated(oid), pg_stat_get_tuples_deleted(oid)
FROM family JOIN pg_class USING (oid) ORDER BY oid
"""

_UNCOUNTED_KINDS = {"v": "it is a view", "f": "it is, or includes, a foreign table"}


def read_postgres_table(url: str, root: str, table: Table) -> Reading:
    from sqlalchemy import text

    with visit(url, root) as connection:
        server = connection.execute(text(_SERVER)).one()
        names = {"schema": table.schema or "", "name": table.name}
        relations = connection.execute(text(_RELATIONS), names).all()
    if server.is_standby:
        raise needs_probe(table, "the server is a standby, which counts no writes")
    if not server.counts:
        raise needs_probe(table, "track_counts is off")
    for relation in relations:
        if reason := _UNCOUNTED_KINDS.get(relation.relkind):
            raise needs_probe(table, reason)
    return {"": Entry(token_of(server.resets, *map(tuple, relations)))} if relations else {}
