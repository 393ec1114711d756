"""Which old runs of external jobs go, and which found edges that have ended."""

from sqlalchemy import exists, func, select

from scheduler.store import retention
from scheduler.store import tables as t
from scheduler.store.pruning.cuts import Cut
from scheduler.store.pruning.pruner import Pruner, not_last

_RUN, _SHAPE, _LINK = t.external_runs.c, t.external_shapes.c, t.links.c


def sweep(pruner: Pruner, cut: Cut) -> None:
    _sweep_shapes(pruner, cut, _sweep_runs(pruner, cut))
    has_ended = (_LINK.until < cut.at) & not_last(t.links)
    if (last := pruner.rows(select(func.max(_LINK.until)).where(has_ended))[0][0]) is None:
        return
    if not pruner.is_dry:
        with pruner.writing() as tx, retention.changing(tx) as state:
            state.lineage_from = max(state.lineage_from, last)
    pruner.sweep(t.links, _LINK.until <= last, not_last(t.links))


def _sweep_runs(pruner: Pruner, cut: Cut) -> set[str]:
    """Each job's last before the cut stays. Returns the shapes of the old ones that stay."""
    later = t.external_runs.alias().c
    is_replaced = exists().where(
        later.job == _RUN.job,
        later.ended_at > func.coalesce(_RUN.ended_at, _RUN.heard_at),
        later.ended_at < cut.at,
        (later.form == _RUN.form) | (later.form == "run"),
    )
    is_old = _RUN.heard_at < cut.at
    goes = (is_replaced & not_last(t.external_runs)).label("goes")
    shapes: set[str] = set()
    for page in pruner.pages(select(_RUN.id, _RUN.shapes, goes).where(is_old), _RUN.id):
        pruner.remove(t.external_runs, [run for run in page if run.goes], is_old)
        shapes.update(digest for run in page if not run.goes for digest in run.shapes)
    return shapes


def _sweep_shapes(pruner: Pruner, cut: Cut, in_use: set[str]) -> None:
    """An event marks its shape as used, which saves one that is being taken up again."""
    is_old = _SHAPE.used_at < cut.at
    old = [
        r for page in pruner.pages(select(_SHAPE.digest).where(is_old), _SHAPE.digest) for r in page
    ]
    if unused := [shape for shape in old if shape.digest not in in_use]:
        recent = select(_RUN.id, _RUN.shapes).where(_RUN.heard_at >= cut.at)
        for page in pruner.pages(recent, _RUN.id):
            in_use.update(digest for run in page for digest in run.shapes)
        pruner.remove(t.external_shapes, [s for s in unused if s.digest not in in_use], is_old)
