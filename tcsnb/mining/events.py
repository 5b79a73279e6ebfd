"""Tuples from a sentence and its arguments. The event is the sentence less the argument."""

import re

from tcsnb.data.srl import Argument, Sentence
from tcsnb.data.tuples import TemporalTuple
from tcsnb.mining.rules import label_argument, related_event

_PAUSES = " ,;:-–—"
_CLAUSE_OPENS = re.compile(
    r"""(?:^|[(\[“‘:;]|(?:^| )["']|``|\b(?:and|but|or|so|yet|that|because))$""", re.IGNORECASE
)
_CLAUSE_ENDS = re.compile(r"""$|[.!?;:)\]”]|''|["'](?: |$)""")
_ENCLOSING = {"()", "[]", "“”", '""', ",,", "--", "----", "––", "——"}


def make_tuples(sentence: Sentence) -> list[TemporalTuple]:
    """One tuple for each label of each of the sentence's arguments."""
    tuples = []
    for argument in sentence.arguments or ():
        words, verb = sentence.text[slice(*argument.span)], sentence.text[slice(*argument.verb)]
        if not any(map(str.isalnum, verb)):  # a parser may take the hyphen of "re-joined" for one
            continue
        event, verb_start = remove_argument(sentence.text, argument)
        for dimension, value in argument.labels or label_argument(words, verb):
            other_event = ""
            if dimension == "hierarchy":
                other_event = words.partition(" ")[2] if argument.labels else related_event(words)
            tuples.append(
                TemporalTuple(
                    document=sentence.document,
                    sentence=sentence.text,
                    previous=sentence.previous,
                    next=sentence.next,
                    event=event,
                    verb=verb,
                    verb_start=verb_start,
                    argument=words,
                    phrase=other_event,
                    dimension=dimension,
                    value=value,
                )
            )
    return tuples


def remove_argument(text: str, argument: Argument) -> tuple[str, int]:
    """`text` less the argument and the punctuation that set it off, and the verb's new offset."""
    (start, end), verb_start = argument.span, argument.verb[0]
    left, right = text[:start].rstrip(), text[end:].lstrip()
    # The two sides are joined by a space only if each had one.
    glued_left, glued_right = not text[:start].endswith(" "), not text[end:].startswith(" ")
    opens_sentence = not any(map(str.isalnum, left))
    if width := _enclosure(left, right):
        left, right = left[:-width].rstrip(), right[width:]
        glued_left, glued_right = False, not right.startswith(" ")
    elif opens_sentence or _CLAUSE_OPENS.search(left):
        right = right.lstrip(_PAUSES)
        glued_right = glued_right and bool(_CLAUSE_ENDS.match(right))
    elif _CLAUSE_ENDS.match(right) or right.startswith(","):
        left = left.rstrip(_PAUSES)
        glued_left = False
    right = right.lstrip()
    if opens_sentence and text[start].isupper() and len(text) - len(right) != verb_start:
        right = right[:1].upper() + right[1:]
    gap = "" if glued_left or glued_right or not (left and right) else " "
    event = left + gap + right
    return event, verb_start if verb_start < start else len(event) - (len(text) - verb_start)


def _enclosure(left: str, right: str) -> int:
    """The width of the paired marks on either side of the argument, or 0."""
    return next((width for width in (2, 1) if left[-width:] + right[:width] in _ENCLOSING), 0)
