"""Anyone's predictions scored on MC-TACO's measures, alone or against a baseline's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tcsnb.data.mctaco import read_candidates
from tcsnb.data.sources import sample_caveats
from tcsnb.errors import UserError
from tcsnb.evaluation.em_f1 import Score, score_predictions
from tcsnb.evaluation.matching import match_predictions
from tcsnb.evaluation.paired import paired_interval
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.tasks.sets import shared_caveats


@dataclass(frozen=True)
class PairedScore(Score):
    # `runs`, and for `em` and `f1` the `baseline`'s mean, the `difference` and its `interval`
    against: dict[str, Any]


def score_files(gold: str | Path, predictions: str | Path, baseline: Sequence[str] = ()) -> Score:
    """`baseline` has a file or a run for each seed. A row that any was trained on is left out."""
    candidates = read_candidates(gold)
    matched = [match_predictions(candidates, source) for source in (predictions, *baseline)]
    common = set(candidates).intersection(*(rows for rows, _ in matched))
    rows = [row for row in candidates if row in common]
    if not rows:
        raise UserError("Each gold row is a training row of one of the two sides.")
    ours, *theirs = (
        [said for row, said in zip(*each, strict=True) if row in common] for each in matched
    )
    caveats = sample_caveats(gold) + shared_caveats(len(candidates) - len(rows), len(candidates))
    score = score_predictions(rows, ours, caveats)
    if not baseline:
        return score
    mine, *seeds = (TaskPredictions.of_candidates(rows, each) for each in (ours, *theirs))
    sides = [mine.by_group()], [seed.by_group() for seed in seeds]
    against: dict[str, Any] = {"runs": len(seeds)}
    for metric in ("em", "f1"):
        mean = float(np.mean([seed.metrics[metric] for seed in seeds]))
        against[metric] = {
            "baseline": mean,
            "difference": getattr(score, metric) - mean,
            "interval": paired_interval(*sides, metric),
        }
    return PairedScore(**vars(score), against=against)
