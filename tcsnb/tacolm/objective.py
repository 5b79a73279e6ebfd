"""TacoLM's objective (sections 3.4 to 3.6 of the paper), and the naive baseline's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcsnb.data.marked_events import Event
from tcsnb.data.tuples import TemporalTuple
from tcsnb.errors import UserError
from tcsnb.models.batch import Tokens, window
from tcsnb.tacolm.dataset import TupleDataset
from tcsnb.tacolm.inputs import MAX_LENGTH
from tcsnb.tacolm.model import TemporalModel
from tcsnb.tacolm.smoothing import TargetRule, soft_targets
from tcsnb.tacolm.splits import label_weights
from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.training.masked_lm import Masked, MaskedLMObjective, Target

FIRST_WORD = 1000  # in BERT's vocabulary, the ids below are special or unused


@dataclass(frozen=True)
class Masking:
    """Each example hides its value, or its dimension, or else some of its event's words."""

    value_share: float = 0.6
    dimension_share: float = 0.1
    event_rate: float = 0.15  # 0.6 is the paper's AM
    neighbours: bool = False  # MS
    targets: TargetRule = "release"  # "hard" drops SL
    weighted: bool = True  # ADJ
    max_length: int = MAX_LENGTH

    def __post_init__(self) -> None:
        if self.value_share + self.dimension_share > 1 + 1e-9:
            raise UserError("value_share and dimension_share add up to more than 1.")
        if not 16 <= self.max_length <= MAX_LENGTH:
            raise UserError(f"max_length must be from 16 to {MAX_LENGTH}, not {self.max_length}.")


class TacoObjective(MaskedLMObjective):
    def __init__(
        self, system: TemporalModel, tuples: TupleDataset, masking: Masking, frozen_layers: int = 0
    ) -> None:
        if not len(tuples):
            raise UserError("No tuples are left to train on.")
        super().__init__(system.model, len(tuples), frozen_layers)
        self._vocabulary, self._masking = system.vocabulary, masking
        self._rows = tuples
        self._weights = label_weights(tuples.labels) if masking.weighted else {}
        self._soft = {
            name: soft_targets(each, masking.targets) for name, each in DIMENSIONS.items()
        }
        tokenizer = system.vocabulary.tokenizer
        self._any_word = sorted(
            {*range(FIRST_WORD, tokenizer.vocab_size)} - {*tokenizer.all_special_ids}
        )

    def mask(self, index: int, random: np.random.Generator) -> Masked:
        row, masking, vocabulary = self._rows[index], self._masking, self._vocabulary
        event = Event(row.event, row.verb_start, row.verb_start + len(row.verb))
        neighbours = (row.previous, row.next) if masking.neighbours else None
        sequence = vocabulary.sequence(
            event, row.dimension, row.value, row.phrase, neighbours, masking.max_length
        )
        ids, values = sequence.ids, vocabulary.values[row.dimension]
        mode = random.random()
        if mode < masking.value_share:
            read = [sequence.value]
            soft = self._soft[row.dimension][values.index(ids[sequence.value])]
            targets = [Target(values, soft, is_value=True)]
            ids[sequence.value] = corrupt(ids[sequence.value], vocabulary.mask, values, random)
        elif mode < masking.value_share + masking.dimension_share:
            read, targets = [sequence.dimension], [Target([ids[sequence.dimension]])]
            ids[sequence.dimension] = vocabulary.mask
            ids[sequence.value] = corrupt(ids[sequence.value], vocabulary.mask, values, random)
        else:
            words = [position for position in sequence.event if ids[position] != vocabulary.verb]
            read = choose_some(words or sequence.event, masking.event_rate, random)
            targets = self._hide_words(ids, read, random)
            for position in sequence.neighbours:  # they would give the event's words away
                ids[position] = vocabulary.mask
        weight = self._weights.get((row.dimension, row.value), 1.0)
        return Masked(sequence.tokens(read), targets, weight=weight)

    def _hide_words(
        self, ids: list[int], positions: list[int], random: np.random.Generator
    ) -> list[Target]:
        targets = [Target([ids[position]]) for position in positions]
        for position in positions:
            ids[position] = corrupt(ids[position], self._vocabulary.mask, self._any_word, random)
        return targets


class NaiveObjective(TacoObjective):
    """The whole sentence with its time word hidden, and soft targets over ordinary words."""

    def mask(self, index: int, random: np.random.Generator) -> Masked:
        row, vocabulary = self._rows[index], self._vocabulary
        start, end, label = _find_keyword(row)
        cut = len(row.sentence[:start].rstrip())
        word = vocabulary.encode(row.sentence[cut:end])[:1]
        before, after = window(
            vocabulary.encode(row.sentence[:cut]),
            word + vocabulary.encode(row.sentence[end:]),
            self._masking.max_length - 2,
        )
        ids = [vocabulary.cls, *before, *after, vocabulary.sep]
        if label is not None and random.random() < self._masking.value_share:
            read, words = [len(before) + 1], vocabulary.words[row.dimension]
            targets = [Target(words, self._soft[row.dimension][label], is_value=True)]
            ids[read[0]] = corrupt(ids[read[0]], vocabulary.mask, words, random)
        else:
            read = choose_some(range(1, max(2, len(ids) - 1)), self._masking.event_rate, random)
            targets = self._hide_words(ids, read, random)
        return Masked(Tokens(ids, [0] * len(ids), read), targets)


def _find_keyword(row: TemporalTuple) -> tuple[int, int, int | None]:
    """Where the argument names a label of its dimension, and which. "Annually" names none."""
    offset = row.sentence.find(row.argument)
    for index, label in enumerate(DIMENSIONS[row.dimension].labels if offset >= 0 else ()):
        singular = re.sub("ies$", "y", label).removesuffix("s")
        if found := re.search(rf"\b({label}s?|{singular})\b", row.argument, re.IGNORECASE):
            return offset + found.start(), offset + found.end(), index
    return 0, 0, None


def corrupt(token: int, mask: int, others: Sequence[int], random: np.random.Generator) -> int:
    """BERT's rule: 80% the mask, 10% one of `others`, 10% unchanged."""
    draw = random.random()
    if draw < 0.8:
        return mask
    return others[int(random.integers(len(others)))] if draw < 0.9 else token


def choose_some(positions: Sequence[int], rate: float, random: np.random.Generator) -> list[int]:
    """Each position with probability `rate`, and at least one."""
    chosen = [position for position in positions if random.random() < rate]
    return chosen or [positions[int(random.integers(len(positions)))]]
