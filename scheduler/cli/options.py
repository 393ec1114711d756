"""Options and arguments that several commands share."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import click
from msgspec import Struct

from scheduler.cli import context
from scheduler.core.errors import RefusedError, at, nearest
from scheduler.core.fields import Shape, fields_of
from scheduler.engine.settings import Settings
from scheduler.operations.naming import Filter
from scheduler.server.api.parameters import ALL

F = TypeVar("F", bound=Callable[..., Any])
Completer = Callable[[click.Context, click.Parameter, str], list[str]]

partition = click.option(
    "--partition",
    "partitions",
    multiple=True,
    metavar="WHICH",
    help="Only this partition: 2027-01-04, A..B or key=value. Repeatable.",
)
unset = click.option(
    "--unset",
    multiple=True,
    metavar="FIELD",
    help="Put a field, named as in a job file, back to its default. Repeatable.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")


def command(name: str, *examples: str, **settings: Any) -> Callable[[Any], click.Command]:
    return click.command(name, epilog=examples_text(examples), **settings)


def examples_text(examples: Iterable[str]) -> str:
    return "\b\nExample:\n" + "\n".join(f"  {example}" for example in examples)


def fields(*structs: type[Struct], only: Collection[str] = ()) -> Callable[[F], F]:
    """A flag for each field, passed under its name in a job file. See `given`."""

    def decorate(function: F) -> F:
        entries = [item for struct in structs for item in fields_of(struct).items()]
        for key, entry in reversed(entries):
            field = entry.field
            if not field.flags or (only and key not in only):
                continue
            words = field.flags.split()
            metavar = next((word for word in words if word[0] != "-"), "|".join(field.choices))
            flags = [word for word in words if word[0] == "-"]
            if field.shape is Shape.SWITCH:
                details: dict[str, Any] = {"is_flag": True, "default": None}
            else:
                details = {"metavar": metavar, "multiple": field.shape is Shape.MANY}
                details["shell_complete"] = _complete_value(field.choices, bool(field.located))
            help_text = field.help + (" Repeatable." if field.shape is Shape.MANY else "")
            function = click.option(*flags, key, help=help_text, **details)(function)
        return function

    return decorate


def given(struct: Any, values: Mapping[str, Any], unset: Sequence[str] = ()) -> Any:
    """A route's `given_fields`, with the flags that were typed, and null for each --unset."""
    known = struct.__struct_fields__
    for key in (key for key in unset if key not in known):
        remedy = nearest(key, known, f"The fields are {', '.join(known)}.")
        raise RefusedError(f'--unset has an unknown field "{key}". {remedy}')
    typed = {key: value for key, value in values.items() if value is not None and value != ()}
    return struct(**dict.fromkeys(unset) | typed)


def setting(settings: Settings, key: str, flag_value: str | None) -> Any:
    """A flag's value, or else what the file and the environment say."""
    entry = fields_of(Settings)[key]
    if flag_value is None:
        return getattr(settings, entry.attribute)
    with at(entry.field.flags.split()[0]):
        return entry.field.read(flag_value)


def filters(states: Sequence[str]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The filter flags, passed as one `only` argument."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @click.option("--owner", multiple=True, metavar="NAME", help="Only those of this owner.")
        @click.option("--tag", multiple=True, metavar="TAG", help="Only those with this tag.")
        @click.option("--namespace", multiple=True, metavar="NAME", help="Only those under NAME/.")
        @functools.wraps(function)
        def filtered(owner: Any, tag: Any, namespace: Any, state: Any = (), **rest: Any) -> None:
            function(only=Filter(owner, tag, namespace, state), **rest)

        if not states:
            return filtered
        choice = click.Choice(states, case_sensitive=False)
        help_text = f"Only those in this state: {', '.join(states)}."
        flag = click.option("--state", multiple=True, type=choice, metavar="STATE", help=help_text)
        return flag(filtered)

    return decorate


def most(limit: int) -> int:
    """What --limit means to a route."""
    return min(limit or ALL, ALL)


def limit(default: int) -> Callable[[F], F]:
    return click.option(
        "--limit",
        type=click.IntRange(0, 2**31),
        default=default,
        metavar="N",
        help=f"How many at most; 0 for all. Default: {default}.",
    )


def completing(*, jobs: bool = False, datasets: bool = False) -> Completer:
    def complete(ctx: click.Context, _: click.Parameter, begun: str) -> list[str]:
        from scheduler.server.api import completion

        try:
            with ctx.scope(cleanup=False):
                return context.ask(completion.names, begun, jobs, datasets)
        except (RefusedError, OSError):
            return []

    return complete


def job(name: str = "name", **settings: Any) -> Callable[[F], F]:
    return click.argument(name, shell_complete=completing(jobs=True), **settings)


def _complete_value(choices: Sequence[str], is_path: bool) -> Callable[..., list[Any]]:
    def complete(_ctx: click.Context, _param: click.Parameter, begun: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        paths = [CompletionItem(begun, type="file")] if is_path else []
        return paths or [choice for choice in choices if choice.startswith(begun)]

    return complete
