"""Users' text, on its way in from a file and out to a spreadsheet."""

import codecs
import io
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from tcsnb.errors import UserError

Lines = Iterable[tuple[int, str]]  # each with its number, from 1

_BLOCK_BYTES = 2**17
_CODECS = {"utf_8": "utf_8_sig", "utf_16": "utf_16", "cp1252": "cp1252"}  # the first that fits
# Undecodable bytes arrive as surrogates, which lets the error name their line.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
# An accent, a curly quote or a byte order mark in UTF-8. As cp1252, "é" would pass for "Ã©".
_OF_UTF_8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xef\xbb\xbf")


def read_text(path: Path, max_bytes: int) -> str:
    """UTF-8, UTF-16 or Windows-1252; every line ending becomes a newline."""
    with open_bytes(path, max_bytes) as stream:
        return "".join(fragment for _, fragment in read_fragments(stream, str(path)))


@contextmanager
def open_bytes(path: Path, max_bytes: float) -> Iterator[IO[bytes]]:
    try:
        if path.stat().st_size > max_bytes:
            raise UserError(f"{path}: larger than the limit of {max_bytes / 2**20:g} MB.")
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None


def read_fragments(stream: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a stream of any size. A line may come in several fragments."""
    number, newlines = 1, io.IncrementalNewlineDecoder(None, translate=True)
    try:
        for text in chain(_decoded(stream), [""]):
            for fragment in io.StringIO(newlines.decode(text, final=not text)):
                if _NOT_TEXT.search(fragment):
                    raise UnicodeError
                yield number, fragment
                number += fragment.endswith("\n")
    except UnicodeError:
        raise UserError(
            f"{name}, line {number}: not text in one encoding, or it holds a NUL. Save it as UTF-8."
        ) from None


def whole_lines(fragments: Lines, name: str, max_length: int) -> Iterator[tuple[int, str]]:
    line = ""
    for number, fragment in fragments:
        line += fragment
        if len(line) > max_length + line.endswith("\n"):
            raise UserError(f"{name}, line {number}: longer than {max_length:,} characters.")
        if line.endswith("\n"):
            yield number, line
            line = ""
    if line:
        yield number, line


def _decoded(stream: IO[bytes]) -> Iterator[str]:
    while (block := stream.read(_BLOCK_BYTES)) and block.isascii():  # which shows no encoding yet
        yield block.decode()
    sample = block = block + (more := stream.read(_BLOCK_BYTES))
    if more:  # end it between two characters: at white space, and at an even length for UTF-16
        sample = block[: (max(block.rfind(b" "), block.rfind(b"\n")) + 1) & ~1]
    # With a threshold, UTF-8 that is rich in symbols can be taken for a mess, and so for cp1252.
    fitting = from_bytes(sample, cp_isolation=[*_CODECS], threshold=math.inf)
    codec = _CODECS[min((each.encoding for each in fitting), key=[*_CODECS].index, default="utf_8")]
    blocks: Iterable[bytes] = chain([block], iter(lambda: stream.read(_BLOCK_BYTES), b""))
    if codec == "cp1252" and _OF_UTF_8.search(sample):  # two encodings: fail at the stray byte
        codec = _CODECS["utf_8"]
    elif codec == "cp1252":  # or, as at a NUL, where UTF-8 begins
        blocks = (_OF_UTF_8.sub(b"\0", each) for each in blocks)
    yield from codecs.iterdecode(blocks, codec, "surrogateescape")


def inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell)
    return (
        f"'{cell}" if formula and not re.fullmatch(r"[+-]?[\d.]+(e[+-]?\d+)?", str(cell)) else cell
    )
