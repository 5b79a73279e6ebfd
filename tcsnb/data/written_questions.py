"""The project's own questions in MC-TACO's five categories, for a first stage of training."""

from pathlib import Path

from tcsnb.data.mctaco import Candidate

CAVEAT = "Trained on extra data: model-written, model-labelled questions."


def read_written(*paths: Path) -> list[Candidate]:
    """A line holds a question, its plausible answers in one cell, and the others in the next."""
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines()[1:])
    return [
        Candidate(sentence, question, answer.strip(), label, category)
        for sentence, question, category, *cells in (line.split("\t") for line in lines)
        for label, cell in zip((True, False), cells, strict=True)
        for answer in cell.split("|")
        if answer
    ]
