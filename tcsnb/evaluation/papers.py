"""The papers' tables, which papers.yaml holds."""

from pathlib import Path

import yaml
from pydantic import BaseModel

from tcsnb.store.results import Measure


class PaperRow(BaseModel, extra="forbid"):
    step: str | None  # the step of the table's plan that repeats it; None if nothing can
    label: str
    scores: list[float] = []  # in percent, for each measure; none if our copy lost them
    cross_validation: list[float] = []
    cell: dict[str, str] = {}  # its place in that step's grid


class PaperTable(BaseModel, extra="forbid"):
    title: str
    measures: list[Measure]
    rows: list[PaperRow]  # the first is the baseline
    notes: list[str] = []
    resampled: str = "questions"


_CONTENT = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
TABLES = {name: PaperTable(**table) for name, table in _CONTENT.items()}
