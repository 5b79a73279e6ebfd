"""A sentence as the tagger reads it: word pieces that know their characters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tcsnb.mining.stated import StatedTime, find_stated_times
from tcsnb.models.batch import Tokens

MAX_PIECES = 126
# The dimensions that have outputs of their own. The season follows from the month.
OUTPUTS = ("duration", "frequency", "time_of_day", "day_of_week", "month")
_WORD = re.compile(r"\w+(?:-\w+)*")

Span = tuple[int, int]


class Link(NamedTuple):
    """An event and a stated time that may be its own, by their positions in the input."""

    event: int
    first: int
    last: int
    dimension: int  # in OUTPUTS

    def shifted(self, offset: int) -> "Link":
        return Link(self.event + offset, self.first + offset, self.last + offset, self.dimension)


@dataclass(frozen=True)
class Encoded:
    text: str
    ids: list[int]  # with the opening and the closing token
    spans: np.ndarray  # (pieces, 2), without those two: a piece's position is its row plus 1

    @classmethod
    def of(cls, text: str, tokenizer: Any) -> "Encoded":
        found = tokenizer(
            text, return_offsets_mapping=True, split_special_tokens=True, verbose=False
        )
        return cls(text, found["input_ids"], np.reshape(found["offset_mapping"][1:-1], (-1, 2)))

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.ids, [0] * len(self.ids), range(len(self.ids)))

    def positions(self, start: int, end: int) -> range:
        """Of the pieces that overlap these characters."""
        first = np.searchsorted(self.spans[:, 1], start, side="right")
        return range(int(first) + 1, int(np.searchsorted(self.spans[:, 0], end)) + 1)

    @cached_property
    def words(self) -> dict[int, Span]:
        """Each word that starts in this input, by the position of its first piece."""
        if not len(self.spans):
            return {}
        start, stop = self.spans[0, 0], self.spans[-1, 1]
        found = (word.span() for word in _WORD.finditer(self.text, start, stop))
        return {at[0]: span for span in found if (at := self.positions(*span))}

    @cached_property
    def stated(self) -> list[StatedTime]:
        return [
            time for time in find_stated_times(self.text) if self.positions(time.start, time.end)
        ]

    def links(self, event: int) -> list[Link]:
        """One for each of `stated`."""
        places = ((self.positions(time.start, time.end), time) for time in self.stated)
        return [Link(event, at[0], at[-1], OUTPUTS.index(time.dimension)) for at, time in places]

    def around(self, character: int) -> "Encoded":
        """The window of a long sentence that has this character in its middle."""
        middle = int(np.searchsorted(self.spans[:, 0], character))
        start = max(0, min(middle - MAX_PIECES // 2, len(self.spans) - MAX_PIECES))
        return self._part(start, start + MAX_PIECES)

    def parts(self) -> Iterator["Encoded"]:
        """All of it, in inputs of a like length that are cut between words where there are any."""
        count, start = len(self.spans), 0
        size = -(-count // max(1, -(-count // MAX_PIECES)))
        after_space = np.flatnonzero(self.spans[1:, 0] > self.spans[:-1, 1]) + 1
        while count - start > MAX_PIECES:
            cuts = after_space[(after_space > start) & (after_space <= start + size)]
            stop = int(cuts[-1]) if len(cuts) else start + size
            yield self._part(start, stop)
            start = stop
        if count:
            yield self._part(start, count)

    def _part(self, start: int, stop: int) -> "Encoded":
        ids = [self.ids[0], *self.ids[1:-1][start:stop], self.ids[-1]]
        return Encoded(self.text, ids, self.spans[start:stop])
