"""The one exception that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class UserError(Exception):
    """A mistake that the user can put right. The message names the place and the cause."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of a mistake found inside the block."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or all of them."""
    names = sorted(known)
    if close := get_close_matches(wrong, names, n=1):
        return f" Did you mean {close[0]!r}?"
    return f" Known: {', '.join(names) or 'none'}."
