"""Recipes compared on held-out questions, so that the test split has no say in the choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd

from tcsnb.errors import UserError, suggest
from tcsnb.evaluation.paired import Tally, comparable, paired_interval, tally
from tcsnb.store.atomic import read_json
from tcsnb.store.manifest import member_paths
from tcsnb.store.rows import PlanRow, full_label
from tcsnb.store.run import (
    FOLDS,
    HELD_OUT_PREFIX,
    MANIFEST,
    METRICS,
    PREDICTIONS,
    PROBABILITIES,
    read_records,
)

# Each measure's heading, the factor that it is shown with, and its digits.
MEASURES = {"log_loss": ("Log-loss", 1, 3), "em": ("EM", 100, 1), "f1": ("F1", 100, 1)}
LEGEND = [
    "Log-loss is in nats a candidate, and lower is better. EM and F1 are percentages.",
    "A change has its 95% paired bootstrap interval over questions; a star marks one that leaves "
    "out zero.",
    "Minutes are those of training one fold's model, with its earlier stages or its members.",
]


@dataclass(frozen=True)
class Trial:
    """One recipe's cross-validation, with each of its seeds."""

    step: str
    label: str
    tallies: list[Tally]
    minutes: float  # of training, for one fold's model and the stages before it
    questions: int
    caveats: list[str]

    def score(self, metric: str) -> float:
        sums = (each.parts[metric].sum(axis=1) for each in self.tallies)
        return mean(total / count for total, count in sums)


def read_trials(rows: Sequence[PlanRow]) -> list[Trial]:
    """The rows that were cross-validated in MC-TACO's format. Others are earlier stages."""
    trials = [
        _read_trial(row)
        for row in rows
        if all(Path(folder, HELD_OUT_PREFIX + PREDICTIONS).exists() for folder in row["folders"])
    ]
    if len(trials) < 2:
        raise UserError(
            f"A comparison needs two steps of 04_finetuning with folds, on questions in MC-TACO's "
            f"format. This plan has {len(trials)}."
        )
    return trials


def compare(trials: Sequence[Trial], against: Mapping[str, str]) -> pd.DataFrame:
    """Each trial's change from the one above it, or from the step that `against` gives it."""
    firsts = {trial.step: trial for trial in reversed(trials)}
    for name in {*against, *against.values()} - firsts.keys():
        raise UserError(f"against: no cross-validated step {name!r}.{suggest(name, firsts)}")
    found = []
    for above, trial in zip([None, *trials], trials, strict=False):
        other = firsts[against[trial.step]] if trial.step in against else above
        if other and not comparable(*trial.tallies, *other.tallies):
            raise UserError(
                f"{trial.label} and {other.label} held out different rows. Give them the same "
                "train_data, folds and max_folds."
            )
        for metric in MEASURES:
            found.append(
                {"step": trial.step, "recipe": trial.label, "metric": metric}
                | {"mean": trial.score(metric)}
                | _change(trial, other, metric)
                | {"minutes": trial.minutes, "seeds": len(trial.tallies)}
            )
    return pd.DataFrame(found)


def changes_as_text(changes: pd.DataFrame) -> pd.DataFrame:
    """One row for each recipe of `compare`'s result, numbered so that they can name each other."""
    numbers = {label: str(number) for number, label in enumerate(changes.recipe.unique(), 1)}
    table = []
    for label, lines in changes.groupby("recipe", sort=False):
        first = lines.iloc[0]
        cells = {"Recipe": f"{numbers[label]}. {label}", "Against": numbers.get(first.against, "")}
        for line in lines.itertuples():
            heading, factor, digits = MEASURES[line.metric]
            change, low, high = (
                f"{factor * x:+z.{digits}f}" for x in (line.change, line.low, line.high)
            )
            star = "" if line.low <= 0 <= line.high else "*"
            cells[heading] = f"{factor * line.mean:.{digits}f}"
            cells[f"{heading} change"] = f"{change} [{low}, {high}]{star}" if line.against else ""
        table.append(cells | {"Minutes": f"{first.minutes:.1f}", "Seeds": str(first.seeds)})
    return pd.DataFrame(table)


def caveats_of(trials: Sequence[Trial]) -> list[str]:
    own = dict.fromkeys(caveat for trial in trials for caveat in trial.caveats)
    return [f"On {trials[0].questions:,} held-out questions.", *own]


def _change(trial: Trial, other: Trial | None, metric: str) -> dict[str, Any]:
    if other is None or other is trial:
        return {"against": "", "change": np.nan, "low": np.nan, "high": np.nan}
    low, high = paired_interval(trial.tallies, other.tallies, metric) or (np.nan, np.nan)
    change = trial.score(metric) - other.score(metric)
    return {"against": other.label, "change": change, "low": low, "high": high}


def _read_trial(row: PlanRow) -> Trial:
    folders = [*map(Path, row["folders"])]
    tallies, seconds, caveats = [], [], []
    for folder in folders:
        if not (probabilities := folder / (HELD_OUT_PREFIX + PROBABILITIES)).exists():
            raise UserError(
                f"The step {row['step']} is a majority vote, which has no log-loss. "
                "Give it method: mean_probability."
            )
        records = read_records(folder, HELD_OUT_PREFIX) or []
        tallies.append(tally(records, np.loadtxt(probabilities, ndmin=1)))
        metrics = read_json(folder / METRICS)
        seconds.append(_fold_seconds(folder))
        caveats += metrics.get("caveats", [])
    caveats += [f"Overridden: {override}." for override in row["overrides"]]
    questions = metrics["cross_validation"]["questions"]
    return Trial(row["step"], full_label(row), tallies, mean(seconds) / 60, questions, caveats)


def _fold_seconds(folder: Path) -> float:
    if members := member_paths(folder):
        return sum(map(_fold_seconds, members))
    folds = len([*(folder / FOLDS).glob("*.json")])
    seconds = read_json(folder / METRICS)["cross_validation"]["train_seconds"]
    return seconds / folds + _earlier_seconds(folder)


def _earlier_seconds(folder: Path) -> float:
    model = read_json(folder / MANIFEST)["parameters"].get("model")
    if not isinstance(model, dict):
        return 0
    earlier = folder.with_name(model["run"])
    return read_json(earlier / METRICS).get("train_seconds", 0) + _earlier_seconds(earlier)
