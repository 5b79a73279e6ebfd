"""Sentences that come with their temporal arguments, and the three formats that hold them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby, pairwise
from typing import Any, NamedTuple

TMPARG_ROW = re.compile(r"([^\t]+)\t([^\t]*)\t([^\t]*)" + r"\t *(\d{1,9}) *" * 3)
_MARK = re.compile(r"\*([^*\[\]]+)\*|\[([^*\[\]]+)\]")
# Lines without an id are cut into documents of this many, so that some can be held out.
_LINES_A_DOCUMENT = 1000


class Argument(NamedTuple):
    """A verb and one temporal argument of it, as character spans of their sentence."""

    verb: tuple[int, int]
    span: tuple[int, int]
    labels: tuple[tuple[str, str], ...] = ()  # from a user's rule; else our rules read the words


class Sentence(NamedTuple):
    document: str
    text: str
    previous: str = ""
    next: str = ""
    arguments: tuple[Argument, ...] | None = None  # None until a parser has looked for them


class LineError(ValueError):
    """Its arguments are a line's number and what is wrong there."""


def link_neighbours(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Fill in `previous` and `next` within each document."""
    for _, document in groupby(sentences, key=lambda sentence: sentence.document):
        previous = ""
        for current, following in pairwise(chain(document, [Sentence("", "")])):
            yield current._replace(previous=previous, next=following.text)
            previous = current.text


def read_tmparg(name: str, lines: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    """The authors' format. It has no ids, so each sentence is a document."""
    document = last_words = None
    for number, line in lines:
        if not line.strip():
            continue
        row = TMPARG_ROW.fullmatch(line.rstrip())
        if row is None:
            expected = "sentence, previous, next, verb position, argument start and argument end"
            raise LineError(number, f"expected six tab-separated fields: {expected}.")
        words, previous, following = (text.split() for text in row.groups()[:3])
        verb, start, end = map(int, row.groups()[3:])
        if not (verb < len(words) and start < end <= len(words)) or start <= verb < end:
            cause = f"verb {verb} and argument {start}-{end} do not fit {len(words)} words."
            raise LineError(number, cause)
        if document is None or words != last_words:
            document, last_words = f"{name}:{number}", words
        arguments = _in_characters(words, [(verb, start, end)])
        yield Sentence(
            document, " ".join(words), " ".join(previous), " ".join(following), arguments
        )


def read_allennlp(name: str, rows: Iterable[tuple[int, str, dict[str, Any]]]) -> Iterator[Sentence]:
    """AllenNLP's predictions, a sentence each, given with their line's number and document's id."""
    return link_neighbours(
        _allennlp_sentence(number, document or f"{name}#{index // _LINES_A_DOCUMENT + 1}", row)
        for index, (number, document, row) in enumerate(rows)
    )


def read_marked(lines: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    """A sentence a line, as "Jack *rested* [for two hours]."; "# name" opens a document."""

    def sentences() -> Iterator[Sentence]:
        document = ""
        for number, line in lines:
            if line.startswith("#"):
                document = line[1:].strip()
            elif line.strip():
                yield _marked_sentence(number, document, " ".join(line.split()))

    return link_neighbours(sentences())


def _allennlp_sentence(number: int, document: str, row: dict[str, Any]) -> Sentence:
    try:
        words = [word.encode(errors="replace").decode() for word in row["words"]]
        frames = [list(zip(frame["tags"], words, strict=True)) for frame in row["verbs"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = 'expected "words", and "verbs" that each have one of "tags" for every word.'
        raise LineError(number, cause) from error
    positions = []
    for frame in frames:
        tags = [tag for tag, _ in frame]
        # The model now and then leaves a frame without its verb.
        for start in (i for i, tag in enumerate(tags) if tag == "B-ARGM-TMP" and "B-V" in tags):
            end = start + 1
            while tags[end : end + 1] == ["I-ARGM-TMP"]:
                end += 1
            positions.append((tags.index("B-V"), start, end))
    return Sentence(document, " ".join(words), arguments=_in_characters(words, positions))


def _marked_sentence(number: int, document: str, line: str) -> Sentence:
    verbs: list[tuple[int, int]] = []
    spans: list[tuple[int, int]] = []
    for earlier, mark in enumerate(_MARK.finditer(line)):
        start = mark.start() - 2 * earlier
        (verbs if mark[1] else spans).append((start, start + len(mark[0]) - 2))
    text = _MARK.sub(r"\1\2", line)
    if (spans and len(verbs) != 1) or re.search(r"[*\[\]]", text):
        raise LineError(number, "mark one *verb*, and its arguments in [closed brackets].")
    return Sentence(document, text, arguments=tuple(Argument(verbs[0], span) for span in spans))


def _in_characters(
    words: Sequence[str], positions: Iterable[tuple[int, int, int]]
) -> tuple[Argument, ...]:
    """Arguments from (verb, start, end) word positions, for the words joined by spaces."""
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    return tuple(
        Argument((starts[verb], starts[verb + 1] - 1), (starts[start], starts[end] - 1))
        for verb, start, end in positions
    )
