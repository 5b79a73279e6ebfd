"""Events with a known value, and the two released sets of them: RealNews and UDS-T."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tcsnb.data.catalog import BENCHMARKS, INTRINSIC_SETS, LABELLED
from tcsnb.data.marked_events import Event, parse_event
from tcsnb.data.sources import fetch
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS, SEASON_MONTHS

if TYPE_CHECKING:
    import pandas as pd

NONE = "none"
LABELLED_NAME = "labelled"  # as a source of tuples
# The tagger's files that mark one event a sentence, and give labels rather than amounts.
LABELLED_FILES = [LABELLED / f"{name}.tsv" for name in ("daily_life", "times", "wider_world")]

_SEASON_OF = {month: season for season, months in SEASON_MONTHS.items() for month in months}
_VERB_MARKER = "[unused500]"


@dataclass(frozen=True)
class LabelledEvent:
    event: Event
    dimension: str
    value: str  # the likeliest label, or NONE; with `than`, "less" or "same"
    # The released sets are in word pieces already, for each layout, and are not tokenized again.
    pieces: dict[str, list[str]] = field(default_factory=dict)
    also: tuple[str, ...] = ()  # other acceptable labels
    amount: float | None = None  # to rank by: seconds, or a mean rating
    than: Event | None = None  # the other half of a minimal pair

    @property
    def labels(self) -> tuple[str, ...]:
        return () if self.value == NONE or self.than else (self.value, *self.also)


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
        return {item.event.text for item in read_released(name)}
    columns = (0, 2) if name == "hieve" else (0,)
    rows = (row for file in BENCHMARKS[name] for row in _tab_rows(fetch(file)))
    return {row[column] for row in rows for column in columns}


def read_released(name: str) -> list[LabelledEvent]:
    events, (marked_file, prompt_file) = [], map(fetch, BENCHMARKS[name])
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
