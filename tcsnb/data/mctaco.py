"""MC-TACO's format: a sentence, a question, a candidate answer, yes or no, and a category."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tcsnb.data.sources import locate, sample_caveats
from tcsnb.data.table import Row, read_rows
from tcsnb.errors import UserError
from tcsnb.store.run import PREDICTIONS

COLUMNS = ("sentence", "question", "answer", "label", "category")
_HEADINGS = {name: name for name in COLUMNS} | {
    **dict.fromkeys(("context", "passage", "paragraph", "text"), "sentence"),
    **dict.fromkeys(("candidate", "candidate answer", "option", "choice"), "answer"),
    **dict.fromkeys(("gold", "gold label", "yes/no", "plausible", "correct"), "label"),
    **dict.fromkeys(("type", "class"), "category"),
}
_PREDICTION_HEADINGS = ("prediction", "predictions", "predicted", "label", "answer")
_NO_HEADER = " A file with a title, or with its columns in another order, needs a header."
_LABELS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_CATEGORIES = ("Event Duration", "Event Ordering", "Frequency", "Stationarity", "Typical Time")
_CATEGORY_SPELLING = {name.lower(): name for name in _CATEGORIES}


@dataclass(frozen=True)
class Candidate:
    sentence: str
    question: str
    answer: str
    label: bool | None = None
    category: str = ""


def read_candidates(source: str | Path, *, labelled: bool = True) -> list[Candidate]:
    """Read a named set or a file. Unless `labelled`, only the first three columns are read."""
    path = locate(source)
    needed = COLUMNS[: 4 if labelled else 3]
    rows = read_rows(path, len(needed))
    first_line = rows[0].line if rows else 0
    places, rows = _column_places(path, rows, needed)
    if not rows:
        raise UserError(f"{path}: has no rows. Expected the columns {', '.join(needed)}.")
    usual_width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    candidates = []
    for line, cells in rows:
        where = f"{path}, line {line}"
        hint = _NO_HEADER if line == first_line else ""
        found = {name: cells[at] if at < len(cells) else "" for name, at in places.items()}
        if missing := [name for name in needed if not found[name]]:
            raise UserError(
                f"{where}: no {missing[0]}; found {len(cells)} of the columns {', '.join(needed)}."
                + hint
            )
        # In a short row, the label may have slid into the answer's place.
        slid = len(cells) < usual_width and found["answer"].lower() in ("yes", "no")
        no_category = labelled and len(cells) <= places.get("category", 0) < usual_width
        if slid or no_category:
            raise UserError(f"{where}: {len(cells)} columns, where other rows have {usual_width}.")
        category = found.get("category", "") if labelled else ""
        candidates.append(
            Candidate(
                found["sentence"],
                found["question"],
                found["answer"],
                _parse_label(found["label"], where, hint) if labelled else None,
                _CATEGORY_SPELLING.get(category.lower(), category),
            )
        )
    return candidates


def read_predictions(source: str | Path, expected: int) -> list[bool]:
    """One yes or no a line, from a file or from a run's folder."""
    path = Path(source) / PREDICTIONS if Path(source).is_dir() else locate(source)
    rows = read_rows(path, 1)
    if rows and rows[0].cells[0].lower() in _PREDICTION_HEADINGS:
        rows = rows[1:]
    labels = [_parse_label(" ".join(cells), f"{path}, line {line}") for line, cells in rows]
    if len(rows) != expected:
        line = rows[min(expected, len(rows) - 1)].line if rows else 1
        raise UserError(
            f"{path}, line {line}: {len(rows):,} predictions for {expected:,} gold rows."
        )
    return labels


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


def _column_places(
    path: Path, rows: list[Row], needed: Sequence[str]
) -> tuple[dict[str, int], list[Row]]:
    """Where each column is, and the rows of data. Above a header there may be a title."""
    for index, (line, cells) in enumerate(rows):
        names = [_HEADINGS.get(cell.lower().replace("_", " ")) for cell in cells]
        if "question" in names or {"sentence", "answer"} <= set(names):
            # An exact name wins over a synonym: `text` may stand beside `sentence`.
            places = {name: names.index(name) for name in names if name}
            places |= {cell.lower(): at for at, cell in enumerate(cells) if cell.lower() in COLUMNS}
            if missing := [name for name in needed if name not in places]:
                raise UserError(f"{path}, line {line}: the header has no column {missing[0]!r}.")
            return places, rows[index + 1 :]
        if len(cells) >= len(needed):
            break
    return {name: at for at, name in enumerate(COLUMNS)}, rows


def _parse_label(cell: str, where: str, hint: str = "") -> bool:
    if cell.lower() not in _LABELS:
        raise UserError(f"{where}: expected yes or no, found {cell[:60]!r}.{hint}")
    return _LABELS[cell.lower()]
