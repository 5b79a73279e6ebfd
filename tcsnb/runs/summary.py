"""A plan's main table: a row for each step and grid point."""

from typing import Any

from tcsnb.runs.graph import as_row, group_seeds
from tcsnb.runs.plan import Plan
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.store.atomic import read_json
from tcsnb.store.results import Measure, ResultTable, read_row
from tcsnb.store.run import MANIFEST, METRICS


def summarize(plan: Plan, runs: list[PlannedRun]) -> ResultTable:
    runs = [run for run in runs if not run.step.notebook.gathers]
    measures = [Measure(c.metric, c.label or c.metric, c.percent, c.digits) for c in plan.columns]
    if not measures:
        finished = (run.folder for run in runs if (run.folder / MANIFEST).exists())
        names = (name for each in finished for name in metric_names(read_json(each / METRICS)))
        measures = [Measure(name, name, percent=False) for name in dict.fromkeys(names)]
    rows = []
    for seeds in group_seeds(runs):
        row = read_row(as_row(seeds), measures)
        row.notes += dict.fromkeys(c for run in seeds if row.folders for c in run.caveats)
        # A finished step with none of the measures, such as a pretraining, only feeds other rows.
        if row.scored or not (row.folders and measures):
            rows.append(row)
    return ResultTable(plan.title, measures, rows, plan.profile_notes)


def metric_names(metrics: dict[str, Any]) -> list[str]:
    """Those of its finite numbers, with dots for the nested ones."""
    names = []
    for key, value in metrics.items():
        if isinstance(value, dict):
            names += [f"{key}.{name}" for name in metric_names(value)]
        elif isinstance(value, int | float) and abs(value) < float("inf"):
            names.append(key)
    return names
