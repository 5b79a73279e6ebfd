"""A figure's numbers as CSV, from which it can be drawn again without a model."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from tcsnb.data.cells import parse_number
from tcsnb.data.table import Layout, open_table
from tcsnb.errors import UserError, located, suggest
from tcsnb.store.text import inert
from tcsnb.viz.style import StyledFigure

FORMAT_VERSION = 1
_ABOUT = ("note", "figure", "format_version")  # the same in every row
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_ROUNDING = 0.025  # a spreadsheet may save two decimals of each of twelve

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


def check_total(probabilities: Iterable[float], about: str) -> None:
    if abs((total := sum(probabilities)) - 1) > _ROUNDING:
        raise UserError(f"The probabilities of {about} add up to {total:.3g}, not 1.")


def draw_from_file(path: Path) -> StyledFigure:
    """The figure of a CSV file. The module that draws its kind must have been imported."""
    fields = [name for row_type, _ in _DRAWINGS.values() for name in row_type._fields]
    columns = {name: (name.replace("_", ""),) for name in (*_ABOUT, *fields)}
    table = open_table(path, Layout(columns, required=len(_ABOUT)))
    records = {
        line: {name: _restored(cell) for name, cell in cells.items()}
        for line, cells, _ in (table if table.header else ())
    }
    if not records:
        raise UserError(f"{path}: not a figure's numbers. It needs rows under {', '.join(_ABOUT)}.")
    first = next(iter(records.values()))
    if drawing := _DRAWINGS.get(first["figure"].lower()):
        _put_decimal_points([*records.values()], drawing[0])
    rows = []
    for line, record in records.items():
        with located(f"{path}, line {line}"):
            rows.append(_parse(record, first["figure"].lower()))
    with located(str(path)):
        return _DRAWINGS[first["figure"].lower()][1](rows, first["note"])


def _put_decimal_points(records: list[dict[str, str]], row_type: Any) -> None:
    """In place of decimal commas. "1,440" has one only if another number shows that it does."""
    names = [name for name, kind in get_type_hints(row_type).items() if kind is float]
    commas = [(each, name) for each in records for name in names if "," in each.get(name, "")]
    if not all(_THOUSANDS.fullmatch(record[name]) for record, name in commas):
        for record, name in commas:
            record[name] = record[name].replace(",", ".")


def _parse(record: dict[str, str], kind: str) -> tuple:
    if parse_number(record["format_version"]) != FORMAT_VERSION:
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
