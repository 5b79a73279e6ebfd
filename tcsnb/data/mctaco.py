"""MC-TACO's format: a sentence, a question, a candidate answer, yes or no, and a category."""

import random
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from tcsnb.data.cells import parse_number
from tcsnb.data.sources import locate, sample_caveats
from tcsnb.data.table import MAX_FILE_BYTES, Layout, Row, Table, open_table
from tcsnb.errors import UserError
from tcsnb.store.run import PREDICTIONS

COLUMNS = ("sentence", "question", "answer", "label", "category")
_HEADINGS = {
    "sentence": ("sentence(?:s|text)?", "(?:context|passage|paragraph)(?:text)?", "text"),
    "question": ("question(?:s|text)?",),
    "answer": ("(?:candidate|(?:candidate)?answer|option|choice)(?:s|text)?",),
    # Beside `candidate`, `answer` may head the yes or no.
    "label": ("(?:gold)?labels?", "gold|yesno|yn|plausible|correct", "answer"),
    "category": ("category", "type|class"),
}
_HEADER_NEEDED = "Name the columns in a header: sentence, question, answer and so on."
_LABELS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_OPEN_QUESTION = re.compile(r"(?:how|wh(?:at|en|ere|ich|o|y))\b", re.IGNORECASE)
_QUESTION = re.compile(
    rf"(?:(?:\w+ )?{_OPEN_QUESTION.pattern}|is|are|was|were|do|does|did|ha[sd]|have|will|can"
    r"|[cw]ould) |.*[?？]",
    re.IGNORECASE | re.DOTALL,
)
_SPLIT_NUMBER = re.compile(r"\b\d{1,3},\d{3}(?:,\d{3})* [a-z]", re.IGNORECASE)
_ROWS_TO_COMPARE = 200
_CATEGORIES = ("Event Duration", "Event Ordering", "Frequency", "Stationarity", "Typical Time")
_CATEGORY_SPELLING = {name.lower(): name for name in _CATEGORIES}


@dataclass(frozen=True)
class Candidate:
    sentence: str
    question: str
    answer: str
    label: bool | None = None
    category: str = ""


def as_label(cell: str) -> bool | None:
    """True for yes, Y, TRUE or 1.0; None if the cell is no label."""
    if (word := _keyword(cell)) in _LABELS:
        return _LABELS[word]
    return bool(number) if (number := parse_number(cell)) in (0, 1) else None


def _keyword(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).lower().removesuffix(".")


def _is_candidate(cells: list[str]) -> bool:
    sentence, question, answer, label, *_ = *cells, "", "", ""
    if as_label(label) is not None and not sentence.endswith("?"):
        return True
    is_text = " " in sentence or not sentence.isalnum()
    return bool(sentence and answer and is_text and _QUESTION.match(question))


_UNLABELLED = Layout(
    _HEADINGS,
    required=3,
    is_row=_is_candidate,
    holds={
        "answer": lambda cell: bool(cell) and as_label(cell) is None,
        "label": lambda cell: as_label(cell) is not None,
    },
)
LABELLED = replace(_UNLABELLED, required=4)
PREDICTED = Layout(
    {"prediction": ("predictions?|predicted(?:label)?", "labels?", "answer")}
    | {name: _HEADINGS[name] for name in COLUMNS[:3]},
    required=1,
    is_row=lambda cells: as_label(cells[0]) is not None or parse_number(cells[0]) is not None,
)


def read_candidates(source: str | Path, *, labelled: bool = True) -> list[Candidate]:
    """Read a named set or a file. Unless `labelled`, only the first three columns are read."""
    return list(iter_candidates(source, labelled=labelled))


def iter_candidates(
    source: str | Path, *, labelled: bool = True, max_bytes: float = MAX_FILE_BYTES
) -> Iterator[Candidate]:
    layout = LABELLED if labelled else _UNLABELLED
    return candidates_of(open_table(locate(source), layout, max_bytes=max_bytes))


def candidates_of(table: Table) -> Iterator[Candidate]:
    rows, labelled = iter(table), table.layout is LABELLED
    if not (first := list(islice(rows, _ROWS_TO_COMPARE))):
        expected = ", ".join(table.layout.needed)
        raise UserError(f"{table.name}: has no rows. Expected the columns {expected}.")
    _check_columns(table, first)
    has_categories = 2 * sum(bool(row.cells.get("category")) for row in first) > len(first)
    for row in chain(first, rows):
        _check_row(table, row)
        asked = row.cells["sentence"], row.cells["question"], row.cells["answer"]
        if not labelled:
            yield Candidate(*asked)
            continue
        category = row.cells.get("category", "")
        if has_categories and not category:
            raise table.error(row.line, "no category, where other rows have one.")
        label = parse_label(row.cells["label"], f"{table.name}, line {row.line}")
        category = _CATEGORY_SPELLING.get(_keyword(category), category)
        yield Candidate(*asked, label, category)


def read_predictions(source: str | Path, expected: int) -> list[bool]:
    """One yes or no a line, in the order of a file or of a run's folder."""
    path = Path(source) / PREDICTIONS if Path(source).is_dir() else locate(source)
    return parse_predictions(path, list(open_table(path, PREDICTED)), expected)


def parse_predictions(path: Path, rows: Sequence[Row], expected: int) -> list[bool]:
    labels = [parse_label(row.cells["prediction"], f"{path}, line {row.line}") for row in rows]
    if len(rows) != expected:
        line = rows[min(expected, len(rows) - 1)].line if rows else 1
        raise UserError(
            f"{path}, line {line}: {len(rows):,} predictions for {expected:,} gold rows."
        )
    return labels


def parse_label(cell: str, where: str) -> bool:
    if (label := as_label(cell)) is None:
        raise UserError(f"{where}: expected yes or no, found {cell[:60]!r}.")
    return label


def group_by_question(candidates: Sequence[Candidate]) -> list[list[int]]:
    """The row numbers of each question, which is one (sentence, question) pair."""
    groups: dict[tuple[str, str], list[int]] = {}
    for index, candidate in enumerate(candidates):
        groups.setdefault((candidate.sentence, candidate.question), []).append(index)
    return list(groups.values())


def take_questions(candidates: Sequence[Candidate], count: int | None) -> list[Candidate]:
    """At most `count` whole questions, always the same ones, in the file's order."""
    return [candidates[index] for index in rows_of_subset(group_by_question(candidates), count)]


def rows_of_subset(questions: list[list[int]], count: int | None) -> list[int]:
    if count is not None and count < len(questions):
        questions = random.Random(0).sample(questions, count)
    return sorted(index for question in questions for index in question)


def subset_caveats(source: str, count: int | None, total: int) -> list[str]:
    if count is None or count >= total:
        return []
    name = Path(source).name if Path(source).is_absolute() else source
    return [f"On a subset: {count:,} of the {total:,} questions of {name}."]


def read_split(source: str, max_questions: int | None) -> tuple[list[Candidate], list[str]]:
    """The candidates, and what a result on them must say: that it is a sample, or a subset."""
    whole = read_candidates(source)
    subset = subset_caveats(source, max_questions, len(group_by_question(whole)))
    return take_questions(whole, max_questions), sample_caveats(source) + subset


def _check_columns(table: Table, rows: list[Row]) -> None:
    """That the first rows hold what their columns were taken for."""
    line, cells, _ = rows[0]
    if not table.header:
        ends = re.compile(r"\W$").search  # as a sentence does
        marked = [bool(ends(row.cells["sentence"]) or "?" in row.cells["question"]) for row in rows]
        odd = not marked[0] and as_label(cells["label"]) is None and 2 * sum(marked) >= len(rows)
        if odd or not _is_candidate([*cells.values()]):
            found = ", ".join(repr(cell[:30]) for cell in cells.values() if cell)
            raise table.error(
                line,
                f"neither a known header nor a sentence, a question and an answer: {found}. "
                f"{_HEADER_NEEDED} Put quotes around a cell that holds the separator.",
            )
        if all(
            not ends(row.cells["sentence"])
            and ends(row.cells["answer"])
            and len(row.cells["answer"]) > len(row.cells["sentence"])
            for row in rows
        ):
            raise table.error(line, f"the sentence seems to be the third cell. {_HEADER_NEEDED}")
    _check_row(table, rows[0])
    all_labels = all(as_label(row.cells["answer"]) is not None for row in rows)
    asked = (row.cells["question"].lower() for row in rows)
    if all_labels and any(_OPEN_QUESTION.match(q) and "how many" not in q for q in asked):
        raise table.error(
            line, f"the answers are all yes or no, so they seem to be labels. {_HEADER_NEEDED}"
        )


def _check_row(table: Table, row: Row) -> None:
    """A cell that was split or left out moves the later ones into the wrong columns."""
    line, cells, short = row
    for name in table.layout.needed:
        if not cells[name]:
            raise table.error(line, f"no {name}. Expected {', '.join(table.layout.needed)}.")
    question, answer, label = cells["question"], cells["answer"], cells.get("label", "")
    if "?" not in question and (answer.endswith("?") or label.endswith("?")):
        raise table.error(
            line,
            f"the question's column has {question[:60]!r}, and the question comes later. Put "
            f"quotes around a cell that holds {table.reading.separator!r}, or name the columns in "
            "a header.",
        )
    if answer[-1].isdigit() and table.reading.separator == ",":
        joined = f"{answer},{label}"
        if (split := _SPLIT_NUMBER.search(joined)) and split.start() < len(answer) < split.end():
            raise table.error(line, f"{joined!r} is cut in two at its comma. Put quotes around it.")
    slid = short and answer.lower() in ("yes", "no")
    if slid and (_OPEN_QUESTION.match(question) or not _QUESTION.match(question)):
        raise table.error(line, f"a cell is missing, so that {answer!r} stands as the answer.")
