"""The vector that a model gives an event's word."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor

from tcsnb.data.marked_events import Event
from tcsnb.models.batch import PackedBatch, Tokens, window
from tcsnb.models.encoder import read_states
from tcsnb.models.hardware import Hardware
from tcsnb.models.inference import infer
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tacolm.inputs import MAX_LENGTH
from tcsnb.tacolm.model import TemporalModel


def verb_vectors(
    system: TemporalModel,
    events: Sequence[Event],
    dimension: str,
    hardware: Hardware,
    progress: Progress = no_progress,
) -> np.ndarray:
    """(events, hidden): the last layer at the verb's first piece.

    TacoLM reads its own layout, asked for `dimension` with the value hidden. BERT reads the bare
    sentence.
    """

    def states(model: Any, batch: PackedBatch) -> Tensor:
        return read_states(model.base_model, batch)

    examples = [_read_at_verb(system, event, dimension) for event in events]
    return infer(system.model, states, examples, hardware, progress)


def _read_at_verb(system: TemporalModel, event: Event, dimension: str) -> Tokens:
    vocabulary = system.vocabulary
    if system.layout == "tacolm":
        sequence = vocabulary.sequence(event, dimension)
        return sequence.tokens([sequence.ids.index(vocabulary.verb) + 1])
    before, after = vocabulary.around(event)
    before, after = window(before, after, MAX_LENGTH - 2)
    ids = [vocabulary.cls, *before, *after, vocabulary.sep]
    return Tokens(ids, [0] * len(ids), [len(before) + 1])
