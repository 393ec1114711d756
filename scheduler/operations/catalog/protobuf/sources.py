"""Finding the files that .proto files import, and copying all of them for protoc.

Each copy is named by a number, and its imports are rewritten to match. So protoc never sees a
path, a file is one file under whatever names it is imported, and lines stay where they were.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from scheduler.catalog.protobuf.messages import Messages
from scheduler.catalog.protobuf.protoc import BUNDLED, compile_all
from scheduler.core.errors import RefusedError
from scheduler.core.units import listed, printable
from scheduler.lineage.inputs import Input, Problems, opened, text_of, too_large
from scheduler.scratch import scratch_folder

MOST_CHARACTERS = 2**25
MOST_IN_A_FILE = 2**22

_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
#: Comments and strings match too, so that what they hold is passed over.
_IMPORT = re.compile(
    rf"(\bimport\b(?>\s|{_COMMENT}|public|weak|option)*+)({_STRING})|{_COMMENT}|{_STRING}",
    re.DOTALL,
)
_NUMBERED = re.compile(r"#(\d+)\.proto")


class Sources:
    """`disk` is the folder that they are named from. Those that were sent see only each other."""

    def __init__(
        self, given: Sequence[Input], includes: Sequence[str], disk: Path | None, problems: Problems
    ) -> None:
        if missing := [each for each in includes if disk and not (disk / each).is_dir()]:
            raise RefusedError(f'-I: there is no folder "{missing[0]}". Check the path.')
        self.notes: list[str] = []
        self._disk = disk
        self._problems = problems
        self._characters = 0
        self._bundled = {path.relative_to(BUNDLED).as_posix() for path in BUNDLED.rglob("*.proto")}
        self._given = {self._path(each.name): each for each in given}
        self._files = list(self._given.items())
        self._numbers = {path: number for number, path in enumerate(self._given)}
        self._by_last_part: dict[str, list[Path]] = {}
        for path in self._given:
            self._by_last_part.setdefault(path.name, []).append(path)
        self._includes = [self._path(folder) for folder in includes]

    def with_imports(self) -> list[Input]:
        """The files to send: those that were given, and all that they import."""
        whole = []
        for path, source in self._files:  # which grows as imports are found
            with opened(source) as stream:
                whole.append(Input.of(source.name, stream.read(MOST_CHARACTERS)))
            self._with_numbered_imports(self._read(whole[-1]) or "", path, source.name)
        return whole

    def messages(self) -> Messages:
        real = self._with_real_names
        with scratch_folder() as folder:
            compiled, complaints = compile_all(folder, self._copy_to(folder))
        found = Messages(each._replace(name=real(each.name)) for each in compiled)
        for file, line, text in complaints:
            self._problems.add(real(file), line, real(text))
        for conflict in found.conflicts:
            self._problems.add(*conflict)
        return found

    def _copy_to(self, folder: Path) -> list[str]:
        """Returns the names of the copies of those that were given."""
        copied = []
        for number, (path, source) in enumerate(self._files):  # which grows as imports are found
            if (text := self._read(source)) is None:
                continue
            if (text := self._with_numbered_imports(text, path, source.name)) is not None:
                (folder / _copy_name(number)).write_text(text, "utf-8")
                copied.append(number)
        return [_copy_name(number) for number in copied if number < len(self._given)]

    def _with_real_names(self, text: str) -> str:
        def real(copy: re.Match[str]) -> str:
            number = int(copy[1][:18])
            return self._files[number][1].name if number < len(self._files) else copy[0]

        return _NUMBERED.sub(real, text)

    def _read(self, source: Input) -> str | None:
        text = None
        with self._problems.noted(source.name), text_of(source) as stream:
            if len(content := stream.read(MOST_IN_A_FILE + 1)) > MOST_IN_A_FILE:
                raise too_large("it", MOST_IN_A_FILE, "Split it.")
            text = content
        self._characters += len(text or "")
        if self._characters > MOST_CHARACTERS:
            raise too_large("the text of these files", MOST_CHARACTERS, "Import fewer at a time.")
        if text and "\ufffd" in text:
            line = text.count("\n", 0, text.index("\ufffd")) + 1
            self.notes.append(
                f"{source.name}:{line}: bytes that are not UTF-8 show as \ufffd. "
                "Save the file as UTF-8, and import it again."
            )
        return text

    def _with_numbered_imports(self, text: str, path: Path, name: str) -> str | None:
        """None if one cannot be found."""
        before, line, counted_to = self._problems.count, 1, 0

        def numbered(match: re.Match[str]) -> str:
            nonlocal line, counted_to
            if match[1] and (wanted := match[2][1:-1]) not in self._bundled:
                line, counted_to = line + text.count("\n", counted_to, match.end()), match.end()
                with self._problems.noted(name, line):
                    return f'{match[1]}"{_copy_name(self._number_of(wanted, path))}"'
            return match[0]

        rewritten = _IMPORT.sub(numbered, text)
        return rewritten if self._problems.count == before else None

    def _number_of(self, wanted: str, importer: Path) -> int:
        path = next(self._meant_by(wanted, importer), None)
        if path is None:
            remedy = "Name the folder that it lies below with -I."
            remedy = remedy if self._disk else f"Send it too. {remedy}"
            raise RefusedError(f'its import "{wanted}" is not found. {remedy}')
        if path not in self._numbers:
            assert self._disk
            shown = printable(os.path.relpath(path, self._disk))
            self._numbers[path] = len(self._files)
            self._files.append((path, Input(shown, lambda: path.open("rb"))))
        return self._numbers[path]

    def _meant_by(self, wanted: str, importer: Path) -> Iterator[Path]:
        """Below an -I folder, then below the importer's folder or one above, then anywhere."""
        if not wanted.isprintable() or wanted.startswith("/") or ".." in wanted.split("/"):
            raise RefusedError(
                f'its import "{printable(wanted)}" is no path below a folder, so protoc refuses '
                "it. Write it without .. and without a leading slash."
            )
        for folder in (*self._includes, *importer.parents):
            path = self._path(str(folder / wanted))
            if path != importer and (path in self._given or (self._disk and os.path.isfile(path))):
                yield path
        alike = self._by_last_part.get(Path(wanted).name, ())
        ending = [path for path in alike if path != importer and str(path).endswith(f"/{wanted}")]
        if ending[1:]:
            names = listed(self._given[path].name for path in ending)
            raise RefusedError(f'its import "{wanted}" could be {names}. Leave all but one out.')
        yield from ending

    def _path(self, name: str) -> Path:
        if self._disk:
            return Path(os.path.realpath(self._disk / name))
        return Path(os.path.normpath(f"/{name.lstrip('/')}"))


def _copy_name(number: int) -> str:
    return f"#{number}.proto"
