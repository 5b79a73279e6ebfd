"""Temporal arguments from spaCy's dependency parse, in place of the paper's SRL model.

The patterns say where a phrase is. The parse says whether it modifies a verb, and which.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from tcsnb.data.srl import Argument
from tcsnb.errors import UserError
from tcsnb.mining.phrases import LASTING_VERBS, PERIOD_ADVERBS, PERIOD_WORDS
from tcsnb.mining.rules import Label, Phrase, find_phrases, label_argument
from tcsnb.temporal.amounts import UNIT_WORDS

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

MODEL = "en_core_web_sm"
_BATCH_SIZE = 64
# spaCy keeps every word it has seen, so a long run starts afresh now and then.
_MAX_STRINGS = 500_000

_ADVERBIAL = {"prep", "npadvmod", "advmod"}
# What lies between a verb and a phrase hung on its complement: "lived in Lisbon for a year".
_COMPLEMENT = {"acomp", "advmod", "attr", "dobj", "oprd", "pobj", "prep", "prt"}
_SUBJECT = {"nsubj", "nsubjpass", "csubj", "expl"}
_MODIFIER = {"amod", "compound", "nmod", "poss"}
_PREPOSITIONS_OF_TIME = {"on", "in", "at", "during"}
_ENDING = r"(?:e?[sd]?|ing)"
# Verbs whose "after", "for" or "when" introduces their object.
_PREPOSITIONAL_VERB = re.compile(
    rf"(?:look|seek|sought|chas|go|gone|went|tak|took|ran|runn?){_ENDING} after"
    rf"|(?:ask|call|account|appl[iy]|allow|budget|bargain|prepar|brac|plann?|schedul){_ENDING} for"
)
# Their "for two hours" is what is paid for or provided for.
_PROVIDES = re.compile(
    r"(?:pa(?:y|id)|(?:over)?charg|bill|invoic|reimburs|refund|compensat"
    rf"|pack|budget|buy|bought|book|reserv){_ENDING}"
)
_TIMERS = {"timer", "alarm", "clock", "oven", "microwave"}
# Their date is that of something else: "scheduled for release in May".
_FIXES_A_DATE = re.compile(rf"(?:(?:back)?dat|(?:re)?schedul|slat){_ENDING}")
_CITES = re.compile(rf"(?:tell|told|read|quot|cit|edit|own|buy|bought|found|launch){_ENDING}")
_CAUSATIVES = {"let", "lets", "make", "makes", "made", "have", "has", "had"}
_NAMED_AFTER = re.compile(rf"(?:re)?(?:nam|modell?|pattern){_ENDING}")
_ASKS_WHEN = re.compile(rf"(?:kn[oe]wn?|remember|recall|forg[eo]t|wonder|ask|decid){_ENDING}")
_EVENT_NOUN = re.compile(r"\w{3,}(?:ment|[st]ion)s?|(?:meeting|hearing|wedding)s?")
_TIME_NOUNS = {*UNIT_WORDS, *PERIOD_WORDS, "time"}
_COPULAS = {"am", "is", "are", "was", "were", "be", "been"}


@cache
def load_parser() -> Language:
    import spacy

    try:
        return spacy.load(MODEL, exclude=["attribute_ruler", "lemmatizer", "ner", "senter"])
    except OSError as error:
        raise UserError(
            f"spaCy's model {MODEL} is needed to parse text, and is not installed. Run "
            f"`python -m spacy download {MODEL}` or, with conda, "
            f"`conda install -c conda-forge spacy-model-{MODEL}`."
        ) from error


def has_parser() -> bool:
    try:
        load_parser()
    except UserError:
        return False
    return True


def governing_verb(sentence: str, span: tuple[int, int]) -> tuple[int, int] | None:
    """The nearest verb above these characters in the parse."""
    words = load_parser()(sentence).char_span(*span, alignment_mode="expand")
    verbs = (_past_auxiliary(token) for token in words.root.ancestors if _is_verb(token))
    return next((_span(verb) for verb in verbs if verb not in words), None)


def find_arguments(sentence: str) -> list[Argument]:
    """The temporal arguments of `sentence` that a rule can label, each with its verb."""
    return attach_phrases([sentence], [find_phrases(sentence)])[0]


def attach_phrases(
    sentences: Sequence[str], phrases: Sequence[Sequence[Phrase]]
) -> list[list[Argument]]:
    """`find_arguments` for many sentences whose phrases are already found."""
    if not sentences:
        return []
    if len(load_parser().vocab.strings) > _MAX_STRINGS:
        load_parser.cache_clear()
    # The parser steps through a batch until its longest sentence is done.
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    docs = load_parser().pipe((sentences[index] for index in order), batch_size=_BATCH_SIZE)
    arguments: list[list[Argument]] = [[] for _ in sentences]
    for index, doc in zip(order, docs, strict=True):
        sentence = sentences[index]
        for phrase in phrases[index]:
            argument = _attach(doc, phrase)
            # The parse may have widened the phrase into something that reads otherwise.
            if argument and _labels(sentence, argument) == phrase.labels:
                arguments[index].append(argument)
    return arguments


def _labels(sentence: str, argument: Argument) -> tuple[Label, ...]:
    return label_argument(sentence[slice(*argument.span)], sentence[slice(*argument.verb)])


def _attach(doc: Doc, phrase: Phrase) -> Argument | None:
    span = doc.char_span(phrase.start, phrase.end, alignment_mode="expand")
    dimensions = {label.dimension for label in phrase.labels}
    measures = not dimensions.isdisjoint({"duration", "frequency"})
    if "hierarchy" in dimensions:
        found = _attach_event(span[0], span[-1])
    else:
        found = _attach_time(span[0], span[-1], measures=measures)
    if found is None:
        return None
    verb, first, last = found
    if first.i <= verb.i <= last.i or not _is_verb(verb) or verb.dep_ == "amod":
        return None
    if verb.i + 1 == first.i and _PREPOSITIONAL_VERB.fullmatch(f"{verb.lower_} {first.lower_}"):
        return None
    if _is_object_of_for(verb, first, last) if measures else _has_rival(verb, first):
        return None
    if not measures and "hierarchy" not in dimensions and _is_core_argument(verb, last):
        return None
    return Argument(_span(verb), (first.idx, _span(last)[1]))


def _attach_time(first: Token, last: Token, *, measures: bool) -> tuple[Token, Token, Token] | None:
    """The verb of a time phrase, and the phrase's ends once its own modifiers are added.

    Durations and frequencies (`measures`) can hardly be anything else, so they are trusted
    further where the parser hangs them on the wrong word.
    """
    doc = first.doc
    inside = range(first.i, last.i + 1)
    if any(doc[i].dep_ in _MODIFIER and doc[i].head.i > last.i for i in inside):
        return None  # "on Monday night football", "a daily paper"
    tops = [doc[i] for i in inside if doc[i].head.i not in inside and doc[i].dep_ != "punct"]
    if not tops or any(token.tag_ == "NNP" and token.lower_ in PERIOD_ADVERBS for token in tops):
        return None  # "told the Daily"
    top = tops[0]
    if top.dep_ == "pobj" and top.head.lower_ in _PREPOSITIONS_OF_TIME:
        top = first = top.head  # "on a cold winter morning"
    elif top.dep_ == "npadvmod" and not measures and _opens_time(top.left_edge):
        first = min(first, top.left_edge)  # "one sunny morning"
    if top.dep_ not in _ADVERBIAL and not (measures and _is_no_object(top, first, last)):
        return None
    if last.i + 1 < len(doc) and last.nbor().head == last:
        if last.nbor().lower_ == "of":
            last = last.nbor().right_edge  # "on the morning of the wedding"
        elif last.nbor().dep_ in ("cc", "appos", "nummod"):
            return None  # "on Monday and Tuesday"
    verb = top.head
    if verb.dep_ == "pobj" and verb.head.dep_ == "agent" and top.lower_ == "on":
        verb = verb.head.head  # "was killed by snipers on Tuesday"
    while not _is_verb(verb) and verb.dep_ in (_COMPLEMENT if measures else {"acomp"}):
        verb = verb.head
    return _past_auxiliary(verb), first, last


def _is_no_object(top: Token, first: Token, last: Token) -> bool:
    """Whether what the parser takes for an object is a duration or a frequency after all."""
    verb = top.head
    if top.dep_ != "dobj":
        return False
    if last.lower_ in PERIOD_ADVERBS and first == last:
        # "Mows the lawn weekly", and not "reads the local weekly" or "told the business daily".
        after_noun = first.i > 0 and first.nbor(-1).tag_ in ("NN", "NNS", "VBG")
        return first.i == verb.i + 1 or (after_noun and not _CITES.fullmatch(verb.lower_))
    if verb.lower_ in LASTING_VERBS:
        return True
    # "Enjoyed the whole day", "gives them one day a week".
    return first.lower_ != "the" and not any(child.dep_ == "dative" for child in verb.children)


def _is_object_of_for(verb: Token, first: Token, last: Token) -> bool:
    """As in "paid for two hours", "set the timer for ten minutes" and "came back for seconds"."""
    if first.lower_ != "for" or first.i < verb.i:
        return False
    if first.nbor(-1).lower_ in _TIMERS and verb.lower_ in ("set", "sets", "setting", "reset"):
        return True
    if first.nbor(-1).lower_ == "back" and first.nbor().lower_ == last.lower_ == "seconds":
        return True
    # "Has been paying for years" is a duration.
    is_perfect = any(child.lower_ in ("has", "have", "had", "'ve") for child in verb.lefts)
    return bool(_PROVIDES.fullmatch(verb.lower_)) and not is_perfect


def _attach_event(first: Token, keyword: Token) -> tuple[Token, Token, Token] | None:
    """The verb of a phrase or clause that opens with "before", "while" and so on, and its ends."""
    if keyword.dep_ == "prep" and not _NAMED_AFTER.fullmatch(keyword.head.lower_):
        top = keyword
    elif keyword.dep_ in ("mark", "advmod") and keyword.head.dep_ == "advcl":
        top = keyword.head
    else:
        return None
    if keyword.lower_ == "when" and top.head.i < top.i and _ASKS_WHEN.fullmatch(top.head.lower_):
        return None
    if keyword.lower_ == "when" and _modifies_a_time(keyword, top.head):
        return None
    if keyword.lower_ in ("while", "whilst") and not _is_ongoing(top):
        return None
    last = _last_word(keyword, top.right_edge)
    if last is None or last.i <= keyword.i or top.i < keyword.i:
        return None
    return _past_auxiliary(top.head), first, last


def _modifies_a_time(when: Token, verb: Token) -> bool:
    """As in "It was the year in Asia when the rains failed"."""
    between = when.doc[verb.i : max(when.i, verb.i)]
    return verb.lower_ in _COPULAS and any(word.lower_ in _TIME_NOUNS for word in between)


def _last_word(first: Token, last: Token) -> Token | None:
    """Leave closing punctuation to the event, but no half of a pair of quotes."""
    while last.i > first.i and last.is_punct and last.text not in ")]%":
        last = last.nbor(-1)
    words = first.doc[first.i : last.i + 1].text
    if words.count('"') % 2 == 0 and words.count("“") == words.count("”"):
        return last
    closes = last.i + 1 < len(last.doc) and last.nbor().text in ('"', "”")
    return last.nbor() if closes else None


def _opens_time(token: Token) -> bool:
    return token.lower_ in ("all", "just", "only", "even") or token.dep_ in ("det", "nummod")


def _is_core_argument(verb: Token, last: Token) -> bool:
    """As in "This afternoon would suit us" and "The letter is dated May 3"."""
    if last.i > verb.i:
        has_object = any(child.dep_ == "dobj" for child in verb.rights)
        return bool(_FIXES_A_DATE.fullmatch(verb.lower_)) and not has_object
    has_modal = any(child.tag_ == "MD" and child.i > last.i for child in verb.lefts)
    return has_modal and not any(child.dep_ in _SUBJECT for child in verb.children)


def _has_rival(verb: Token, first: Token) -> bool:
    """Whether a phrase could as well belong to a nearer event, which the parser often gets wrong.

    "She agreed to sing on Monday" and "He made an announcement on Monday" are left out.
    """
    if first.i < verb.i:
        return _belongs_further_left(verb, first)
    if _is_causative(verb) or (verb.dep_ == "ccomp" and _is_causative(verb.head)):
        return True
    between = verb.doc[verb.i + 1 : first.i]
    after_event_noun = len(between) > 0 and bool(_EVENT_NOUN.fullmatch(between[-1].lower_))
    return after_event_noun or any(_is_verb(token) and token.dep_ != "amod" for token in between)


def _belongs_further_left(verb: Token, first: Token) -> bool:
    """Whether a phrase before `verb` ends its subject, or an earlier phrase or clause."""
    if any(child.dep_ == "nsubj" and child.i < first.i for child in verb.children):
        return verb.lower_ in _COPULAS  # "The best seller this year is a robot."
    earlier = verb.doc[: first.i]
    if not earlier or not earlier[-1].tag_.startswith("NN") or earlier[-1].lower_ in _TIME_NOUNS:
        return False
    # "After the announcement yesterday I left." "When I saw the doctor yesterday I felt ill."
    return bool(_EVENT_NOUN.fullmatch(earlier[-1].lower_)) or any(map(_is_verb, earlier))


def _is_causative(verb: Token) -> bool:
    """As in "let them know" and "have a mechanic check it", where either verb may be meant."""
    caused = (child for child in verb.rights if child.dep_ == "ccomp")
    return verb.lower_ in _CAUSATIVES and any(child.tag_ in ("VB", "NN") for child in caused)


def _is_ongoing(clause: Token) -> bool:
    """Tell "while she was cooking" from the "while" that means "whereas"."""
    is_state = clause.lower_ in ("was", "were") and any(c.dep_ == "prep" for c in clause.children)
    return clause.tag_ in ("VBG", "IN") or is_state


def _is_verb(token: Token) -> bool:
    if token.tag_.startswith("VB"):
        return True
    if token.dep_ != "ROOT" or token.i == 0 or token.nbor(-1).dep_ != "compound":
        return False
    # The tagger can take a present tense for a noun. But plurals seldom compound ("the owls hunt"),
    # and nouns take no adverb ("the ferry sails weekly").
    tags = token.nbor(-1).tag_, token.tag_
    has_adverb = any(child.dep_ == "advmod" for child in token.rights)
    return tags == ("NNS", "NN") or (tags == ("NN", "NNS") and has_adverb)


def _past_auxiliary(token: Token) -> Token:
    return token.head if token.dep_ in ("aux", "auxpass") else token


def _span(token: Token) -> tuple[int, int]:
    return token.idx, token.idx + len(token)
