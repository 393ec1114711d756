"""Searching the catalog."""

from collections.abc import Sequence
from typing import Any

import click

from scheduler.cli import context, options, output
from scheduler.operations.catalog.search import searching
from scheduler.operations.naming import Filter
from scheduler.server.api import search


@options.command(
    "search",
    "sched search daily orders",
    "sched search user_id --kind column --owner billing",
    "sched search '' --term churn",
)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--kind",
    multiple=True,
    type=click.Choice(searching.SOUGHT, case_sensitive=False),
    metavar="KIND",
    help=f"Only these: {', '.join(searching.SOUGHT)} (the datasets whose columns match).",
)
@options.filters(())
@click.option("--term", multiple=True, metavar="TERM", help="Only those with this glossary term.")
@click.option(
    "--type",
    "type_",
    multiple=True,
    type=click.Choice(("ingest", "transform")),
    help="Only such jobs, and what they write.",
)
@click.option("--streaming/--batch", default=None, help="Only such jobs, and what they write.")
@options.limit(20)
@options.as_json
def search_command(
    words: Sequence[str],
    kind: tuple[searching.Sought, ...],
    only: Filter,
    term: tuple[str, ...],
    type_: tuple[Any, ...],
    streaming: bool | None,
    limit: int,
    as_json: bool,
) -> None:
    mode: Any = () if streaming is None else ("streaming" if streaming else "batch",)
    facets = search.Facets(kind, only.owners, only.tags, only.namespaces, term, type_, mode)
    page = context.ask(search.search_hits, facets, " ".join(words), options.most(limit))
    hits = page.items
    if as_json:
        output.json(hits)
        return
    empty = f"Nothing matches. Try fewer words{' or filters' if facets != search.Facets() else ''}."
    if words and (not kind or "column" in kind):
        empty += " Columns are known once `sched up`, `sched schema` or an import has read them."
    output.table(("NAME", "KIND", "OWNER", "MATCHED"), map(_row, hits), empty=empty)
    if page.next_cursor is not None:
        output.remark(f"These are the best {limit}. --limit 0 shows all.")


def _row(hit: searching.Hit) -> tuple[str | None, ...]:
    kind = f"{hit.kind} (gone)" if hit.gone else hit.kind
    return hit.name, kind, hit.owner, f"{hit.matched} (similar)" if hit.fuzzy else hit.matched
