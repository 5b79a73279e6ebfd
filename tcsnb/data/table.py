"""Rows of cells from delimited text, as MC-TACO's authors or a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tcsnb.errors import UserError
from tcsnb.store.text import read_text

MAX_FILE_BYTES = 128 * 2**20
MAX_LINE_LENGTH = 100_000
_SEPARATORS = "\t;,|"
_QUOTED_TABS = re.compile(r'(?:(?:"(?:[^"\t]++|"")*+"|[^"\t\n]*+)(?:[\t\n]|\Z))*+')


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without empty cells at the end


def read_rows(path: Path, columns: int) -> list[Row]:
    """The rows that are not empty. `columns` is the fewest that the caller expects."""
    text = read_text(path, MAX_FILE_BYTES)
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise UserError(f"{path}, line {number}: longer than {MAX_LINE_LENGTH:,} characters.")
    if declared := re.fullmatch(r"sep=(.)", lines[0]):  # Excel's hint
        return _split(path, text.removeprefix(lines[0]), declared[1])
    return _split(path, text, _guess_separator(lines, columns))


def _guess_separator(lines: list[str], columns: int) -> str:
    """A tab if most lines have one; else what cuts the most lines into equally many cells."""
    sample = [line for line in lines[:200] if line.strip()]
    if 2 * sum("\t" in line.strip() for line in sample) > len(sample):
        return "\t"

    def agreement(separator: str) -> list[int]:
        widths = Counter(len(next(csv.reader([line], delimiter=separator))) for line in sample)
        # Failing enough columns, two will do: the caller can then say which one is missing.
        fewest = (max(columns, 2), 2)
        return [max((n for w, n in widths.items() if w >= least), default=0) for least in fewest]

    return max(_SEPARATORS, key=agreement)


def _split(path: Path, text: str, separator: str) -> list[Row]:
    # MC-TACO's sentences hold bare quotes. A spreadsheet quotes whole cells, and doubles the rest.
    bare = separator == "\t" and not _QUOTED_TABS.fullmatch(text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    rows, line = [], 1
    widths: Counter[int] = Counter()
    try:
        for record in reader:
            cells = [cell.replace("\N{NO-BREAK SPACE}", " ").strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, cells))
                widths[len(record)] += 1
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {line}: a quoted cell is broken ({error}).") from None
    usual = max(widths, key=widths.__getitem__, default=0)
    for line, cells in rows if separator != "\t" else ():
        if len(cells) > usual > 1:
            raise UserError(
                f"{path}, line {line}: {len(cells)} columns, where other rows have {usual}. "
                f"Put quotes around a cell that holds {separator!r}."
            )
    return rows
