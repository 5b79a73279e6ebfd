"""A model that classifies one marked event, or a pair."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tcsnb.data.marked_events import Event
from tcsnb.finetuning.model import Classifier
from tcsnb.models.batch import Tokens, window
from tcsnb.models.hardware import Hardware
from tcsnb.models.loading import has_uncased_bert_vocabulary
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tasks.definitions import MIRRORED, EventRow

EVENT_MARKER = "[unused510]"  # as in TacoLM's release; neither BERT nor TacoLM has trained it
_Halves = tuple[list[int], list[int]]  # a sentence's ids before its marker, and from there on


class EventClassifier(Classifier):
    def tokenize(self, rows: Sequence[EventRow]) -> list[Tokens]:
        """`[CLS] Jack [Evt] rested [SEP]`, and for a pair the second sentence likewise."""
        is_bert = has_uncased_bert_vocabulary(self.tokenizer)
        ids_of = self.tokenizer.convert_tokens_to_ids
        marker = ids_of([EVENT_MARKER]) if is_bert else self._encode(" *")
        templates = {count: self._template(count) for count in (1, 2)}

        @cache  # an event is in dozens of pairs
        def halves(event: Event, pieces: tuple[str, str] | None) -> _Halves:
            if pieces and is_bert:
                return ids_of(pieces[0].split()), marker + ids_of(pieces[1].split())
            before, rest = event.text[: event.start].rstrip(), event.text[event.start :]
            return self._encode(before), marker + self._encode(f" {rest}")

        examples, max_length = [], self.max_length
        for row in rows:
            sentences = [*map(halves, row.events, row.pieces or (None, None))]
            template = templates[len(sentences)]
            kept = _around_events(sentences, max_length - len(template) + len(sentences))
            parts = [(kept[at] if at is not None else [id_], kind) for at, id_, kind in template]
            examples.append(
                Tokens(
                    [id_ for ids, _ in parts for id_ in ids],
                    [kind for ids, kind in parts for _ in ids],
                    cut=sum(map(len, kept)) < sum(len(a) + len(b) for a, b in sentences),
                )
            )
        return examples

    def _encode(self, text: str) -> list[int]:
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(text, **options)["input_ids"]

    def _template(self, sentences: int) -> list[tuple[int | None, int, int]]:
        """How this tokenizer frames so many sentences: (sentence or None, id, segment) a token."""
        framed = self.tokenizer(*["a"] * sentences)
        ids = framed["input_ids"]
        segments = framed.get("token_type_ids") or [0] * len(ids)
        return list(zip(framed.sequence_ids(), ids, segments, strict=True))


class SubeventClassifier(EventClassifier):
    def probabilities(
        self, rows: Sequence[EventRow], hardware: Hardware, progress: Progress = no_progress
    ) -> np.ndarray:
        """The mean over both orders of each pair, whichever of them the rows hold."""
        orders = [each for row in rows for each in (row, row.mirrored())]
        distinct = {row.events: row for row in orders}
        found = super().probabilities(list(distinct.values()), hardware, progress)
        by_events = dict(zip(distinct, found, strict=True))
        both = np.array([by_events[row.events] for row in orders])
        return (both[0::2] + both[1::2][:, MIRRORED]) / 2


def _around_events(sentences: list[_Halves], room: int) -> list[list[int]]:
    """Each sentence, cut far from its event until all fit. A short one leaves room to the other."""
    lengths = [len(before) + len(rest) for before, rest in sentences]
    kept = []
    for length, (before, rest) in zip(lengths, sentences, strict=True):
        share = max(room // len(sentences), room - (sum(lengths) - length))
        before, rest = window(before, rest, share)
        kept.append(before + rest)
    return kept
