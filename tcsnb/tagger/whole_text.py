"""The events of a whole text."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tcsnb.data.marked_events import Event
from tcsnb.mining.sentences import sentence_spans
from tcsnb.models.hardware import Hardware
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tagger.model import Distributions, Tagger

_SENTENCES_AT_ONCE = 256  # enough to batch them by length, and few enough to keep memory flat


class TextEvent(NamedTuple):
    event: Event  # in its sentence
    offset: int  # of that sentence in the text
    distributions: Distributions


def tag_text(
    tagger: Tagger, text: str, hardware: Hardware, progress: Progress = no_progress
) -> Iterator[list[TextEvent]]:
    """In order, a few hundred sentences' events at a time."""
    spans = sentence_spans(text)
    while some := list(islice(spans, _SENTENCES_AT_ONCE)):
        sentences = [text[start:end] for start, end in some]
        found = tagger.find(sentences, hardware)
        progress("characters read", some[-1][1], len(text))
        yield [
            TextEvent(Event(sentence, each.start, each.end), offset, each.distributions)
            for sentence, (offset, _), events in zip(sentences, some, found, strict=True)
            for each in events
        ]
