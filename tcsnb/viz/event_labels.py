"""Short labels that tell events apart."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from tcsnb.data.marked_events import Event

_WORD = re.compile(r"\s*\S{1,30}")  # with the space before it


def short_labels(events: Sequence[Event], room: int) -> dict[Event, Event]:
    """Each event cut to about `room` characters, around its word and where it leaves the others."""
    return {event: _cut(event, events, room) for event in events}


def _cut(event: Event, others: Sequence[Event], room: int) -> Event:
    if len(event.text) <= room:
        return event
    words, own = _words(event), len(_WORD.findall(event.text[: event.start]))
    anchors = {own}
    for other in others:
        pairs = enumerate(zip_longest(words, _words(other)))
        if (differs := next((n for n, (a, b) in pairs if a != b), None)) is not None:
            anchors.add(min(differs, len(words) - 1))

    def distance(place: int) -> int:
        """What follows an anchor says more than what goes before it."""
        return min(max(place - anchor, 2 * (anchor - place)) for anchor in anchors)

    kept, length = set(), 0
    for place in sorted(range(len(words)), key=distance):
        length += len(words[place])
        if length > room and place not in anchors:
            break
        kept.add(place)
    shown = [w if n in kept else " …" * (n == 0 or n - 1 in kept) for n, w in enumerate(words)]
    before, word = "".join(shown[:own]).lstrip(), words[own].strip()
    before += " " * (bool(before) and words[own][0] == " ")
    word = word[:room] + "…" * (len(word) > room)
    return Event(before + word + "".join(shown[own + 1 :]), len(before), len(before + word))


def _words(event: Event) -> list[str]:
    before, after = event.text[: event.start], event.text[event.end :]
    return [*_WORD.findall(before), " " * before[-1:].isspace() + event.word, *_WORD.findall(after)]
