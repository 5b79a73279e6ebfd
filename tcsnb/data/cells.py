"""A file cut into cells, in each of the ways that it may have been saved."""

import csv
import datetime
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, NamedTuple

from tcsnb.errors import UserError
from tcsnb.store.text import Lines

MAX_CELL_CHARACTERS = 20_000_000
_SAMPLE_CHARACTERS = 250_000
_SAMPLE_ROWS = 2000
# A spreadsheet quotes whole cells and doubles the quotes inside. MC-TACO's quotes are bare text.
_QUOTED_TABS = re.compile(r'(?:(?:"(?:[^"]++|"")*+(?:"|\Z)|[^"\t\n]*+)(?:[\t\n]|\Z))*+')
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?", re.IGNORECASE | re.ASCII)


class Record(NamedTuple):
    line: int
    cells: list[str]  # as written, less the empty ones at the end
    width: int  # with those


class Reading(NamedTuple):
    """One way to read a file. The readings of a text share its lines: go through only one."""

    sample: list[Record]  # the first records
    records: Iterable[Record]
    separator: str = "\t"
    quotes: bool = True  # false if a quote is text
    sheet: str = ""


class DateCell(str):
    """What Excel made a date or a time of. The text that was typed is lost."""


def text_readings(lines: Lines, name: str) -> list[Reading]:
    """One for each separator and way of quoting that the first lines allow, the likeliest first."""
    lines, head, size = iter(lines), [], 0
    while size < _SAMPLE_CHARACTERS and (line := next(lines, None)):
        head.append(line)
        size += len(line[1])
    text = "".join(line for _, line in head)
    ways = [("\t", False), *((separator, True) for separator in ",;|" if separator in text)]
    if _QUOTED_TABS.fullmatch(text):
        ways.insert(0, ("\t", True))
    if declared := re.match(r"sep=(.)(?:\n|\Z)", text):  # Excel's hint
        ways, head = [(declared[1], True)], head[1:]
    readings = []
    for separator, quotes in ways:
        sample: list[Record] = []
        with suppress(UserError):  # it is raised again if this reading is the one
            sample.extend(_split(head[:_SAMPLE_ROWS], name, separator, quotes))
        records = _split(chain(head, lines), name, separator, quotes)
        readings.append(Reading(sample, records, separator, quotes))
    return readings


def sheet_readings(stream: IO[bytes], name: str) -> list[Reading]:
    """One for each sheet of an Excel workbook."""
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles that openpyxl does not know
            sheets = pd.read_excel(
                stream, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
            )
    except Exception as error:  # the errors of zip, XML and openpyxl share no base
        raise UserError(f"{name} cannot be read as an Excel workbook: {error}") from None
    readings = []
    for title, sheet in sheets.items():
        rows = enumerate(sheet.fillna("").to_numpy().tolist(), 1)
        records = [found for n, row in rows if (found := _record(n, [*map(_as_text, row)])).cells]
        readings.append(Reading(records[:_SAMPLE_ROWS], records, sheet=title))
    return readings


def parse_number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _split(lines: Lines, name: str, separator: str, quotes: bool) -> Iterator[Record]:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = iter(lines)
    rest = (line for _, line in lines)
    for number, line in lines:
        if quotes and separator == "\t" and '"' in line:
            quotes = bool(_QUOTED_TABS.fullmatch(line))  # the first bare one may come late
        if quotes:
            reader = csv.reader(
                chain([line], rest), delimiter=separator, skipinitialspace=True, strict=True
            )
            try:
                cells = next(reader)
            except csv.Error as error:
                raise UserError(
                    f"{name}, line {number}: a quoted cell is broken ({error}). Put a cell that "
                    'holds " in double quotes, and double its own.'
                ) from None
        else:
            cells = line.removesuffix("\n").split(separator)
        if (record := _record(number, cells)).cells:
            yield record


def _record(line: int, cells: list[str]) -> Record:
    width = len(cells)
    while cells and not cells[-1].strip():
        cells.pop()
    return Record(line, cells, width)


def _as_text(value: object) -> str:
    dated = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    return DateCell(value) if dated else str(value)
