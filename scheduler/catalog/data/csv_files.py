"""CSV files as one query, with their columns matched by name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import duckdb

from scheduler.catalog.data.csv_layout import Layout, layout_of
from scheduler.catalog.data.duck import Scratch, literal, literals
from scheduler.catalog.data.file_faults import fault_in
from scheduler.catalog.data.listing import FILE_COLUMN, File
from scheduler.catalog.data.source import Source
from scheduler.core.profiles import Note
from scheduler.core.units import counted, listed
from scheduler.datasets.tables import quoted


class CsvFiles:
    """Every column is text here, and every row has to have them all."""

    def __init__(self, source: Source, files: Sequence[File], scratch: Scratch) -> None:
        self._source = source
        self._scratch = scratch
        self.layouts: dict[File, Layout] = {}
        layout = None
        for file in files:
            try:
                layout = layout_of(file, source, scratch, layout)
            except duckdb.Error as error:
                raise fault_in(file, source, error) from None
            if layout:
                self.layouts[file] = layout
        names: dict[str, str] = {}
        for each in dict.fromkeys(self.layouts.values()):
            names |= {name.lower(): names.get(name.lower(), name) for name in each.names}
        self.names = list(names.values())

    @property
    def has_semicolons(self) -> bool:
        return any(layout.dialect.delimiter == ";" for layout in self.layouts.values())

    @property
    def unnamed(self) -> set[str]:
        """Such as the one after a delimiter that ends each line."""
        headed = (layout for layout in self.layouts.values() if layout.skipped)
        pairs = (pair for each in headed for pair in zip(each.names, each.header, strict=True))
        return {name for name, cell in pairs if not cell.strip()}

    def rows(self) -> str:
        """Without a spreadsheet's empty rows, which `empty_rows` counts."""
        return f"FROM ({self._every_row()}) WHERE NOT {self._is_empty()}"

    def empty_rows(self) -> int:
        query = f"SELECT count(*) FROM ({self._every_row()}) WHERE {self._is_empty()}"
        return int(self._scratch.ask(query)[0][0])

    def notes(self) -> list[Note]:
        texts = []
        remedy = self._source.setting("--header-line", "1")
        if titled := {f.name: each.titles for f, each in self.layouts.items() if each.titles}:
            texts.append(
                f"Left out {counted(sum(titled.values()), 'title row')} above the header of "
                f"{listed(titled)}. If that is wrong, run {remedy}."
            )
        bare = [file.name for file, layout in self.layouts.items() if not layout.skipped]
        if bare and self._source.settings.header_line is None:
            texts.append(
                f"The first row of {listed(bare)} looks like data, so the columns are "
                f"numbered. If it is a header, run {remedy}."
            )
        if lacking := self._lacking():
            columns = listed(f'"{name}"' for name in lacking)
            example = next(iter(lacking.values()))
            texts.append(f"Some files, such as {example}, lack {columns}. It is null there.")
        return list(map(Note.of, texts))

    def _lacking(self) -> Mapping[str, str]:
        """By column, a file that does not have it."""
        lacking: dict[str, str] = {}
        for layout, file in {layout: file for file, layout in self.layouts.items()}.items():
            own = {name.lower() for name in layout.names}
            lacking |= {name: file.name for name in self.names if name.lower() not in own}
        return lacking

    def _every_row(self) -> str:
        alike = defaultdict(list)
        for file, layout in self.layouts.items():
            alike[layout, file.codec].append(file.pattern)
        parts = []
        for (layout, codec), patterns in alike.items():
            columns = ", ".join(f"{literal(name)}: 'VARCHAR'" for name in layout.names)
            nulls, values = ["", *self._source.settings.null_text], "*"
            if layout.is_spaced:
                nulls += [f" {text}" for text in nulls]
                trimmed = (f"ltrim({name}) AS {name}" for name in map(quoted, layout.names[1:]))
                values = f"* REPLACE ({', '.join(trimmed)})"
            parts.append(
                f"SELECT {values} "
                f"FROM read_csv({literals(patterns)}, {layout.dialect.options}, "
                f"skip = {layout.skipped}, columns = {{{columns}}}, nullstr = {literals(nulls)}, "
                f"strict_mode = true, compression = '{codec}', filename = '{FILE_COLUMN}')"
            )
        return " UNION ALL BY NAME ".join(parts)

    def _is_empty(self) -> str:
        # With one column, or words for it, a row of nulls is a row like any other.
        if len(self.names) == 1 or self._source.settings.null_text:
            return "false"
        return f"(coalesce({', '.join(map(quoted, self.names))}) IS NULL)"
