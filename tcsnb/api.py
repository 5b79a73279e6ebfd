"""The public calls, one for each command. Each imports only what it needs, as torch is slow to."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tcsnb.errors import UserError, suggest
from tcsnb.store.progress import ProgressLines
from tcsnb.store.run import DEFAULT_OUT

if TYPE_CHECKING:
    from tcsnb.data.sources import DataStatus
    from tcsnb.evaluation.mctaco import Score
    from tcsnb.models.answerer import Answer
    from tcsnb.runs.driver import PlanResult


def run(
    plan: str | Path,
    *,
    profile: str | None = None,
    set: Mapping[str, Any] | None = None,
    only: Sequence[str] = (),
    out: str | Path = DEFAULT_OUT,
    jobs: int = 1,
    executor: str = "local",
    dry_run: bool = False,
    force: bool = False,
) -> PlanResult:
    """Check a plan, do the runs that are not finished, and write its report.

    `plan` is a path or a bundled plan's name, and `set` maps "STEP.PARAM" to a value. A mistake in
    the plan raises `UserError` before anything runs; a failed run shows in the result.
    """
    from tcsnb.bundle import PROJECT
    from tcsnb.runs.driver import run_plan

    if executor != "local":
        raise UserError(f"No executor {executor!r}: this version runs plans locally only.")
    return run_plan(
        PROJECT,
        plan,
        profile,
        set or {},
        only=_listed(only),
        out=Path(out),
        jobs=jobs,
        dry_run=dry_run,
        force=force,
    )


def report(
    plan: str | Path,
    *,
    profile: str | None = None,
    set: Mapping[str, Any] | None = None,
    out: str | Path = DEFAULT_OUT,
    export: str | Path | None = None,
) -> Path:
    """Write a plan's report from the runs that are finished, and return its path.

    `export` is a folder that also gets the runs' metrics, manifests and predictions.
    """
    from tcsnb.bundle import PROJECT
    from tcsnb.runs.driver import report_plan

    folder = None if export is None else Path(export)
    return report_plan(PROJECT, plan, profile, set or {}, out=Path(out), export=folder)


def lab(folder: str | Path = ".") -> None:
    """Copy the notebooks and plans to `folder`, overwriting nothing, and open JupyterLab there."""
    from tcsnb.workspace import copy_bundle, open_lab

    copy_bundle(Path(folder))
    open_lab(Path(folder))


def answer(file: str | Path, model: str | Path, *, device: str = "auto") -> list[Answer]:
    """Judge each row of sentence, question and candidate with a fine-tuned model."""
    from tcsnb.data.mctaco import read_candidates

    candidates = read_candidates(file, labelled=False)  # before the slow imports: fail quickly

    from tcsnb.models.answerer import Answerer
    from tcsnb.models.hardware import choose_hardware

    hardware = choose_hardware(device)
    return Answerer.load(model).answer(candidates, hardware, _progress())


def score(gold: str | Path, predictions: str | Path) -> Score:
    """MC-TACO's EM and F1. `gold` is a data name or a file; `predictions` a file or a run."""
    from tcsnb.data.mctaco import read_candidates, read_predictions
    from tcsnb.data.sources import sample_caveats
    from tcsnb.evaluation.mctaco import score_predictions

    candidates = read_candidates(gold)
    predicted = read_predictions(predictions, len(candidates))
    return score_predictions(candidates, predicted, sample_caveats(gold))


def data(*names: str) -> list[DataStatus]:
    """Say where each public set is. Those named are first downloaded if need be, and checked."""
    from tcsnb.data.catalog import DATA_SETS
    from tcsnb.data.sources import fetch, status

    for name in names:
        if name not in DATA_SETS:
            raise UserError(f"No data set {name!r}.{suggest(name, DATA_SETS)}")
    for name in names:
        for file in DATA_SETS[name].files:
            fetch(file)
    return [status(DATA_SETS[name]) for name in names or DATA_SETS]


def _listed(one_or_many: Any) -> list[str]:
    items = [one_or_many] if isinstance(one_or_many, str | Path) else one_or_many
    return [str(item) for item in items]


def _progress() -> ProgressLines:
    return ProgressLines(stream=sys.stderr, interval=10)
