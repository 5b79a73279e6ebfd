"""Which of the papers' claims hold, by an interval that covers the test set and the seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, sqrt
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel
from scipy.special import stdtrit

from tcsnb.evaluation.papers import TABLES
from tcsnb.store.results import Measure, ResultRow, ResultTable
from tcsnb.store.tables import Table, footnotes

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided at this size"


class Claim(BaseModel, extra="forbid"):
    claim: str
    plan: str
    row: str  # its label in the plan's table
    against: str | None = None  # by default the first row
    metric: str = "em"
    published: float | None = None  # the paper's difference, if papers.yaml lacks the scores
    relative: bool = False  # differences are shares of the baseline's score
    lower_is_better: bool = False
    one_model: bool = False  # it is about a released model, so there are no seeds to cover
    reduced: str = ""

    def papers_difference(self) -> float | None:
        if self.published is not None or self.plan not in TABLES:
            return self.published
        paper = TABLES[self.plan]
        at = [measure.metric for measure in paper.measures].index(self.metric)
        row, baseline = _two_rows(paper.rows, self)
        return round((row.scores[at] - baseline.scores[at]) / 100, 6)


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    measure: Measure
    difference: float | None = None
    margin: float | None = None  # half of its 95% interval
    covers_seeds: bool = False

    @property
    def outcome(self) -> str:
        claim, published = self.claim, self.claim.papers_difference()
        if self.difference is None:
            return "not measured"
        if self.margin is None or not (self.covers_seeds or claim.one_model):
            return UNDECIDED
        sign = -1 if claim.lower_is_better else 1
        if sign * self.difference > self.margin:
            return HOLDS
        falls_short = sign * self.difference + self.margin < sign * (published or 0)
        return FAILS if falls_short and not claim.reduced else UNDECIDED

    @property
    def ends(self) -> list[float]:
        if self.difference is None or self.margin is None:
            return []
        return [self.difference - self.margin, self.difference + self.margin]

    @property
    def notes(self) -> list[str]:
        if self.difference is None:
            return []
        one_run = "One run of each, so the interval covers the test set alone."
        return [*filter(None, [self.claim.reduced, "" if self.covers_seeds else one_run])]

    def record(self) -> dict[str, Any]:
        low, high = self.ends or (None, None)
        return (
            self.claim.model_dump(include={"claim", "plan", "metric", "relative"})
            | {"published": self.claim.papers_difference(), "difference": self.difference}
            | {"low": low, "high": high, "verdict": self.outcome, "notes": " ".join(self.notes)}
        )


def read_claims() -> list[Claim]:
    content = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    return [Claim(**each) for each in content]


def judge(claim: Claim, table: ResultTable | None) -> Verdict:
    """`table` is the plan's measured one, if there is any."""
    measures = table.measures if table else TABLES[claim.plan].measures
    measure = next(each for each in measures if each.metric == claim.metric)
    if not table or {claim.row, claim.against or claim.row} - {row.label for row in table.rows}:
        return Verdict(claim, measure)
    row, baseline = _two_rows(table.rows, claim)
    ours, theirs = row.results[claim.metric].mean, baseline.results[claim.metric].mean
    test, seeds = (
        _test_margin(row, baseline, claim.metric),
        seed_margin(row, baseline, claim.metric),
    )
    scale = theirs if claim.relative else 1
    margin = None if test is None else hypot(test, seeds or 0) / scale
    return Verdict(claim, measure, (ours - theirs) / scale, margin, seeds is not None)


def seed_margin(row: ResultRow, baseline: ResultRow, metric: str) -> float | None:
    """Half of Student's 95% interval. The variance is pooled, so one side may have a single run."""
    if not (freedom := row.runs + baseline.runs - 2):
        return None
    squares = sum((each.runs - 1) * (each.results[metric].sd or 0) ** 2 for each in (row, baseline))
    return float(stdtrit(freedom, 0.975)) * sqrt(
        squares / freedom * (1 / row.runs + 1 / baseline.runs)
    )


def verdict_table(verdicts: Sequence[Verdict]) -> Table:
    marks, notes = footnotes([each.notes for each in verdicts])
    rows = []
    for verdict, mark in zip(verdicts, marks, strict=True):
        claim, measure = verdict.claim, verdict.measure
        shown = replace(measure, percent=True, digits=0) if claim.relative else measure
        values = [claim.papers_difference(), verdict.difference, *verdict.ends]
        texts = [shown.format(value, "+z") for value in values]
        published, ours, *ends = (text + "%" * (claim.relative and text != "") for text in texts)
        ours += f" [{', '.join(ends)}]" if ends else ""
        rows.append([claim.claim + mark, verdict.outcome, published, ours])
    notes += [
        "Each figure is a difference from the baseline. Its 95% interval covers the choice of test "
        "items and the seeds.",
        "A claim holds if the whole interval shows a gain. Otherwise, it does not hold if we "
        "measured at the paper's size and the interval rules out the paper's gain.",
    ]
    header = ["Claim", "Verdict", "Paper's", "Ours"]
    return Table("verdicts", "Which of the papers' claims hold", header, rows, notes, labels=2)


def _two_rows(rows: Sequence[Any], claim: Claim) -> tuple[Any, Any]:
    by_label = {row.label: row for row in rows}
    return by_label[claim.row], by_label[claim.against] if claim.against else rows[0]


def _test_margin(row: ResultRow, baseline: ResultRow, metric: str) -> float | None:
    """From the paired interval, or else from each row's own, which gives a wider one."""
    ours, theirs = row.results[metric], baseline.results[metric]
    low, high = ours.difference_low, ours.difference_high
    if row.baseline == baseline.label and low is not None and high is not None:
        return (high - low) / 2
    widths = [r.high - r.low for r in (ours, theirs) if r.low is not None and r.high is not None]
    return hypot(*widths) / 2 if len(widths) == 2 else None
