"""The one reader of users' tables: it finds the header, and gives each row's cells by column."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean, multimode
from typing import NamedTuple

from tcsnb.data.cells import DateCell, Reading, Record, parse_number, sheet_readings, text_readings
from tcsnb.errors import UserError
from tcsnb.store.text import open_bytes, read_fragments, whole_lines

MAX_FILE_BYTES = 128 * 2**20
MAX_LINE_LENGTH = 100_000
_MAX_TITLE_ROWS = 20
_MAX_HEADING_LENGTH = 40
_NOT_OF_A_HEADING = re.compile(r"[\s_/\ufeff-]|[:?]\s*$")
_FIRST_OF_CELLS = re.compile(r"\w+[,;|](?!\s|$|\d{3}\b)")
_PROSE = re.compile(r"[.!]\W*$|(?:\S+\s+){6}")


def tidy(cell: str) -> str:
    """Without the differences that do not show."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.replace("\xa0", " ").removeprefix("\ufeff"))
    return cell.strip()


@dataclass(frozen=True)
class Layout:
    """What a kind of table holds."""

    # Each column's headings, the best first: patterns in lower case, without spaces.
    columns: Mapping[str, Sequence[str]]
    required: int  # the first so many columns
    # Whether cells, in the order of `columns`, are data and no title. None requires a header.
    is_row: Callable[[list[str]], bool] | None = None
    # What a column's cells are like. That decides between rival columns, and rival headers.
    holds: Mapping[str, Callable[[str], bool]] = field(default_factory=dict)
    clean: Callable[[str], str] = tidy
    plain: bool = False  # with no header, each line is taken as it is
    comment: str | None = None  # how a line starts that is passed over

    @cached_property
    def needed(self) -> list[str]:
        return [*self.columns][: self.required]

    @cached_property
    def any_heading(self) -> re.Pattern[str]:
        return re.compile("|".join(each for some in self.columns.values() for each in some))

    def named_by(self, record: Record) -> dict[str, list[int]]:
        """The places of the columns that this would name, were it the header."""
        headings, places = _headings(record), {}
        for name, patterns in self.columns.items():
            for pattern in patterns:
                if found := [at for at, each in enumerate(headings) if re.fullmatch(pattern, each)]:
                    places[name] = found
                    break
        return places

    def is_data(self, record: Record) -> bool:
        return bool(self.is_row and self.is_row([*map(tidy, record.cells)]))


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # of the columns that the table has
    short: bool  # it ends before the last column, so a cell may be missing anywhere


class Table:
    """A file under one reading and one layout. Its rows are streamed: iterate over it once."""

    def __init__(self, name: str, reading: Reading, layout: Layout) -> None:
        self.name, self.reading, self.layout = name, reading, layout
        self.header = self._find_header()
        self._named = layout.named_by(self.header) if self.header else {}
        self._sample = self._under(self.header)
        # On a tie the fewest, as a stray separator is the usual mistake.
        self._usual_width = min(multimode(record.width for record in self._sample), default=0)
        self._usual_cells = min(multimode(len(each.cells) for each in self._sample), default=0)
        self.closing = ExitStack()

    @cached_property
    def evidence(self) -> tuple[float, ...]:
        """That this is how the file was meant: known headings, and then regular rows."""
        width = self.header.width if self.header else self._usual_width
        regular = [record for record in self._sample if record.width == width]
        data = [record for record in regular if self._is_data(record)]
        return (
            len({at for places in self._named.values() for at in places}),
            len(regular if self.header else data) / max(len(self._sample), 1),
            len(data) if width > 1 else 0,  # two bare quotes can join many rows into one
        )

    def error(self, line: int, cause: str) -> UserError:
        return UserError(f"{self.name}, line {line}: {cause}")

    def __iter__(self) -> Iterator[Row]:
        with self.closing:
            places, last = self._places(), None
            expected = len(self.header.cells) if self.header else self._usual_cells
            for record in self.reading.records:
                if self.header and record.line <= self.header.line:
                    continue
                if self._repeats_header(record, places, last):
                    continue
                cells = self._fitted(record)
                if self.reading.sheet:
                    self._check_dates(record, places)
                found = {name: self.layout.clean(_at(cells, at)) for name, at in places.items()}
                yield (last := Row(record.line, found, record.width < expected))

    def _find_header(self) -> Record | None:
        """The header, perhaps under a title; failing that, a row that names some of the columns."""
        layout, top = self.layout, []
        header: Record | None = None
        for record in self.reading.sample[:_MAX_TITLE_ROWS]:
            is_data = layout.is_data(record)
            if self._names_all(record) and not (is_data and layout.required == 1):
                if not header or self._outranks(record, header):
                    header = record
                    continue
            elif not header and not is_data:
                top.append(record)
            if is_data or (header and self._share_held(header, [record]) == 1):
                break
        partial = (record for record in top if len(layout.named_by(record)) > 1)
        return header or max(partial, key=lambda each: len(layout.named_by(each)), default=None)

    def _names_all(self, record: Record) -> bool:
        return self.layout.named_by(record).keys() >= {*self.layout.needed}

    def _outranks(self, later: Record, earlier: Record) -> bool:
        """Whether the earlier is a title that has a heading among its words."""
        if _headings(later) == _headings(earlier) or any(map(_PROSE.search, later.cells)):
            return False
        first, second = (
            (len(self.layout.named_by(each)), self._share_held(each, self._under(each)))
            for each in (earlier, later)
        )
        return second >= first

    def _share_held(self, header: Record, records: list[Record]) -> float:
        """Of the required cells under a header, the share that are as their column's should be."""
        named, holds = self.layout.named_by(header), self.layout.holds
        held = [
            holds.get(name, bool)(tidy(_at(record.cells, named[name][0])))
            for record in records
            for name in self.layout.needed
        ]
        return fmean(held or [0])

    def _under(self, header: Record | None) -> list[Record]:
        return [each for each in self.reading.sample if not header or each.line > header.line]

    def _is_data(self, record: Record) -> bool:
        if self.header:
            cells = [_at(record.cells, places[0]) for places in self._named.values()]
            return self.layout.is_data(record._replace(cells=cells))
        return (self.layout.required > 1 or len(record.cells) == 1) and self.layout.is_data(record)

    def _places(self) -> dict[str, int]:
        layout = self.layout
        expected = f"Expected {', '.join(layout.needed)}."
        if not self.header:
            if not layout.is_row:
                first = self._sample[0].line if self._sample else 1
                raise self.error(first, f"there is no header that names a column. {expected}")
            names = layout.columns if layout.required > 1 else layout.needed
            return {name: at for at, name in enumerate(names)}
        if self.header.width == 1 and self._sample:  # no separator shows, so none was used
            firsts = [each.cells[0] for each in self._sample if parse_number(each.cells[0]) is None]
            if firsts and all(map(_FIRST_OF_CELLS.match, firsts)):
                raise self.error(self._sample[0].line, "several columns, where the header has 1.")
        places: dict[str, int] = {}
        for name in layout.columns:
            rivals = [at for at in self._named.get(name, ()) if at not in places.values()]
            if len(rivals) > 1 and (holds := layout.holds.get(name)):
                rivals = [
                    at
                    for at in rivals
                    if any(holds(tidy(_at(each.cells, at))) for each in self._body())
                ] or rivals
            if name in layout.needed and not rivals:
                raise self.error(self.header.line, f"the header has no column {name!r}. {expected}")
            if name in layout.needed and len(rivals) > 1:
                both = " and ".join(repr(self.header.cells[at].strip()) for at in rivals)
                raise self.error(self.header.line, f"{both} could each be the {name}. Rename one.")
            if rivals:
                places[name] = rivals[0]
        return places

    def _body(self) -> Iterator[Record]:
        return (record for record in self._sample if not self._names_all(record))

    def _repeats_header(self, record: Record, places: dict[str, int], last: Row | None) -> bool:
        """Files that were joined have their header again."""
        layout = self.layout
        if not layout.any_heading.fullmatch(_heading(_at(record.cells, places[layout.needed[0]]))):
            return False
        repeats = bool(self.header and _headings(record) == _headings(self.header))
        if layout.required == 1 or not self._names_all(record):
            return repeats
        if not repeats:
            raise self.error(record.line, "a header that the rows above do not have. Join them.")
        if last and layout.is_row and not layout.is_row([*last.cells.values()]):
            raise self.error(last.line, "a title between rows. Remove it.")
        return True

    def _fitted(self, record: Record) -> list[str]:
        """The cells of a row that is not too wide, as it would be if a cell had been split."""
        (line, cells, width), separator = record, self.reading.separator
        if self.header:
            expected, other = len(self.header.cells), "the header has"
            # Empty cells at the end prove nothing, unless they were pushed there.
            pushed = width > max(self.header.width, self._usual_width)
            misfit = width != self.header.width and (
                len(cells) > expected or (pushed and len(cells) > self._usual_cells)
            )
        elif self.layout.required == 1:
            return cells if len(cells) == 1 else [separator.join(cells)]
        else:  # text seldom holds a tab, so there a further cell is a note
            expected, other = self._usual_cells, "other rows have"
            misfit = separator != "\t" and width != self._usual_width and len(cells) != expected
        if misfit:
            advice = f" Put quotes around a cell that holds {separator!r}." * (width > expected)
            raise self.error(line, f"{width} columns, where {other} {expected}.{advice}")
        return cells

    def _check_dates(self, record: Record, places: dict[str, int]) -> None:
        for name, at in places.items():
            if isinstance(cell := _at(record.cells, at), DateCell):
                raise self.error(
                    record.line,
                    f"Excel has made a date or a time of the {name}: {cell}. Format the column as "
                    "text and type it again, or save the sheet as CSV.",
                )


def open_table(path: Path, *layouts: Layout, max_bytes: float = MAX_FILE_BYTES) -> Table:
    """Delimited text or an Excel workbook, in the one of `layouts` that it fits best."""
    name, is_workbook = str(path), path.suffix.lower() == ".xlsx"
    with ExitStack() as stack:
        limit = min(max_bytes, MAX_FILE_BYTES if is_workbook else math.inf)  # it is read whole
        stream = stack.enter_context(open_bytes(path, limit))
        if is_workbook:
            return find_table(name, sheet_readings(stream, name), *layouts)
        lines = whole_lines(read_fragments(stream, name), name, MAX_LINE_LENGTH)
        if comment := layouts[0].comment:
            lines = (each for each in lines if not each[1].lstrip().startswith(comment))
        table = find_table(name, text_readings(lines, name), *layouts)
        table.closing = stack.pop_all()
        return table


def find_table(name: str, readings: Sequence[Reading], *layouts: Layout) -> Table:
    tables = [Table(name, reading, layout) for reading in readings for layout in layouts]
    sheets = dict.fromkeys(each.reading.sheet for each in tables if any(each.evidence))
    if len(sheets) > 1:
        raise UserError(f"{name}: the sheets {', '.join(sheets)} each have such rows. Keep one.")
    best = max(tables, key=lambda table: (table.evidence, bool(table.reading.sample)))
    if best.layout.plain and not best.header:
        return next((table for table in tables if not table.reading.quotes), best)
    tied = {each.reading.separator for each in tables if each.evidence == best.evidence}
    if len(tied) > 1 and best.layout.required > 1 and best.evidence[-1] and not best.header:
        either = " or ".join(map(repr, sorted(tied)))
        raise best.error(
            best.reading.sample[0].line, f"{either} could separate the cells. Add a header."
        )
    return best


def _at(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _heading(cell: str) -> str:
    return _NOT_OF_A_HEADING.sub("", cell).lower() if len(cell) <= _MAX_HEADING_LENGTH else ""


def _headings(record: Record) -> list[str]:
    return [*map(_heading, record.cells)]
