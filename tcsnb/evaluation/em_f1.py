"""MC-TACO's two measures. Both are taken per question, and then averaged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcsnb.data.mctaco import Candidate, group_by_question
from tcsnb.evaluation.bootstrap import mean_interval

_LEAST_PROBABILITY = 1e-7  # float32 can round a probability to 0, whose log-loss is infinite


@dataclass(frozen=True)
class Score:
    """Fractions from 0 to 1. Each category maps to its own `em`, `f1` and `questions`."""

    em: float
    f1: float
    questions: int
    by_category: dict[str, dict[str, float]]
    intervals: dict[str, list[float]]  # 95%, by a bootstrap over questions
    caveats: list[str]  # what must be said wherever the score is shown


def score_question(gold: Sequence[bool | None], predicted: Sequence[bool]) -> tuple[bool, float]:
    """Whether every candidate is right, and the F1 of the "yes" candidates."""
    pairs = [(bool(g), bool(p)) for g, p in zip(gold, predicted, strict=True)]
    hits = sum(g and p for g, p in pairs)
    mistakes = sum(g != p for g, p in pairs)
    # With no "yes" on either side, precision and recall both count as 1.
    return mistakes == 0, 2 * hits / (2 * hits + mistakes) if mistakes else 1.0


def log_losses(gold_probabilities: np.ndarray) -> np.ndarray:
    return -np.log(gold_probabilities.clip(_LEAST_PROBABILITY))


def score_predictions(
    gold: Sequence[Candidate], predicted: Sequence[bool], caveats: Sequence[str] = ()
) -> Score:
    if len(gold) != len(predicted):
        raise ValueError(f"{len(predicted)} predictions for {len(gold)} candidates")
    questions = group_by_question(gold)
    em, f1 = np.array(
        [
            score_question([gold[row].label for row in rows], [predicted[row] for row in rows])
            for rows in questions
        ]
    ).T
    categories = np.array([gold[rows[0]].category for rows in questions])
    by_category = {}
    for category in sorted(set(categories.tolist()) - {""}):
        chosen = categories == category
        by_category[category] = {
            "em": float(em[chosen].mean()),
            "f1": float(f1[chosen].mean()),
            "questions": int(chosen.sum()),
        }
    intervals = {"em": mean_interval(em), "f1": mean_interval(f1)}
    return Score(
        float(em.mean()), float(f1.mean()), len(questions), by_category, intervals, list(caveats)
    )
