"""Events as people mark them: `Jack *rested* before the speech`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tcsnb.data.table import MAX_FILE_BYTES, MAX_LINE_LENGTH
from tcsnb.errors import UserError
from tcsnb.store.text import read_text

_MARK = re.compile(r"(?<!\\)\*")
_EXAMPLE = "as in 'Jack *rested* before the speech'"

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
    """One sentence a line, by line number. Empty lines are passed over."""
    lines = enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), 1)
    if not (sentences := {number: line.strip() for number, line in lines if line.strip()}):
        raise UserError(f"{path}: has no sentences.")
    return sentences
