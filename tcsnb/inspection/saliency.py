"""Which words a prediction rests on, and a check that they really matter."""

import re
from typing import NamedTuple

import numpy as np
import torch
from captum.attr import LayerIntegratedGradients

from tcsnb.data.events import Event
from tcsnb.inspection.probes import Probe, probe_event
from tcsnb.models.hardware import Hardware
from tcsnb.models.tacolm import TemporalModel
from tcsnb.tagger.model import Tagger

_BATCH_TOKENS = 1024
_DELETED_SHARE, _RANDOM_DRAWS = 0.2, 3


class Deletion(NamedTuple):
    """How far the likeliest label's probability falls without a fifth of the words."""

    salient: float
    random: float


def saliency(probe: Probe, hardware: Hardware, steps: int = 16) -> np.ndarray:
    """Each word's integrated gradient, on the way from a sentence of masks to the real one.

    The weights add up to about the difference between the two sentences' scores.
    """
    ids = torch.tensor([probe.tokens.ids], device=hardware.device)
    masked = ids.masked_fill(torch.tensor(probe.owners >= 0, device=hardware.device), probe.mask)
    method = LayerIntegratedGradients(
        lambda ids: probe.score(probe.inputs(ids)), probe.model.get_input_embeddings()
    )
    batch = max(1, _BATCH_TOKENS // len(probe.owners))
    with hardware.autocast():
        weights = method.attribute(ids, masked, n_steps=steps, internal_batch_size=batch)
    return probe.by_word(weights.sum(-1)[0])


def deletion_test(
    system: Tagger | TemporalModel, event: Event, dimension: str, hardware: Hardware, seed: int
) -> Deletion:
    """Take the most salient words out of the text, or as many at random. The event's word stays."""
    probe = probe_event(system, event, dimension, hardware)
    weights = saliency(probe, hardware)
    places = [
        place
        for place, (start, end) in enumerate(probe.spans)
        if re.match(r"\w", probe.words[place]) and (end <= event.start or start >= event.end)
    ]
    count, random = max(1, round(_DELETED_SHARE * len(places))), np.random.default_rng(seed)
    orders = [sorted(places, key=lambda place: -weights[place])]
    orders += [random.permutation(places).tolist() for _ in range(_RANDOM_DRAWS)]
    cut = [_without(event, [probe.spans[place] for place in order[:count]]) for order in orders]
    predicted = system.predict([event, *cut], hardware, [dimension])
    whole, *rest = (each[dimension].probabilities for each in predicted)
    salient, *chances = (float((whole - after)[whole.argmax()]) for after in rest)
    return Deletion(salient, float(np.mean(chances)))


def _without(event: Event, spans: list[tuple[int, int]]) -> Event:
    text = event.text
    for start, end in spans:  # spaces keep the event in its place, and make no token
        text = text[:start] + " " * (end - start) + text[end:]
    return event._replace(text=text)
