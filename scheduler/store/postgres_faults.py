"""What PostgreSQL and its driver complain of, each with its remedy."""

import psycopg
from psycopg import errors

from scheduler.core.errors import RefusedError, StoreError

POOLER = (
    "A pooler seems to share its sessions among clients, and sched needs its own for LISTEN and "
    "for locks. Name the server itself in SCHED_DATABASE_URL, or pool by session."
)

_OWN_PLACE = "Its tables are not those that sched made. Give sched a database of its own."
_CHECK = "Check the server and SCHED_DATABASE_URL."

_BY_KIND = (
    (errors.DiskFull, "Free some space on the server's disk."),
    (errors.InsufficientPrivilege, "Connect as the database's owner, or GRANT what is missing."),
    (errors.ReadOnlySqlTransaction, "Name the primary server in SCHED_DATABASE_URL."),
    (errors.InvalidSchemaName, "Create the schema that is on the search_path, and GRANT its use."),
    (errors.DuplicatePreparedStatement, POOLER),
    (errors.InvalidSqlStatementName, POOLER),
    (errors.DuplicateTable, _OWN_PLACE),
    (errors.UndefinedTable, _OWN_PLACE),
    (errors.UndefinedColumn, _OWN_PLACE),
    (errors.IdleInTransactionSessionTimeout, "This process stood still for too long. Try again."),
)
#: A failure to connect has no code. In another language, it gets the general remedy.
_BY_WORDS = {
    "pg_hba.conf": "Let this machine in, in the server's pg_hba.conf.",
    "password": "Check the user and password in SCHED_DATABASE_URL.",
    "does not exist": "Create it, or check its name in SCHED_DATABASE_URL.",
    "too many": "Raise max_connections on the server.",
    "connection slots": "Raise max_connections on the server.",
    "Connection refused": "Start the server, or check the host and port in SCHED_DATABASE_URL.",
}


def explained(store: str, error: BaseException) -> RefusedError | None:
    """None for a mistake in one of our statements."""
    if isinstance(error, errors.ProgramLimitExceeded):
        return RefusedError("a name is too long for PostgreSQL to index. Keep it to 2,000 bytes.")
    # The driver puts the address in front, which the store's name gives already.
    said = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:")
    said = " ".join(said.split()).rstrip(".")
    remedy = next((remedy for kind, remedy in _BY_KIND if isinstance(error, kind)), None)
    if not remedy and isinstance(error, psycopg.OperationalError):
        remedy = next((remedy for words, remedy in _BY_WORDS.items() if words in said), _CHECK)
    return StoreError(f"{store}: {said}. {remedy}") if remedy else None
