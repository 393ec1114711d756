"""Operators and names that sqlglot may not know, and others that have the same lineage."""

from scheduler.core.dialects import family_of
from scheduler.lineage.sql.tokens import Cursor, Kind, Token, keywords, words

#: Functions that are named like a clause, with the family that has each.
_FUNCTIONS = {"WINDOW": "hive", "WITH": "bigquery"}
_UNITS = "YEARS|MONTHS|WEEKS|DAYS|HOURS|MINUTES|SECONDS"
#: PostgreSQL's extensions make up operators, and these set them apart from the likes of =-.
_RARE_SIGNS = keywords("~ @ # % ^ & | ||")
_SIGNS = _RARE_SIGNS | keywords("+ - * / < > = !")


def plain_spelling(cursor: Cursor, dialect: str) -> list[Token]:
    """Passes one if it is next, and gives what stands for it."""
    key, family = cursor.peek().key, family_of(dialect)
    if dialect == "hive" and key.isdigit() and cursor.peek(-1).key in ("+", "-"):
        # An interval, as in d - 3 days.
        return words(key) if cursor.take(f"_ {_UNITS}") else []
    if key == "ERROR" and cursor.peek(-1).key == "THEN" and cursor.peek(1).kind is Kind.STRING:
        cursor.take("_ _")
        return words("DO NOTHING")
    if key == "IREGEXP" and family == "hive":
        cursor.next()
        return words("LIKE")
    if key == "UNIQUE" and cursor.sees("UNIQUE (") and cursor.take("_"):
        return words("EXISTS")
    if key == "NEXT" and cursor.take("NEXT VALUE FOR _"):
        cursor.skip(". _", "OVER (")
        return words("NULL")
    if _FUNCTIONS.get(key) == family and cursor.sees("_ ("):
        return [Token(Kind.NAME, cursor.next().text)]
    if family != "postgres":
        return []
    if key == "AS" and cursor.sees("AS _ ,|FROM") and cursor.peek(1).kind is Kind.WORD:
        # Even FROM will do as a column's alias.
        return [cursor.next(), Token(Kind.NAME, cursor.next().text)]
    return words("+") if key in _SIGNS and _pass_operator(cursor) else []


def _pass_operator(cursor: Cursor) -> bool:
    ahead = cursor.ahead()
    signs = [ahead.next().key]
    while ahead.touches() and ahead.peek().key in _SIGNS and len(signs) < 4:
        signs.append(ahead.next().key)
    is_rare = len(signs) > 1 and not _RARE_SIGNS.isdisjoint(signs)
    if not is_rare and "".join(signs) not in ("<<=", ">>="):
        return False
    cursor.index = ahead.index
    return True
