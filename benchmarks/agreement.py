"""How well the parsed arguments agree with PropBank's gold ones."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from benchmarks.propbank import GoldArgument, GoldSentence
from tcsnb.data.srl import Argument
from tcsnb.mining.parsing import attach_phrases
from tcsnb.mining.rules import find_phrases, label_argument
from tcsnb.temporal.dimensions import DIMENSIONS


class Agreement(NamedTuple):
    mined: int
    correct: int  # mined arguments that contain the head of an ARGM-TMP of their verb
    gold: int  # ARGM-TMPs that the rules can label: what perfect SRL would give
    found: int


def measure_agreement(sentences: Iterable[GoldSentence]) -> dict[str, Agreement]:
    """Counts by dimension, and under "all", where an argument with two labels counts once."""
    sentences = list(sentences)
    texts = [sentence.text for sentence in sentences]
    counts: dict[str, Counter[str]] = {name: Counter() for name in (*DIMENSIONS, "all")}

    def count(text: str, argument: Argument | GoldArgument, **increments: int) -> None:
        words, verb = text[slice(*argument.span)], text[slice(*argument.verb)]
        labels = label_argument(words.strip(" ,.;:()-"), verb)
        for name in [*(label.dimension for label in labels), "all"] if labels else []:
            counts[name].update(increments)

    parsed = attach_phrases(texts, [find_phrases(text) for text in texts])
    for (text, golds), mined in zip(sentences, parsed, strict=True):
        for ours in mined:
            correct = int(any(_agree(ours, gold) for gold in golds))
            count(text, ours, mined=1, correct=correct)
        for gold in golds:
            count(text, gold, gold=1, found=int(any(_agree(ours, gold) for ours in mined)))
    return {
        name: Agreement(*(tally[field] for field in Agreement._fields))
        for name, tally in counts.items()
    }


def _agree(ours: Argument, gold: GoldArgument) -> bool:
    return ours.verb == gold.verb and ours.span[0] <= gold.head[0] < ours.span[1]
