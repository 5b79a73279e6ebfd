"""What a tagger goes on learning from: a user's events, and a replay of its own sentences."""

from collections.abc import Iterable, Sequence

import numpy as np

from tcsnb.data.labelled_events import LabelledEvent
from tcsnb.data.marked_events import Event
from tcsnb.mining.selection import Exclusions
from tcsnb.models.hardware import Hardware
from tcsnb.tagger.examples import Gold, KnownEvent, Sentence, labelled_sentences
from tcsnb.tagger.model import Tagger
from tcsnb.tasks.labelled_sets import read_labelled_events

_OF_THE_YEAR = ("month", "season")


def own_sentences(
    items: Sequence[LabelledEvent], tagger: Tagger, hardware: Hardware
) -> list[Sentence]:
    """Marked events as `tagger` reads them. Nothing is known of other words and dimensions."""
    heads = _heads((item.event for item in items), tagger, hardware)
    dated = {item.event for item in items if item.dimension in _OF_THE_YEAR and item.labels}
    sentences: dict[tuple[str, int], Sentence] = {}
    for item in items:
        # One output says that neither applies, and a label of the other shows that one does.
        if item.dimension in _OF_THE_YEAR and not item.labels and item.event in dated:
            continue
        event, window = item.event.closed, tagger.window(item.event)
        sentence = sentences.setdefault(
            (event.text, int(window.spans[0, 0])),
            Sentence(event.text, [], "own", complete=False, focus=event.start),
        )
        # Each value is an event of its own, so that two labellers of one event are both heard.
        gold = {item.dimension: Gold(item.labels, item.amount or 0.0)}
        sentence.events.append(KnownEvent(heads[item.event], event.end, gold))
    return [*sentences.values()]


def replay_sentences(count: int, unseen: Iterable[LabelledEvent], seed: int) -> list[Sentence]:
    """Up to so many of the tagger's training sentences, but none of `unseen` or our own tests."""
    if not count:
        return []
    items = [*unseen, *read_labelled_events("behaviour"), *read_labelled_events("everyday")]
    kept_out = Exclusions((), (e.text for item in items for e in (item.event, item.than) if e))
    known = [sentence for sentence in labelled_sentences("train") if sentence.text not in kept_out]
    return [known[index] for index in np.random.default_rng(seed).permutation(len(known))[:count]]


def _heads(events: Iterable[Event], tagger: Tagger, hardware: Hardware) -> dict[Event, int]:
    """Where the word starts that the tagger reads: of "*was sleeping*", the second."""
    starts = {event: event.start for event in events}
    windows = {event: tagger.window(event) for event in starts if not event.word.isalnum()}
    asked = [(window, [(event.start, event.end)]) for event, window in windows.items()]
    for (event, window), (found,) in zip(windows.items(), tagger.tag(asked, hardware), strict=True):
        starts[event] = int(window.spans[found.position - 1, 0])
    return starts
