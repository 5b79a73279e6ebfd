"""Answering a file of any size, a part at a time."""

import logging
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tcsnb.data.mctaco import Candidate, iter_candidates
from tcsnb.data.sources import locate
from tcsnb.finetuning.asking import open_answerer
from tcsnb.store.progress import Progress

if TYPE_CHECKING:
    from tcsnb.finetuning.answerer import Answer

# MC-TACO's test split is one part, and so gets the very batches that it gets in a run.
PART_ROWS, PART_CHARACTERS = 10_000, 2_000_000
logger = logging.getLogger(__name__)


def answer_file(
    file: str | Path, model: str | Path, device: str, progress: Progress
) -> Iterator["Answer"]:
    """A mistake in any row is found before the first answer, unless `file` is a pipe."""

    def read() -> Iterator[Candidate]:
        return iter_candidates(file, labelled=False, max_bytes=math.inf)

    total = sum(1 for _ in read()) if locate(file).is_file() else 0  # before the slow imports

    from tcsnb.models.hardware import choose_hardware

    hardware, answerer = choose_hardware(device), open_answerer(model)
    done = cut = first_cut = 0

    def of_the_file(activity: str, of_the_part: int, _: int) -> None:
        progress(activity, done + of_the_part, total)

    for part in _parts(read()):
        for answer in answerer.answer(part, hardware, of_the_file):
            done, cut = done + 1, cut + answer.cut
            first_cut = first_cut or done * answer.cut
            yield answer
    if cut:
        logger.warning(
            f"{file}: {cut:,} of {done:,} rows were too long for the model, which did not read the "
            f"sentence's start or the answer's end. The first is row {first_cut:,}."
        )


def _parts(candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    part: list[Candidate] = []
    characters = 0
    for row in candidates:
        part.append(row)
        characters += len(row.sentence) + len(row.question) + len(row.answer)
        if len(part) == PART_ROWS or characters >= PART_CHARACTERS:
            yield part
            part, characters = [], 0
    if part:
        yield part
