"""Sets of labelled events by name, and a user's own file in either of its two layouts."""

import csv
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from tcsnb.data.catalog import BEHAVIOUR, BENCHMARKS, DATA_SETS, EVERYDAY
from tcsnb.data.labelled_events import NONE, LabelledEvent, read_released
from tcsnb.data.marked_events import SENTENCE_HEADINGS, Event, parse_event
from tcsnb.data.sources import fetch
from tcsnb.data.table import Layout, open_table
from tcsnb.data.udstime import read_ewt, read_ratings
from tcsnb.errors import UserError, located, suggest
from tcsnb.mining.sentences import split_sentences
from tcsnb.tasks.event_sets import read_timebank
from tcsnb.tasks.event_values import parse_value
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS, UNIT_SECONDS

_UNITS = (*UNIT_SECONDS,)
_ROWS = Layout(
    {
        "sentence": SENTENCE_HEADINGS,
        "dimension": ("dimension",),
        "value": ("values?", "labels?|gold", "predict(?:ion|ed)"),
    },
    required=3,
    is_row=lambda cells: (
        len(cells) >= 3 and ("*" in cells[0] or _name(cells[1]) in MAIN_DIMENSIONS)
    ),
)
_COLUMNS = Layout(
    {"sentence": SENTENCE_HEADINGS} | {name: (name.replace("_", ""),) for name in MAIN_DIMENSIONS},
    required=1,
    holds={"sentence": lambda cell: " " in cell},
)


class LabelledSet(NamedTuple):
    read: Callable[[], list[LabelledEvent]]
    files: Sequence[str | Path]  # public ones by their paths in the catalog
    model_labelled: bool = False


def read_labelled_events(source: str | Path) -> list[LabelledEvent]:
    """One of `LABELLED_SETS`, or a file. There, an unmarked sentence has an event with no word."""
    if name := set_name(source):
        return LABELLED_SETS[name].read()
    path = Path(source).expanduser()
    if not path.is_file():
        raise UserError(f"{source}: no such file or set.{suggest(path.name, LABELLED_SETS)}")
    events: list[LabelledEvent] = []
    for line, cells, _ in open_table(path, _ROWS, _COLUMNS):
        with located(f"{path}, line {line}"):
            events += _row(cells)
    if not any(event.labels for event in events):
        raise UserError(f"{path}: has no events{' but for `none`' * bool(events)}.")
    return events


def set_name(source: str | Path) -> str | None:
    """UDS-T and RealNews may be written as the papers write them."""
    name = source.lower().replace("-", "") if isinstance(source, str) else ""
    return name if name in LABELLED_SETS else None


def set_caveats(source: str | Path) -> list[str]:
    made_by_a_model = (name := set_name(source)) and LABELLED_SETS[name].model_labelled
    return [f"The set {name} is model-written and model-labelled."] if made_by_a_model else []


def _row(cells: dict[str, str]) -> Iterator[LabelledEvent]:
    if "dimension" in cells:
        if missing := [name for name, cell in cells.items() if not cell]:
            raise UserError(f"no {missing[0]}. Expected {', '.join(cells)}.")
        if (name := _name(cells["dimension"])) not in MAIN_DIMENSIONS:
            raise UserError(f"no dimension {cells['dimension']!r}.{suggest(name, MAIN_DIMENSIONS)}")
        values = {name: cells["value"]}
    elif not (values := {name: cells[name] for name in MAIN_DIMENSIONS if cells.get(name)}):
        raise UserError(
            f"no value. Fill a column headed {', '.join(MAIN_DIMENSIONS)}, or give the columns "
            "sentence, dimension and value."
        )
    event = parse_event(cells["sentence"], _unmarked)
    yield from (_labelled(event, name, cell) for name, cell in values.items())


def _unmarked(text: str) -> tuple[int, int]:
    if len(split_sentences(text)) > 1 or not any(map(str.isalpha, text)):
        raise UserError("this is not one sentence. Put asterisks around its event.")
    return 0, 0


def _name(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def _labelled(event: Event, dimension: str, cell: str) -> LabelledEvent:
    labels, seconds = parse_value(cell, dimension)
    return LabelledEvent(
        event, dimension, labels[0] if labels else NONE, also=labels[1:], amount=seconds
    )


def _udstime() -> list[LabelledEvent]:
    """The test split's verbs. "Instantaneous" counts as seconds, and "forever" as centuries."""
    ewt, events = read_ewt("test"), []
    for (sentence, word), ratings in sorted(read_ratings("test").items()):
        start, end, is_verb = ewt[sentence].words[word]
        unit = _UNITS[min(max(round(mean(ratings)), 1), len(_UNITS)) - 1]
        event = Event(ewt[sentence].text, start, end)
        events += [LabelledEvent(event, "duration", unit, amount=mean(ratings))] * is_verb
    return events


def _timebank() -> list[LabelledEvent]:
    """Any unit on the right side of a day is acceptable."""
    classes = _UNITS[2::-1], _UNITS[3:]
    return [
        LabelledEvent(row.events[0], "duration", classes[row.label][0], also=classes[row.label][1:])
        for row in read_timebank(fetch(BENCHMARKS["timebank"][1]))
    ]


def _behaviour() -> list[LabelledEvent]:
    with BEHAVIOUR.open(encoding="utf-8", newline="") as file:
        cases = [*csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    events = []
    for case in cases:
        event, dimension, expected = parse_event(case["text"]), case["dimension"], case["expect"]
        if case["other"]:
            events.append(
                LabelledEvent(event, dimension, expected, than=parse_event(case["other"]))
            )
        else:
            events.append(_labelled(event, dimension, expected))
    return events


LABELLED_SETS = {
    "realnews": LabelledSet(partial(read_released, "realnews"), BENCHMARKS["realnews"]),
    "udst": LabelledSet(partial(read_released, "udst"), BENCHMARKS["udst"]),
    "udstime": LabelledSet(_udstime, DATA_SETS["udstime"].files),
    "timebank": LabelledSet(_timebank, BENCHMARKS["timebank"][1:]),
    "behaviour": LabelledSet(_behaviour, [BEHAVIOUR], model_labelled=True),
    "everyday": LabelledSet(
        partial(read_labelled_events, EVERYDAY), [EVERYDAY], model_labelled=True
    ),
}
