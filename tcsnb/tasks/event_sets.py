"""Events in their sentences: TimeBank's durations, MATRES's order and HiEve's subevents."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from tcsnb.data.marked_events import Event, parse_event
from tcsnb.data.timeml import read_timeml
from tcsnb.mining.sentences import split_sentences
from tcsnb.tasks.definitions import HIEVE, MATRES, EventRow, Task

UNRELATED_KEPT = 0.4  # of HiEve's training pairs, as in the paper
_HIEVE_CLASSES = {"NoRel": 0, "Coref": 1, "SuperSub": 2, "SubSuper": 3}


def read_timebank(released: Path) -> list[EventRow]:
    rows = []
    for sentence, position, _, _, label in _cells(released):
        event, pieces = _from_pieces(sentence, position)
        rows.append(EventRow((event,), int(label), event.text, (pieces,)))
    return rows


def read_matres(*files: Path) -> list[EventRow]:
    """`files` are MATRES's lists of pairs, and the TempEval-3 documents that they point into."""
    documents = {path.stem: _timeml_events(path) for path in files if path.suffix == ".tml"}
    rows = []
    for pairs in (path for path in files if path.suffix == ".txt"):
        for name, first_verb, second_verb, first, second, relation in _cells(pairs):
            found = documents[name]
            events = tuple(
                found[verb if number == "0" else f"ei{number}"]
                for verb, number in ((first_verb, first), (second_verb, second))
            )
            rows.append(EventRow(events, MATRES.classes.index(relation.lower()), name))
    return rows


def read_hieve_test(released: Path, *documents: Path) -> list[EventRow]:
    """The released pairs, in the documents' own text: training never has the file's word pieces."""
    pairs = [cells[4:] for cells in _cells(released)]
    tested = {name for _, name, _, _ in pairs}
    events = {path.name: _hieve_events(path) for path in documents if path.name in tested}
    return [
        EventRow((events[name][first], events[name][second]), int(label), name)
        for label, name, first, second in pairs
    ]


def read_hieve_pieces(released: Path) -> list[EventRow]:
    """A file of TacoLM's release by itself, in text rebuilt as near to the documents' as can be."""
    rows = []
    for first, first_at, second, second_at, label, *names in _cells(released):
        one, other = _as_written(first, first_at), _as_written(second, second_at)
        rows.append(EventRow((one, other), int(label), names[0] if names else one.text))
    return rows


def read_hieve_training(released: Path, *documents: Path) -> list[EventRow]:
    """Both orders of the pairs outside the released test file's documents, down-sampled."""
    tested = {cells[5] for cells in _cells(released)}
    pairs = [row for path in documents if path.name not in tested for row in _hieve_pairs(path)]
    draw, unrelated = random.Random(0), HIEVE.classes.index("unrelated")
    return [
        row
        for pair in pairs
        for row in (pair, pair.mirrored())
        if row.label != unrelated or draw.random() < UNRELATED_KEPT
    ]


def read_sample(task: Task, path: Path) -> list[EventRow]:
    """Rows of one or two sentences with their events in asterisks, and then the class."""
    return [
        EventRow(tuple(map(parse_event, marked)), task.classes.index(label), " ".join(marked))
        for *marked, label in _cells(path)
    ]


def place_events(text: str, spans: Sequence[tuple[int, int]]) -> list[Event]:
    """Each span of a document as an event in its own sentence."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    # Splitting changes nothing but white space, so the other characters line up one to one.
    in_sentences = (
        (sentence, character.start())
        for paragraph in paragraphs
        for sentence in split_sentences(paragraph)
        for character in re.finditer(r"\S", sentence)
    )
    in_text = (character.start() for character in re.finditer(r"\S", text))
    places = dict(zip(in_text, in_sentences, strict=True))
    events = []
    for start, end in spans:
        sentence, at = places[start]
        events.append(Event(sentence, at, at + len(" ".join(text[start:end].split()))))
    return events


def _timeml_events(path: Path) -> dict[str, Event]:
    """A document's events by instance id. One that was given no instance goes by its word."""
    text, spans, instances = read_timeml(path)
    events = dict(zip(spans, place_events(text, list(spans.values())), strict=True))
    instances |= {events[each].word: each for each in events if each not in instances.values()}
    return {name: events[each] for name, each in instances.items() if each in events}


def _hieve_events(path: Path) -> dict[str, Event]:
    (_, *text), *lines = _cells(path)
    spans = {
        cells[1]: (int(cells[4]), int(cells[4]) + len(cells[2]))
        for cells in lines
        if cells[0] == "Event"
    }
    return dict(zip(spans, place_events("\t".join(text), list(spans.values())), strict=True))


def _hieve_pairs(path: Path) -> list[EventRow]:
    events, (_, *lines) = _hieve_events(path), _cells(path)
    return [
        EventRow((events[first], events[second]), _HIEVE_CLASSES[relation], path.name)
        for kind, first, second, relation, *_ in lines
        if kind == "Relation"
    ]


def _from_pieces(sentence: str, position: str) -> tuple[Event, tuple[str, str]]:
    """The event in text rebuilt from word pieces, and the pieces on either side of its start."""
    pieces, at = sentence.split(), int(position)
    halves = " ".join(pieces[:at]), " ".join(pieces[at:])
    before, rest = (half.replace(" ##", "") for half in halves)
    text = f"{before} {rest}".lstrip()
    start = len(text) - len(rest)
    return Event(text, start, start + len(rest.partition(" ")[0])), halves


def _as_written(sentence: str, position: str) -> Event:
    """Undo the Penn Treebank's quotes and contractions, which BERT's tokenizer splits otherwise."""
    event, _ = _from_pieces(sentence, position)
    before, rest = (
        re.sub(r"``|''", '"', part).replace(" n't", "n't")
        for part in (event.text[: event.start], event.text[event.start :])
    )
    return Event(before + rest, len(before), len(before) + len(event.word))


def _cells(path: Path) -> list[list[str]]:
    """Only published files and the samples come here, so their form is known."""
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
