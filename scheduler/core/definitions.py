"""What users declare about jobs and connections, and all definitions together."""

import re
import unicodedata
from copy import copy
from typing import Annotated, Any, Literal, get_args

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from scheduler.core import fields as f
from scheduler.core.checks import Check
from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.directory import Namespace, Owner, Term
from scheduler.core.errors import RefusedError
from scheduler.core.fields import Field, Located, Shape
from scheduler.core.incidents import HoldingIncident
from scheduler.core.partitions import family_of
from scheduler.core.subscriptions import Subscription
from scheduler.core.workers import DEFAULT_QUEUE

DEFAULT_SHELL = "bash -eo pipefail"
MAX_JOB_NAME_LENGTH = 200

#: An item is a definition that is neither scheduled nor watched.
ItemKind = Literal["owner", "namespace", "term", "check", "subscription"]
When = Literal["any", "all", "cron", "manual"]


def _datasets(flags: str, description: str) -> Field:
    return Field(flags, description, f.texts, Shape.MANY, Located.DATASET)


def _switch(flags: str, description: str) -> Field:
    return Field(flags, description, f.switch, Shape.SWITCH)


class Derivation(Struct, frozen=True, omit_defaults=True):
    """What was made of a job's SQL file, and which of the job's datasets came from there."""

    digest: str = ""
    dialect: str | None = None
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()


class Job(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A command with the data that it reads and writes. Paths are relative to the workspace."""

    command: Annotated[str, Field("", "The shell command.", f.command)] = ""
    sql: Annotated[
        str | None,
        Field(
            "--sql FILE",
            "Take inputs and outputs from this file. With no command, run it on --connection.",
            f.text,
            located=Located.PATH,
        ),
    ] = None
    inputs: Annotated[
        tuple[str, ...], _datasets("-i --input DATASET", "A dataset whose change starts the job.")
    ] = ()
    outputs: Annotated[
        tuple[str, ...], _datasets("-o --output DATASET", "A dataset that the job writes.")
    ] = ()
    uses: Annotated[
        tuple[str, ...], _datasets("--uses DATASET", "A dataset that is read but starts nothing.")
    ] = ()
    code: Annotated[
        tuple[str, ...],
        _datasets("--code PATH", "More files whose change makes the job outdated."),
    ] = ()
    when: Annotated[
        When | None,
        f.choice(
            "--when",
            "Run when any input changed, when all did, at its cron times, or only when named. "
            "Default: cron with --cron, else any.",
            *get_args(When),
        ),
    ] = None
    cron: Annotated[
        str | None, Field("--cron EXPR", 'When to run, as in a crontab: "0 2 * * *".', f.cron)
    ] = None
    timezone: Annotated[
        str | None,
        Field(
            "--timezone ZONE", "Of its cron times and partitions. Default: this machine's.", f.zone
        ),
    ] = None
    catchup: Annotated[
        Literal["none", "latest", "all"] | None,
        f.choice(
            "--catchup",
            "Which missed cron times are owed. Default: all with time partitions, else latest.",
            *("none", "latest", "all"),
        ),
    ] = None
    since: Annotated[
        str | None,
        Field("--since DATE|all", "Leave earlier partitions to `sched backfill`.", f.since),
    ] = None
    each: Annotated[
        bool, _switch("--each/--no-each", "Run once for each partition of its inputs.")
    ] = False
    allow_partial: Annotated[
        bool, _switch("--allow-partial/--no-partial", "Run windows and gathers that have gaps.")
    ] = False
    deadline_s: Annotated[
        float | None,
        Field(
            "--deadline DURATION",
            "With --when all: run anyway this long after the first change.",
            f.positive_duration,
        ),
    ] = field(default=None, name="deadline")
    no_replay: Annotated[
        bool, _switch("--no-replay/--replay", "Never start because of a rerun upstream.")
    ] = False
    streaming: Annotated[
        bool, _switch("--streaming/--batch", "Keep the command running, and restart it.")
    ] = False
    retries: Annotated[
        int, Field("--retries N", "Tries after a failure. Default: none.", f.whole(0, 1000))
    ] = 0
    retry_delay_s: Annotated[
        float,
        Field(
            "--retry-delay DURATION",
            "The wait before the first retry, doubled each time. Default: 2s.",
            f.duration,
        ),
    ] = field(default=2.0, name="retry_delay")
    timeout_s: Annotated[
        float | None,
        Field("--timeout DURATION", "Stop a run that takes longer.", f.positive_duration),
    ] = field(default=None, name="timeout")
    priority: Annotated[
        int,
        Field("--priority N", "Higher goes first when slots are short.", f.whole(-(10**6), 10**6)),
    ] = 0
    pool: Annotated[
        str | None, Field("--pool NAME", "Take a slot of this pool while running.", f.text)
    ] = None
    queue: Annotated[
        str,
        Field("--queue NAME", "With a broker: run on the workers of this queue.", f.queue),
    ] = DEFAULT_QUEUE
    cwd: Annotated[
        str, Field("--cwd DIR", "Where the command runs.", f.text, located=Located.PATH)
    ] = "."
    shell: Annotated[
        str,
        Field("--shell PROGRAM", f"What runs the command. Default: {DEFAULT_SHELL}.", f.program),
    ] = DEFAULT_SHELL
    env: Annotated[
        dict[str, str], Field("--env K=V", "A variable for the command.", f.variables, Shape.MANY)
    ] = field(default_factory=dict)
    secrets: Annotated[
        tuple[str, ...],
        Field(
            "--secret K",
            "A variable of the scheduler or worker that only this job gets, masked in its log.",
            f.variable_names,
            Shape.MANY,
        ),
    ] = ()
    connection: Annotated[
        str | None,
        Field(
            "--connection NAME",
            "Where its SQL runs. A command gets the URL as $SCHED_CONNECTION_URL.",
            f.text,
        ),
    ] = None
    atomic: Annotated[
        bool,
        _switch("--atomic/--no-atomic", "Write to $SCHED_OUTPUT, which is published on success."),
    ] = False
    owner: Annotated[str, f.OWNER] = ""
    description: Annotated[str, f.DESCRIPTION] = ""
    tags: Annotated[tuple[str, ...], f.TAGS] = ()
    type: Annotated[
        Literal["ingest", "transform"] | None,
        f.choice("--type", "Whether it brings data in or derives it.", "ingest", "transform"),
    ] = None
    derivation: Derivation = Derivation()

    @property
    def derived(self) -> tuple[str, ...]:
        """The inputs and outputs that come from its SQL."""
        return tuple(dict.fromkeys(self.derivation.inputs + self.derivation.outputs))

    @property
    def reads(self) -> tuple[str, ...]:
        return self.inputs + self.uses

    @property
    def rule(self) -> When:
        return self.when or ("cron" if self.cron else "any")

    def as_declared(self) -> "Job":
        """Without what was derived."""
        inputs = tuple(text for text in self.inputs if text not in self.derivation.inputs)
        outputs = tuple(text for text in self.outputs if text not in self.derivation.outputs)
        return replace(self, inputs=inputs, outputs=outputs, derivation=Derivation())

    def check(self) -> None:
        """Refuse fields that contradict each other."""
        if not (self.command or self.sql):
            raise RefusedError("it has no command. Give the shell command to run, or a SQL file.")
        if self.sql and not self.connection:
            raise RefusedError("its SQL needs a connection, to say where its tables lie. Name one.")
        if self.atomic and not self.command:
            raise RefusedError("only a command can write to a staging path. Turn atomic off.")
        if self.deadline_s is not None and self.when != "all":
            raise RefusedError("a deadline needs `when` to be all. Set that, or drop it.")
        if self.cron is None and (self.when == "cron" or self.catchup):
            raise RefusedError("it has no cron times to run at. Give it some, with cron.")
        if self.cron and self.when == "manual":
            raise RefusedError("a manual job runs only when named. Drop either when or cron.")
        if both := [name for name in self.uses if name in self.inputs]:
            raise RefusedError(f'"{both[0]}" is both an input and in uses. Keep one of the two.')
        if both := [name for name in self.secrets if name in self.env]:
            raise RefusedError(f'"{both[0]}" is both a secret and in env. Keep only the secret.')
        if self.atomic and not self.outputs:
            raise RefusedError("an atomic job has to publish something. Declare an output.")
        if self.streaming and (self.atomic or self.pool or self.cron or self.rule != "any"):
            raise RefusedError("a streaming job always runs. Drop atomic, pool, cron and when.")


class JobActions(Struct, frozen=True):
    """What to do on registering a job. Not part of its definition."""

    baseline: Annotated[bool, _switch("--baseline", "Take what exists as already done.")] = False
    paused: Annotated[bool, _switch("--paused", "Start nothing until `sched resume`.")] = False


class Connection(Struct, frozen=True, omit_defaults=True):
    """A database that `db://NAME/…` datasets lie in. Without a URL it is only a name."""

    url: Annotated[
        str | None, Field("", "A SQLAlchemy URL, which may name ${VARIABLES}.", f.text)
    ] = None
    dialect: Annotated[
        str | None, Field("--dialect NAME", "Its SQL dialect, where the URL does not say.", f.text)
    ] = None
    default_schema: Annotated[
        str | None,
        Field("--default-schema NAME", "The schema of tables named without one.", f.text),
    ] = None
    aliases: Annotated[
        tuple[str, ...],
        Field("--alias URI", "Another name for it, such as hive://metastore.", f.texts, Shape.MANY),
    ] = ()


class Definition(Struct, frozen=True):
    """A job as the store holds it."""

    id: int
    job_id: int
    name: str
    job: Job
    paused: bool = False
    #: The registering shell's PATH and VIRTUAL_ENV.
    local_env: dict[str, str] = {}
    #: The job file that it came from.
    origin: str | None = None
    #: When its cron times were last set. None is owed from before.
    scheduled_at: float = 0
    paused_partitions: tuple[str, ...] = ()
    #: Whether it is `paused` only because the workspace was restored.
    paused_by_restore: bool = False

    @property
    def paused_by_hand(self) -> bool:
        return self.paused and not self.paused_by_restore


class Restored(Struct, frozen=True):
    """The pause that follows a restore. It lasts until no job is left that it holds."""

    #: The event that tells of the restore. Earlier requests to run wait as well.
    event: int
    #: The jobs that have been resumed since.
    resumed: frozenset[int] = frozenset()


class Definitions(Struct, frozen=True):
    """All that is defined at present, or the part of it around some jobs."""

    jobs: dict[str, Definition] = {}
    datasets: dict[str, DatasetSettings] = {}
    pools: dict[str, int] = {}
    connections: dict[str, Connection] = {}
    owners: dict[str, Owner] = {}
    namespaces: dict[str, Namespace] = {}
    glossary: dict[str, Term] = {}
    checks: dict[str, Check] = {}
    subscriptions: dict[str, Subscription] = {}
    #: By kind and name, the job file that each of the last five came from, if any.
    origins: dict[tuple[ItemKind, str], str] = {}
    #: By number. Like a pause, a hold reaches the scheduler with the definitions.
    incidents: dict[int, HoldingIncident] = {}
    restored: Restored | None = None

    def items(self, kind: ItemKind) -> dict[str, Any]:
        section: dict[str, Any] = getattr(self, SECTIONS[kind])
        return section

    def named_by_jobs(self) -> set[str]:
        """The datasets that some job reads or writes."""
        jobs = (definition.job for definition in self.jobs.values())
        return {family_of(text) for job in jobs for text in (*job.reads, *job.outputs)}

    def namespace_owner(self, name: str) -> str:
        spaces = map(self.namespaces.get, namespaces_of(name)) if self.namespaces else ()
        return next((space.owner for space in spaces if space and space.owner), "")

    def copy(self) -> "Definitions":
        return Definitions(*map(copy, astuple(self)))


#: Each kind of item, and its section in a job file and in `Definitions`.
SECTIONS: dict[ItemKind, str] = {
    "owner": "owners",
    "namespace": "namespaces",
    "term": "glossary",
    "check": "checks",
    "subscription": "subscriptions",
}
ITEM_TYPES: dict[ItemKind, type[Struct]] = {
    "owner": Owner,
    "namespace": Namespace,
    "term": Term,
    "check": Check,
    "subscription": Subscription,
}


def job_name(text: str) -> str:
    """A valid job name, in the one form that the same letters always take."""
    name = unicodedata.normalize("NFC", text)
    if (
        len(name) > MAX_JOB_NAME_LENGTH
        or not name.isprintable()
        or re.match(r"-|job:|dataset:", name)
        or any(not part or part != part.strip() for part in name.split("/"))
    ):
        raise RefusedError(
            f"{text[:80]!r} cannot name a job. Write it like payments or billing/payments: "
            f"at most {MAX_JOB_NAME_LENGTH} printable characters that do not begin with "
            '"-", "job:" or "dataset:".'
        )
    return name


def namespace_of(name: str) -> str:
    return name.rpartition("/")[0]


def namespaces_of(name: str) -> list[str]:
    """All that it lies in, innermost first. A table lies in its schema, too."""
    scheme = re.match(r"\w+://|/?", name)
    start = scheme.end() if scheme else 0
    ends = [at for at in range(start, len(name)) if name[at] == "/"]
    if name.startswith("db://") and ends:
        table_end = ends[1] if ends[1:] else len(name)
        ends += (at for at in range(ends[0], table_end) if name[at] == ".")
    return [name[:end] for end in sorted(ends, reverse=True)]
