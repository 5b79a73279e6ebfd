"""Guesses at typical times for events that have none, taken from a TacoLM.

A labeller says "none" and stops. Asked all the same, a model should still put "the court heard" on
a weekday, and TacoLM has learnt such leanings from what newspapers print.
"""

from collections.abc import Sequence

import numpy as np

from tcsnb.models.hardware import Hardware
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tacolm.model import TemporalModel
from tcsnb.tagger.examples import Sentence
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.temporal.distances import distance_matrix
from tcsnb.temporal.distributions import Distribution

_TYPICAL_TIMES = MAIN_DIMENSIONS[2:]
_LONGEST = 200  # characters; the teacher reads a sentence again for each event
_SHARPNESS = 3


def add_teacher(
    sentences: Sequence[Sentence],
    teacher: TemporalModel,
    count: int,
    seed: int,
    hardware: Hardware,
    progress: Progress = no_progress,
) -> None:
    """Give `count` events, drawn at random, the teacher's typical times."""
    found = [(s, e) for s in sentences for e in s.events if e.is_event and len(s.text) <= _LONGEST]
    chosen = [found[n] for n in np.random.default_rng(seed).permutation(len(found))[:count]]
    asked = [sentence.event(known) for sentence, known in chosen]
    predicted = teacher.predict(asked, hardware, _TYPICAL_TIMES, progress) if asked else []
    for (_, known), distributions in zip(chosen, predicted, strict=True):
        known.teacher = {name: _as_target(each) for name, each in distributions.items()}
        if "month" in known.gold and known.gold["month"].labels:
            del known.teacher["season"]  # it would pull against the labelled month


def _as_target(distribution: Distribution) -> np.ndarray:
    """Smoothed, so that its peak is a safe guess, and sharpened, as TacoLM's rings are faint."""
    steps = distance_matrix(DIMENSIONS[distribution.dimension])
    nearness = np.maximum(0, 1 - steps / (len(steps) / 3))
    weights = (distribution.probabilities @ nearness) ** _SHARPNESS
    return weights / weights.sum()
