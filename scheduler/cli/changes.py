"""Showing what has changed in the definitions, and whose work lies downstream."""

from collections import defaultdict
from collections.abc import Sequence

from scheduler.cli import output
from scheduler.core.units import counted, listed, printable
from scheduler.operations.definitions.drafts import Change

#: Past this many changes, only those with undeclared tables are shown.
_MOST_CHANGES_SHOWN = 50
_MOST_OWNERS_SHOWN = 20
_MOST_NAMED = 5


def present(changes: Sequence[Change], as_json: bool, *, in_full: bool = False) -> None:
    if as_json:
        output.json(changes)
        return
    is_brief = len(changes) > _MOST_CHANGES_SHOWN and not in_full
    for change in (each for each in changes if each.undeclared or not is_brief):
        action = output.coloured(change.action, change.action.capitalize())
        output.say(f"{action} {change.kind} {output.value_text(change.name)}")
        for difference in change.differences:
            before, after = map(output.value_text, (difference.before, difference.after))
            output.say(f"  {difference.field}: {before} -> {after}")
        output.lines(f"  {note}" for note in change.notes)
    _downstream(changes)


def _downstream(changes: Sequence[Change]) -> None:
    by_owner = defaultdict(list)
    for each in (each for change in changes for each in change.downstream):
        by_owner[each.owner or "(no owner)"].append(each.name)
    if not by_owner:
        return
    output.say("Downstream, by owner:")
    owners = sorted(by_owner, key=lambda owner: (-len(by_owner[owner]), owner))
    output.facts((o, listed(by_owner[o], _MOST_NAMED)) for o in owners[:_MOST_OWNERS_SHOWN])
    if others := owners[_MOST_OWNERS_SHOWN:]:
        named = printable(listed(others, _MOST_OWNERS_SHOWN))
        output.say(f"  And {counted(len(others), 'more owner')}: {named}.")
