"""How an event and a question about it become tokens: TacoLM's layout, and BERT's prompts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from tcsnb.data.marked_events import Event
from tcsnb.models.batch import Tokens, window
from tcsnb.temporal.dimensions import DIMENSIONS

MAX_LENGTH = 128

# The N of [unusedN], as in the authors' release. The four typical times share one marker.
VERB_MARKER = 500
_TYPICAL_TIMES = ("time_of_day", "day_of_week", "month", "season")
DIMENSION_MARKERS = {
    "duration": 501,
    "frequency": 502,
    **dict.fromkeys(_TYPICAL_TIMES, 503),
    "hierarchy": 504,
    "upper_bound": 505,
}
VALUE_TOKENS: dict[str, Sequence[int]] = {
    "duration": range(9),
    "time_of_day": range(9, 17),
    "day_of_week": range(17, 24),
    "month": range(24, 36),
    "season": range(36, 40),
    "hierarchy": (40, 41, 60, 61),
    "frequency": range(42, 51),
    "upper_bound": range(51, 60),
}
# A word for each marker to start from.
MARKER_WORDS = {
    "duration": "for",
    "frequency": "every",
    "time_of_day": "in",
    "hierarchy": "relative",
    "upper_bound": "within",
}
PROMPTS = {
    "duration": "for 1",
    "frequency": "every",
    "time_of_day": "in the",
    "day_of_week": "on",
    "month": "in",
    "season": "in the",
    "upper_bound": "within",
    "hierarchy": "",
}
_NUMBERS = sorted({VERB_MARKER, *DIMENSION_MARKERS.values(), *chain(*VALUE_TOKENS.values())})
_TOKENS = [f"[unused{number}]" for number in _NUMBERS]


@dataclass(frozen=True)
class TacoSequence:
    ids: list[int]
    event: range  # the positions of the event's sentence
    neighbours: list[int]  # those of the sentences around it
    dimension: int  # that of the dimension's marker; the value follows it
    segment: int  # of the query

    @property
    def value(self) -> int:
        return self.dimension + 1

    def tokens(self, read: Sequence[int]) -> Tokens:
        """The second segment is the query alone, without the closing [SEP], as in the release."""
        query = len(self.ids) - self.dimension
        return Tokens(self.ids, [0] * (self.dimension - 1) + [self.segment] * query + [0], read)


class Vocabulary:
    """A tokenizer, with the ids that stand for dimensions and values."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.cls, self.sep = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.mask = tokenizer.mask_token_id
        self._segment = tokenizer("a", "a").get("token_type_ids", [0])[-1]  # RoBERTa has only 0
        self.words = {
            name: [self.encode(f" {word}")[0] for word in each.words]
            for name, each in DIMENSIONS.items()
        }
        self._look_up_tokens()

    def add_missing_tokens(self) -> int:
        """Only uncased BERT has them all. Return how many were added."""
        known = self.tokenizer.get_vocab()
        missing = [token for token in _TOKENS if token not in known]
        self.tokenizer.add_tokens(missing, special_tokens=True)
        self._look_up_tokens()
        return len(missing)

    def _look_up_tokens(self) -> None:
        ids = dict(zip(_NUMBERS, self.tokenizer.convert_tokens_to_ids(_TOKENS), strict=True))
        self.own_ids = {*ids.values()}
        self.has_tokens = len(self.own_ids) == len(ids)  # and not one id for the unknown
        self.verb = ids[VERB_MARKER]
        self.markers = {name: ids[number] for name, number in DIMENSION_MARKERS.items()}
        self.values = {name: [ids[n] for n in numbers] for name, numbers in VALUE_TOKENS.items()}

    def encode(self, text: str) -> list[int]:
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(text, **options)["input_ids"] if text else []

    def around(self, event: Event) -> tuple[list[int], list[int]]:
        """The ids before the event's word, and from it on. RoBERTa's pieces carry their space."""
        cut = len(event.text[: event.start].rstrip())
        return self.encode(event.text[:cut]), self.encode(event.text[cut:])

    def sequence(
        self,
        event: Event,
        dimension: str,
        value: str | None = None,
        phrase: str = "",
        neighbours: tuple[str, str] | None = None,
        max_length: int = MAX_LENGTH,
    ) -> TacoSequence:
        """`[CLS] Jack [Vrb] rested [SEP] [Vrb] [Dim] [Val] [SEP]`; with no value, a mask."""
        labels = DIMENSIONS[dimension].labels
        value_id = self.mask if value is None else self.values[dimension][labels.index(value)]
        other_event = self.encode(phrase and f" {phrase}")[: max_length // 4]
        query = [self.verb, self.markers[dimension], value_id, *other_event]
        room = max_length - len(query) - (3 if neighbours is None else 5)
        before, after = self.around(event)
        before, after = window(before, [self.verb, *after], room)
        sentence = before + after
        if neighbours is None:
            ids, start, around = [self.cls, *sentence, self.sep], 1, []
        else:
            left, right = map(self.encode, neighbours)
            left, right = window(left, right, room - len(sentence))
            ids = [self.cls, *left, self.sep, *sentence, self.sep, *right, self.sep]
            start = len(left) + 2
            around = [*range(1, start - 1), *range(start + len(sentence) + 1, len(ids) - 1)]
        event_range = range(start, start + len(sentence))
        return TacoSequence(
            [*ids, *query, self.sep], event_range, around, len(ids) + 1, self._segment
        )

    def prompt(self, event: Event, dimension: str) -> Tokens:
        """`[CLS] Jack rested for 1 [MASK] before the speech [SEP]`, read at the mask."""
        before = self.encode(f"{event.text[: event.end]} {PROMPTS[dimension]}".rstrip())
        after = [self.mask, *self.encode(event.text[event.end :])]
        before, after = window(before, after, MAX_LENGTH - 2)
        ids = [self.cls, *before, *after, self.sep]
        return Tokens(ids, [0] * len(ids), [len(before) + 1])

    def from_pieces(self, pieces: list[str]) -> Tokens:
        """A released row. In TacoLM's layout it ends `[SEP] [Vrb] [Dim] [MASK] [SEP]`."""
        ids = self.tokenizer.convert_tokens_to_ids(pieces)
        query = len(ids) - ids.index(self.sep) - 2 if ids.count(self.sep) > 1 else 0
        return Tokens(ids, [0] * (len(ids) - query - 1) + [1] * query + [0], [ids.index(self.mask)])
