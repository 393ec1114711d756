"""Who there is to turn to, how names are grouped, and what words mean."""

from typing import Annotated, Literal, get_args

from msgspec import Struct

from scheduler.core import fields as f
from scheduler.core.fields import Field, Shape

DirectoryKind = Literal["owner", "namespace", "term"]
DIRECTORY: tuple[DirectoryKind, ...] = get_args(DirectoryKind)


class Owner(Struct, frozen=True, omit_defaults=True):
    contacts: Annotated[
        tuple[str, ...],
        Field("--contact URL", "Where they hear of trouble: an Apprise URL.", f.texts, Shape.MANY),
    ] = ()
    description: Annotated[
        str, Field("--description TEXT", "Who they are, and how people reach them.", f.text)
    ] = ""


class Namespace(Struct, frozen=True, omit_defaults=True):
    """The jobs and datasets whose names begin with its own and a slash."""

    owner: Annotated[
        str, Field("--owner NAME", "The owner of what is in it and names none.", f.text)
    ] = ""
    description: Annotated[str, f.DESCRIPTION] = ""


class Term(Struct, frozen=True, omit_defaults=True):
    description: Annotated[str, Field("--description TEXT", "What it means.", f.text)] = ""
    synonyms: Annotated[
        tuple[str, ...], Field("--synonym WORD", "Another word for it.", f.texts, Shape.MANY)
    ] = ()
    owner: Annotated[str, f.OWNER] = ""
