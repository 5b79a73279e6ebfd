"""Gold temporal arguments from Universal Propositions 1.0, to measure the miner against."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tcsnb.errors import UserError

_ID, _FORM, _HEAD, _MISC, _ROLESET, _FIRST_ROLE = 0, 1, 6, 9, 10, 11


class GoldArgument(NamedTuple):
    """An ARGM-TMP, as character spans. Only its head is marked; `span` is the head's subtree."""

    verb: tuple[int, int]
    head: tuple[int, int]
    span: tuple[int, int]


class GoldSentence(NamedTuple):
    text: str
    arguments: tuple[GoldArgument, ...]


def read_propbank(path: Path) -> Iterator[GoldSentence]:
    """The sentences of a CoNLL-U file, less those that have no PropBank annotation."""
    lines = enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1)
    for filled, group in groupby(lines, key=lambda numbered: bool(numbered[1].strip())):
        numbers, block = zip(*group, strict=True)
        rows = [line.split("\t") for line in block if line.partition("\t")[0].isdigit()]
        if not filled or "# propbank = no-up" in block:
            continue
        try:
            yield _sentence(rows)
        except (IndexError, KeyError, ValueError) as error:
            raise UserError(
                f"{path}, line {numbers[0]}: this sentence lacks Universal Propositions' columns."
            ) from error


def _sentence(rows: list[list[str]]) -> GoldSentence:
    text, spans = "", {}
    for row in rows:
        spans[row[_ID]] = (len(text), len(text) + len(row[_FORM]))
        text += row[_FORM] + ("" if "SpaceAfter=No" in row[_MISC] else " ")

    def subtree(word: str) -> tuple[int, int]:
        parts = [spans[word], *(subtree(row[_ID]) for row in rows if row[_HEAD] == word)]
        return min(parts)[0], max(parts)[1]

    predicates = [row[_ID] for row in rows if row[_ROLESET] not in ("_", "")]
    arguments = (
        GoldArgument(spans[verb], spans[row[_ID]], subtree(row[_ID]))
        for column, verb in enumerate(predicates, _FIRST_ROLE)
        for row in rows
        if row[column] == "ARGM-TMP"
    )
    return GoldSentence(text.rstrip(), tuple(arguments))
