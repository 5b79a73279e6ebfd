"""A plan's main table: a row for each step and grid point, with its seeds taken together."""

from dataclasses import dataclass
from statistics import mean, stdev
from typing import Any

from tcsnb.runs.graph import as_row, group_seeds
from tcsnb.runs.plan import Plan
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.runs.schema import Column
from tcsnb.runs.tables import Table
from tcsnb.store.atomic import read_json
from tcsnb.store.rows import full_label, look_up
from tcsnb.store.run import FAILURE, MANIFEST, METRICS


@dataclass
class _Row:
    label: str
    runs: list[PlannedRun]
    metrics: list[dict[str, Any]]  # of the finished runs

    def values(self, column: Column) -> list[float]:
        found = (look_up(metrics, column.metric) for metrics in self.metrics)
        return [value for value in found if _is_number(value)]

    def interval(self, column: Column) -> list[float] | None:
        """A run's own interval stands only where there are no seeds to compare."""
        single = self.metrics[0] if len(self.metrics) == 1 else {}
        return single.get("intervals", {}).get(column.metric)

    def published(self, column: Column) -> float | None:
        return self.runs[0].step.published.get(column.metric)

    def count(self) -> str:
        if not self.metrics:
            failed = any((run.folder / FAILURE).exists() for run in self.runs)
            return "failed" if failed else "not run"
        done, planned = len(self.metrics), len(self.runs)
        return str(done) if done == planned else f"{done} of {planned}"

    def notes(self) -> list[str]:
        overrides = as_row(self.runs)["overrides"]
        caveats = [caveat for metrics in self.metrics for caveat in metrics.get("caveats", [])]
        caveats += [c for run in self.runs if self.metrics for c in run.caveats]
        marked = [f"Overridden: {', '.join(overrides)}."] if overrides else []
        return list(dict.fromkeys(caveats + marked))


def read_metrics(run: PlannedRun) -> dict[str, Any] | None:
    return read_json(run.folder / METRICS) if (run.folder / MANIFEST).exists() else None


def summarize(plan: Plan, runs: list[PlannedRun]) -> Table:
    rows = [*map(_read_row, group_seeds(run for run in runs if not run.step.notebook.gathers))]
    names = [name for row in rows for metrics in row.metrics for name in metric_names(metrics)]
    columns = plan.columns or [Column(metric=name) for name in dict.fromkeys(names)]
    # A finished step with none of the columns, such as a pretraining, only feeds other rows.
    rows = [r for r in rows if not (r.metrics and columns) or any(map(r.values, columns))]
    compared = [c for c in columns if any(row.published(c) is not None for row in rows)]
    notes = list(dict.fromkeys(note for row in rows for note in row.notes()))

    def cells(row: _Row) -> list[str]:
        marks = "".join(f" †{notes.index(note) + 1}" for note in row.notes())
        published = (_format(row.published(column), column) for column in compared)
        return [row.label + marks, *(_cell(row, c) for c in columns), *published, row.count()]

    legend = [f"†{number} {note}" for number, note in enumerate(notes, 1)]
    if any(len(row.metrics) > 1 for row in rows):
        legend.append("± is the standard deviation over seeds.")
    if any(row.interval(column) for row in rows for column in columns):
        legend.append("Brackets hold 95% bootstrap intervals.")
    legend += plan.profile_notes
    headings = [*map(_heading, columns), *(f"Paper's {_heading(column)}" for column in compared)]
    header = ["Setting", *headings, "Runs"]
    return Table(
        "summary", plan.title, header, [*map(cells, rows)], legend, _numbers(rows, columns)
    )


def metric_names(metrics: dict[str, Any]) -> list[str]:
    """Those of its numbers, with dots for the nested ones."""
    names = []
    for key, value in metrics.items():
        if isinstance(value, dict):
            names += [f"{key}.{name}" for name in metric_names(value)]
        elif _is_number(value):
            names.append(key)
    return names


def _read_row(seeds: list[PlannedRun]) -> _Row:
    metrics = [found for found in map(read_metrics, seeds) if found is not None]
    return _Row(full_label(as_row(seeds)), seeds, metrics)


def _numbers(rows: list[_Row], columns: list[Column]) -> list[list[object]]:
    """The same figures unrounded and one a line, for the CSV file."""
    lines: list[list[object]] = [
        ["step", "setting", "metric", "mean", "sd", "low", "high", "runs", "published", "notes"]
    ]
    for row in rows:
        for column in columns:
            values = row.values(column)
            figures = [
                mean(values) if values else None,
                stdev(values) if len(values) > 1 else None,
                *(row.interval(column) or (None, None)),
                len(values),
                row.published(column),
            ]
            notes = " ".join(row.notes() if row.metrics else [row.count(), *row.notes()])
            lines.append([row.runs[0].step.name, row.label, column.metric, *figures, notes])
    return lines


def _cell(row: _Row, column: Column) -> str:
    if not (values := row.values(column)):
        return ""
    text = _format(mean(values), column)
    if len(values) > 1:
        return f"{text} ± {_format(stdev(values), column)}"
    if interval := row.interval(column):
        return f"{text} [{_format(interval[0], column)}, {_format(interval[1], column)}]"
    return text


def _format(value: float | None, column: Column) -> str:
    if value is None:
        return ""
    if column.percent:
        return f"{100 * value:.{1 if column.digits is None else column.digits}f}"
    if column.digits is not None:
        return f"{value:.{column.digits}f}"
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _heading(column: Column) -> str:
    return (column.label or column.metric) + (" (%)" if column.percent else "")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < float("inf")
