"""An invented warehouse, with as many different names and comments as a real one."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

from benchmarks.history.words import DOMAINS
from scheduler.core.findings import End, Finding, SchemaField
from scheduler.operations.lineage import findings
from scheduler.operations.workspace import Workspace

COLUMNS = 25

_SUBJECTS = [word for _, words in DOMAINS.values() for word in words.split()]
_LAYERS = "raw stg dim fct agg rpt snap tmp"
_GRAINS = "daily hourly monthly history latest by_country by_plan events summary archive v2"
_QUALITIES = "first last total net gross avg max min is has prev next source target billed local"
_MEASURES = "id at date count amount rate code name status type score usd url key reason version"
_SHARED = ("id", "created_at", "updated_at", "user_id", "country_code", "ymd")
_COMMENTS = (
    "The {measure} of the {subject}, as {word} reported it.",
    "Null until {word} has confirmed the {subject}; see {other}.{measure} for older rows.",
    "How many {subject} had a {word} in the last 30 days (100% sample, UTC).",
    "Copied from {other} by the nightly {word} load. Do not join on it.",
    "Deprecated since the {word} migration: use {other} instead.",
    "{korean} 기준으로 집계한 {subject} {korean}입니다.",
    "",
)
_KOREAN = "결제 주문 환불 고객 배송 정산 가입 매출 결제금액 주문번호 배송상태 구독기간"
_SYLLABLES = [a + b for a in "bcdfgklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "er", "ol")]


class Warehouse:
    def __init__(self, tables: int) -> None:
        self._random = random = Random(0)
        # A company's own words: a few are everywhere, and most are rare.
        lengths = random.choices((2, 3, 4), k=5 * tables)
        self._jargon = ["".join(random.choices(_SYLLABLES, k=length)) for length in lengths]
        self._weights = list(accumulate(1 / (rank + 20) for rank in range(len(self._jargon))))
        self.finding = Finding("database", "dw")
        while len(self.finding.schemas) < tables:
            self._add_table()

    def record_in(self, folder: Path) -> Workspace:
        workspace = Workspace(folder, folder)
        workspace.create()
        findings.record(workspace, [self.finding])
        return workspace

    def _add_table(self) -> None:
        random, finding = self._random, self.finding
        domain, (owner, subjects) = random.choice(list(DOMAINS.items()))
        parts = self._pick(_LAYERS), self._pick(subjects), self._word(), self._pick(_GRAINS)
        table = "_".join(part for at, part in enumerate(parts) if at == 1 or random.random() < 0.7)
        node = End("dataset", f"db://dw/{domain.replace('/', '_')}.{table}")
        if finding.schemas and parts[0] == "rpt":
            for source in random.choices(list(finding.schemas), k=2):
                finding.link(End("dataset", source), node)
        finding.owners[node], finding.descriptions[node] = owner, self._comment()
        paths = dict.fromkeys(random.sample(_SHARED, 4))
        while len(paths) < COLUMNS:
            paths[self._column()] = None
        finding.schemas[node.name] = [SchemaField(path, "text", self._comment()) for path in paths]

    def _column(self) -> str:
        random = self._random
        subject = random.choice(_SUBJECTS) if random.random() < 0.6 else self._word()
        words = [self._pick(_QUALITIES), subject, self._pick(_MEASURES)][random.randrange(2) :]
        if (style := random.random()) < 0.1:
            return words[0] + "".join(map(str.title, words[1:]))
        return ("." if style < 0.2 else "_").join(words)

    def _comment(self) -> str:
        subject, other = self._random.sample(_SUBJECTS, 2)
        words = {"measure": self._pick(_MEASURES), "korean": self._pick(_KOREAN)}
        template = self._random.choice(_COMMENTS)
        return template.format(subject=subject, other=other, word=self._word(), **words)

    def _word(self) -> str:
        return self._random.choices(self._jargon, cum_weights=self._weights)[0]

    def _pick(self, words: str) -> str:
        return self._random.choice(words.split())

    def queries(self, rounds: int) -> Iterator[tuple[str, str]]:
        """Each with the sort that it is of."""
        random = self._random
        for name, fields in random.choices(list(self.finding.schemas.items()), k=rounds):
            table, column = name.rpartition(".")[2], random.choice(fields)
            yield "a table", table
            yield "a column", column.path
            yield "half a name", table[: len(table) // 2]
            yield "one letter", random.choice("abcdefghijklmnopqrstuvwxyz")
            yield "several words", " ".join(column.description.split()[:5]) or "the of"
            yield "Korean", self._pick(_KOREAN)
            for text in (table, column.path):
                at = random.randrange(len(text) - 1)
                yield "a typo", text[:at] + text[at + 1] + text[at] + text[at + 2 :]
            yield "nonsense", "".join(random.choices("qwxzjkhy", k=8))
