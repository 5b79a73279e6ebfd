"""A user's labelled events, split by sentence into those to train on and those held out."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from tcsnb.data.catalog import OPERATIONS
from tcsnb.data.corpus import SAMPLE
from tcsnb.data.labelled_events import LabelledEvent
from tcsnb.errors import UserError
from tcsnb.mining.selection import fingerprint
from tcsnb.tasks.labelled_sets import read_labelled_events

FEWEST_SENTENCES = 10


def read_own_events(source: str, base: Path = Path()) -> list[LabelledEvent]:
    """A file, or "sample". A row that repeats another is left out."""
    if not source:
        raise UserError("name your file, as in --set train.events=FILE.")
    path = OPERATIONS if source == SAMPLE else base / Path(source).expanduser()
    items = read_labelled_events(path)
    if (count := len({_letters(item.event.text) for item in items})) < FEWEST_SENTENCES:
        raise UserError(
            f"{path}: too few sentences to train on some and hold out others. "
            f"It has {count}, and needs {FEWEST_SENTENCES} that differ in their words."
        )
    return [*{(i.event, i.dimension, i.labels, i.amount): i for i in items}.values()]


def own_caveats(source: str) -> list[str]:
    sample = "The events trained on and held out are a model-written, model-labelled sample."
    return [sample] if source == SAMPLE else []


def split_events(
    items: Sequence[LabelledEvent], held_out_share: float
) -> tuple[list[LabelledEvent], list[LabelledEvent]]:
    """Those to train on, and those of about `held_out_share` of the sentences.

    A sentence's side follows from its letters, so it stays there when the file grows or is sorted,
    unless the other side would be empty.
    """
    places = [_place(item.event.text) for item in items]
    distinct = sorted({*places})
    edge = min(max(held_out_share, distinct[1]), distinct[-1])
    placed = [*zip(items, places, strict=True)]
    return [i for i, at in placed if at >= edge], [i for i, at in placed if at < edge]


def without_sentences(
    items: Iterable[LabelledEvent], others: Iterable[LabelledEvent]
) -> list[LabelledEvent]:
    """The items that share no sentence with the others."""
    taken = {_letters(other.event.text) for other in others}
    return [i for i in items if not any(e and _letters(e.text) in taken for e in (i.event, i.than))]


def _letters(text: str) -> bytes:
    """A fingerprint has only Latin letters, so a text with none keeps its own."""
    return fingerprint(text) or "".join(filter(str.isalnum, text.casefold())).encode()


def _place(text: str) -> float:
    """From 0 to 1."""
    return int(hashlib.sha256(_letters(text)).hexdigest()[:13], 16) / 16**13
