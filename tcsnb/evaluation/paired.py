"""The paired bootstrap: two systems scored on the same redrawn test sets.

Every measure here is one sum over another, and each question (or sentence, or document) adds its
part to both. A redrawn test set is then only a count of how often each is drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tcsnb.data.mctaco import Candidate, group_by_question
from tcsnb.evaluation.bootstrap import RESAMPLES, central_interval
from tcsnb.evaluation.em_f1 import log_losses, score_question
from tcsnb.evaluation.members import as_candidates
from tcsnb.store.digest import digest_of

_NAMES_A_ROW = ("sentence", "question", "answer", "group", "gold")


@dataclass(frozen=True)
class Tally:
    test_set: str  # a digest of the rows that were answered
    parts: dict[str, np.ndarray]  # by metric, [2, groups]: the numerator's and the denominator's


def tally(records: Sequence[dict[str, Any]], probabilities: np.ndarray | None = None) -> Tally:
    """From the lines of predictions.jsonl. The `probabilities` of yes give the log-loss too."""
    test_set = digest_of([[record.get(key) for key in _NAMES_A_ROW] for record in records])
    gold, predicted = (np.array([each[key] for each in records]) for key in ("gold", "predicted"))
    if "answer" in records[0] and {*gold, *predicted} <= {"yes", "no"}:
        rows = as_candidates(records)
        parts = _by_question(rows, gold == "yes", predicted == "yes")
        if probabilities is not None:
            losses = log_losses(np.where(gold == "yes", probabilities, 1 - probabilities))
            by_question = [(losses[at].sum(), len(at)) for at in group_by_question(rows)]
            parts["log_loss"] = np.array(by_question).T
        return Tally(test_set, parts)
    groups = [str(record.get("group", number)) for number, record in enumerate(records)]
    return Tally(test_set, _by_group(np.unique(groups, return_inverse=True)[1], gold, predicted))


def comparable(*tallies: Tally) -> bool:
    return len({each.test_set for each in tallies}) == 1


def paired_interval(
    seeds: Sequence[Tally], baseline: Sequence[Tally], metric: str
) -> list[float] | None:
    """95% of the differences between the two means over seeds. None if a side lacks the metric."""
    if not comparable(*seeds, *baseline):
        raise ValueError("the runs answered different rows")
    if not all(metric in each.parts for each in [*seeds, *baseline]):
        return None
    differences = _redrawn(seeds, metric) - _redrawn(baseline, metric)
    ends = central_interval(differences[~np.isnan(differences)])
    return [end if abs(end) > 1e-12 else 0.0 for end in ends]  # rounding must not move a zero


def _redrawn(seeds: Sequence[Tally], metric: str) -> np.ndarray:
    parts = np.array([each.parts[metric] for each in seeds])  # [seeds, 2, groups]
    sums = parts @ _draws(parts.shape[-1], RESAMPLES)
    with np.errstate(invalid="ignore"):  # a small category may not be drawn at all
        return (sums[:, 0] / sums[:, 1]).mean(axis=0)


@lru_cache(maxsize=1)
def _draws(groups: int, resamples: int) -> np.ndarray:
    """[groups, resamples]: how often each group is drawn."""
    counts = np.random.default_rng(0).multinomial(groups, np.ones(groups) / groups, resamples)
    return counts.T.astype(float)


def _by_question(
    rows: list[Candidate], gold: np.ndarray, said: np.ndarray
) -> dict[str, np.ndarray]:
    questions = group_by_question(rows)
    em, f1 = np.array([score_question([*gold[at]], [*said[at]]) for at in questions]).T
    categories = np.array([rows[at[0]].category for at in questions])
    counted = {"": np.ones(len(questions))}
    counted |= {f"by_category.{name}.": categories == name for name in set(categories)}
    return {
        prefix + measure: np.array([scores * counts, counts])
        for prefix, counts in counted.items()
        for measure, scores in (("em", em), ("f1", f1))
    }


def _by_group(groups: np.ndarray, gold: np.ndarray, said: np.ndarray) -> dict[str, np.ndarray]:
    def count(rows: np.ndarray) -> np.ndarray:
        return np.bincount(groups, weights=rows)

    parts = {"accuracy": np.array([count(gold == said), np.bincount(groups)])}
    for label in set(gold):
        hits = count((gold == label) & (said == label))
        both = count(gold == label) + count(said == label)
        parts[f"by_class.{label}.f1"] = np.array([2 * hits, both])
    return parts
