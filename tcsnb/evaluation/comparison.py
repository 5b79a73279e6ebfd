"""A plan's runs compared with a baseline, and set beside the rows of a paper's table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tcsnb.data.sources import SAMPLE_CAVEAT
from tcsnb.evaluation.paired import GroupScores, comparable, group_scores, paired_interval
from tcsnb.evaluation.papers import PaperRow, PaperTable
from tcsnb.store.results import Measure, Result, ResultRow, ResultTable, read_row
from tcsnb.store.rows import PlanRow
from tcsnb.store.run import PROBABILITIES, read_records

CROSS_VALIDATION = "cross_validation."
_CHOSEN_BY = Measure("cross_validation.em", "EM")


def compare_with_paper(paper: PaperTable, rows: Sequence[PlanRow]) -> ResultTable:
    """The paper's rows, run or not, and then the plan's other rows that have such scores."""
    found, others = [], list(rows)
    for printed in paper.rows:
        cells = _within(rows, printed.step, printed.cell)
        chosen = _choose(cells)
        found.append(row := _read(paper, chosen, printed.cell, rows))
        _add_published(row, printed)
        if chosen:
            others = [other for other in others if other not in cells]
        if chosen and len(cells) > 1:
            settings = ", ".join(f"{name}={text}" for name, text in chosen["cell"].items())
            row.notes.append(f"Of {len(cells)} settings, the folds chose {settings}.")
    scores = [measure for measure in paper.measures if not measure.step]
    for other in others:
        row = _read(paper, other, _cell(other), rows)
        if replace(row, results={m.metric: row.results[m.metric] for m in scores}).scored:
            found.append(row)
    for row in found[1:]:
        if row.step and not add_differences(row, found[0], scores):
            row.notes.append("Answered other rows than the baseline, so it is not compared.")
    notes, stacked = [*paper.notes], len(scores) > 2
    return ResultTable(paper.title, paper.measures, found, notes, paper.resampled, stacked)


def add_differences(
    row: ResultRow, baseline: ResultRow, measures: Sequence[Measure], prefix: str = ""
) -> bool:
    """Fill in a row's differences, with their intervals. False if the two answered other rows."""
    ours, theirs = _group_scores(row, prefix), _group_scores(baseline, prefix)
    if ours and theirs and not comparable(*ours, *theirs):
        return False
    row.baseline = baseline.label
    for measure in measures:
        result, base = row.results[measure.metric], baseline.results[measure.metric]
        if result.mean is not None and base.mean is not None:
            result.difference = result.mean - base.mean
            metric = measure.metric.removeprefix(CROSS_VALIDATION)
            if ours and theirs and (ends := paired_interval(ours, theirs, metric)):
                result.difference_low, result.difference_high = ends
    return True


def _group_scores(row: ResultRow, prefix: str) -> list[GroupScores]:
    """Empty unless every run has recorded its predictions, which a user's notebook need not."""
    found = []
    for folder in row.folders:
        records, file = read_records(folder, prefix), folder / (prefix + PROBABILITIES)
        if not records or not {"gold", "predicted"} <= records[0].keys():
            return []
        found.append(group_scores(records, np.loadtxt(file, ndmin=1) if file.exists() else None))
    return found


def _choose(cells: list[PlanRow]) -> PlanRow | None:
    """The best cell of a grid by its folds. Without folds none is, as the test must not choose."""
    scores = [_result(cell, _CHOSEN_BY).mean for cell in cells]
    if not cells or (len(cells) > 1 and None in scores):
        return None
    return cells[np.argmax([score or 0 for score in scores])]


def _read(
    paper: PaperTable, row: PlanRow | None, cell: dict[str, str], rows: Sequence[PlanRow]
) -> ResultRow:
    found = read_row(row, []) if row else ResultRow(None, "", {}, status="not run")
    for measure in paper.measures:
        source = _choose(_within(rows, measure.step, cell)) if measure.step and cell else row
        found.results[measure.metric] = result = _result(source, measure)
        folds = replace(measure, metric=CROSS_VALIDATION + measure.metric)
        result.cross_validation = _result(source, folds).mean
    return found


def _add_published(row: ResultRow, printed: PaperRow) -> None:
    row.step, row.status = printed.step, row.status if printed.step else ""
    if SAMPLE_CAVEAT not in row.notes:  # the paper's label names the real data and models
        row.label = printed.label
    for result, score in zip(row.results.values(), printed.scores, strict=False):
        result.published = round(score / 100, 6)
    for result, score in zip(row.results.values(), printed.cross_validation, strict=False):
        result.published_cross_validation = round(score / 100, 6)


def _result(row: PlanRow | None, measure: Measure) -> Result:
    return read_row(row, [measure]).results[measure.metric] if row else Result()


def _cell(row: PlanRow) -> dict[str, str]:
    """Its place in the grid, whichever step sweeps it."""
    return {name.rpartition(".")[2]: text for name, text in row["cell"].items()}


def _within(rows: Sequence[PlanRow], step: str | None, cell: dict[str, str]) -> list[PlanRow]:
    return [row for row in rows if row["step"] == step and cell.items() <= _cell(row).items()]
