"""A figure's numbers as CSV, from which it can be drawn again without a model."""

import csv
import io
from collections.abc import Callable, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tcsnb.data.table import read_rows
from tcsnb.errors import UserError, located, suggest
from tcsnb.store.text import inert
from tcsnb.viz.style import StyledFigure

FORMAT_VERSION = 1
_ABOUT = ("note", "figure", "format_version")  # the same in every row

Drawing = Callable[..., StyledFigure]
_DRAWINGS: dict[str, tuple[Any, Drawing]] = {}
_adapter = cache(TypeAdapter)


def redrawable(kind: str, row_type: Any) -> Callable[[Drawing], Drawing]:
    """Mark a function of (rows, note), whose rows are named tuples. `kind` is stored: keep it."""

    def register(draw: Drawing) -> Drawing:
        @wraps(draw)
        def draw_with_numbers(rows: Sequence[tuple], note: str = "") -> StyledFigure:
            figure, text = draw(rows, note), io.StringIO()
            lines = ([*map(inert, (*row, note)), kind, FORMAT_VERSION] for row in rows)
            csv.writer(text, lineterminator="\n").writerows([row_type._fields + _ABOUT, *lines])
            figure.numbers = text.getvalue()
            return figure

        _DRAWINGS[kind] = row_type, draw_with_numbers
        return draw_with_numbers

    return register


def draw_from_file(path: Path) -> StyledFigure:
    """The figure of a CSV file. The module that draws its kind must have been imported."""
    table = read_rows(path, len(_ABOUT))
    headers = ([cell.lower() for cell in row.cells] for row in table)
    start, names = next(((n, h) for n, h in enumerate(headers) if set(_ABOUT) <= {*h}), (0, []))
    if not names or start == len(table) - 1:
        raise UserError(f"{path}: not a figure's numbers. It needs rows under {', '.join(_ABOUT)}.")
    records = {
        line: dict.fromkeys(names, "") | dict(zip(names, map(_restored, cells), strict=False))
        for line, cells in table[start + 1 :]
    }
    first = next(iter(records.values()))
    rows = []
    for line, record in records.items():
        with located(f"{path}, line {line}"):
            rows.append(_parse(record, first["figure"].lower()))
    with located(str(path)):
        return _DRAWINGS[first["figure"].lower()][1](rows, first["note"])


def _parse(record: dict[str, str], kind: str) -> tuple:
    if record["format_version"].removesuffix(".0") != str(FORMAT_VERSION):
        raise UserError(f"format_version {record['format_version']!r} is unknown to this tcsnb.")
    if kind not in _DRAWINGS:
        raise UserError(f"no figure {kind!r}.{suggest(kind, _DRAWINGS)}")
    if record["figure"].lower() != kind:
        raise UserError(
            f"this row is of the figure {record['figure']!r}, and the first of {kind!r}."
        )
    row_type = _DRAWINGS[kind][0]
    if missing := [name for name in row_type._fields if name not in record]:
        raise UserError(f"no column {missing[0]!r}.")
    try:
        return _adapter(row_type).validate_python({n: record[n] for n in row_type._fields})
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(
            f"{problem['loc'][0]}: {problem['msg']}, not {problem['input']!r}."
        ) from None


def _restored(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and inert(cell[1:]) == cell else cell
