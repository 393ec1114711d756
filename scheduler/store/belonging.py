"""That a store and a `.sched/` belong together. Logs and live runs are filed there by run id.

A SQLite store lies in the folder. A shared one has an identity, which a note in the folder repeats.
"""

import os
import secrets
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, select, update

from scheduler.core.errors import RefusedError
from scheduler.store import tables as t
from scheduler.store.copying import is_empty
from scheduler.store.database import Store
from scheduler.store.migrations import revision_of
from scheduler.store.sqlite import SqliteStore

STORE_FILE = "sched.db"
NOTE_FILE = "store.json"

_IDENTITY = select(t.workspace.c.identity)
_HOW_TO_MOVE = "`sched backup FILE` with the old setting, and `sched restore FILE` with the new"


class Note(Struct, frozen=True):
    identity: str
    #: Only for messages, since a server may be reached under several names.
    store: str


def check_file(store: SqliteStore) -> None:
    """Before the file is opened, which would make it."""
    state_dir = store.path.parent
    if note := read_note(state_dir):
        raise RefusedError(
            f"{state_dir.parent}: this workspace's store is {note.store}, and SCHED_DATABASE_URL "
            f"is not set. Export it, or set database_url in {state_dir}/config.toml."
        )
    if not store.path.exists():
        _refuse_if_logged(f"{store.path} is missing", state_dir)


def check_shared(store: Store, state_dir: Path) -> bool:
    """Before it is migrated. False if the two are new, and have yet to be bound."""
    # In this order, or a first command that binds them meanwhile would look like a mistake.
    note = read_note(state_dir)
    is_made = revision_of(store) is not None
    with store.connect() as connection:
        identity = connection.scalar(_IDENTITY) if is_made else None
    if identity and (note := note or read_note(state_dir)) and note.identity == identity:
        return True
    if note and (identity or not is_made or note.store != store.name):
        what = "holds another workspace" if identity else "is empty"
        raise RefusedError(
            f"{store.name} {what}, and the store of {state_dir.parent} was made in {note.store}. "
            f"Check SCHED_DATABASE_URL. To move a workspace, run {_HOW_TO_MOVE}."
        )
    _refuse_if_used(store, state_dir)
    if identity:
        raise RefusedError(
            f"{store.name} belongs to another workspace than {state_dir.parent}. Work in that "
            "one's folder, reach it through SCHED_SERVER, or give this one a database of its own. "
            "If that one's .sched/ is gone for good, run `sched init --join`."
        )
    if not is_made:
        _refuse_if_logged(f"{store.name} is empty", state_dir)
    return False


def bind(store: Store, state_dir: Path) -> None:
    """Tie the folder to the shared store, whichever it was tied to before."""
    _refuse_if_used(store, state_dir)
    with store.write() as tx:
        bind_within(tx.connection, store, state_dir)


def bind_within(connection: Connection, store: Store, state_dir: Path) -> None:
    identity = connection.scalar(_IDENTITY) or secrets.token_hex(16)
    connection.execute(update(t.workspace), {"identity": identity})
    _write_note(state_dir, Note(identity, store.name))


def read_note(state_dir: Path) -> Note | None:
    try:
        return msgspec.json.decode((state_dir / NOTE_FILE).read_bytes(), type=Note)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        raise RefusedError(
            f"{state_dir / NOTE_FILE} is damaged. Remove it, and run `sched init --join` with "
            "SCHED_DATABASE_URL set."
        ) from None


def _write_note(state_dir: Path, note: Note) -> None:
    draft = state_dir / f"{NOTE_FILE}.tmp"
    with draft.open("wb") as file:
        file.write(msgspec.json.encode(note))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(state_dir / NOTE_FILE)


def _refuse_if_logged(what: str, state_dir: Path) -> None:
    if (state_dir / "logs").exists():
        raise RefusedError(
            f"{what}, though jobs have run here. Put the store back, run `sched restore FILE`, "
            f"or remove {state_dir}/logs to begin afresh."
        )


def _refuse_if_used(store: Store, state_dir: Path) -> None:
    if has_content(file := state_dir / STORE_FILE):
        raise RefusedError(
            f"this workspace's store is {file}, and SCHED_DATABASE_URL names {store.name}. "
            f"Unset it, or move the workspace there: run {_HOW_TO_MOVE}."
        )


def has_content(file: Path) -> bool:
    if not file.exists():
        return False
    with closing(SqliteStore(file)) as store, store.read() as connection:
        return not is_empty(connection)
