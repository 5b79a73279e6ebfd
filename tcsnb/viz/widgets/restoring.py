"""The call that brings an explorer back as it stands, and the reading of its first argument."""

from collections.abc import Mapping, Sequence
from typing import Any

from tcsnb.data.marked_events import Event, parse_event
from tcsnb.errors import UserError, located
from tcsnb.viz.distribution_plots import MAX_EVENTS
from tcsnb.viz.markup import as_text

# What is in the box. In a paragraph, which a mark would turn into one long sentence, the event is
# given by the number of its word, from 0.
Typed = str | tuple[str, int]


class Variable(str):
    """The name of a user's function, which the call gives without quotes."""

    __repr__ = str.__str__


def restoring_call(pins: Sequence[Event], typed: Typed, options: Mapping[str, Any]) -> str:
    """As HTML, folded away. One click on the code selects all of it."""
    text = typed if isinstance(typed, str) and not pins else [*map(marked, pins), typed]
    arguments = [repr(text), *(f"{name}={value!r}" for name, value in options.items())]
    code = as_text(f"import tcsnb\ntcsnb.explore({', '.join(arguments)})")
    style = "white-space:pre-wrap;word-break:break-word;user-select:all;margin:4px 0"
    return (
        '<details style="line-height:1.4"><summary style="cursor:pointer;display:list-item">'
        f'Code that restores this view</summary><pre style="{style}">{code}</pre></details>'
    )


def read_texts(given: str | Sequence[Typed]) -> tuple[list[Event], str, int | None]:
    """The pinned events, the text for the box, and the number of its event's word if given."""
    match [given] if isinstance(given, str) else given:
        case [*pins, str(text)]:
            word = None
        case [*pins, (str(text), int(word))]:
            pass
        case _:
            raise UserError("explore takes a text, or a list of marked sentences.")
    if len(pins) > MAX_EVENTS:
        raise UserError(f"The explorer holds {MAX_EVENTS} events, not {len(pins) + 1}.")
    if not all(isinstance(each, str) for each in pins):
        raise UserError("All but the last item of the list must be marked sentences.")
    with located("A sentence to pin"):
        return [parse_event(str(each)) for each in pins], text, word


def marked(event: Event) -> str:
    """A backslash just before the word would make its asterisk plain text."""
    text, start, end = event
    if text[:start].endswith("\\"):
        return Event(f"{text[:start]} {text[start:]}", start + 1, end + 1).marked
    return event.marked
