"""Which words a prediction rests on, and a check that they really matter."""

import re
from typing import NamedTuple

import numpy as np
import torch
from captum.attr import LayerIntegratedGradients

from tcsnb.data.marked_events import Event
from tcsnb.explain.attribution_targets import AttributionTarget, event_target
from tcsnb.models.hardware import Hardware
from tcsnb.tacolm.model import TemporalModel
from tcsnb.tagger.model import Tagger

_BATCH_TOKENS = 1024
_DELETED_SHARE, _RANDOM_DRAWS = 0.2, 3


class Deletion(NamedTuple):
    """How far the likeliest label's probability falls without a fifth of the words."""

    salient: float
    random: float


def saliency(target: AttributionTarget, hardware: Hardware, steps: int = 16) -> np.ndarray:
    """Each word's integrated gradient, on the way from a sentence of masks to the real one.

    The weights add up to about the difference between the two sentences' scores.
    """
    ids = torch.tensor([target.tokens.ids], device=hardware.device)
    masked = ids.masked_fill(torch.tensor(target.owners >= 0, device=hardware.device), target.mask)
    method = LayerIntegratedGradients(
        lambda ids: target.score(target.inputs(ids)), target.model.get_input_embeddings()
    )
    batch = max(1, _BATCH_TOKENS // len(target.owners))
    with hardware.autocast():
        weights = method.attribute(ids, masked, n_steps=steps, internal_batch_size=batch)
    return target.by_word(weights.sum(-1)[0])


def deletion_test(
    system: Tagger | TemporalModel, event: Event, dimension: str, hardware: Hardware, seed: int
) -> Deletion:
    """Take the most salient words out of the text, or as many at random. The event's word stays."""
    target = event_target(system, event, dimension, hardware)
    weights = saliency(target, hardware)
    places = [
        place
        for place, (start, end) in enumerate(target.spans)
        if re.match(r"\w", target.words[place]) and (end <= event.start or start >= event.end)
    ]
    count, random = max(1, round(_DELETED_SHARE * len(places))), np.random.default_rng(seed)
    orders = [sorted(places, key=lambda place: -weights[place])]
    orders += [random.permutation(places).tolist() for _ in range(_RANDOM_DRAWS)]
    cut = [_without(event, [target.spans[place] for place in order[:count]]) for order in orders]
    predicted = system.predict([event, *cut], hardware, [dimension])
    whole, *rest = (each[dimension].probabilities for each in predicted)
    salient, *at_random = (float((whole - after)[whole.argmax()]) for after in rest)
    return Deletion(salient, float(np.mean(at_random)))


def _without(event: Event, spans: list[tuple[int, int]]) -> Event:
    text = event.text
    for start, end in spans:  # spaces keep the event in its place, and make no token
        text = text[:start] + " " * (end - start) + text[end:]
    return event._replace(text=text)
