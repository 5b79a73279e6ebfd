"""A file of predictions that another program made."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tcsnb.data.corpus.files import find_files
from tcsnb.data.corpus.records import json_records
from tcsnb.data.labelled_events import NONE, LabelledEvent
from tcsnb.data.marked_events import Event, parse_event
from tcsnb.errors import UserError, located
from tcsnb.tasks.labelled_sets import read_labelled_events
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution
from tcsnb.temporal.given import read_distributions


def read_outside(path: Path, items: Sequence[LabelledEvent]) -> list[Distribution]:
    """For each item, from the lines of `predict --json` or from a table of labelled events."""
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    known: dict[tuple[str, str], Distribution] = {}
    for event, distribution in _json_lines(path) if is_json else _table(path):
        key = _key(event), distribution.dimension
        if known.setdefault(key, distribution).as_dict() != distribution.as_dict():
            raise UserError(f"{path} has two predictions of the {key[1]} of {key[0]!r:.80}.")
    found = []
    for item in items:
        keys = (_key(item.event), _key(item.event._replace(start=0, end=0)))
        if not (
            matches := [known[k, item.dimension] for k in keys if (k, item.dimension) in known]
        ):
            raise UserError(
                f"{path} has no {item.dimension} for {keys[0]!r:.200}. With --output, `evaluate` "
                "writes every sentence that is asked."
            )
        found.append(matches[0])
    return found


def _key(event: Event) -> str:
    return " ".join((event.marked if event.word else event.text).split()).rstrip(". ")


def _table(path: Path) -> Iterator[tuple[Event, Distribution]]:
    for item in read_labelled_events(path):
        said = None if item.value == NONE else item.value
        yield item.event, read_distributions({item.dimension: said})[item.dimension]


def _json_lines(path: Path) -> Iterator[tuple[Event, Distribution]]:
    (file,) = find_files(str(path))
    for line, record in json_records(file, file.whole_lines(file.fragments())):
        with located(f"{path}, line {line}"):
            if not isinstance(text := record.get("text", record.get("sentence")), str):
                raise UserError("expected the marked sentence under `text`.")
            event = parse_event(text, lambda _: (0, 0))
            given = read_distributions({n: record[n] for n in MAIN_DIMENSIONS if n in record})
        yield from ((event, distribution) for distribution in given.values())
