"""The OpenAPI description, from the routes' signatures."""

import inspect
from collections.abc import Sequence
from typing import Any

import msgspec
from flask import Response

from scheduler import __version__
from scheduler.server.routes import PREFIX, Route

_REF = "#/components/schemas/{name}"
_LINK = {"description": 'The next page, as `<URL>; rel="next"`.', "schema": {"type": "string"}}


class Error(msgspec.Struct):
    #: The place, the cause and the remedy.
    error: str


def document(routes: Sequence[Route]) -> dict[str, Any]:
    types: list[Any] = [Error]
    for route in routes:
        types += [route.body_type or route.given, _answer_type(route)]
        types += [route.hints[name] for name in route.path_names]
    found, components = msgspec.json.schema_components(types, ref_template=_REF)
    schemas = iter(found)
    error = {"application/json": {"schema": next(schemas)}}
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        given, answer = next(schemas), next(schemas)
        described = _described(route, answer, error)
        described["parameters"] = [
            {"name": name, "in": "path", "required": True, "schema": next(schemas)}
            for name in route.path_names
        ]
        if route.has_body:
            is_required = bool(route.body_type or components[route.given.__name__].get("required"))
            content = {"application/json": {"schema": given}}
            described["requestBody"] = {"required": is_required, "content": content}
        else:
            described["parameters"] += _in_query(components.pop(route.given.__name__))
        paths.setdefault(PREFIX + route.path, {})[route.method.lower()] = described
    return {
        "openapi": "3.1.0",
        "info": {"title": "sched", "version": __version__},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _described(route: Route, answer: dict[str, Any], error: dict[str, Any]) -> dict[str, Any]:
    summary, _, details = (inspect.getdoc(route.handler) or "").partition("\n\n")
    needs = f"Needs the role `{route.role}`." if route.role else "Needs no token."
    success: dict[str, Any] = {"description": "Done."}
    if route.status != 204:
        success["content"] = {route.media_type: {"schema": answer}}
    if route.is_paged:
        success["headers"] = {"Link": _LINK}
    return {
        "operationId": route.handler.__name__,
        "tags": [route.handler.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": f"{details} {needs}".strip(),
        "security": [{"token": []}] if route.role else [],
        "responses": {
            str(route.status): success,
            "4XX": {"description": "The request is wrong, and changed nothing.", "content": error},
            "503": {"description": "The store or the server cannot take it now.", "content": error},
        },
    }


def _answer_type(route: Route) -> Any:
    return Any if route.answer_type is Response else route.answer_type


def _in_query(fields: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "in": "query",
            "required": name in fields["required"],
            "schema": _set(schema),
        }
        for name, schema in fields["properties"].items()
    ]


def _set(schema: dict[str, Any]) -> dict[str, Any]:
    """A query has no null. A parameter is left out instead."""
    kinds: list[dict[str, Any]] = [
        kind for kind in schema.get("anyOf", ()) if kind != {"type": "null"}
    ]
    if len(kinds) != 1:
        return schema
    return kinds[0] | {key: schema[key] for key in schema.keys() - {"anyOf", "default"}}
