"""Searching the catalog."""

from collections.abc import Sequence

import click

from scheduler.cli import context, options, output
from scheduler.operations.catalog.search import searching
from scheduler.operations.naming import Filter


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
    kind: Sequence[str],
    only: Filter,
    term: Sequence[str],
    type_: Sequence[str],
    streaming: bool | None,
    limit: int,
    as_json: bool,
) -> None:
    chosen: searching.Chosen = {
        "kind": kind,
        "owner": only.owners,
        "tag": only.tags,
        "namespace": only.namespaces,
        "term": term,
        "type": type_,
        "mode": () if streaming is None else ["streaming" if streaming else "batch"],
    }
    found = searching.search(context.workspace(), " ".join(words), chosen, limit and limit + 1)
    hits = found[: limit or None]
    if as_json:
        output.json(hits)
        return
    empty = f"Nothing matches. Try fewer words{' or filters' if any(chosen.values()) else ''}."
    output.table(("NAME", "KIND", "OWNER", "MATCHED"), map(_row, hits), empty=empty)
    if len(found) > len(hits):
        output.remark(f"These are the best {limit}. --limit 0 shows all.")


def _row(hit: searching.Hit) -> tuple[str | None, ...]:
    kind = f"{hit.kind} (gone)" if hit.gone else hit.kind
    return hit.name, kind, hit.owner, f"{hit.matched} (similar)" if hit.fuzzy else hit.matched
