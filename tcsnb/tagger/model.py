"""The tagger: it reads a sentence once, finds its events, and gives each its six distributions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from tcsnb.data.labelled_events import LabelledEvent
from tcsnb.data.marked_events import Event
from tcsnb.errors import UserError
from tcsnb.mining.stated import StatedTime
from tcsnb.models.hardware import Hardware
from tcsnb.models.inference import batches, predicting
from tcsnb.models.predictor import Predictor, Query
from tcsnb.store.model_names import TAGGER
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tagger.decoding import as_distributions
from tcsnb.tagger.inputs import Encoded, Span
from tcsnb.tagger.network import Network
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution

Distributions = dict[str, Distribution]


class Tagged(NamedTuple):
    start: int
    end: int
    position: int  # of the piece that was read
    root: float  # the logit that it is the sentence's main verb
    distributions: Distributions


@dataclass
class Tagger(Predictor):
    network: Network

    @classmethod
    def load(cls, name: str | Path) -> "Tagger":
        return cls(Network.load(name))

    @property
    def encoder(self) -> Any:
        return self.network.encoder

    def encode(self, text: str) -> Encoded:
        """With a full stop if it ends in a word, so that one makes no difference."""
        return Encoded.of(Event(text, 0, 0).closed.text, self.network.tokenizer)

    def find(self, sentences: Sequence[str], hardware: Hardware) -> list[list[Tagged]]:
        """Each sentence's events, in order."""
        parts = [(n, part) for n, s in enumerate(sentences) for part in self.encode(s).parts()]
        found: list[list[Tagged]] = [[] for _ in sentences]
        tagged = self.tag([(part, None) for _, part in parts], hardware)
        for (number, _), events in zip(parts, tagged, strict=True):
            found[number] += events
        return found

    def main_events(self, sentences: Sequence[str], hardware: Hardware) -> dict[str, Span]:
        """By sentence, of those that have an event, the one most like a main verb."""
        found = zip(sentences, self.find(sentences, hardware), strict=True)
        main = {text: max(events, key=lambda each: each.root) for text, events in found if events}
        return {text: (event.start, event.end) for text, event in main.items()}

    def precast(self, hardware: Hardware) -> None:
        hardware.precast(self.encoder)

    def distributions(
        self, queries: Sequence[Query], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Distribution]:
        """Events of one sentence share its pass."""
        if lacking := [name for _, name in queries if name not in MAIN_DIMENSIONS]:
            raise UserError(f"A tagger has no {lacking[0].replace('_', ' ')}. Ask `shipped`.")
        asked: dict[tuple[str, int], tuple[Encoded, list[Span]]] = {}
        places = {}
        for event in dict.fromkeys(event for event, _ in queries):
            window = self.window(event)
            key = window.text, int(window.spans[0, 0])
            spans = asked.setdefault(key, (window, []))[1]
            places[event] = key, len(spans)
            spans.append((event.start, event.end))
        tagged = dict(zip(asked, self.tag([*asked.values()], hardware, progress), strict=True))
        found = {event: tagged[key][at].distributions for event, (key, at) in places.items()}
        return [found[event][name] for event, name in queries]

    def window(self, event: Event) -> Encoded:
        window = self.encode(event.text).around(event.start)
        if not window.positions(event.start, event.end):
            raise UserError(f"The model cannot read the event {event.word[:40]!r}.")
        return window

    def tag(
        self,
        asked: Sequence[tuple[Encoded, list[Span] | None]],
        hardware: Hardware,
        progress: Progress = no_progress,
    ) -> list[list[Tagged]]:
        """The events at the spans of each input or, without any, those that the model finds."""
        tagged: dict[int, list[Tagged]] = {}
        with predicting(self.network, hardware):
            for indices, batch in batches([encoded.tokens for encoded, _ in asked], hardware):
                states, _ = self.network(batch)
                lengths = [len(asked[index][0].ids) for index in indices]
                with torch.autocast(hardware.device.type, enabled=False):
                    for index, own in zip(indices, states.split(lengths), strict=True):
                        tagged[index] = self._read(own, *asked[index])
                progress("predicting", len(tagged), len(asked))
        return [tagged[index] for index in range(len(asked))]

    def _read(self, states: Tensor, encoded: Encoded, spans: list[Span] | None) -> list[Tagged]:
        heads = self.network.heads
        is_event, is_root = heads.detect(states).cpu().numpy().T
        if spans is None:
            spans = [span for position, span in encoded.words.items() if is_event[position] > 0]
        if not spans:
            return []
        # Of several marked words, as in "*was sleeping*", the head is the one most like an event.
        positions = [
            max(at, key=lambda n: is_event[n] if n in encoded.words else -np.inf)
            for at in (encoded.positions(*span) for span in spans)
        ]
        logits = heads.times(states[positions], states.mean(0).expand(len(positions), -1))
        values, none = (each.cpu().numpy() for each in logits)
        stated = self._own_times(states, encoded, positions)
        found = map(partial(as_distributions, text=encoded.text), values, none, stated)
        return [
            Tagged(*span, position, is_root[position], distributions)
            for span, position, distributions in zip(spans, positions, found, strict=True)
        ]

    def _own_times(
        self, states: Tensor, encoded: Encoded, positions: list[int]
    ) -> list[dict[str, StatedTime]]:
        """For each event, by dimension, the likeliest of the stated times that are its own."""
        if not encoded.stated:
            return [{} for _ in positions]
        links = [link for position in positions for link in encoded.links(position)]
        scores = self.network.heads.belongs(states, torch.tensor(links, device=states.device))
        return [
            {encoded.stated[n].dimension: encoded.stated[n] for n in row.argsort() if row[n] > 0}
            for row in scores.view(len(positions), -1).cpu().numpy()
        ]


def mark_events(items: Sequence[LabelledEvent], hardware: Hardware) -> list[LabelledEvent]:
    """The default tagger gives each unmarked sentence its main event or, failing that, a word."""
    if not (texts := list(dict.fromkeys(item.event.text for item in items if not item.event.word))):
        return [*items]
    tagger = Tagger.load(TAGGER)
    spans = tagger.main_events(texts, hardware)
    rest = {text: tagger.encode(text).around(0) for text in texts if text not in spans}
    words = tagger.tag([(each, [*each.words.values()]) for each in rest.values()], hardware)
    for text, tagged in zip(rest, words, strict=True):
        spans[text] = max(tagged, key=lambda each: each.root)[:2]
    return [
        item
        if item.event.word
        else replace(item, event=Event(item.event.text, *spans[item.event.text]))
        for item in items
    ]
