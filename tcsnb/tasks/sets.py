"""The named sets of examples. A set's name, or a file's columns, decide the task."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

from tcsnb.data.catalog import (
    BENCHMARKS,
    DATA_SETS,
    HIEVE_RELEASED_TRAIN,
    PUBLIC_NAMES,
    SAMPLE_NAMES,
    SAMPLES,
    WRITTEN_QUESTIONS,
)
from tcsnb.data.mctaco import (
    LABELLED,
    Candidate,
    candidates_of,
    read_candidates,
    rows_of_subset,
    subset_caveats,
)
from tcsnb.data.sources import SAMPLE_CAVEAT, fetch
from tcsnb.data.table import open_table
from tcsnb.data.written_questions import CAVEAT, read_written
from tcsnb.errors import UserError, suggest
from tcsnb.tasks import event_sets
from tcsnb.tasks.definitions import (
    CHOICE,
    HIEVE,
    MATRES,
    MCTACO,
    TIMEBANK,
    TIMEBANK_MATRES,
    ChoiceRow,
    Examples,
    Row,
    Task,
)
from tcsnb.tasks.multiple_choice import CHOICE_LAYOUTS, choices_of, read_choices

_SAMPLE_TEST_STRIDE = 4  # every fourth row of a task's sample is its test split


@dataclass(frozen=True)
class NamedSet:
    task: Task
    read: Callable[..., Sequence[Any]]  # takes the paths of `files`
    files: Sequence[str | Path]  # public files by their paths in the catalog, or a sample's
    caveat: str = ""


def read_examples(source: str, max_questions: int | None = None) -> Examples:
    """A named set or a file. A subset keeps whole questions, always the same ones, and says so."""
    whole = _read_named(NAMED_SETS[source]) if source in NAMED_SETS else read_file(Path(source))
    questions = whole.questions()
    caveats = whole.caveats + subset_caveats(source, max_questions, len(questions))
    return replace(whole.take(rows_of_subset(questions, max_questions)), caveats=caveats)


def read_training(source: str, max_questions: int | None = None) -> Examples:
    """The same, for training. A small split that stands in for the training split says so."""
    examples = read_examples(source, max_questions)
    if source not in _STAND_INS:
        return examples
    return replace(examples, caveats=[_STAND_INS[source], *examples.caveats])


def read_test(source: str, max_questions: int | None, task: Task) -> Examples:
    examples = read_examples(source, max_questions)
    if examples.task != task:
        raise UserError(
            f"test_data is for the task {examples.task.name}, but train_data is for {task.name}. "
            "Name a test set of that task, or set test_data to null (None in a notebook)."
        )
    return examples


def unseen(testing: Examples, training: Examples, test_data: str, train_data: str) -> Examples:
    """The test rows that are not training rows. Two named sets are scored as published."""
    seen = {*map(_wording, training.rows)}
    is_shared = [_wording(row) in seen for row in testing.rows]
    count, total = sum(is_shared), len(is_shared)
    if {test_data, train_data} <= NAMED_SETS.keys():
        caveats = ["Tested on its own training data."] * (2 * count > total)
        return replace(testing, caveats=testing.caveats + caveats)
    if 2 * count > total:
        raise UserError(
            f"{test_data}: {count:,} of its {total:,} rows are also in {train_data}, so a score "
            "would say only what the model has learnt by heart. Take them out of one file, or set "
            "test_data to null (None in a notebook) and folds to 5."
        )
    return replace(
        testing.take([index for index, shared in enumerate(is_shared) if not shared]),
        caveats=testing.caveats + shared_caveats(count, total),
        shared=list(compress(testing.rows, is_shared)),
    )


def shared_caveats(count: int, total: int) -> list[str]:
    said = f"Scored without {count:,} of the {total:,} test rows, which are also training rows."
    return [said] if count else []


def read_file(path: Path) -> Examples:
    """A user's own questions: multiple choice if the header says so, else MC-TACO's format."""
    path = path.expanduser()
    if not path.exists():
        name = "/".join(path.parts[-2:])
        raise UserError(f"{path}: no such file, and not a data name.{suggest(name, NAMED_SETS)}")
    table = open_table(path, LABELLED, *CHOICE_LAYOUTS)
    if table.layout is LABELLED:
        return Examples(MCTACO, list(candidates_of(table)))
    return Examples(CHOICE, choices_of(table))


def _wording(row: Row) -> Hashable:
    """The same for a copy with other capitals, spaces, punctuation or label."""

    def words(text: str) -> str:
        return " ".join(re.findall(r"\w+", text.casefold()))

    if isinstance(row, Candidate):
        return words(row.sentence), words(row.question), words(row.answer)
    if isinstance(row, ChoiceRow):
        return words(row.context), words(row.question), frozenset(map(words, row.options))
    return row.events


def _read_named(named: NamedSet) -> Examples:
    paths = [fetch(file) if isinstance(file, str) else file for file in named.files]
    return Examples(named.task, named.read(*paths), [named.caveat] if named.caveat else [])


def _together(timebank: NamedSet, matres: NamedSet) -> NamedSet:
    """One task with the classes of both. The number of marked events tells its rows apart."""

    def read(*paths: Path) -> list[Row]:
        durations, orders = timebank.read(paths[0]), matres.read(*paths[1:])
        shift = len(TIMEBANK.classes)
        return [*durations, *(replace(row, label=row.label + shift) for row in orders)]

    return NamedSet(TIMEBANK_MATRES, read, [*timebank.files, *matres.files], timebank.caveat)


def _matres(*folders: tuple[str, str]) -> NamedSet:
    starts = tuple(f"tempeval3/{folder}/" for _, folder in folders)
    texts = [file for file in DATA_SETS["tempeval3"].files if file.startswith(starts)]
    lists = [f"matres/{pairs}.txt" for pairs, _ in folders]
    return NamedSet(MATRES, event_sets.read_matres, lists + texts)


def _sample(task: Task, file: str, split: str) -> NamedSet:
    read_all = read_choices if task == CHOICE else partial(event_sets.read_sample, task)

    def read(path: Path) -> list[Any]:
        numbered = enumerate(read_all(path), 1)
        return [row for n, row in numbered if (n % _SAMPLE_TEST_STRIDE == 0) == (split == "test")]

    return NamedSet(task, read, [SAMPLES / file], SAMPLE_CAVEAT)


def _name_sets() -> dict[str, NamedSet]:
    timebank_train, timebank_test = BENCHMARKS["timebank"]
    hieve = [*BENCHMARKS["hieve"], *DATA_SETS["hieve"].files]
    sets = {name: NamedSet(MCTACO, read_candidates, [file]) for name, file in PUBLIC_NAMES.items()}
    sets |= {
        "timebank/train": NamedSet(TIMEBANK, event_sets.read_timebank, [timebank_train]),
        "timebank/test": NamedSet(TIMEBANK, event_sets.read_timebank, [timebank_test]),
        "matres/train": _matres(("timebank", "TimeBank"), ("aquaint", "AQUAINT")),
        "matres/test": _matres(("platinum", "te3-platinum")),
        "hieve/train": NamedSet(HIEVE, event_sets.read_hieve_training, hieve),
        "hieve/test": NamedSet(HIEVE, event_sets.read_hieve_test, hieve),
        "hieve/released_train": NamedSet(
            HIEVE, event_sets.read_hieve_pieces, [HIEVE_RELEASED_TRAIN]
        ),
    }
    written = sorted(WRITTEN_QUESTIONS.glob("*.tsv"))
    sets["written/train"] = NamedSet(MCTACO, read_written, written, CAVEAT)
    for name in ("cosmosqa/train", "cosmosqa/valid", "swag/train", "swag/val"):
        sets[name] = NamedSet(CHOICE, read_choices, [f"{name}.csv"])
    for name, path in SAMPLE_NAMES.items():
        sets[name] = NamedSet(MCTACO, read_candidates, [path], SAMPLE_CAVEAT)
    for split in ("train", "test"):
        for task in (TIMEBANK, MATRES, HIEVE):
            sets[f"sample/{task.name}/{split}"] = _sample(task, f"{task.name}.tsv", split)
        for name in ("cosmosqa", "swag"):
            sets[f"sample/{name}/{split}"] = _sample(CHOICE, f"{name}.tsv", split)
        for start in ("", "sample/"):
            parts = sets[f"{start}timebank/{split}"], sets[f"{start}matres/{split}"]
            sets[f"{start}timebank+matres/{split}"] = _together(*parts)
    return sets


_STAND_INS = {
    "cosmosqa/valid": (
        "On a subset of CosmosQA: its 2,985 validation questions; its training split has 25,262."
    ),
    "swag/val": (
        "On a subset of SWAG: its 20,006 validation questions; its training split has 73,546."
    ),
}
NAMED_SETS = _name_sets()
