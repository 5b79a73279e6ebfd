"""Questions with four options, in the columns of CosmosQA or of SWAG."""

from pathlib import Path

from tcsnb.data.table import read_rows
from tcsnb.errors import UserError
from tcsnb.tasks.kinds import CHOICE, ChoiceRow

_PLACES = [str(place) for place in range(len(CHOICE.classes))]
_COSMOSQA = ("context", "question", *(f"answer{place}" for place in _PLACES), "label")
_SWAG = ("sent1", "sent2", *(f"ending{place}" for place in _PLACES), "label")
_TITLE_ROWS = 10


def read_choices(path: Path) -> list[ChoiceRow]:
    """The file's questions: none, if it has no header that names an option's column."""
    rows = read_rows(path, 4)
    for index, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        header = [cell.lower().replace("_", "").replace(" ", "") for cell in cells]
        for columns in (_COSMOSQA, _SWAG):
            if set(columns[2:-1]) & set(header):
                _check_header(header, columns, f"{path}, line {line}")
                if not rows[index + 1 :]:
                    raise UserError(f"{path}: has no rows under its header.")
                return [
                    _choice(dict(zip(header, row.cells, strict=False)), columns, path, row.line)
                    for row in rows[index + 1 :]
                ]
    return []


def _check_header(header: list[str], columns: tuple[str, ...], where: str) -> None:
    for name in columns:
        if header.count(name) != 1:
            amount = "more than one" if name in header else "no"
            raise UserError(
                f"{where}: the header has {amount} column {name!r}. Expected {', '.join(columns)}."
            )
    if (fifth := f"{columns[2][:-1]}{len(_PLACES)}") in header:
        raise UserError(f"{where}: a column {fifth!r}, but a question has {len(_PLACES)} options.")


def _choice(cells: dict[str, str], columns: tuple[str, ...], path: Path, line: int) -> ChoiceRow:
    context, question, *options, label = (cells.get(name, "") for name in columns)
    label = label.removesuffix(".0")  # as pandas may write it
    if not context:
        raise UserError(f"{path}, line {line}: no {columns[0]}.")
    if label not in _PLACES:
        raise UserError(f"{path}, line {line}: expected a label from 0 to 3, found {label[:60]!r}.")
    if not options[int(label)]:
        raise UserError(f"{path}, line {line}: the right option, {label}, is empty.")
    if columns == _SWAG:  # its question is how the next sentence starts
        question, options = "", [f"{question} {option}".strip() for option in options]
    return ChoiceRow(context, question, tuple(options), int(label))
