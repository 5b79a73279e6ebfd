"""A whole text with its events, and the forms in which it is shown and saved."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tcsnb.data.marked_events import Event
from tcsnb.errors import UserError
from tcsnb.predicting.prediction import Prediction
from tcsnb.store.atomic import atomic
from tcsnb.store.text import inert
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.viz import highlights

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("start", "end", "event", *MAIN_DIMENSIONS, "stated", "sentence")
NO_EVENTS = "No event was found in the text."
_CSV_HEADER = f"\ufefffile,{','.join(COLUMNS)}\r\n"  # the mark is for Excel
# By its first line, a file shows that it is an earlier output, which may be replaced.
_FIRST_LINES = {
    ".csv": re.escape(_CSV_HEADER),
    ".jsonl": r'\{"file": .*, "answer": \{"duration": .*, "stated": \{',
    ".html": re.escape(highlights.PAGE_START),
}


@dataclass(frozen=True, repr=False)
class AnnotatedEvent(Prediction):
    """A prediction whose `text` is its sentence."""

    start: int  # in the whole text
    end: int

    @property
    def sentence(self) -> str:
        return self.text

    @property
    def marked(self) -> str:
        return Event(self.text, *self._find_event(self.text)).marked  # its asterisks are plain text

    def as_dict(self) -> dict[str, Any]:
        place = {"start": self.start, "end": self.end, "event": self.event, "sentence": self.text}
        return place | super().as_dict()

    def as_row(self) -> list[Any]:
        """Under `COLUMNS`."""
        stated = "; ".join(dict.fromkeys(self.stated.values()))
        return [self.start, self.end, self.event, *self.answer.values(), stated, self.sentence]


@dataclass(frozen=True, repr=False)
class Annotation(Sequence[AnnotatedEvent]):
    """A text's events, in order."""

    text: str
    events: list[AnnotatedEvent]

    def __len__(self) -> int:
        return len(self.events)

    def __getitem__(self, index: Any) -> Any:
        return self.events[index]

    def __repr__(self) -> str:
        shown = ", ".join(f"{e.event} ({e.best('duration')})" for e in self.events[:8])
        return f"<Annotation: {shown or NO_EVENTS}{', …' * (len(self) > 8)}>"

    def to_frame(self) -> "pd.DataFrame":
        """A row for each event, with its answers."""
        import pandas as pd

        return pd.DataFrame([event.as_row() for event in self.events], columns=COLUMNS)

    def to_html(self) -> str:
        """The text with its events highlighted. It needs no script and no network."""
        marks = [highlights.Mark(e.start, e.end, e.distributions) for e in self.events]
        return highlights.highlighted(self.text, marks, "" if marks else NO_EVENTS)

    def _repr_html_(self) -> str:
        return self.to_html()


def json_line(file: str, event: AnnotatedEvent) -> str:
    return json.dumps({"file": file} | event.as_dict())


def check_output(path: Path) -> None:
    if (ours := _FIRST_LINES.get(path.suffix.lower())) is None:
        raise UserError(f"{path}: the output's name must end in {', '.join(_FIRST_LINES)}.")
    if path.exists():
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            first = file.readline(2**24)
        if first and not re.match(ours, first):
            raise UserError(f"{path} exists, and annotate did not write it. Choose another name.")


def save(files: Mapping[str, tuple[str, Iterable[AnnotatedEvent]]], path: Path) -> None:
    """Each file's text and events, in the format that the path's extension names."""
    events = ((file, event) for file, (_, found) in files.items() for event in found)
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as output:
        match path.suffix.lower():
            case ".csv":
                output.write(_CSV_HEADER)
                csv.writer(output).writerows(map(inert, [f, *e.as_row()]) for f, e in events)
            case ".jsonl":
                output.writelines(f"{json_line(*each)}\n" for each in events)
            case _:
                shown = {
                    f: Annotation(text, [*found]).to_html() for f, (text, found) in files.items()
                }
                output.write(highlights.page(shown))
