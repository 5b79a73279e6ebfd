"""Which dimension and value a temporal phrase gives. None of this needs a parser."""

import math
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from tcsnb.mining import phrases
from tcsnb.temporal.amounts import UNIT, UNIT_WORDS, find_amounts, nearest_unit, parse_quantity


class Label(NamedTuple):
    dimension: str
    value: str


class Phrase(NamedTuple):
    """`text[start:end]` reads as `labels`, provided that it turns out to modify a verb."""

    start: int
    end: int
    labels: tuple[Label, ...]


_FLAGS = re.IGNORECASE | re.ASCII
_WORD = re.compile(r"[a-z]+")
# After these a time is not the time of the event: "until Monday", "by the end of last year".
_SHIFTING = re.compile(
    r"\b(?:until|till|since|from|by|to|through|between|before|after|following|as|for|of|than"
    r"|when|while|whenever|if|because)\b",
    _FLAGS,
)
# What follows the keyword in "after all", "during that time" and "before 5 p.m."
_NO_EVENT = re.compile(
    r"(?:all|that|this|it|then|long|which|(?:th\w+ |an? )?(?:same )?(?:time|while|period)"
    r"|(?:the )?(?:\w+[ -])?\d\S*(?: ?[ap]\.?m\.?)?)\W*$",
    _FLAGS,
)
# A singular unit that describes the next word: "for a second chance", "for a one day trip".
_UNIT_AS_MODIFIER = re.compile(
    rf"\b(?:second straight|{UNIT}(?<!s)) (?:- )?(?!(?:in|at|on|to|and|or|a|per|each|every"
    r"|before|after|now|straight|more|longer|last|this)\b)[a-z]",
    _FLAGS,
)
_AFTER_A_WHILE = re.compile(r"\b(?:a|little|short|long|worth) $", _FLAGS)


def find_phrases(text: str) -> list[Phrase]:
    """The temporal phrases of `text`, in order. A hierarchy phrase ends at its keyword."""
    words = set(_WORD.findall(text.lower()))
    found = [
        Phrase(*match.span(), labels)
        for rule in _RULES
        if all(not words.isdisjoint(group) for group in rule.needs)
        for match in rule.compiled.finditer(text)
        if (labels := tuple(rule.read(match)))
    ]
    return _merge(found, text)


def possible_labels(sentence: str) -> set[Label]:
    """Every label that `sentence` could give. If there is none, it need not be parsed."""
    return {label for phrase in find_phrases(sentence) for label in phrase.labels}


def label_argument(argument: str) -> tuple[Label, ...]:
    """The labels of a temporal argument: "on Monday morning" has two, "until Monday" none."""
    found = find_phrases(argument)
    if not found or _SHIFTING.search(argument[: found[0].start]):
        return ()
    _, end, labels = found[0]
    if labels[0].dimension == "hierarchy" and not _is_event(argument[end:].strip()):
        return ()
    if labels[0].dimension == "duration" and _UNIT_AS_MODIFIER.search(argument):
        return ()
    return labels


def related_event(argument: str) -> str:
    """What a hierarchy argument says after its keyword: "the speech" in "before the speech"."""
    return argument[find_phrases(argument)[0].end :].strip()


def _is_event(text: str) -> bool:
    """Whether `text` is more than a time ("Monday", "two years") or a pronoun."""
    as_a_time = f"in {text}"
    is_time = any(phrase[:2] == (0, len(as_a_time)) for phrase in find_phrases(as_a_time))
    return bool(_WORD.search(text.lower())) and not is_time and not _NO_EVENT.match(text)


def _merge(found: list[Phrase], text: str) -> list[Phrase]:
    """Join phrases that overlap, as "every Monday" and "Monday night" do."""
    merged: list[Phrase] = []
    for phrase in sorted(found, key=lambda phrase: (phrase.start, -phrase.end)):
        if not merged or phrase.start >= merged[-1].end:
            merged.append(phrase)
            continue
        if phrase.labels[0].dimension == "hierarchy" and phrase.end > merged[-1].end:
            # In "for two hours before lunch" the hours belong to "for".
            merged.append(phrase._replace(start=text.rindex(" ", 0, phrase.end) + 1))
            continue
        earlier = merged.pop()
        labels = dict(phrase.labels) | dict(earlier.labels)
        # These two say least, so they give way: "during the night", "yesterday morning".
        for weak in ("upper_bound", "hierarchy"):
            if len(labels) > 1:
                labels.pop(weak, None)
        kept = tuple(Label(*label) for label in labels.items())
        merged.append(Phrase(earlier.start, max(earlier.end, phrase.end), kept))
    return merged


def _seconds(amount: str) -> float:
    """The length of an AMOUNT, or of a unit by itself."""
    found = find_amounts(amount)
    return found[0].seconds if found else UNIT_WORDS[amount.lower()]


def _duration(match: re.Match[str]) -> Iterable[Label]:
    yield Label("duration", nearest_unit(_seconds(match["amount"])))


def _frequency(match: re.Match[str]) -> Iterable[Label]:
    if period := period_of(match):
        yield Label("frequency", nearest_unit(period))


def period_of(match: re.Match[str]) -> float | None:
    """The seconds between occurrences, from a match of RATE, RECURRENCE or ADVERB."""
    said = {name: text.lower() for name, text in match.groupdict().items() if text}
    if "amount" in said:
        period = _seconds(said["amount"])
    elif "period" in said:
        period = phrases.PERIOD_WORDS[said["period"]]
    else:
        period = phrases.PERIOD_ADVERBS[said["adverb"]]
    if "nth" in said:
        period *= phrases.ORDINALS.get(said["nth"], 2)
    if "count" in said:
        times = parse_quantity(said["count"])
    elif "ordinal" in said:
        times = phrases.ORDINALS[said["ordinal"]]
    else:
        times = phrases.MULTIPLES[said.get("multiple", "once")]
    if times > 1:
        # A tie goes to the smaller unit: what happens twice a year does not happen yearly.
        period = math.nextafter(period / times, 0)
    return period if times > 0 else None


def _typical_time(match: re.Match[str]) -> Iterable[Label]:
    name = match["name"].lower().rstrip(".")
    alone = match[0] == match["name"]
    if alone and name != "tonight" and phrases.TYPICAL_WORDS[name][0] != "day_of_week":
        return  # "May", "spring" and "night" are mostly something else
    if name in ("fall", "dawn", "twilight") and match.string.startswith(" of ", match.end()):
        return  # "the fall of Rome"
    if name in ("falls", "springs", "dawns"):
        return  # "at the springs"
    words = _WORD.findall(match.string[match.start("name") : match.end()].lower())
    named = dict(phrases.TYPICAL_WORDS[word] for word in words if word in phrases.TYPICAL_WORDS)
    yield from (Label(*label) for label in named.items())


def _upper_bound(match: re.Match[str]) -> Iterable[Label]:
    yield Label("upper_bound", nearest_unit(_seconds(match["amount"])))


def _hierarchy(match: re.Match[str]) -> Iterable[Label]:
    if not _AFTER_A_WHILE.search(match.string[max(match.start() - 7, 0) : match.start()]):
        yield Label("hierarchy", phrases.RELATIONS[match["relation"].lower()])


class _Rule:
    """A pattern, how to read a match, and sets of words of which a match has one each.

    Looking the words up is much faster than trying the pattern.
    """

    def __init__(
        self, pattern: str, read: Callable[[re.Match[str]], Iterable[Label]], *needs: Iterable[str]
    ) -> None:
        self.pattern, self.read = pattern, read
        self.needs = [frozenset(words) for words in needs]

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w$.,-])(?=\w){self.pattern}", _FLAGS)


_PERIODS = [*UNIT_WORDS, *phrases.PERIOD_WORDS]
_RULES = (
    _Rule(phrases.DURATION, _duration, ["for"], UNIT_WORDS),
    _Rule(phrases.RATE, _frequency, [*phrases.MULTIPLES, "time", "times"], _PERIODS),
    _Rule(phrases.RECURRENCE, _frequency, ["every", "each"], _PERIODS),
    _Rule(phrases.ADVERB, _frequency, phrases.PERIOD_ADVERBS),
    _Rule(phrases.TYPICAL, _typical_time, phrases.TYPICAL_WORDS),
    _Rule(phrases.WITHIN, _upper_bound, ["in", "within"], UNIT_WORDS),
    _Rule(phrases.RELATIVE, _upper_bound, UNIT_WORDS),
    _Rule(phrases.DAY, lambda _: [Label("upper_bound", "days")], phrases.DAY_WORDS),
    _Rule(phrases.YEAR, lambda _: [Label("upper_bound", "years")], ["in"]),
    _Rule(phrases.RELATION, _hierarchy, phrases.RELATIONS),
)
