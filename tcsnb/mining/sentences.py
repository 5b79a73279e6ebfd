"""Sentence splitting by punctuation, so that most sentences need never be parsed."""

import re
from collections.abc import Iterator

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Messrs|Dr|Prof|St|Mt|Ft|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Maj|Adm|Rev|Pres|Jr|Sr|No|vs"
    "|Jan|Feb|Aug|Sep|Sept|Oct|Nov|Dec|Calif|Fla|Corp|Inc|Co|Ltd|Bros|approx"
)
_STOP = re.compile(r"""[.!?…]["'”’)\]]* (?=["'“‘(\[]*[A-Z0-9À-Þ])""")
_ABBREVIATED = re.compile(rf"\b(?:{_ABBREVIATIONS}|[A-Z]|v|[ei]\.[ge])\Z")
_CLOCK_THEN_DAY = re.compile(r"(?<=[ap]\.m)\. (?:\w+day|[A-Z]{2,3}|Eastern)\b")
# A line ends a sentence, unless it has no stop and the next goes on in lower case.
_LINE_BREAK = re.compile(r"\n(?![ \t]*[a-z])|(?<=[.!?])\r?\n")


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, each with its white space made single spaces."""
    lines = (" ".join(line.split()) for line in _LINE_BREAK.split(text))
    return [sentence for line in lines if line for sentence in _split_line(line)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends in `text` as it stands."""
    end = 0
    for sentence in split_sentences(text):
        first, *others = sentence.split()
        start = text.index(first, end)
        end = start + len(first)
        for word in others:
            end = text.index(word, end) + len(word)
        yield start, end


def _split_line(line: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(line):
        at = stop.start()
        abbreviated = stop[0] == ". " and _ABBREVIATED.search(line, max(at - 7, 0), at)
        if not abbreviated and not _CLOCK_THEN_DAY.match(line, at):
            yield line[start : stop.end() - 1]
            start = stop.end()
    yield line[start:]
