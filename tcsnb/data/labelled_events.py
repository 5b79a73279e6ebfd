"""Events with a known value: RealNews, UDS-T, held-out tuples, and a user's own."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tcsnb.data.catalog import BENCHMARKS, EVERYDAY, INTRINSIC_SETS, LABELLED
from tcsnb.data.marked_events import SENTENCE_HEADINGS, Event, parse_event
from tcsnb.data.sources import fetch
from tcsnb.data.table import Layout, open_table
from tcsnb.errors import UserError, located, suggest
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS, SEASON_MONTHS

if TYPE_CHECKING:
    import pandas as pd

LABELLED_NAME = "labelled"  # as a source of tuples
# The tagger's files that mark one event a sentence, and give labels rather than amounts.
LABELLED_FILES = [LABELLED / f"{name}.tsv" for name in ("daily_life", "times", "wider_world")]

_SEASON_OF = {month: season for season, months in SEASON_MONTHS.items() for month in months}
_VERB_MARKER = "[unused500]"
_EVENTS = Layout(
    {"sentence": SENTENCE_HEADINGS, "dimension": ("dimension",), "value": ("value",)},
    required=3,
    is_row=lambda cells: len(cells) >= 3 and "*" in cells[0],
)


@dataclass(frozen=True)
class LabelledEvent:
    event: Event
    dimension: str
    value: str
    # The released sets are in word pieces already, for each layout, and are not tokenized again.
    pieces: dict[str, list[str]] = field(default_factory=dict)


def read_labelled_events(source: str | Path) -> list[LabelledEvent]:
    """`realnews`, `udst`, `everyday`, or a file of marked sentence, dimension and value."""
    if source in INTRINSIC_SETS:
        return _read_released(*map(fetch, BENCHMARKS[str(source)]))
    path = EVERYDAY if source == "everyday" else Path(source)
    events = []
    for line, cells, _ in open_table(path, _EVENTS):
        with located(f"{path}, line {line}"):
            if missing := [name for name, cell in cells.items() if not cell]:
                raise UserError(f"no {missing[0]}. Expected {', '.join(cells)}.")
            events.append(_labelled([*cells.values()]))
    if not events:
        raise UserError(f"{path}: has no events.")
    return events


def read_likeliest_labels() -> Iterator[tuple[Event, dict[str, str]]]:
    """The events of `LABELLED_FILES`, with the first label of each dimension that has one."""
    for path in LABELLED_FILES:
        (_, *names), *rows = _tab_rows(path)
        for text, *cells in rows:
            first = {name: cell.split()[0] for name, cell in zip(names, cells, strict=True)}
            first["season"] = _SEASON_OF.get(first["month"], "none")
            values = {name: v for name, v in first.items() if v in DIMENSIONS[name].labels}
            yield parse_event(text), values


def events_of_tuples(tuples: "pd.DataFrame") -> list[LabelledEvent]:
    """The tuples of the six main dimensions."""
    columns = tuples[["event", "verb", "verb_start", "dimension", "value"]]
    return [
        LabelledEvent(Event(text, start, start + len(verb)), dimension, value)
        for text, verb, start, dimension, value in columns.itertuples(index=False)
        if dimension in MAIN_DIMENSIONS
    ]


def benchmark_sentences(name: str) -> set[str]:
    """The sentences of an evaluation set, to be kept out of training."""
    if name in INTRINSIC_SETS:
        return {item.event.text for item in read_labelled_events(name)}
    columns = (0, 2) if name == "hieve" else (0,)
    rows = (row for file in BENCHMARKS[name] for row in _tab_rows(fetch(file)))
    return {row[column] for row in rows for column in columns}


def _labelled(cells: list[str]) -> LabelledEvent:
    dimension, value = cells[1].lower().replace(" ", "_"), cells[2].lower()
    if dimension not in MAIN_DIMENSIONS:
        raise UserError(f"no dimension {cells[1]!r}.{suggest(dimension, MAIN_DIMENSIONS)}")
    if value not in (labels := DIMENSIONS[dimension].labels):
        raise UserError(f"{cells[2]!r} is no {dimension}.{suggest(value, labels)}")
    return LabelledEvent(parse_event(cells[0]), dimension, value)


def _read_released(marked_file: Path, prompt_file: Path) -> list[LabelledEvent]:
    events = []
    for marked, prompted in zip(_tab_rows(marked_file), _tab_rows(prompt_file), strict=True):
        dimension = DIMENSIONS[MAIN_DIMENSIONS[int(marked[4])]]
        pieces = marked[0].split()
        sentence = " ".join(pieces[1 : pieces.index("[SEP]")]).replace(" ##", "")
        before, _, after = sentence.partition(f"{_VERB_MARKER} ")
        event = Event(before + after, len(before), len(before) + len(after.partition(" ")[0]))
        layouts = {"tacolm": pieces, "prompts": prompted[0].split()}
        events.append(
            LabelledEvent(event, dimension.name, dimension.labels[int(marked[2])], layouts)
        )
    return events


def _tab_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
