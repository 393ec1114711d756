"""What templates and clients fill in before a database sees the statement."""

import re
from dataclasses import dataclass, field

from scheduler.lineage.sql.limits import MAX_DEPTH
from scheduler.lineage.sql.tokens import Kind, OverLimitError, Token, Tokens

#: The forms that cannot be anything else, wherever they stand.
BRACKETED = r"""
    \$\{(?:[^{}\n]|\{[^{}\n]{0,200}\}){1,200}+\}    # ${hivevar:x}
  | \$?\{\{(?:[^{}]|\{[^{}]{0,200}\}){1,2000}+\}\}  # {{ ds }}
  | [&\#]?\{[\w.]{1,200}(?:[+-]\d+)?(?::%[^{}\n]{1,40})?\}  # {date}, {date-1:%Y}
  | \$\(\w{1,200}\) | %\(\w{1,200}\)[sd] | <%[ ]*[\w.]{1,200}[ ]*%>
"""
#: After a letter these are operators or part of a name, as in v:field, a&b and v$session.
PREFIXED = r"""
    (?<![^\W_])(?<![:$)\]}'"`])(?:(?<!&)|(?=:))
    (?: (?:\$|:|&&?)[^\W\d]\w*+ | :'\w+' | :"\w+" | %s\b )
"""
PLACEHOLDER = re.compile(f"{BRACKETED}|{PREFIXED}", re.VERBOSE)

_TAG = re.compile(r"\{%[-+]?\s*(\w*)")
_BETWEEN_TURNS = re.compile(r"not\s+loop\.(last|first)")


def variable_in(placeholder: str) -> str:
    """x for ${hivevar:x}, :x or {{ x }}."""
    name = placeholder.strip("${}()&:<%>#'\" ").lower()
    return name.removeprefix("hivevar:").removeprefix("hiveconf:").removeprefix("var:")


@dataclass
class _Choice:
    branches: list[list["Token | _Choice"]] = field(default_factory=lambda: [[]])


def readings(tokens: Tokens) -> list[list[Token]]:
    """The statement without Jinja's tags, as many times as it takes to cover each branch."""
    choices = [_Choice()]
    for token in tokens:
        tag = _TAG.match(token.text) if token.kind is Kind.JINJA else None
        if not tag:
            choices[-1].branches[-1].append(token)
        elif tag[1] == "if":
            if len(choices) > MAX_DEPTH:
                raise OverLimitError(f"it nests over {MAX_DEPTH} levels deep. Flatten it.")
            choice = _Choice()
            # A loop's body is read once, so what joins its turns is left out.
            if not _BETWEEN_TURNS.search(token.text):
                choices[-1].branches[-1].append(choice)
            choices.append(choice)
        elif tag[1] in ("elif", "else") and len(choices) > 1:
            choices[-1].branches.append([])
        elif tag[1] == "endif" and len(choices) > 1:
            choices.pop()
    return _readings(choices[0])


def _readings(choice: _Choice) -> list[list[Token]]:
    found = []
    for branch in choice.branches:
        parts = [_readings(each) if isinstance(each, _Choice) else [[each]] for each in branch]
        for turn in range(max(map(len, parts), default=1)):
            found.append([token for part in parts for token in part[turn % len(part)]])
            if len(found) > MAX_DEPTH:
                raise OverLimitError(f"it has over {MAX_DEPTH} branches. Render it first.")
    return found
