"""A model's predictions on a task's rows: their scores, and the files that record them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_fscore_support

from tcsnb.data.mctaco import Candidate
from tcsnb.evaluation.bootstrap import interval_of
from tcsnb.evaluation.em_f1 import log_losses, score_predictions
from tcsnb.evaluation.paired import GroupScores, group_scores
from tcsnb.store.run import ANSWERS, PREDICTIONS, PROBABILITIES, SHARED, Run
from tcsnb.tasks.definitions import MCTACO, Examples


@dataclass(frozen=True)
class TaskPredictions:
    examples: Examples
    probabilities: np.ndarray  # (rows, classes)
    labels_only: bool = False  # as of a vote: the probabilities are 0 and 1, and are not saved

    def __post_init__(self) -> None:
        expected = len(self.examples.rows), len(self.examples.task.classes)
        if self.probabilities.shape != expected:
            raise ValueError(f"probabilities of shape {self.probabilities.shape}, not {expected}")

    @classmethod
    def constant(cls, examples: Examples, answer: str) -> "TaskPredictions":
        certain = [float(name == answer) for name in examples.task.classes]
        return cls(examples, np.tile(certain, (len(examples.rows), 1)))

    @classmethod
    def of_candidates(cls, rows: Sequence[Candidate], yes: ArrayLike) -> "TaskPredictions":
        """From each row's probability of yes or, as booleans, from the predictions alone."""
        yes = np.asarray(yes)
        return cls(Examples(MCTACO, rows), np.column_stack([1 - yes, yes]), yes.dtype == bool)

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(1)

    @cached_property
    def metrics(self) -> dict[str, Any]:
        """EM and F1 by question for MC-TACO, else accuracy and F1 by class; and the log-loss."""
        gold = np.array(self.examples.labels)
        if self.examples.task.has_candidates:
            rows = cast(list[Candidate], self.examples.rows)
            scores = asdict(score_predictions(rows, (self.predicted == 1).tolist()))
            del scores["caveats"]
        else:
            scores = self._class_scores(gold)
        right = self.probabilities[np.arange(len(gold)), gold]
        return scores | ({} if self.labels_only else {"log_loss": float(log_losses(right).mean())})

    def by_group(self) -> GroupScores:
        return group_scores(self.records())

    def summary(self) -> str:
        """The task's main measures, with their 95% intervals."""
        names = {"em": "EM", "f1": "F1", "accuracy": "accuracy"}
        return ", ".join(
            f"{names[measure]} {self.metrics[measure]:.1%} ({low:.1%} to {high:.1%})"
            for measure, (low, high) in self.metrics["intervals"].items()
        )

    def records(self) -> list[dict[str, Any]]:
        """One for each row, which says what was asked."""
        classes, examples = self.examples.task.classes, self.examples
        records = []
        for row, context, gold, found in zip(
            examples.rows, examples.contexts, examples.labels, self.probabilities, strict=True
        ):
            if isinstance(row, Candidate):
                record = {name: value for name, value in asdict(row).items() if name != "label"}
            else:
                by_class = dict(zip(classes, found.astype(float).round(6).tolist(), strict=True))
                record = {"group": context, "probabilities": by_class}
            records.append(record | {"gold": classes[gold], "predicted": classes[found.argmax()]})
        return records

    def save(self, run: Run, prefix: str = "") -> None:
        """Write `predictions.jsonl` and, for MC-TACO, the benchmark's own format beside it."""
        records = self.records()
        for name in ANSWERS:
            (run.folder / (prefix + name)).unlink(missing_ok=True)
        run.save_predictions(records, prefix)
        if self.examples.task.has_candidates:
            run.save_text(prefix + PREDICTIONS, _lines(each["predicted"] for each in records))
        if self.examples.task.has_candidates and not self.labels_only:
            probabilities = (f"{each:.6f}" for each in self.probabilities[:, 1].tolist())
            run.save_text(prefix + PROBABILITIES, _lines(probabilities))
        if shared := self.examples.shared:
            run.save_text(prefix + SHARED, _lines(json.dumps(asdict(row)) for row in shared))

    def _class_scores(self, gold: np.ndarray) -> dict[str, Any]:
        classes = self.examples.task.classes
        measured = precision_recall_fscore_support(
            gold, self.predicted, labels=range(len(classes)), zero_division=0
        )
        by_class = {
            name: {"precision": float(p), "recall": float(r), "f1": float(f1), "rows": int(rows)}
            for name, p, r, f1, rows in zip(classes, *measured, strict=True)
        }
        contexts = self.by_group().ratios["accuracy"].T  # each one's hits and rows
        return {
            "accuracy": float((gold == self.predicted).mean()),
            "macro_f1": float(measured[2].mean()),
            "by_class": by_class,
            "intervals": {"accuracy": interval_of(lambda c: np.divide(*c.sum(0)), contexts)},
        }


def _lines(texts: Iterable[str]) -> str:
    return "".join(f"{text}\n" for text in texts)
