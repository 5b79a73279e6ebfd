"""Two systems compared on the same test set, by a paired bootstrap.

Every measure here is a ratio of two sums, to which each group of rows (a question, a sentence or a
document) adds its part. The groups are what is resampled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tcsnb.data.mctaco import Candidate, group_by_question
from tcsnb.evaluation.bootstrap import percentile_interval, resample_ratios
from tcsnb.evaluation.em_f1 import log_losses, score_question
from tcsnb.evaluation.members import as_candidates
from tcsnb.store.digest import digest_of

_NAMES_A_ROW = ("sentence", "question", "answer", "group", "gold")


@dataclass(frozen=True)
class GroupScores:
    test_set: str  # a digest of the rows that were answered
    ratios: dict[str, np.ndarray]  # by metric, [2, groups]: the numerator's and the denominator's


def group_scores(
    records: Sequence[dict[str, Any]], probabilities: np.ndarray | None = None
) -> GroupScores:
    """From the lines of predictions.jsonl. The `probabilities` of yes give the log-loss too."""
    test_set = digest_of([[record.get(key) for key in _NAMES_A_ROW] for record in records])
    gold, predicted = (np.array([each[key] for each in records]) for key in ("gold", "predicted"))
    if "answer" in records[0] and {*gold, *predicted} <= {"yes", "no"}:
        rows = as_candidates(records)
        ratios = _by_question(rows, gold == "yes", predicted == "yes")
        if probabilities is not None:
            losses = log_losses(np.where(gold == "yes", probabilities, 1 - probabilities))
            by_question = [(losses[at].sum(), len(at)) for at in group_by_question(rows)]
            ratios["log_loss"] = np.array(by_question).T
        return GroupScores(test_set, ratios)
    groups = [str(record.get("group", number)) for number, record in enumerate(records)]
    return GroupScores(
        test_set, _by_group(np.unique(groups, return_inverse=True)[1], gold, predicted)
    )


def comparable(*runs: GroupScores) -> bool:
    return len({each.test_set for each in runs}) == 1


def paired_interval(
    seeds: Sequence[GroupScores], baseline: Sequence[GroupScores], metric: str
) -> list[float] | None:
    """Of the difference between the two means over seeds. None if a side lacks the metric."""
    if not comparable(*seeds, *baseline):
        raise ValueError("the runs answered different rows")
    if not all(metric in each.ratios for each in [*seeds, *baseline]):
        return None
    ours, theirs = (
        resample_ratios(np.array([run.ratios[metric] for run in side])).mean(axis=0)
        for side in (seeds, baseline)
    )
    ends = percentile_interval(ours - theirs)
    return [end if abs(end) > 1e-12 else 0.0 for end in ends]  # rounding must not move a zero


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

    ratios = {"accuracy": np.array([count(gold == said), np.bincount(groups)])}
    for label in set(gold):
        hits = count((gold == label) & (said == label))
        both = count(gold == label) + count(said == label)
        ratios[f"by_class.{label}.f1"] = np.array([2 * hits, both])
    return ratios
