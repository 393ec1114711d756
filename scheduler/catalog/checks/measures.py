"""The rules about the data as a whole: its number of rows, and its schema."""

from scheduler.catalog.checks import rules as r
from scheduler.catalog.schemas.changes import compare, paired, summary
from scheduler.core.checks import Baseline, Ruling
from scheduler.core.findings import SchemaField
from scheduler.core.units import counted

_FIRST = "with nothing to compare yet"


def row_count(rule: r.RowCount, rows: int) -> Ruling:
    if rule.least is not None and rows < rule.least:
        return Ruling("failed", f"{counted(rows, 'row')}, fewer than {rule.least:,}", rows)
    if rule.most is not None and rows > rule.most:
        return Ruling("failed", f"{counted(rows, 'row')}, more than {rule.most:,}", rows)
    return Ruling("passed", counted(rows, "row"), rows)


def row_count_change(rule: r.RowCountChange, rows: int, baseline: Baseline) -> Ruling:
    before, has, measured = baseline.rows, counted(rows, "row"), Baseline(rows=rows)
    if not before:
        # Any growth from nothing is without measure, and would fail for ever.
        return Ruling("passed", f"{has}, {_FIRST}", rows, measured=measured)
    change = abs(rows - before)
    share = f"{100 * change / before:,.1f}".removesuffix(".0")
    relation = f"{share}% {'more' if rows > before else 'fewer'} than" if change else "as in"
    summary = f"{has}, {relation} the last good data" + (f" ({before:,})" if change else "")
    is_within = 100 * change <= rule.percent * before
    return Ruling("passed" if is_within else "failed", summary, rows, measured=measured)


def schema_compatible(
    fields: list[SchemaField], baseline: Baseline, *, is_inferred: bool
) -> Ruling:
    has = counted(len(fields), "column")
    known = paired(baseline.fields or (), fields)
    # A column without values shows no type, and must not wipe out the one that is known.
    types = (f.type or known.get(f.path, f).type for f in fields)
    measured = Baseline(fields=tuple(map(SchemaField, (f.path for f in fields), types)))
    if baseline.fields is None:
        return Ruling("passed", f"{has}, {_FIRST}", measured=measured)
    changes = compare(baseline.fields, fields, is_inferred=is_inferred)
    if breaking := [change for change in changes if change.breaking]:
        what = summary(breaking)
        return Ruling("failed", what, violations=len(breaking), measured=measured)
    return Ruling("passed", f"{has}, with no breaking change", violations=0, measured=measured)
