"""One question about one sentence: its candidates' verdicts, or else a range of amounts."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tcsnb.data.mctaco import Candidate
from tcsnb.data.table import MAX_LINE_LENGTH
from tcsnb.errors import UserError
from tcsnb.finetuning.sweeps import NO_RANGE, range_in_words, sweep
from tcsnb.store.model_names import (
    ANSWERER,
    DEFAULT_ANSWERER,
    adapter_base,
    base_revision,
    find_model,
)

if TYPE_CHECKING:
    from tcsnb.finetuning.answerer import Answer, Answerer
    from tcsnb.finetuning.ensemble import Ensemble

_DEFAULT_BASE_SIZE = "1.7 GB"
TOO_LONG = "The text is too long for the answerer, which read only part of it."
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    answers: list[Answer]  # for the candidates or, with none, for amounts from a second up
    range: str | None  # the plausible amounts in words, which may be ""; None with candidates

    def __repr__(self) -> str:
        if self.range is not None:
            return f"Plausible: {self.range}." if self.range else NO_RANGE
        return "\n".join(f"{a.label:3} {a.probability:4.0%}  {a.answer}" for a in self.answers)


def ask(
    sentence: str, question: str, candidates: Sequence[str], model: str | Path, device: str
) -> Reply:
    sentence, question, *candidates = (
        " ".join(t.split()) for t in (sentence, question, *candidates)
    )
    if not sentence:
        raise UserError("Give a sentence, and then a question about it.")
    check_question(question, candidates)
    if max(map(len, (sentence, question, *candidates))) > MAX_LINE_LENGTH:
        raise UserError(f"A text may have {MAX_LINE_LENGTH:,} characters.")

    from tcsnb.models.hardware import choose_hardware  # slow, so after the checks

    hardware, amounts = choose_hardware(device), [] if candidates else [*sweep(question)]
    put = [Candidate(sentence, question, answer) for answer in candidates or amounts]
    answers = open_answerer(model).answer(put, hardware)
    if any(each.cut for each in answers):
        logger.warning(TOO_LONG)
    verdicts = [each.label == "yes" for each in answers]
    return Reply(answers, range_in_words(amounts, verdicts) if amounts else None)


def check_question(question: str, candidates: Sequence[str]) -> None:
    if not question:
        raise UserError("Type a question.")
    if not all(candidates):
        raise UserError("One of the candidates is empty.")
    if not candidates and not sweep(question):
        raise UserError('Give candidates to judge, or ask "how long" or "how often".')


def open_answerer(model: str | Path) -> Answerer | Ensemble:
    if notice := download_notice(model):
        logger.warning(notice)

    from tcsnb.finetuning.ensemble import load_answerer

    return load_answerer(model)


def download_notice(model: str | Path) -> str:
    """What the default answerer has yet to fetch. Empty for any other model."""
    if str(model) not in (ANSWERER, str(DEFAULT_ANSWERER)) or find_model(model) != DEFAULT_ANSWERER:
        return ""
    from transformers.utils import cached_file

    base, revision = str(adapter_base(DEFAULT_ANSWERER)), base_revision(DEFAULT_ANSWERER)
    try:
        cached_file(base, "model.safetensors", revision=revision, local_files_only=True)
    except OSError:
        return f"The first question downloads the answerer's encoder, of {_DEFAULT_BASE_SIZE}."
    return ""
