"""USE, and SET in its many forms."""

import re

from scheduler.core.dialects import switches_databases
from scheduler.lineage.sql.placeholders import variable_in
from scheduler.lineage.sql.session import Session
from scheduler.lineage.sql.tokens import Cursor, Kind, Tokens, flatten, separated
from scheduler.lineage.sql.verbs import routines

_JINJA_SET = re.compile(r"""\{%-?\s*set\s+(\w+)\s*=\s*(['"])([^'"]*)\2\s*-?%\}""")
_NO_SCHEMAS = ("$user", "pg_catalog", "pg_temp", "default", "")


def _use(session: Session, cursor: Cursor) -> None:
    cursor.next()
    if cursor.take("ROLE _", "WAREHOUSE _", "SECONDARY ROLES"):
        return
    kind = cursor.next().key if cursor.sees("CATALOG|DATABASE|SCHEMA|NAMESPACE _") else ""
    names = session.names
    name = (
        names.computed([cursor.next()]) if cursor.peek().kind is Kind.STRING else names.read(cursor)
    )
    if len(name) > 1:
        names.catalog, names.schema = name[:-1], name[-1:]
    elif kind == "CATALOG" or (switches_databases(session.family) and kind != "SCHEMA"):
        names.catalog, names.schema = name, ()
    else:
        names.schema = name


def _set(session: Session, cursor: Cursor) -> bool:
    if cursor.sees("SET CATALOG|SCHEMA _") and not cursor.sees("_ _ =|TO"):
        _use(session, cursor)
        return False
    cursor.next()
    if cursor.take("STATEMENT"):
        return cursor.find("FOR")
    is_variable = not cursor.sees("VAR :") and cursor.take("VAR|VARIABLE")
    cursor.take("SESSION|LOCAL")
    if cursor.take("SEARCH_PATH|SCHEMA =|TO"):
        _set_search_path(session, cursor.rest())
    elif cursor.take("@@DATASET_ID ="):
        session.names.schema = session.names.computed(cursor.rest())
    elif session.family == "hive" and not is_variable and not session.in_routine:
        name = _as_written(cursor.until(("=",)))
        if cursor.take("="):
            session.variables.pasted[variable_in(name)] = _as_written(cursor.rest())
    elif cursor.sees("( ="):
        names = [each[0].text for each in separated(cursor.brackets())]
        routines.fill_variables(session, names, session.expression(cursor.rest()))
    else:
        is_list = session.family == "mysql"
        for each in separated(cursor.rest()) if is_list else [cursor.rest()]:
            if Cursor(each).find("=|:="):
                routines.read_assignment(session, Cursor(each))
    return False


def _set_search_path(session: Session, path: Tokens) -> None:
    """Tables are created in its first schema, and are taken to be read from there too."""
    listed = [session.names.fold(each[0]).split(",")[0].strip() for each in separated(path)]
    session.names.schema = tuple(name for name in listed if name not in _NO_SCHEMAS)[:1]


def _as_written(tokens: Tokens) -> str:
    text, end = "", None
    for token in flatten(tokens):
        text += token.text if end in (None, token.start) else f" {token.text}"
        end = token.end
    return text


def read_template_settings(session: Session, tokens: Tokens) -> None:
    """Jinja's {% set x = 'text' %}."""
    for token in tokens:
        if token.kind is Kind.JINJA and (match := _JINJA_SET.fullmatch(token.text)):
            session.variables.pasted[match[1].lower()] = match[3]


VERBS = {"SET": _set, "USE": _use}
