"""Behaviour tests: model-written cases, each of a kind that a believable model gets right."""

import csv
from collections.abc import Sequence
from typing import NamedTuple

from tcsnb.data.catalog import BEHAVIOUR
from tcsnb.data.marked_events import parse_event
from tcsnb.evaluation.event_scores import compares
from tcsnb.tagger.scores import Predict
from tcsnb.temporal.distributions import Distribution


class Case(NamedTuple):
    kind: str
    text: str
    dimension: str
    expect: str  # the acceptable labels, `none`, or how it compares with `other`: `less` or `same`
    other: str


class Outcome(NamedTuple):
    case: Case
    said: str
    passed: bool


def read_cases() -> list[Case]:
    with BEHAVIOUR.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        return [Case(**row) for row in rows]


def run_cases(cases: Sequence[Case], predict: Predict) -> list[Outcome]:
    texts = list(dict.fromkeys(text for case in cases for text in (case.text, case.other) if text))
    found = dict(zip(texts, predict([parse_event(text) for text in texts]), strict=True))
    outcomes = []
    for case in cases:
        both = [found[text][case.dimension] for text in (case.text, case.other) if text]
        said = " / ".join(each.wording()[0] for each in both)
        outcomes.append(Outcome(case, said, _holds(case.expect, both[0], both[-1])))
    return outcomes


def _holds(expect: str, ours: Distribution, other: Distribution) -> bool:
    if expect in ("less", "same"):
        return compares(expect, ours, other)
    return (ours.answer() or "none") in expect.split()
