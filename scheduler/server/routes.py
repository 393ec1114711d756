"""A route is a typed function. Its signature validates the request and describes it in OpenAPI."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    NamedTuple,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec
import msgspec.inspect
from msgspec import Struct

from scheduler.core.errors import RefusedError, at, nearest
from scheduler.operations.access import Operation, Role, role_for
from scheduler.operations.moments import checked
from scheduler.operations.workspace import Workspace
from scheduler.server import uploads

if TYPE_CHECKING:
    from werkzeug.datastructures import MultiDict

PREFIX = "/api/v1"
#: Of each side's release, and of the folder that a request's paths are read from.
VERSION_HEADER, FOLDER_HEADER = "Sched-Version", "Sched-Folder"
MAX_BODY_BYTES = 2**20

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Page(Generic[T]):
    """Sent as a plain array, with a Link header if more follow."""

    items: list[T]
    next_cursor: int | None


class Parameter(NamedTuple):
    name: str
    type: Any
    default: Any


@dataclass(frozen=True)
class Route:
    """The handler takes the caller's workspace, and then what the request gives: from the path,
    and from the query of a GET or DELETE or else the JSON body. A parameter that is a Struct
    stands for its fields, and a trailing underscore is dropped from a name. One that is
    keyword-only is no part of a request: only a command in the same process can give it.
    """

    method: str
    #: Below the prefix, with {name} for a number.
    path: str
    handler: Callable[..., Any]
    #: None for one that needs no token.
    role: Role | None
    status: int = 200
    #: Of a handler that makes its own response.
    media_type: str = "application/json"
    #: Also once it is unpacked.
    max_body_bytes: int = MAX_BODY_BYTES
    #: Of a body in someone else's format, which the handler gets as bytes.
    body_type: Any = None

    @property
    def has_body(self) -> bool:
        return self.method not in ("GET", "DELETE")

    @property
    def path_names(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @property
    def is_paged(self) -> bool:
        return get_origin(self.hints["return"]) is Page

    @property
    def answer_type(self) -> Any:
        returned = self.hints["return"]
        return list[get_args(returned)[0]] if self.is_paged else returned  # type: ignore[misc]

    @property
    def page_sizes(self) -> tuple[int, int]:
        """The default limit, and the highest."""
        limit = next(f for f in msgspec.structs.fields(self.given) if f.name == "limit")
        return limit.default, get_args(limit.type)[1].le

    @cached_property
    def given(self) -> type[Struct]:
        """The fields of the query or the body."""
        fields = [
            (each.name, each.type, msgspec.field(default=each.default, name=each.name.rstrip("_")))
            for parameter in self._parameters
            if parameter.name not in self.path_names
            for each in _spread(parameter)
        ]
        name = f"{self.handler.__name__.title().replace('_', '')}Request"
        return msgspec.defstruct(name, fields, kw_only=True, forbid_unknown_fields=True)

    @property
    def field_names(self) -> list[str]:
        return list(self._is_list)

    def call(
        self,
        workspace: Workspace,
        path: Mapping[str, str],
        query: "MultiDict[str, str]",
        body: bytes,
    ) -> Any:
        if self.has_body and query:
            raise RefusedError(
                f'"{next(iter(query))[:100]}" is in the query. Put it in the JSON body.'
            )
        if self.body_type:
            return self.handler(workspace, body)
        given = self._from_body(body) if self.has_body else self._from_query(query)
        values = msgspec.structs.asdict(given)
        for name, text in path.items():
            values[name] = _converted(text, self.hints[name], name)
        for name, value in values.items():
            if isinstance(value, datetime):
                with at(name.rstrip("_")):
                    checked(value)
        return self.handler(workspace, **{p.name: _gathered(p, values) for p in self._parameters})

    def request_for(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[str, Any]:
        """The path, and the query or body, that make `call` give the handler these arguments."""
        passed = inspect.signature(self.handler).bind(None, *args, **kwargs).arguments
        values: dict[str, Any] = {}
        for parameter in (each for each in self._parameters if each.name in passed):
            value = passed[parameter.name]
            if parameter.type == uploads.Files:
                value = uploads.to_send(value, self.max_body_bytes)
            spread = (
                msgspec.structs.asdict(value) if _is_group(parameter) else {parameter.name: value}
            )
            values |= {
                p.name: spread[p.name] for p in _spread(parameter) if spread[p.name] != p.default
            }
        path = self.path.format_map({name: values.pop(name) for name in self.path_names})
        return path, msgspec.to_builtins({name.rstrip("_"): each for name, each in values.items()})

    @cached_property
    def _parameters(self) -> list[Parameter]:
        _, *others = inspect.signature(self.handler).parameters.values()
        return [
            Parameter(
                p.name, self.hints[p.name], msgspec.NODEFAULT if p.default is p.empty else p.default
            )
            for p in others
            if p.kind is not p.KEYWORD_ONLY
        ]

    @cached_property
    def _is_list(self) -> dict[str, bool]:
        described = msgspec.inspect.type_info(self.given)
        assert isinstance(described, msgspec.inspect.StructType)
        return {field.encode_name: _is_sequence(field.type) for field in described.fields}

    def _from_query(self, query: "MultiDict[str, str]") -> Struct:
        self._check_names(query)
        if twice := [key for key, all_ in query.lists() if all_[1:] and not self._is_list[key]]:
            raise RefusedError(f"{twice[0]} is given more than once. Keep one.")
        raw = {key: all_ if self._is_list[key] else all_[0] for key, all_ in query.lists()}
        found: Struct = _converted(raw, self.given)
        return found

    def _from_body(self, body: bytes) -> Struct:
        try:
            raw = msgspec.json.decode(body or b"{}")
        except (ValueError, RecursionError) as error:
            reason = "it nests too deeply" if isinstance(error, RecursionError) else error
            raise RefusedError(f"the body is not JSON in UTF-8: {reason}.") from None
        self._check_names(raw if isinstance(raw, dict) else {})
        found: Struct = _converted(raw, self.given, strict=True)
        return found

    def _check_names(self, given: Mapping[str, Any]) -> None:
        for key in (key for key in given if key not in self._is_list):
            otherwise = f"It takes {', '.join(self.field_names) or 'none'}."
            raise RefusedError(
                f'{self.method} {self.path} has no parameter "{key[:100]}". '
                + nearest(key[:100], self.field_names, otherwise)
            )


_BY_HANDLER: dict[Callable[..., Any], Route] = {}


def route_of(handler: Callable[..., Any]) -> Route:
    return _BY_HANDLER[handler]


class Routes(list[Route]):
    """Each decorator takes the operation that the route leads to, whose role it needs."""

    def get(self, path: str, operation: Operation | None, **how: Any) -> Callable[[F], F]:
        return self.add("GET", path, operation, **how)

    def post(self, path: str, operation: Operation | None, **how: Any) -> Callable[[F], F]:
        return self.add("POST", path, operation, **how)

    def add(
        self, method: str, path: str, operation: Operation | None, **how: Any
    ) -> Callable[[F], F]:
        def register(handler: F) -> F:
            role = role_for(operation) if operation else None
            _BY_HANDLER[handler] = Route(method, path, handler, role, **how)
            self.append(_BY_HANDLER[handler])
            return handler

        return register


def _is_group(parameter: Parameter) -> bool:
    return isinstance(parameter.type, type) and issubclass(parameter.type, Struct)


def _spread(parameter: Parameter) -> list[Parameter]:
    if parameter.type == uploads.Files:
        return [parameter._replace(type=uploads.SentFiles)]
    if not _is_group(parameter):
        return [parameter]
    return [Parameter(f.name, f.type, f.default) for f in msgspec.structs.fields(parameter.type)]


def _gathered(parameter: Parameter, values: Mapping[str, Any]) -> Any:
    if parameter.type == uploads.Files:
        return uploads.received(values[parameter.name])
    if not _is_group(parameter):
        return values[parameter.name]
    return parameter.type(**{name: values[name] for name in parameter.type.__struct_fields__})


def _is_sequence(described: msgspec.inspect.Type) -> bool:
    if isinstance(described, msgspec.inspect.Metadata):
        return _is_sequence(described.type)
    return isinstance(described, msgspec.inspect.CollectionType)


def _converted(raw: Any, wanted: Any, name: str = "", *, strict: bool = False) -> Any:
    try:
        return msgspec.convert(raw, wanted, strict=strict)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        place = name or place.strip(".`") or "the request"
        raise RefusedError(f"{place}: {problem}. See {PREFIX}/openapi.json.") from None
