"""An exported run's predictions, joined again with the rows that they answer."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tcsnb.errors import UserError
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.store import run as files
from tcsnb.store.atomic import read_json
from tcsnb.store.manifest import member_paths
from tcsnb.tasks.definitions import Examples
from tcsnb.tasks.sets import read_examples


def restore_predictions(exported: Callable[[str], Path], folder: Path) -> None:
    """Write them to the run's `folder`. Its data set is downloaded if need be."""
    given = read_json(folder / files.MANIFEST)["parameters"]
    metrics = read_json(folder / files.METRICS)
    kept = map(exported, (files.PROBABILITIES, files.PREDICTIONS, files.CLASSES))
    if path := next((path for path in kept if path.exists()), None):
        examples = read_examples(given["test_data"], given["max_test_questions"])
        _checked(examples, path, metrics).save(files.Run(folder))
    if (path := exported(files.HELD_OUT_PREFIX + files.PROBABILITIES)).exists():
        predictions = _checked(_held_out(folder), path, metrics["cross_validation"])
        predictions.save(files.Run(folder), files.HELD_OUT_PREFIX)


def _held_out(folder: Path) -> Examples:
    if members := member_paths(folder):
        return _held_out(members[0])
    given = read_json(folder / files.MANIFEST)["parameters"]
    examples = read_examples(given["train_data"], given["max_train_questions"])
    splits = examples.folds(given["folds"])[: given["max_folds"]]
    return examples.take(sorted(row for _, rows in splits for row in rows))


def _checked(examples: Examples, path: Path, metrics: dict[str, Any]) -> TaskPredictions:
    """An export does not name its rows, so only the score shows that these are the right ones."""
    lines, labels_only = np.loadtxt(path, str), not path.name.endswith(files.PROBABILITIES)
    if labels_only:
        probabilities = np.equal.outer(lines, examples.task.classes).astype(float)
    else:
        probabilities = np.column_stack([1 - lines.astype(float), lines.astype(float)])
    metric = "f1" if examples.task.has_candidates else "accuracy"
    if len(lines) == len(examples.rows):
        predictions = TaskPredictions(examples, probabilities, labels_only)
        if np.isclose(predictions.metrics[metric], metrics[metric]):
            return predictions
    raise UserError(f"{path} does not give its recorded score on the rows of its data set.")
