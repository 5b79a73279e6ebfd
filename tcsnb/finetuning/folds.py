"""Cross-validation: every row is judged by a model that never saw its context."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from statistics import fmean

import numpy as np

from tcsnb.finetuning.consistency import amount_metrics
from tcsnb.store.atomic import read_json, write_json
from tcsnb.store.run import FOLDS, Run
from tcsnb.tasks.definitions import Examples
from tcsnb.training.checkpoint import TrainingLog


@dataclass(frozen=True)
class Fold:
    number: int  # from 1
    training: Examples
    held_out: Examples


class CrossValidation:
    """Hands out the folds that are still to do, and keeps the results of the rest in the run.

    All settings are compared on the same folds. With `max_folds`, only the first few are done.
    """

    def __init__(
        self, examples: Examples, folds: int, run: Run, max_folds: int | None = None
    ) -> None:
        self._examples, self._run = examples, run
        self._splits = examples.folds(folds)[:max_folds]
        self.count = len(self._splits)
        self._files = [run.folder / FOLDS / f"{n}.json" for n in range(1, self.count + 1)]
        self.caveats = []
        if self.count < folds:
            self.caveats.append(f"Cross-validated on {self.count} of {folds} folds.")

    def remaining(self) -> Iterator[Fold]:
        for number, (training, held_out) in enumerate(self._splits, 1):
            file = self._files[number - 1]
            # Like a checkpoint, a fold is taken up again only under a plan.
            kept = read_json(file) if self._run.checkpoint and file.exists() else {}
            if kept.get("rows") != held_out:
                yield Fold(number, self._examples.take(training), self._examples.take(held_out))

    def keep(
        self,
        fold: Fold,
        probabilities: np.ndarray,
        log: TrainingLog,
        amounts: Counter | None = None,
    ) -> None:
        """`amounts` are the counts of `amount_checks`."""
        if self._run.checkpoint:  # first, lest the next fold resume from this one's weights
            self._run.checkpoint.unlink(missing_ok=True)
        rows = self._splits[fold.number - 1][1]
        content = {"rows": rows, "probabilities": probabilities.tolist(), "log": asdict(log)}
        write_json(self._files[fold.number - 1], content | {"amounts": amounts or {}})

    def amount_metrics(self) -> dict[str, float]:
        counts = (Counter(fold.get("amounts", {})) for fold in map(read_json, self._files))
        return amount_metrics(sum(counts, Counter()))

    def results(self) -> tuple[Examples, np.ndarray, TrainingLog]:
        """The held-out rows in their order, their probabilities, and the trainings' logs in one."""
        probabilities = np.empty((len(self._examples.rows), len(self._examples.task.classes)))
        total = TrainingLog()
        folds = [*map(read_json, self._files)]
        steps = zip(*(fold["log"]["losses"] for fold in folds), strict=False)
        total.losses = [*map(fmean, steps)]  # of the steps that every fold took
        for fold in folds:
            probabilities[fold["rows"]] = fold["probabilities"]
            total.examples += fold["log"]["examples"]
            total.seconds += fold["log"]["seconds"]
        rows = sorted(row for _, held_out in self._splits for row in held_out)
        return self._examples.take(rows), probabilities[rows], total
