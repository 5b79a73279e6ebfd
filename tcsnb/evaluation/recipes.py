"""Fine-tuning recipes compared on held-out questions, so that the test split has no say."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

from tcsnb.errors import UserError, suggest
from tcsnb.evaluation.comparison import add_differences
from tcsnb.store.atomic import read_json
from tcsnb.store.manifest import member_paths
from tcsnb.store.results import Measure, ResultTable, read_row
from tcsnb.store.rows import PlanRow
from tcsnb.store.run import HELD_OUT_PREFIX, MANIFEST, METRICS, PREDICTIONS, PROBABILITIES

_MEASURES = [
    Measure("cross_validation.log_loss", "Log-loss", percent=False, digits=3),
    Measure("cross_validation.em", "EM"),
    Measure("cross_validation.f1", "F1"),
]


def compare_recipes(rows: Sequence[PlanRow], against: Mapping[str, str]) -> ResultTable:
    """Each cross-validated row against the one above it, or the step that `against` gives it."""
    recipes = [read_row(row, _MEASURES) for row in rows if _have(row, PREDICTIONS)]
    if len(recipes) < 2:
        raise UserError(
            f"A comparison needs two steps of 04_finetuning with folds, on questions in MC-TACO's "
            f"format. This plan has {len(recipes)}."
        )
    for row in rows:
        if _have(row, PREDICTIONS) and not _have(row, PROBABILITIES):
            raise UserError(
                f"The step {row['step']} is a majority vote, which has no log-loss. "
                "Give it method: mean_probability."
            )
    firsts = {str(recipe.step): recipe for recipe in reversed(recipes)}
    for name in {*against, *against.values()} - firsts.keys():
        raise UserError(f"against: no cross-validated step {name!r}.{suggest(name, firsts)}")
    for above, recipe in zip([recipes[0], *recipes], recipes, strict=False):
        other = firsts.get(against.get(str(recipe.step), ""), above)
        if other is not recipe and not add_differences(recipe, other, _MEASURES, HELD_OUT_PREFIX):
            raise UserError(
                f"{recipe.label} and {other.label} held out different rows. Give them the same "
                "train_data, folds and max_folds."
            )
        recipe.minutes = mean(map(_fold_seconds, recipe.folders)) / 60
    questions = read_json(recipes[0].folders[0] / METRICS)["cross_validation"]["questions"]
    notes = [
        f"On {questions:,} held-out questions.",
        "Log-loss is in nats a candidate, and lower is better.",
        "Minutes are those of training one fold's model, with its earlier stages or its members.",
    ]
    return ResultTable("Recipes on held-out questions", _MEASURES, recipes, notes)


def _have(row: PlanRow, file: str) -> bool:
    return all(Path(folder, HELD_OUT_PREFIX + file).exists() for folder in row["folders"])


def _fold_seconds(folder: Path) -> float:
    if members := member_paths(folder):
        return sum(map(_fold_seconds, members))
    given = read_json(folder / MANIFEST)["parameters"]
    folds = min(filter(None, [given.get("folds"), given.get("max_folds")]), default=1)
    seconds = read_json(folder / METRICS)["cross_validation"]["train_seconds"]
    return seconds / folds + _earlier_seconds(folder)


def _earlier_seconds(folder: Path) -> float:
    model = read_json(folder / MANIFEST)["parameters"].get("model")
    if not isinstance(model, dict):
        return 0
    earlier = folder.with_name(model["run"])
    return read_json(earlier / METRICS).get("train_seconds", 0) + _earlier_seconds(earlier)
