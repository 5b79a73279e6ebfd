"""An ensemble's members: our runs, or anyone's prediction files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from tcsnb.data.cells import parse_number
from tcsnb.data.mctaco import PREDICTED, Candidate, parse_predictions, read_predictions
from tcsnb.data.table import Row, open_table
from tcsnb.errors import UserError
from tcsnb.evaluation.matching import in_order_of, run_or_file
from tcsnb.store.manifest import read_manifest
from tcsnb.store.run import (
    HELD_OUT_PREFIX,
    PREDICTIONS,
    PROBABILITIES,
    inherited_caveats,
    read_records,
)

_HEADINGS = ("probability|probabilities|score", *PREDICTED.columns["prediction"])
_PROBABILITIES = replace(PREDICTED, columns={**PREDICTED.columns, "prediction": _HEADINGS})
_TO_AGREE = {
    "": ("the test data", "the ensemble and its members one test_data and max_test_questions"),
    HELD_OUT_PREFIX: ("the first member", "the members one train_data, folds and max_folds"),
}


@dataclass(frozen=True)
class Member:
    name: str
    says_yes: np.ndarray  # [rows]
    probabilities: np.ndarray | None = None  # [rows], of yes
    caveats: Sequence[str] = ()


def read_members(sources: Sequence[str], rows: Sequence[Candidate]) -> list[Member]:
    """Each source's answers to `rows`. One that answered other rows is refused."""
    paths = _paths(sources)
    return _named_apart([read_member(path, rows) for path in paths], paths)


def read_held_out(sources: Sequence[str]) -> tuple[list[Candidate], list[Member]]:
    """The rows that cross-validated runs held out, and each run's answers to them."""
    folders = _paths(sources)
    for folder in folders:
        if not (folder / (HELD_OUT_PREFIX + PREDICTIONS)).exists():
            raise UserError(
                f"{folder} has no held-out answers. With no test_data, each member must be a run "
                "with folds, on questions in MC-TACO's format."
            )
    rows = as_candidates(read_records(folders[0], HELD_OUT_PREFIX) or [])
    members = [_read_run(folder, rows, HELD_OUT_PREFIX) for folder in folders]
    return rows, _named_apart(members, folders)


def read_member(path: Path, rows: Sequence[Candidate]) -> Member:
    path = run_or_file(path)
    return _read_run(path, rows) if path.is_dir() else _read_file(path, rows)


def as_candidates(records: Sequence[dict[str, Any]]) -> list[Candidate]:
    return [
        Candidate(r["sentence"], r["question"], r["answer"], r["gold"] == "yes", r["category"])
        for r in records
    ]


def _paths(sources: Sequence[str]) -> list[Path]:
    if len(sources) < 2:
        raise UserError(f"An ensemble needs two members or more, not {len(sources)}.")
    return [Path(source).expanduser() for source in sources]


def _named_apart(members: list[Member], paths: list[Path]) -> list[Member]:
    """Members of one name are told apart by their seeds or, failing that, by their places."""
    seeds = [(read_manifest(path) or {}).get("seed") for path in paths]
    for suffixes in (
        ["" if seed is None else f", seed {seed}" for seed in seeds],
        [f" ({number})" for number in range(1, len(members) + 1)],
    ):
        names = [member.name for member in members]
        members = [
            replace(member, name=member.name + suffix * (names.count(member.name) > 1))
            for member, suffix in zip(members, suffixes, strict=True)
        ]
    return members


def _read_run(folder: Path, rows: Sequence[Candidate], prefix: str = "") -> Member:
    manifest = read_manifest(folder) or {}
    name = manifest.get("step", folder.name)
    said, probabilities = folder / (prefix + PREDICTIONS), folder / (prefix + PROBABILITIES)
    if not said.exists():
        raise UserError(f"{folder}: no {PREDICTIONS}. A member must have answered yes or no.")
    if (records := read_records(folder, prefix)) is not None:
        answered = [
            (record["sentence"], record["question"], record["answer"]) for record in records
        ]
        wanted = [(row.sentence, row.question, row.answer) for row in rows]
        for number, (theirs, ours) in enumerate(zip_longest(answered, wanted), 1):
            if theirs != ours:
                source, remedy = _TO_AGREE[prefix]
                raise UserError(
                    f"The member {name} ({folder}) answered other rows: it has {len(answered):,}, "
                    f"{source} has {len(wanted):,}, and they first differ at row {number:,}. "
                    f"Give {remedy}."
                )
    return Member(
        name,
        np.array(read_predictions(said, len(rows))),
        _read_file(probabilities, rows).probabilities if probabilities.exists() else None,
        inherited_caveats(str(folder)),
    )


def _read_file(path: Path, gold: Sequence[Candidate]) -> Member:
    """A yes, no or probability a line. If the file names no rows, only their count is checked."""
    rows = in_order_of(gold, list(open_table(path, _PROBABILITIES)), path)
    cells = (row.cells["prediction"] for row in rows)
    if not any(re.search(r"[.,e]-?\d", cell, re.IGNORECASE) for cell in cells):
        return Member(path.stem, np.array(parse_predictions(path, rows, len(gold))))
    probabilities = np.array([_probability(path, row) for row in rows])
    if len(rows) != len(gold):
        raise UserError(f"{path}: {len(rows):,} probabilities for {len(gold):,} gold rows.")
    return Member(path.stem, probabilities > 0.5, probabilities)


def _probability(path: Path, row: Row) -> float:
    cell = row.cells["prediction"]
    if (number := parse_number(cell)) is None or not 0 <= number <= 1:
        raise UserError(
            f"{path}, line {row.line}: expected a probability such as 0.25, found {cell[:60]!r}."
        )
    return number
