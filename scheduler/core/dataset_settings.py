"""What users declare about a dataset. Each field is defined here and nowhere else."""

from typing import Annotated, Literal

from msgspec import Struct, field

from scheduler.core import fields as f
from scheduler.core.fields import Field, Shape
from scheduler.core.profiles import column_list


class DatasetSettings(Struct, frozen=True, omit_defaults=True):
    owner: Annotated[str, f.OWNER] = ""
    description: Annotated[str, f.DESCRIPTION] = ""
    tags: Annotated[tuple[str, ...], f.TAGS] = ()
    terms: Annotated[
        tuple[str, ...],
        Field("--term TERM", "A term of the glossary that it holds.", f.texts, Shape.MANY),
    ] = ()
    columns: Annotated[
        dict[str, str],
        Field(
            "--column NAME=TEXT", "What a column holds. No import changes it.", f.pairs, Shape.MANY
        ),
    ] = field(default_factory=dict)
    schema_from: Annotated[
        str | None,
        Field("--schema-from URI", "The message that defines it: proto://package.Message.", f.text),
    ] = None
    fresh_within_s: Annotated[
        float | None,
        Field(
            "--fresh-within DURATION",
            "It is late after this long without a change.",
            f.positive_duration,
        ),
    ] = field(default=None, name="fresh_within")
    profile_cron: Annotated[
        str | None, Field("--profile-cron EXPR", "When to profile it.", f.cron)
    ] = None
    profile_columns: Annotated[
        tuple[str, ...],
        Field(
            "--profile-columns NAMES",
            "The columns to profile: a,b or a:range+distinct,b:nulls. Default: all.",
            column_list,
            Shape.MANY,
        ),
    ] = ()
    format: Annotated[
        Literal["csv", "parquet", "jsonl"] | None,
        f.choice(
            "--format", "What its files are, if their names do not say.", "csv", "parquet", "jsonl"
        ),
    ] = None
    encoding: Annotated[
        str | None,
        Field("--encoding NAME", "Of text that is not UTF-8: utf-16, cp1252.", f.encoding),
    ] = None
    delimiter: Annotated[
        str | None,
        Field("--delimiter CHAR", "Between a CSV file's values. Default: sniffed.", f.delimiter),
    ] = None
    header_line: Annotated[
        int | None,
        Field("--header-line N", "The row with a CSV file's names, or 0.", f.whole(0, 1000)),
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None,
        f.choice("--decimal", "The decimal mark, where 1,234 could be either.", "point", "comma"),
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        f.choice("--date-order", "How to read a date such as 01/02/03.", "dmy", "mdy", "ymd"),
    ] = None
    null_text: Annotated[
        tuple[str, ...],
        Field("--null-text TEXT", "What a CSV file writes for no value: NA.", f.texts, Shape.MANY),
    ] = ()
    settle_s: Annotated[
        float | None,
        Field("--settle DURATION", "Take a change only after this long without one.", f.duration),
    ] = field(default=None, name="settle")
    fingerprint: Annotated[
        Literal["content", "mtime"],
        f.choice(
            "--fingerprint",
            "Compare content (the default), or size and time, so that `touch` counts.",
            *("content", "mtime"),
        ),
    ] = "content"
    done_file: Annotated[
        str | None,
        Field("--done-file NAME", "Take a change only once this marker follows it.", f.file_name),
    ] = None
    poll_s: Annotated[
        float | None,
        Field("--poll DURATION", "The time between polls. Default: 1m.", f.positive_duration),
    ] = field(default=None, name="poll")
    probe: Annotated[
        str | None,
        Field(
            "--probe COMMAND",
            "A shell command whose output changes when the data does: one value, or "
            "partition<TAB>value lines.",
            f.command,
        ),
    ] = None
    probe_sql: Annotated[
        str | None,
        Field(
            "--probe-sql QUERY",
            "The same as a query on the table's connection. For partitions, the first column "
            "names each.",
            f.text,
        ),
    ] = None


def for_reading(settings: DatasetSettings) -> DatasetSettings:
    """Only those that say how its files are written."""
    names = ("format", "encoding", "delimiter", "header_line", "decimal", "date_order", "null_text")
    return DatasetSettings(**{name: getattr(settings, name) for name in names})
