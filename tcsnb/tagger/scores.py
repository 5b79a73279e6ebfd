"""How good a model's answers are, on each kind of example that the tagger knows."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tcsnb.data.marked_events import Event
from tcsnb.data.timeml import TimeMLDocument
from tcsnb.evaluation.bootstrap import interval_of
from tcsnb.evaluation.event_scores import spearman
from tcsnb.models.hardware import Hardware
from tcsnb.tagger.examples import Gold, KnownEvent, Sentence, unwrapped
from tcsnb.tagger.inputs import OUTPUTS
from tcsnb.tagger.model import Tagger
from tcsnb.tagger.whole_text import tag_text
from tcsnb.temporal.distributions import Distribution

Predict = Callable[[Sequence[Event]], Sequence[dict[str, Distribution]]]

RANGE_MASS = 0.8
_TYPICAL_TIMES = OUTPUTS[2:]


class Score(NamedTuple):
    value: float
    interval: list[float]  # 95%, by a bootstrap over what was counted
    size: int


def score_udstime(sentences: Iterable[Sentence], predict: Predict) -> Score:
    """Spearman's correlation between the verbs' expected unit and the crowd's mean label."""
    verbs = [(s, e) for s in sentences for e in s.events if e.is_event]
    return rank_correlation(
        (np.mean(known.ratings), found["duration"].mean_rank)
        for _, known, found in _predicted(verbs, predict)
    )


def score_labelled(sentences: Iterable[Sentence], predict: Predict) -> dict[str, Score]:
    """An answer is acceptable if the labeller listed it, so giving none can be wrong too."""
    events = _predicted([(s, e) for s in sentences for e in s.events], predict)

    def cells(dimensions: Sequence[str], *sources: str) -> list[tuple[Gold, Distribution]]:
        return [
            (known.gold[name], found[name])
            for sentence, known, found in events
            for name in dimensions
            if not sources or sentence.source in sources
        ]

    def acceptable(pairs: list[tuple[Gold, Distribution]]) -> Score:
        return share(found.answer() in gold.labels for gold, found in pairs if gold.labels)

    def ranked(pairs: list[tuple[Gold, Distribution]]) -> Score:
        return rank_correlation((g.seconds, found.mean_rank) for g, found in pairs if g.seconds)

    def covered(pairs: list[tuple[Gold, Distribution]]) -> Score:
        return share(
            g.labels[0] in found.likely_labels(RANGE_MASS) for g, found in pairs if g.labels
        )

    everyday = "daily_life", "times"
    return {
        "duration": acceptable(cells(["duration"], *everyday)),
        "frequency": acceptable(cells(["frequency"], *everyday)),
        "typical_time": acceptable(cells(_TYPICAL_TIMES, *everyday)),
        "none": share(
            found.answer() is None for g, found in cells(OUTPUTS, *everyday) if not g.labels
        ),
        "steps": ranked(cells(["duration"], "steps")),
        "habits": ranked(cells(["frequency"], "habits")),
        "all_durations": ranked(cells(["duration"])),
        "all_frequencies": ranked(cells(["frequency"])),
        "duration_range": covered(cells(["duration"])),
        "frequency_range": covered(cells(["frequency"])),
    }


def score_detection(
    documents: Iterable[TimeMLDocument], tagger: Tagger, hardware: Hardware
) -> dict[str, Score]:
    """A word is rightly found if it starts where an event does. Intervals are over documents."""
    counts = []
    for document in documents:
        gold = {start for start, _ in document.events.values()}
        parts = tag_text(tagger, unwrapped(document.text), hardware)
        found = {offset + event.start for part in parts for event, offset, _ in part}
        counts.append((len(gold & found), len(found), len(gold)))

    def ratio(*weights: float) -> Score:
        """Of the right words, to a mean of those found and the gold ones."""
        return _score(counts, lambda rows: rows[:, 0].sum() / max((rows[:, 1:] @ weights).sum(), 1))

    return {"precision": ratio(1, 0), "recall": ratio(0, 1), "f1": ratio(0.5, 0.5)}


def share(outcomes: Iterable[bool]) -> Score:
    return _score([*outcomes], np.mean)


def rank_correlation(pairs: Iterable[tuple[float, float]]) -> Score:
    return _score([*pairs], spearman)


def as_metrics(scores: dict[str, dict[str, Score]]) -> dict[str, dict]:
    """A run's metrics, `GROUP.NAME`, with their intervals and counts under the same names."""
    named = {f"{g}.{name}": s for g, each in scores.items() for name, s in each.items() if s.size}
    return {
        **{g: {name: s.value for name, s in each.items() if s.size} for g, each in scores.items()},
        "intervals": {name: score.interval for name, score in named.items()},
        "counts": {name: score.size for name, score in named.items()},
    }


def _score(rows: Sequence, statistic: Callable[[np.ndarray], float]) -> Score:
    if not rows:
        return Score(np.nan, [np.nan, np.nan], 0)
    table = np.array(rows, dtype=float)
    return Score(float(statistic(table)), interval_of(statistic, table), len(table))


def _predicted(
    events: list[tuple[Sentence, KnownEvent]], predict: Predict
) -> list[tuple[Sentence, KnownEvent, dict[str, Distribution]]]:
    found = predict([sentence.event(known) for sentence, known in events])
    return [(*event, each) for event, each in zip(events, found, strict=True)]
