"""A table of results: a row for each setting, with its seeds taken together.

Scores are kept as `metrics.json` has them, so a percentage is a fraction until it is printed.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from pydantic import TypeAdapter

from tcsnb.store.atomic import read_json
from tcsnb.store.rows import PlanRow, full_label, look_up
from tcsnb.store.run import FAILURE, MANIFEST, METRICS, TABLES, Run
from tcsnb.store.tables import Table, footnotes


@dataclass(frozen=True)
class Measure:
    metric: str  # its name in metrics.json
    heading: str
    percent: bool = True
    digits: int | None = None
    step: str | None = None  # where it is read from, if it describes a row and is not its score

    def format(self, value: float | None, sign: str = "") -> str:
        if value is None:
            return ""
        if self.percent:
            return f"{100 * value:{sign}.{1 if self.digits is None else self.digits}f}"
        if self.digits is not None:
            return f"{value:{sign}.{self.digits}f}"
        return f"{value:{sign}.0f}" if abs(value) >= 1000 else f"{value:{sign}.4g}"


@dataclass
class Result:
    """One row's, by one measure."""

    mean: float | None = None
    sd: float | None = None  # over seeds
    low: float | None = None  # the 95% interval of a single run
    high: float | None = None
    published: float | None = None
    cross_validation: float | None = None
    published_cross_validation: float | None = None
    difference: float | None = None  # from the row's baseline
    difference_low: float | None = None  # its 95% paired interval
    difference_high: float | None = None

    def cells(self, measure: Measure, own_interval: bool) -> tuple[str, str, str]:
        """Ours, the paper's, and the difference from the baseline."""
        show = measure.format
        ours, published = show(self.mean), show(self.published)
        if self.sd is not None:
            ours += f" ± {show(self.sd)}"
        elif own_interval and self.low is not None:
            ours += f" [{show(self.low)}, {show(self.high)}]"
        if self.cross_validation is not None:
            ours += f" ({show(self.cross_validation)})"
        if self.published_cross_validation is not None:
            published += f" ({show(self.published_cross_validation)})"
        difference = show(self.difference, "+z")
        low, high = self.difference_low, self.difference_high
        if low is not None and high is not None:
            difference += f" [{show(low, '+')}, {show(high, '+')}]" + "*" * (not low <= 0 <= high)
        return ours, published, difference


@dataclass
class ResultRow:
    step: str | None  # None for a row that no run can repeat, such as the human score
    label: str
    results: dict[str, Result]  # by metric
    runs: int = 0  # that have finished
    status: str = ""  # unless all have: "2 of 3", "failed" or "not run"
    folders: list[Path] = field(default_factory=list)  # of those runs, where they are at hand
    notes: list[str] = field(default_factory=list)
    baseline: str = ""  # the label of the row that it is compared with
    minutes: float | None = None

    @property
    def scored(self) -> bool:
        return any((r.mean, r.cross_validation) != (None, None) for r in self.results.values())


def read_row(row: PlanRow, measures: Sequence[Measure]) -> ResultRow:
    planned = [*map(Path, row["folders"])]
    folders = [folder for folder in planned if (folder / MANIFEST).exists()]
    runs = [read_json(folder / METRICS) for folder in folders]
    results = {each.metric: _result(runs, each.metric, row["published"]) for each in measures}
    notes = list(dict.fromkeys(caveat for run in runs for caveat in run.get("caveats", [])))
    if row["overrides"]:
        notes.append(f"Overridden: {', '.join(row['overrides'])}.")
    status = "" if folders == planned else f"{len(runs)} of {len(planned)}"
    if not runs:
        status = "failed" if any((folder / FAILURE).exists() for folder in planned) else "not run"
    return ResultRow(row["step"], full_label(row), results, len(runs), status, folders, notes)


def _result(runs: list[dict[str, Any]], metric: str, published: dict[str, float]) -> Result:
    found = (look_up(run, metric) for run in runs)
    values = [each for each in found if isinstance(each, int | float) and math.isfinite(each)]
    result = Result(mean(values) if values else None, published=published.get(metric))
    if len(values) > 1:
        result.sd = stdev(values)
    elif values and len(runs) == 1:
        result.low, result.high = runs[0].get("intervals", {}).get(metric) or (None, None)
    return result


@dataclass
class ResultTable:
    title: str
    measures: list[Measure]
    rows: list[ResultRow]
    notes: list[str] = field(default_factory=list)
    resampled: str = "questions"  # what a paired bootstrap draws
    stacked: bool = False  # the measures one under the other

    @classmethod
    def read(cls, path: Path) -> "ResultTable":
        return TypeAdapter(cls).validate_json(path.read_bytes())

    def json(self) -> str:
        local: Any = {"rows": {"__all__": {"folders"}}}
        dump = TypeAdapter(ResultTable).dump_json
        return dump(self, indent=1, exclude=local, exclude_defaults=True).decode() + "\n"

    def save(self, run: Run, name: str) -> None:
        run.save_text(f"{TABLES}/{name}.json", self.json())

    def finished(self) -> "ResultTable":
        """Without the rows that were not run."""
        kept = [row for row in self.rows if row.runs or not row.status]
        labels = {row.label for row in kept}
        rows = [row if row.baseline in labels else replace(row, baseline="") for row in kept]
        left_out = [row for row in self.rows if row.status and not row.runs]
        count = sum(any(each.published for each in row.results.values()) for row in left_out)
        notes = [f"Left out, as not run: {count} of the paper's rows."] if count else []
        return replace(self, rows=rows, notes=self.notes + notes)

    def records(self) -> list[dict[str, Any]]:
        """The numbers unrounded, for each row and measure."""
        return [
            {"step": row.step, "setting": row.label, "metric": metric, **asdict(result)}
            | {"baseline": row.baseline, "minutes": row.minutes, "runs": row.runs}
            | {
                "notes": " ".join(
                    [f"Runs: {row.status}."] * bool(row.status) + row.notes + self.notes
                )
            }
            for row in self.rows
            for metric, result in row.results.items()
        ]

    def formatted(self, name: str = "results", *, unfinished: bool = False) -> Table:
        """As cells of text, with what must be printed beside them. Its CSV has every row."""
        records = self.records()
        data = [[*records[0]], *([*record.values()] for record in records)] if records else None
        header, rows, notes = (self if unfinished else self.finished())._cells()
        labels = sum(heading in ("Measure", "Setting", "Against") for heading in header[:3])
        return Table(name, self.title, header, rows, notes, data, labels)

    def _cells(self) -> tuple[list[str], list[list[str]], list[str]]:
        """The header, rows and notes. Empty columns are left out."""
        marks, notes = footnotes([row.notes for row in self.rows])
        baselines = {row.baseline for row in self.rows} - {""}
        numbered = len(baselines) > 1  # so that the rows can name each other
        numbers = {row.label: str(n) for n, row in enumerate(self.rows, 1) if numbered}
        lines = []
        for measures in [[each] for each in self.measures] if self.stacked else [self.measures]:
            for number, (row, mark) in enumerate(zip(self.rows, marks, strict=True), 1):
                line = [
                    ("Measure", measures[0].heading if self.stacked and number == 1 else ""),
                    ("Setting", f"{number}. " * numbered + row.label + mark),
                    ("Against", numbers.get(row.baseline, "")),
                ]
                for each in measures:
                    headings = each.heading, f"Paper's {each.heading}", f"{each.heading} difference"
                    if self.stacked:
                        headings = "Ours", "Paper's", "Difference"
                    cells = row.results[each.metric].cells(each, own_interval=not baselines)
                    line += zip(headings, cells, strict=True)
                minutes = "" if row.minutes is None else f"{row.minutes:.1f}"
                runs = row.status or str(row.runs or "")
                lines.append([*line, ("Minutes", minutes), ("Runs", runs)])
        columns = [c for c in zip(*lines, strict=True) if any(text for _, text in c)]
        header = [column[0][0] for column in columns]
        rows = [[text for _, text in line] for line in zip(*columns, strict=True)]
        return header or ["Setting"], rows, notes + self._legend(baselines)

    def _legend(self, baselines: set[str]) -> list[str]:
        results = [result for row in self.rows for result in row.results.values()]

        def have(*names: str) -> bool:
            return any(getattr(result, name) is not None for result in results for name in names)

        percent = [measure.heading for measure in self.measures if measure.percent]
        mixed = len(percent) < len(self.measures)
        baseline = f"“{min(baselines)}”" if len(baselines) == 1 else "the row numbered in Against"
        legend = {
            f"In percent: {'; '.join(percent)}." if mixed else "Scores are percentages.": percent,
            "± is the standard deviation over seeds.": have("sd"),
            "Brackets hold 95% bootstrap intervals.": have("low") and not baselines,
            "Round brackets hold cross-validation scores.": have(
                "cross_validation", "published_cross_validation"
            ),
            f"A difference is from {baseline}, with its 95% paired bootstrap interval over "
            f"{self.resampled}; a star marks one that excludes zero.": have("difference_low"),
        }
        return [note for note, needed in legend.items() if needed] + self.notes
