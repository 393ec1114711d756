"""The ledger: one file to which commands and the harness append what they do, in order."""

from pathlib import Path
from typing import NamedTuple


class Entry(NamedTuple):
    #: Commands note: began, overlapped, tore, failed, succeeded.
    #: The harness notes: round, fault, changed, asked, accepted, died.
    what: str
    subject: str
    run: str = ""
    detail: str = ""


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "ledger"
        self._path.touch()
        self._entries: list[Entry] = []
        self._read_bytes = 0
        self._begun = 0

    def note(self, what: str, subject: str, detail: object = "") -> None:
        with self._path.open("a") as file:
            file.write(f"{what} {subject} - {detail}\n")

    def entries(self) -> list[Entry]:
        with self._path.open("rb") as file:
            file.seek(self._read_bytes)
            whole, newline, _ = file.read().rpartition(b"\n")
        self._read_bytes += len(whole + newline)
        new = [Entry(*line.split(" ", 3)) for line in whole.decode().splitlines()]
        self._begun += sum(entry.what == "began" for entry in new)
        self._entries += new
        return self._entries

    def commands_begun(self) -> int:
        self.entries()
        return self._begun
