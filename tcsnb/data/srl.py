"""Sentences with their temporal arguments, and the SRL formats that hold them."""

from typing import NamedTuple


class Argument(NamedTuple):
    """A verb and one temporal argument of it, as character spans of their sentence."""

    verb: tuple[int, int]
    span: tuple[int, int]


class Sentence(NamedTuple):
    document: str
    text: str
    previous: str = ""
    next: str = ""
    arguments: tuple[Argument, ...] | None = None  # None until a parser has looked for them
