"""What a run of a bundled notebook is likely to cost, from its parameters alone."""

import re
from typing import Any, NamedTuple

from tcsnb.runs.estimate import Estimate
from tcsnb.runs.project import Cost

# Measured with BERT-base on two CPU cores in bf16: the runs of mctaco_baseline and tacolm_shipped.
_TRAINING_SECONDS_A_TOKEN, _TESTING_SECONDS_A_TOKEN = 1.35e-3, 0.35e-3
_SECONDS_A_TUPLE, _SECONDS_A_DOCUMENT, _SECONDS_AN_EVALUATION = 0.043, 1.2e-3, 40
_UNSHARED = 0.3  # the share of the tokens that is left with a shared prefix
_START_UP = Cost(10, 2e6)
_BASE_LAYERS, _BASE_WIDTH, _VOCABULARY = 12, 768, 30_522


class _Split(NamedTuple):
    questions: int
    tokens: int  # a question, with all its candidates


_SAMPLE = _Split(30, 150)
_SPLITS = {
    "mctaco/dev": _Split(561, 283),
    "mctaco/test": _Split(1332, 298),
    "durationqa/dev": _Split(710, 330),
    "durationqa/test": _Split(700, 330),
    "written/train": _Split(2781, 230),
    "timebank/train": _Split(1248, 45),
    "timebank/test": _Split(1003, 45),
    "matres/train": _Split(12_740, 75),
    "matres/test": _Split(837, 75),
    "timebank+matres/train": _Split(13_988, 72),
    "timebank+matres/test": _Split(1840, 59),
    "hieve/train": _Split(47_000, 65),
    "hieve/released_train": _Split(47_000, 65),
    "hieve/test": _Split(9991, 98),  # most pairs in both orders
    "cosmosqa/train": _Split(25_262, 420),
    "cosmosqa/valid": _Split(2985, 420),
    "swag/train": _Split(73_546, 112),
    "swag/val": _Split(20_006, 112),
}


def stage_cost(stage: str | None, given: dict[str, Any]) -> Cost | None:
    """None where nothing is known of the work, as with a user's own notebook or data."""
    layers, width = _model_shape(str(given["model"]))
    size = layers * width**2 / (_BASE_LAYERS * _BASE_WIDTH**2)
    seconds = _base_seconds(stage, given, layers)
    if seconds is None:
        return None
    weights = 4 * (12 * layers * width**2 + _VOCABULARY * width)
    whole_model = given.get("keep_model") and not given.get("adapter_rank")
    copies = given["epochs"] if stage == "pretraining" else 1
    return Cost(
        _START_UP.seconds + size * seconds,
        _START_UP.disk + (copies * weights if whole_model else 0),
    )


def describe(estimate: Estimate) -> str:
    hours, gigabytes = estimate.seconds / 3600, estimate.disk / 1e9
    time = f"{hours:,.1f} hours" if hours >= 1 else f"{max(1, 60 * hours):.0f} min"
    disk = f"{gigabytes:,.1f} GB" if gigabytes >= 1 else f"{1000 * gigabytes:.0f} MB"
    pace = (
        f"at the pace of this plan's finished runs ({estimate.timed_runs})"
        if estimate.timed_runs
        else "on two CPU cores with bf16 (three times that without)"
    )
    line = f"Estimate: about {time} {pace}, and {disk} of disk besides downloads."
    if estimate.unknown_runs:
        line += f" Runs of unknown size, left out of it: {estimate.unknown_runs}."
    return line


def _base_seconds(stage: str | None, given: dict[str, Any], layers: int) -> float | None:
    """How long the work would take with BERT-base."""
    match stage:
        case "finetuning" | "tapt" if not given.get("corpus"):
            train = _tokens(given["train_data"], given["max_train_questions"])
            test = _tokens(given.get("test_data"), given.get("max_test_questions"))
            if train is None or test is None:
                return None
            if folds := given.get("folds"):
                held_out = train * min(folds, given["max_folds"] or folds) / folds
                final = train if test or given["keep_model"] else 0
                train, test = final + (folds - 1) * held_out, test + held_out
            training = given["epochs"] * train * _TRAINING_SECONDS_A_TOKEN * _work(given, layers)
            return training + test * _TESTING_SECONDS_A_TOKEN
        case "pretraining" if given["max_per_dimension"]:
            tuples = 6 * given["max_per_dimension"]
            tuples += 2 * (given["max_per_auxiliary"] or given["max_per_dimension"])
            return given["epochs"] * tuples * _SECONDS_A_TUPLE
        case "extraction" if given["corpus"] == ["sample"] or given["max_documents"]:
            return (given["max_documents"] or 0) * _SECONDS_A_DOCUMENT
        case "intrinsic":
            return _SECONDS_AN_EVALUATION
        case "ensembles" | "tables" | "recipes":
            return 0
    return None


def _work(given: dict[str, Any], layers: int) -> float:
    """Against plain training, which passes each layer once forward and twice backward."""
    frozen = min(given["frozen_layers"] / layers, 1)
    passes = 7 if given.get("adversarial_noise") else 3
    unshared = _UNSHARED if given.get("shared_prefix") else 1
    return unshared * (frozen + (1 - frozen) * passes) / 3


def _tokens(data: str | None, max_questions: int | None) -> float | None:
    if data is None:
        return 0
    split = _SAMPLE if data.startswith("sample/") else _SPLITS.get(data)
    return split and min(split.questions, max_questions or split.questions) * split.tokens


def _model_shape(name: str) -> tuple[int, int]:
    """Layers and width, guessed from a model's name."""
    if miniature := re.search(r"L-(\d+)_H-(\d+)", name):
        return int(miniature[1]), int(miniature[2])
    return (24, 1024) if "large" in name else (_BASE_LAYERS, _BASE_WIDTH)
