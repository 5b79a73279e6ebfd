"""Questions with four options, in the columns of CosmosQA or of SWAG."""

from pathlib import Path

from tcsnb.data.cells import parse_number
from tcsnb.data.table import Layout, Row, Table, open_table
from tcsnb.errors import UserError
from tcsnb.tasks.definitions import CHOICE, ChoiceRow

_OPTIONS = len(CHOICE.classes)


def _layout(context: str, question: str, option: str) -> Layout:
    """Its last column is that of one option too many."""
    *options, surplus = (f"{option}{place}" for place in range(_OPTIONS + 1))
    names = [context, question, *options, "label", surplus]
    return Layout({name: (name,) for name in names}, required=len(names) - 1)


_SWAG = _layout("sent1", "sent2", "ending")
CHOICE_LAYOUTS = (_layout("context", "question", "answer"), _SWAG)


def read_choices(path: Path) -> list[ChoiceRow]:
    return choices_of(open_table(path, *CHOICE_LAYOUTS))


def choices_of(table: Table) -> list[ChoiceRow]:
    if not (choices := [_choice(table, row) for row in table]):
        raise UserError(f"{table.name}: has no rows under its header.")
    return choices


def _choice(table: Table, row: Row) -> ChoiceRow:
    *names, surplus = table.layout.columns
    if table.header and surplus in row.cells:
        cause = f"a column {surplus!r}, but a question has {_OPTIONS} options."
        raise table.error(table.header.line, cause)
    context, question, *options, label = (row.cells[name] for name in names)
    if not context:
        raise table.error(row.line, f"no {names[0]}.")
    if (number := parse_number(label)) is None or number not in range(_OPTIONS):
        raise table.error(row.line, f"expected a label from 0 to 3, found {label[:60]!r}.")
    if not options[int(number)]:
        raise table.error(row.line, f"the right option, {label}, is empty.")
    if table.layout is _SWAG:  # its question is how the next sentence starts
        question, options = "", [f"{question} {option}".strip() for option in options]
    return ChoiceRow(context, question, tuple(options), int(number))
