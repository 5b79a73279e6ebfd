"""The tagger's loss: the sum of what each kind of example knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tcsnb.models.batch import PackedBatch, pack
from tcsnb.tagger.examples import KnownEvent, Sentence
from tcsnb.tagger.inputs import OUTPUTS, Encoded, Link
from tcsnb.tagger.network import SEASONS, SIZES, Network
from tcsnb.tagger.targets import is_stated, label_target, rating_target
from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.training.objective import Objective


@dataclass(frozen=True)
class LossWeights:
    """Against a labelled event's own values, which weigh 1 in each dimension."""

    crowd: float = 1.0
    teacher: float = 0.5
    none: float = 0.5
    detection: float = 0.5
    links: float = 1.0


class Batch(NamedTuple):
    packed: PackedBatch
    words: Tensor  # (words, 3): a row of the batch, and the two truths of `Heads.detect`, or -1
    events: Tensor  # (events, 2): its row, and its sentence
    values: Tensor  # (events, labels of all OUTPUTS): weighted, and 0 where nothing is known
    seasons: Tensor  # (events, 4), likewise
    crowd: Tensor  # (events, units), likewise
    none: Tensor  # (events, OUTPUTS less duration): 1, 0, or -1 where it is not known
    links: Tensor  # (links, 5): a Link in rows of the batch, and 1 if it holds
    share: Tensor  # a sentence's, of the whole batch


class TaggerObjective(Objective):
    def __init__(
        self, network: Network, sentences: Sequence[Sentence], weights: LossWeights
    ) -> None:
        super().__init__()
        self.network, self.size = network, len(sentences)
        self._sentences, self._weights = sentences, weights
        # The crowd is less sure than our labels, and leans to the middle. These take that up.
        self.crowd_scale = nn.Parameter(torch.tensor(0.5))
        self.crowd_bias = nn.Parameter(torch.zeros(SIZES[0]))

    def collate(self, part: Sequence[int], whole: Sequence[int]) -> Batch:
        inputs, words, events, known, links, offset = [], [], [], [], [], 0
        for number, sentence in enumerate(self._sentences[index] for index in part):
            encoded = Encoded.of(sentence.text, self.network.tokenizer).around(sentence.focus)
            placed = [
                (at[0], e) for e in sentence.events if (at := encoded.positions(e.start, e.end))
            ]
            starts = {position for position, event in placed if event.is_event}
            for position, (start, _) in encoded.words.items():
                is_event = 1 if position in starts else 0 if sentence.complete else -1
                is_root = -1 if sentence.root is None else start == sentence.root
                words.append((offset + position, is_event, is_root))
            for position, event in placed:
                events.append((offset + position, number))
                known.append(event)
                for link, time in zip(encoded.links(position), encoded.stated, strict=True):
                    if time.dimension in event.gold:
                        holds = is_stated(time, event.gold[time.dimension])
                        links.append((*link.shifted(offset), holds))
            inputs.append(encoded.tokens)
            offset += len(encoded.ids)
        return Batch(
            pack(inputs),
            _rows(words, 3).long(),
            _rows(events, 2).long(),
            _rows([self._values(event) for event in known], sum(SIZES)),
            _rows([self._target(event, "season") for event in known], SEASONS.shape[1]),
            self._weights.crowd * _rows([rating_target(e.ratings) for e in known], SIZES[0]),
            _rows([_none(event) for event in known], len(OUTPUTS) - 1),
            _rows(links, len(Link._fields) + 1).long(),
            torch.tensor(1 / len(whole)),
        )

    def forward(self, batch: Batch) -> Tensor:
        heads, weights = self.network.heads, self._weights
        states, means = self.network(batch.packed)
        with torch.autocast(states.device.type, enabled=False):
            logits = heads.times(states[batch.events[:, 0]], means[batch.events[:, 1]])
            log_values = torch.cat([logits.of(name).log_softmax(-1) for name in OUTPUTS], -1)
            seasons = logits.of("month").softmax(-1) @ SEASONS.to(states.device)
            crowd = self.crowd_scale * logits.of("duration") + self.crowd_bias
            detected = heads.detect(states[batch.words[:, 0]])
            belongs = heads.belongs(states, batch.links[:, :-1])
            return batch.share * (
                -(batch.values * log_values).sum()
                - (batch.seasons * seasons.clamp(min=1e-9).log()).sum()
                - (batch.crowd * crowd.log_softmax(-1)).sum()
                + weights.none * _binary(logits.none, batch.none)
                + weights.detection * _binary(detected, batch.words[:, 1:])
                + weights.links * _binary(belongs, batch.links[:, -1])
            )

    def _values(self, event: KnownEvent) -> np.ndarray:
        return np.concatenate([self._target(event, name) for name in OUTPUTS])

    def _target(self, event: KnownEvent, name: str) -> np.ndarray:
        """The label where there is one. Where there is none, the teacher's best guess."""
        if name in event.gold and event.gold[name].labels:
            return label_target(name, event.gold[name])
        nothing = np.zeros(len(DIMENSIONS[name].labels))
        return self._weights.teacher * event.teacher.get(name, nothing)


def _none(event: KnownEvent) -> list[int]:
    said = {name: int(not gold.labels) for name, gold in event.gold.items()}
    said.setdefault("month", said.get("season", -1))  # the two share an output
    return [said.get(name, -1) for name in OUTPUTS[1:]]


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    """The summed cross-entropy, wherever the truth is not -1."""
    return functional.binary_cross_entropy_with_logits(
        logits, truth.clamp(min=0).float(), (truth >= 0).float(), reduction="sum"
    )


def _rows(rows: Sequence, width: int) -> Tensor:
    return torch.from_numpy(np.array(rows, dtype=np.float32).reshape(-1, width))
