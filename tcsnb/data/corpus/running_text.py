"""Documents from running text: plain files and Gigaword's SGML."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from tcsnb.data.corpus.files import MAX_RECORD_CHARACTERS, CorpusFile
from tcsnb.store.text import Lines

PIECE_CHARACTERS = 100_000
DOC_TAG = re.compile(r"<DOC[\s>]", re.IGNORECASE)
# A line about as wide as a page that stops in mid-sentence.
_WRAPPED = re.compile(r"^(.{50,100}[\w,;])[ \t]*\n(?=[ \t]*\S)", re.MULTILINE)


class Document(NamedTuple):
    """A document or, where the id repeats, the next piece of a long one."""

    id: str
    text: str


def cut_into_pieces(fragments: Iterable[str]) -> Iterator[str]:
    """The same text in pieces of bounded length, cut at the strongest break near each end."""
    text = ""
    for fragment in fragments:
        text, start = text + fragment, 0
        while len(text) - start > PIECE_CHARACTERS:
            window = start + PIECE_CHARACTERS // 2, start + PIECE_CHARACTERS
            breaks = (text.rfind(mark, *window) for mark in ("\n\n", ".\n", "\n", ". ", " "))
            end = next((at + 1 for at in breaks if at >= 0), window[1])
            yield text[start:end]
            start = end
        text = text[start:]
    yield text


def read_text(file: CorpusFile, fragments: Lines) -> Iterator[Document]:
    """A file is a document. Each piece of a long one is too, so that some can be held out."""
    for number, piece in enumerate(cut_into_pieces(text for _, text in fragments), 1):
        name = file.name if number == 1 else f"{file.name}#{number}"
        yield Document(name, _WRAPPED.sub(r"\1 ", piece))


def read_sgml(file: CorpusFile, fragments: Lines) -> Iterator[Document]:
    """The <TEXT> of each <DOC>, a paragraph a line. Headlines and datelines are not sentences."""
    parser = _GigawordParser(file)
    for number, fragment in fragments:
        parser.awaited.update(number for _ in DOC_TAG.finditer(fragment))
        parser.feed(fragment)
        yield from parser.finished
        parser.finished.clear()
    parser.close()


class _GigawordParser(HTMLParser):
    def __init__(self, file: CorpusFile) -> None:
        super().__init__()
        self.file = file
        self.finished: list[Document] = []
        # The lines of each <DOC> not yet parsed. An open quote makes the parser pass over them.
        self.awaited: Counter[int] = Counter()
        self.opened_at = 0  # the line of the latest <DOC>
        self.id: str | None = None  # None between documents
        self.section = ""
        self.parts: list[str] = []
        self.pending = 0  # characters fed since a document last ended

    def feed(self, data: str) -> None:
        self.pending += len(data)
        if self.pending > MAX_RECORD_CHARACTERS:
            raise self._unclosed(f" within {MAX_RECORD_CHARACTERS:,} characters")
        super().feed(data)

    def close(self) -> None:
        super().close()
        if self.id is not None or not self.opened_at:
            raise self._unclosed()
        if self.awaited:
            cause = "a quote, tag or comment is left open at or before this <DOC>."
            raise self.file.error(min(self.awaited), cause)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "doc":
            if self.id is not None:
                raise self._unclosed()
            self.opened_at, self.parts = self.getpos()[0], []
            self.awaited -= Counter([self.opened_at])
            self.id = dict(attrs).get("id") or f"{self.file.name}:{self.opened_at}"
        elif tag in ("text", "docno"):
            if self.id is None:
                raise self.file.error(self.getpos()[0], f"expected <DOC> before <{tag.upper()}>.")
            self.section = tag
        elif tag == "p":
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if self.section == "text":
            self.parts.append(data.replace("\n", " "))
        elif self.section == "docno" and data.strip():
            self.id = data.strip()

    def handle_endtag(self, tag: str) -> None:
        if tag in (self.section, "doc"):
            self.section = ""
        if tag == "doc" and self.id is not None:
            self.finished.append(Document(self.id, "".join(self.parts)))
            self.id, self.pending = None, 0

    def _unclosed(self, detail: str = "") -> Exception:
        return self.file.error(self.opened_at or 1, f"expected <DOC> and then </DOC>{detail}.")
