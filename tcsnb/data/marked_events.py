"""Events as people mark them: `Jack *rested* before the speech`."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tcsnb.data.table import MAX_LINE_LENGTH, Layout, open_table
from tcsnb.errors import UserError

_MARK = re.compile(r"(?<!\\)\*")
_EXAMPLE = "as in 'Jack *rested* before the speech'"

SENTENCE_HEADINGS = ("(?:marked)?sentence(?:s|text)?", "texts?", "events?")
_SENTENCES = Layout(
    {"sentence": SENTENCE_HEADINGS},
    required=1,
    is_row=lambda cells: any(re.search(r"\*|[.!?]\W*$", cell) for cell in cells),
    holds={"sentence": lambda cell: " " in cell},
    clean=str.strip,
)
# A separator. Punctuation has a space or a closing quote after it, or is inside a number.
_BETWEEN_CELLS = re.compile(
    r"""\t|^\d+[,;] |[,;](?!\s|$|["'’”]\s|(?<=\d,)\d{3}\b)|\|(?![^{}]*\})"""
)

VerbFinder = Callable[[str], tuple[int, int] | None]


class Event(NamedTuple):
    text: str  # without asterisks
    start: int  # of the event's word in `text`
    end: int

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]

    @property
    def closed(self) -> "Event":
        """With a full stop, if it ends in a word. To a model, a sentence without one is cut off."""
        text = self.text.rstrip()
        return self._replace(text=f"{text}.") if text[-1:].isalnum() else self

    @property
    def marked(self) -> str:
        """As a user would write it."""
        parts = self.text[: self.start], self.word, self.text[self.end :]
        return "*".join(part.replace("*", "\\*") for part in parts)


def parse_event(marked: str, find_verb: VerbFinder | None = None) -> Event:
    """The marked event, or else the verb that `find_verb` gives. `\\*` is a plain asterisk."""
    if not marked.strip():
        raise UserError(f"The text is empty. Give a sentence, {_EXAMPLE}.")
    if len(marked) > MAX_LINE_LENGTH:
        raise UserError(f"The text is longer than {MAX_LINE_LENGTH:,} characters.")
    parts = [part.replace("\\*", "*") for part in _MARK.split(marked)]
    text, shown = "".join(parts), repr(marked if len(marked) <= 60 else marked[:57] + "...")
    if len(parts) % 2 == 0:
        raise UserError(f"{shown} has an unclosed asterisk. Mark the event {_EXAMPLE}.")
    if len(parts) > 3:
        raise UserError(f"{shown} has more than one pair of asterisks. Mark one event, {_EXAMPLE}.")
    if len(parts) == 3:
        if not any(character.isalnum() for character in parts[1]):
            raise UserError(f"{shown} has no word between its asterisks.")
        start = len(parts[0]) + len(parts[1]) - len(parts[1].lstrip())
        return Event(text, start, start + len(parts[1].strip()))
    if find_verb is None or (span := find_verb(text)) is None:
        cause = "has no verb" if find_verb else "has no marked event"
        raise UserError(f"{shown} {cause}. Mark the event with asterisks, {_EXAMPLE}.")
    return Event(text, *span)


def read_sentences(path: Path) -> dict[int, str]:
    """By line number: a table's column of sentences, or one sentence a line."""
    is_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx")
    table, sentences = open_table(path, replace(_SENTENCES, plain=not is_table)), {}
    # Over one column, a title cannot be told from a sentence with no full stop.
    if (header := table.header) and header.width == 1 and table.reading.sample[0] != header:
        raise table.error(
            header.line,
            f"{header.cells[0].strip()!r} could be a heading, with a title above it. "
            "Remove this line if those above are sentences, and otherwise remove them.",
        )
    for line, cells, short in table:
        if table.header and (short or not cells["sentence"]):
            raise table.error(line, "the sentence, or another cell, is missing.")
        sentences[line] = cells["sentence"]
    if not sentences:
        raise UserError(f"{path}: has no sentences.")
    if not table.header:
        first = next(iter(sentences))
        split = [line for line, text in sentences.items() if _BETWEEN_CELLS.search(text)]
        advice = "Put a header above, which names the sentences' column `sentence`."
        # In plain text, one such line is a slip of the pen.
        if len(split) > (0 if is_table else max(1, len(sentences) / 2)):
            raise table.error(split[0], f"this line seems to have several columns. {advice}")
        if is_table and not re.search(r"[\s*.!?]", sentences[first]):
            raise table.error(first, f"{sentences[first][:60]!r} is no known heading. {advice}")
    return sentences
