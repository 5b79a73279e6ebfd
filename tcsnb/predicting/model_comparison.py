"""`evaluate`: models on sets of labelled events, each against the first."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from tcsnb.data.labelled_events import NONE, LabelledEvent
from tcsnb.errors import UserError
from tcsnb.evaluation.bootstrap import percentile_interval
from tcsnb.evaluation.event_scores import Outcome, estimates, judge, with_others
from tcsnb.evaluation.outside import read_outside
from tcsnb.prompting.prompts import Prompts, check_prompts
from tcsnb.store.atomic import atomic
from tcsnb.store.model_names import SHIPPED, TAGGER, find_model
from tcsnb.store.progress import Progress
from tcsnb.store.tables import Table
from tcsnb.store.text import inert
from tcsnb.tasks.labelled_sets import LABELLED_SETS, read_labelled_events, set_caveats
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz import markup

Model = str | Path | Callable
# Each score's heading, the factor that it is shown with, and its digits
_SHOWN = {
    "normalized": ("Distance", 1, 3),
    "accuracy": ("Accuracy (%)", 100, 1),
    "spearman": ("Spearman", 1, 2),
}
_ROW_COLUMNS = [
    "set",
    "model",
    "sentence",
    "dimension",
    "gold",
    "predicted",
    "probability",
    "distance",
    "correct",
]


@dataclass(frozen=True, repr=False)
class ModelComparison:
    scores: list[dict[str, Any]]  # for each set and model, as `evaluate --json` prints them
    outcomes: dict[tuple[str, str], list[Outcome]]  # by set and model

    def to_frame(self) -> pd.DataFrame:
        """A row for each set and model."""
        return pd.json_normalize(self.scores)

    def predictions(self) -> pd.DataFrame:
        """Each prediction beside its gold label, the worst of each set and model first."""
        rows = [
            (*key, *_row(each))
            for key, outcomes in self.outcomes.items()
            for each in sorted(outcomes, key=_rank)
        ]
        return pd.DataFrame(rows, columns=_ROW_COLUMNS)

    def table(self) -> Table:
        rows = [
            [each["set"], heading, each["model"], *_cells(each, name, factor, digits)]
            for source in dict.fromkeys(each["set"] for each in self.scores)
            for name, (heading, factor, digits) in _SHOWN.items()
            for each in self.scores
            if each["set"] == source and name in each
        ]
        for above, row in reversed([*pairwise(rows)]):
            row[:2] = ["" if row[: at + 1] == above[: at + 1] else row[at] for at in range(2)]
        header = ["Set", "Score", "Model", "Value", "Difference"]
        notes = [
            "Distance is the mean number of labels between the likeliest and the nearest "
            "acceptable one, over the number of labels; lower is better.",
            "Brackets are 95% bootstrap intervals.",
        ]
        if compared := any(each["differences"] for each in self.scores):
            notes.append(
                f"A difference is from {self.scores[0]['model']}, on the same resamples; a star "
                "marks one whose interval leaves out zero."
            )
        notes += dict.fromkeys(note for each in self.scores for note in each["caveats"])
        width = len(header) - (not compared)
        rows = [row[:width] for row in rows]
        return Table("scores", "Scores on labelled events", header[:width], rows, notes, labels=3)

    def __repr__(self) -> str:
        return self.table().text()

    def _repr_html_(self) -> str:
        table = self.table()
        header, *rows = ([*map(markup.as_text, row)] for row in [table.header, *table.rows])
        notes = (markup.paragraph(markup.as_text(note)) for note in table.notes)
        return markup.table(header, rows) + "".join(notes)

    def save(self, path: Path) -> None:
        """`predictions` as CSV."""
        check_output(path)
        with atomic(path) as scratch:
            self.predictions().map(inert).to_csv(scratch, index=False, encoding="utf-8-sig")


def check_output(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise UserError(f"{path}: the output's name must end in .csv.")
    if path.exists():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            if file.readline(200).strip() not in ("", ",".join(_ROW_COLUMNS)):
                raise UserError(
                    f"{path} exists, and evaluate did not write it. Choose another name."
                )


def compare_models(
    sets: Sequence[str],
    models: Mapping[str, Model],
    prompts: Prompts | None,
    device: str,
    progress: Progress,
) -> ModelComparison:
    """All that can be checked is, before a model is loaded. One is in memory at a time."""
    if not sets or not models:
        raise UserError(f"Give a model, and a set: {', '.join(LABELLED_SETS)}, or a file.")
    check_prompts(prompts or {})
    events = {source: read_labelled_events(source) for source in sets}
    files = {name: Path(str(m)).expanduser() for name, m in models.items() if _is_file(m)}
    predicted = {
        name: {source: read_outside(path, with_others(items)) for source, items in events.items()}
        for name, path in files.items()
    }
    live = {name: model for name, model in models.items() if name not in files}
    for model in live.values():
        if not callable(model):
            find_model(model)
    if live:
        from tcsnb.models.hardware import choose_hardware  # files alone need no torch
        from tcsnb.prompting.predictors import load_predictor
        from tcsnb.tagger.model import mark_events

        hardware = choose_hardware(device, "fp32")  # bf16 can flip a close call
        events = {source: mark_events(items, hardware) for source, items in events.items()}
    rates = {}
    for name, model in live.items():
        predictor, predicted[name] = load_predictor(model, prompts), {}
        for source, items in events.items():
            started, asked = time.perf_counter(), with_others(items)
            predicted[name][source] = predictor.predict_labelled(asked, hardware, progress)
            rates[source, name] = len(asked) / (time.perf_counter() - started)
        del predictor
    comparison = compare_predictions(events, {name: predicted[name] for name in models})
    for score in comparison.scores:
        score["events_per_second"] = rates.get((score["set"], score["model"]))
    return comparison


def compare_predictions(
    events: Mapping[str, Sequence[LabelledEvent]],
    predicted: Mapping[str, Mapping[str, Sequence[Distribution]]],
) -> ModelComparison:
    """`predicted` is by model and then by set, for `with_others` of its events."""
    outcomes = {
        (s, name): judge(events[s], predicted[name][s]) for s in events for name in predicted
    }
    measured = {key: estimates(each) for key, each in outcomes.items()}
    scores = []
    for (source, name), own in measured.items():
        first = measured[source, next(iter(predicted))]
        differences = {
            score: {
                "difference": each.value - first[score].value,
                "interval": percentile_interval(each.resampled - first[score].resampled),
            }
            for score, each in own.items()
            if own is not first
        }
        scores.append(
            {"model": name, "set": source, "events": len(events[source])}
            | {score: float(each.value) for score, each in own.items()}
            | {"intervals": {score: percentile_interval(e.resampled) for score, e in own.items()}}
            | {"differences": differences, "caveats": set_caveats(source)}
        )
    return ModelComparison(scores, outcomes)


def _is_file(model: Model) -> bool:
    return (
        not callable(model)
        and model not in (TAGGER, SHIPPED)
        and Path(model).expanduser().is_file()
    )


def _cells(score: dict[str, Any], name: str, factor: int, digits: int) -> list[str]:
    def shown(value: float, interval: list[float], sign: str) -> str:
        numbers = (f"{factor * each:{sign}z.{digits}f}" for each in (value, *interval))
        return "{} [{}, {}]".format(*numbers)

    cells = [shown(score[name], score["intervals"][name], ""), ""]
    if change := score["differences"].get(name):
        low, high = change["interval"]
        cells[1] = shown(change["difference"], [low, high], "+") + "*" * (not low <= 0 <= high)
    return cells


def _gold_probability(outcome: Outcome) -> float:
    probabilities = outcome.predicted.as_dict()
    return sum(probabilities[label] for label in outcome.item.labels)


def _rank(outcome: Outcome) -> tuple[bool, float, float]:
    """Wrong before right, then the farthest, then the least probability on the gold labels."""
    share = outcome.distance / len(outcome.predicted.labels) if outcome.item.labels else 0
    return outcome.correct, -share, _gold_probability(outcome)


def _row(outcome: Outcome) -> tuple:
    item, found, other, correct = outcome
    said = found.best() if item.labels and not found.is_flat else found.answer() or NONE
    gold = " ".join(item.labels) or item.value
    if item.than and other:
        gold = f"{'less than' if gold == 'less' else 'the same as'}: {item.than.marked}"
        said += f" against {other.answer() or NONE}"
    sentence = item.event.marked if item.event.word else item.event.text
    return (
        sentence,
        item.dimension,
        gold,
        said,
        found.probabilities.max(),
        outcome.distance,
        correct,
    )
