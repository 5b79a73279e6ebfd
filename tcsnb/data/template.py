"""Sentences as the explorer takes them: `I *took* a {walk|nap|vacation}`."""

import re
from dataclasses import dataclass
from itertools import product
from math import prod

from tcsnb.data.marked_events import Event, parse_event
from tcsnb.errors import UserError

_CHOICE = re.compile(r"\{([^{}|]*\|[^{}]*)\}")
_WORD = re.compile(rf"{_CHOICE.pattern}|\w+(?:['’-]\w+)*")

Span = tuple[int, int]


@dataclass(frozen=True)
class Template:
    text: str  # without asterisks
    words: list[Span]  # each could be the event; a choice is one word
    marked: int | None  # the word between asterisks

    @classmethod
    def parse(cls, typed: str) -> "Template":
        text, start, end = parse_event(typed, find_verb=lambda _: (0, 0))
        words = [found.span() for found in _WORD.finditer(text)]
        if not words:
            raise UserError("The text has no words.")
        inside = [
            place for place, (left, right) in enumerate(words) if left < end and right > start
        ]
        if inside:
            words[inside[0] : inside[-1] + 1] = [(words[inside[0]][0], words[inside[-1]][1])]
        return cls(text, words, inside[0] if inside else None)

    @property
    def plain(self) -> str:
        """With the first of each choice, padded so that every word stays in its place."""
        return _CHOICE.sub(lambda found: found[1].split("|")[0].ljust(len(found[0])), self.text)

    @property
    def hint(self) -> str:
        """On braces that were probably meant as a choice, and are none."""
        rest = _CHOICE.sub("", self.text)
        if not re.search("[{}]", rest):
            return ""
        unpaired = rest.count("{") != rest.count("}")
        cause = "A brace has no partner" if unpaired else "There is no | between the braces"
        return f"{cause}, so it was read as plain text. To compare words, write {{walk|nap}}."

    def word_at(self, character: int) -> int | None:
        return next((n for n, (a, b) in enumerate(self.words) if a <= character < b), None)

    def events(self, word: int, limit: int) -> list[Event]:
        """One for each way of making the choices."""
        start, end = self.words[word]
        if prod(len(options.split("|")) for options in _CHOICE.findall(self.text)) > limit:
            raise UserError(f"The choices make more than {limit} sentences. Take some out.")
        parts = map(_alternatives, (self.text[:start], self.text[start:end], self.text[end:]))
        events = [Event(a + b + c, len(a), len(a + b)) for a, b, c in product(*parts)]
        if not all(event.word for event in events):
            raise UserError("The event's word cannot be an empty choice.")
        return list(dict.fromkeys(events))


def _alternatives(text: str) -> list[str]:
    pieces = _CHOICE.split(text)  # fixed text and choices, in turn
    options = ([*map(str.strip, p.split("|"))] if n % 2 else [p] for n, p in enumerate(pieces))
    return ["".join(chosen) for chosen in product(*options)]
