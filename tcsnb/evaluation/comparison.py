"""A plan's runs set beside the rows of a paper's table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from tcsnb.evaluation.paired import Tally, comparable, paired_interval, tally
from tcsnb.evaluation.papers import PaperTable, Row
from tcsnb.store.atomic import read_json
from tcsnb.store.rows import PlanRow, full_label, look_up
from tcsnb.store.run import MANIFEST, METRICS, read_records

CHOSEN_BY = "cross_validation.em"


@dataclass
class Figures:
    """One row's, by one measure. All are percentages."""

    mean: float | None = None
    sd: float | None = None  # over seeds
    cross_validation: float | None = None
    paper: float | None = None
    paper_cross_validation: float | None = None
    difference: float | None = None  # from the baseline
    low: float | None = None
    high: float | None = None

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


@dataclass
class Line:
    label: str
    step: str | None
    figures: dict[str, Figures]  # by metric
    in_paper: bool = True
    planned: int = 0  # runs
    folders: list[Path] = field(default_factory=list)  # of those that have finished
    caveats: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return self.caveats + self.remarks


def line_up(table: PaperTable, rows: Sequence[PlanRow]) -> list[Line]:
    """The paper's rows, run or not, and then the plan's other rows that have such scores."""
    lines, others = [], list(rows)
    for printed in table.rows:
        cells = _within(rows, printed.step, printed.cell)
        chosen = _choose(cells)
        lines.append(_line(table, printed, chosen, rows))
        if chosen:
            others = [row for row in others if row not in cells]
        if chosen and len(cells) > 1:
            settings = ", ".join(f"{name}={text}" for name, text in chosen["cell"].items())
            lines[-1].remarks.append(f"Of {len(cells)} settings, the folds chose {settings}.")
    for row in others:
        line = _line(table, Row(row["step"], full_label(row), cell=_cell(row)), row, rows)
        scores = (line.figures[measure.metric] for measure in table.scores)
        if any((each.mean, each.cross_validation) != (None, None) for each in scores):
            line.in_paper = False
            for metric in row["published"].keys() & line.figures.keys():
                line.figures[metric].paper = 100 * row["published"][metric]
            lines.append(line)
    return lines


def compare_with_first(table: PaperTable, lines: Sequence[Line]) -> None:
    """Fill in each line's difference from the first, with its paired interval."""
    baseline = _tallies(lines[0])
    for line in lines[1:]:
        seeds = _tallies(line)
        if seeds and baseline and not comparable(*seeds, *baseline):
            line.remarks.append("Answered other rows than the baseline, so it is not compared.")
            continue
        for measure in table.scores:
            ours, first = line.figures[measure.metric], lines[0].figures[measure.metric]
            if ours.mean is None or first.mean is None:
                continue
            ours.difference = ours.mean - first.mean
            if seeds and baseline and (ends := paired_interval(seeds, baseline, measure.metric)):
                ours.low, ours.high = (100 * end for end in ends)


def _choose(cells: list[PlanRow]) -> PlanRow | None:
    """The best cell of a grid by its folds. Without folds none is, as the test must not choose."""
    if len(cells) > 1 and not all(_values(cell, CHOSEN_BY) for cell in cells):
        return None
    return max(cells, key=lambda cell: _mean(_values(cell, CHOSEN_BY)) or 0, default=None)


def _line(table: PaperTable, printed: Row, row: PlanRow | None, rows: Sequence[PlanRow]) -> Line:
    line = Line(printed.label, printed.step, {}, folders=_finished(row))
    for index, measure in enumerate(table.measures):
        source = row
        if measure.step and printed.cell:
            source = _choose(_within(rows, measure.step, printed.cell))
        values = _values(source, measure.metric)
        line.figures[measure.metric] = Figures(
            _mean(values),
            stdev(values) if len(values) > 1 else None,
            _mean(_values(source, f"cross_validation.{measure.metric}")),
            _at(printed.figures, index),
            _at(printed.cross_validation, index),
        )
    if row:
        caveats = (caveat for metrics in _metrics(row) for caveat in metrics.get("caveats", []))
        line.planned, line.caveats = len(row["folders"]), list(dict.fromkeys(caveats))
        if row["overrides"]:
            line.remarks.append(f"Overridden: {', '.join(row['overrides'])}.")
    return line


def _cell(row: PlanRow) -> dict[str, str]:
    """Its place in the grid, whichever step sweeps it."""
    return {name.rpartition(".")[2]: text for name, text in row["cell"].items()}


def _within(rows: Sequence[PlanRow], step: str | None, cell: dict[str, str]) -> list[PlanRow]:
    return [row for row in rows if row["step"] == step and cell.items() <= _cell(row).items()]


def _finished(row: PlanRow | None) -> list[Path]:
    folders = map(Path, row["folders"] if row else [])
    return [folder for folder in folders if (folder / MANIFEST).exists()]


def _metrics(row: PlanRow | None) -> list[dict[str, Any]]:
    return [read_json(folder / METRICS) for folder in _finished(row)]


def _values(row: PlanRow | None, metric: str) -> list[float]:
    found = (look_up(metrics, metric) for metrics in _metrics(row))
    return [100 * value for value in found if isinstance(value, int | float)]


def _tallies(line: Line) -> list[Tally]:
    """Empty unless every run has recorded its answers, which a user's notebook need not."""
    records = [read_records(folder) or [{}] for folder in line.folders]
    recorded = all({"gold", "predicted"} <= run[0].keys() for run in records)
    return [*map(tally, records)] if recorded else []


def _mean(values: list[float]) -> float | None:
    return mean(values) if values else None


def _at(figures: tuple[float, ...], index: int) -> float | None:
    return figures[index] if index < len(figures) else None
