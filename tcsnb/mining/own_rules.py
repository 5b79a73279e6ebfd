"""A user's extraction rule: a function from a sentence to (phrase, dimension, value) triples."""

from collections.abc import Callable, Iterator, Sequence

from tcsnb.data.srl import Argument
from tcsnb.errors import UserError, located, suggest
from tcsnb.mining.parsing import governing_verb
from tcsnb.temporal.dimensions import DIMENSIONS

Rule = Callable[[str], object]


def apply_rules(rules: Sequence[Rule], sentence: str) -> Iterator[Argument]:
    """The parse finds each phrase's verb. A phrase that depends on none gives nothing."""
    for rule in rules:
        with located(f"The rule {getattr(rule, '__name__', rule)}, on {sentence!r:.80}"):
            found = [_checked(each, sentence) for each in _as_list(rule(sentence))]
        for span, label in found:
            if verb := governing_verb(sentence, span):
                yield Argument(verb, span, (label,))


def _as_list(returned: object) -> list:
    if returned is not None and (isinstance(returned, str) or not hasattr(returned, "__iter__")):
        raise UserError(f"expected a list of (phrase, dimension, value), found {returned!r:.60}.")
    return [*(returned or ())]  # type: ignore[misc]


def _checked(found: object, sentence: str) -> tuple[tuple[int, int], tuple[str, str]]:
    match found:
        case (str(phrase), str(dimension), str(value)):
            if dimension not in DIMENSIONS:
                raise UserError(f"no dimension {dimension!r}.{suggest(dimension, DIMENSIONS)}")
            if value not in (labels := DIMENSIONS[dimension].labels):
                raise UserError(f"{value!r} is no {dimension}.{suggest(value, labels)}")
            if not phrase.strip() or (start := sentence.find(phrase.strip())) < 0:
                raise UserError(f"the phrase {phrase!r:.60} is not in the sentence.")
            return (start, start + len(phrase.strip())), (dimension, value)
    raise UserError(f"expected (phrase, dimension, value), found {found!r:.60}.")
