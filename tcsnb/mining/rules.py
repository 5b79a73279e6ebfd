"""Which dimension and value a temporal phrase gives. None of this needs a parser."""

import math
import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import NamedTuple

from tcsnb.mining import phrases
from tcsnb.mining.frequencies import Rate, find_rates
from tcsnb.temporal.amounts import (
    NO_NOUN_NEXT,
    UNIT,
    UNIT_LENGTHS,
    UNIT_WORDS,
    find_amounts,
    nearest_unit,
)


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
# What follows the keyword in "after all", "during that time", "before 5 p.m." and
# "before the age of ten".
_NO_EVENT = re.compile(
    r"(?:all|that|this|it|then|long|which|(?:th\w+ |an? )?(?:same )?(?:time|while|period)"
    r"|the (?:\w+ )?(?:age|date|deadline)(?: of .*)?"
    r"|(?:the )?(?:\w+[ -])?\d\S*(?: ?[ap]\.?m\.?)?)\W*$",
    _FLAGS,
)
# A singular unit that describes the next word: "for a second chance", "for a one day trip".
_UNIT_AS_MODIFIER = re.compile(
    rf"\bsecond straight\b|\b{UNIT}(?<!s)(?= (?:- )?[a-z])(?!{NO_NOUN_NEXT}(?! -))"
    # "a two-day stretch", "all day long", "all day Monday", "an hour forty minutes"
    rf"(?! (?:{phrases.SPELL}|long|round|\w+day|(?:\S+ ){{1,2}}{UNIT})\b)",
    _FLAGS,
)
_AFTER_A_WHILE = re.compile(r"\b(?:a|little|short|long|worth) $", _FLAGS)


def find_phrases(text: str) -> list[Phrase]:
    """The temporal phrases of `text`, in order. A hierarchy phrase ends at its keyword."""
    words = set(_WORD.findall(text.lower()))
    found = [Phrase(rate.start, rate.end, (_frequency(rate),)) for rate in find_rates(text)]
    found += [
        Phrase(*match.span("phrase" if "phrase" in match.re.groupindex else 0), labels)
        for rule in _RULES
        if all(not words.isdisjoint(group) for group in rule.needs)
        for match in rule.compiled.finditer(text)
        if (labels := tuple(rule.read(match)))
    ]
    return _merge(found, text)


def possible_labels(sentence: str) -> set[Label]:
    """Every label that `sentence` could give. If there is none, it need not be parsed."""
    return {label for phrase in find_phrases(sentence) for label in phrase.labels}


def label_argument(argument: str, verb: str = "") -> tuple[Label, ...]:
    """The labels of a temporal argument: "on Monday morning" has two, "until Monday" none.

    An amount by itself is a duration only of a `verb` such as "lasted" or "waited".
    """
    if verb.lower() in phrases.LASTING_VERBS:
        for start, end, labels in find_phrases(f"{verb} {argument}"):
            if end - start == len(argument) and any(name == "duration" for name, _ in labels):
                return labels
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
    for phrase in sorted(found, key=_reading_order):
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


def _reading_order(phrase: Phrase) -> tuple[int, bool, int]:
    """The longest first, but in "waited an hour before leaving" the hour belongs to "waited"."""
    return phrase.start, phrase.labels[0].dimension == "hierarchy", -phrase.end


def _length(dimension: str, match: re.Match[str]) -> Iterable[Label]:
    """The label of a match's `stretch`, or of its `amount`, which may be a unit by itself."""
    said = match.groupdict()
    if said.get("stretch"):
        yield Label(dimension, nearest_unit(phrases.STRETCHES[said["stretch"].lower()]))
        return
    start, end = match.span("amount")
    # In its context, which tells "for 30s" from "in 80s music".
    offset = max(start - 30, 0)
    amounts = find_amounts(match.string[offset : end + 30])
    if inside := [amount for amount in amounts if start < offset + amount.end <= end]:
        yield Label(dimension, inside[0].unit)
    elif seconds := UNIT_WORDS.get(said["amount"].lower()):
        yield Label(dimension, nearest_unit(seconds))


_duration, _upper_bound = partial(_length, "duration"), partial(_length, "upper_bound")


def _frequency(rate: Rate) -> Label:
    # A tie goes to the smaller unit: what happens twice a year does not happen yearly.
    seconds = math.nextafter(rate.seconds, 0) if rate.times > 1 else rate.seconds
    return Label("frequency", nearest_unit(seconds))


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
        return re.compile(phrases.WORD_START + self.pattern, _FLAGS)


_RULES = (
    _Rule(phrases.DURATION, _duration, ["for", "over"], [*UNIT_LENGTHS, *phrases.STRETCHES]),
    _Rule(phrases.WHOLE, _duration, ["all", "whole", "entire"], phrases.STRETCHES),
    _Rule(phrases.LASTING, _duration, phrases.LASTING_VERBS, UNIT_LENGTHS),
    _Rule(phrases.TYPICAL, _typical_time, phrases.TYPICAL_WORDS),
    _Rule(phrases.WITHIN, _upper_bound, ["in", "within"], UNIT_LENGTHS),
    _Rule(phrases.RELATIVE, _upper_bound, UNIT_WORDS),
    _Rule(phrases.DAY, lambda _: [Label("upper_bound", "days")], phrases.DAY_WORDS),
    _Rule(phrases.YEAR, lambda _: [Label("upper_bound", "years")], ["in"]),
    _Rule(phrases.RELATION, _hierarchy, phrases.RELATIONS),
)
