"""What mining makes of each sentence of a text, with the reason wherever it makes nothing."""

from typing import NamedTuple

from tcsnb.data.srl import Sentence
from tcsnb.data.tuples import TemporalTuple
from tcsnb.errors import UserError
from tcsnb.mining.events import make_tuples
from tcsnb.mining.parsing import attach_phrases
from tcsnb.mining.pipeline import MAX_SENTENCE_CHARACTERS
from tcsnb.mining.rules import find_phrases
from tcsnb.mining.sentences import split_sentences


class MinedSentence(NamedTuple):
    text: str
    tuples: list[TemporalTuple]
    reasons: list[str]  # why it has no tuple, or why one of its phrases gave none


def mine_sentences(text: str) -> list[MinedSentence]:
    """The tuples are those that `mine` finds, before it drops duplicates."""
    return [_mine_sentence(sentence) for sentence in split_sentences(text)]


def _mine_sentence(text: str) -> MinedSentence:
    if len(text) > MAX_SENTENCE_CHARACTERS:
        return MinedSentence(text, [], [f"It has over {MAX_SENTENCE_CHARACTERS} characters."])
    if not (phrases := find_phrases(text)):
        return MinedSentence(text, [], ["No rule finds a temporal phrase in it."])
    try:
        arguments = attach_phrases([text] * len(phrases), [[phrase] for phrase in phrases])
    except UserError as error:  # no parser
        return MinedSentence(text, [], [str(error)])
    found = [make_tuples(Sentence("", text, arguments=tuple(each))) for each in arguments]
    reasons = [
        f"“{text[phrase.start : phrase.end]}” matches a rule, but the parse does not make it the "
        "temporal argument of one verb."
        for phrase, tuples in zip(phrases, found, strict=True)
        if not tuples
    ]
    return MinedSentence(text, [row for tuples in found for row in tuples], reasons)
