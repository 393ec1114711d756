"""Where a name lies, as a text that a database can index.

Two places meet if one begins with the other, as those of any two names that share data do. The
reverse does not hold, so a place only says which names are worth comparing.
"""

from scheduler.core.names import Name, parse, plain_ends

#: Stands for the workspace's root in a stored place, since a workspace can be moved.
ROOT = "."


def place_of(name: Name) -> str:
    """Its plain start. A table has one place, however it is qualified and in whichever case."""
    origin, *path = name.base
    if origin.startswith("db://"):
        table = [path[0].rpartition(".")[2]] if path else []
        return "/".join([origin, *table, ""]).casefold()
    place = "/".join([*name.base, plain_ends(name.pattern[0])[0] if name.pattern else ""])
    return place if name.is_local else place.casefold()


def stored_place(text: str) -> str:
    return place_of(parse(text, ROOT))


def as_stored(place: str, root: str) -> list[str]:
    """What to look for among stored places, to find all that meet this one."""
    inside = f"{root.rstrip('/')}/"
    meets_root = place.startswith(inside) or inside.startswith(place)
    return [place, f"{ROOT}/{place[len(inside) :]}"] if meets_root else [place]


def above(place: str) -> list[str]:
    """The shorter places that it begins with."""
    return [place[:end] for end in range(1, len(place))]


def range_below(place: str) -> tuple[str, str]:
    """The places that begin with it sort between these two."""
    return place, f"{place}\U0010ffff"
