"""TAPT's objective: recover the masked words, and tell whether the second part belongs."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tcsnb.errors import UserError
from tcsnb.models.backbones import freeze
from tcsnb.models.batch import Tokens
from tcsnb.models.loading import longest_input
from tcsnb.tapt.inputs import NegativeSampler, Pair
from tcsnb.tapt.masking import draw
from tcsnb.tapt.model import MaskedLM
from tcsnb.tapt.words import WORD
from tcsnb.training.masked_lm import IS_NEXT, NOT_NEXT, Masked, MaskedLMObjective, Target

SHORTEST_INPUT = 8
_NO_WORD = -1
_TEXTS_AT_A_TIME = 4096  # the tokenizer's own records of a text take kilobytes
logger = logging.getLogger(__name__)


class _Part(NamedTuple):
    """One side of a pair."""

    ids: np.ndarray  # (tokens,)
    owners: np.ndarray  # (tokens,): the word that each is a piece of; punctuation has _NO_WORD
    words: int


class TaptObjective(MaskedLMObjective):
    """`probabilities` holds, for each pair, the probability that each of its words is masked."""

    def __init__(
        self,
        masked_lm: MaskedLM,
        pairs: Sequence[Pair],
        probabilities: Sequence[np.ndarray],
        max_length: int = 128,
        next_sentence: bool = True,
        frozen_layers: int = 0,
    ) -> None:
        super().__init__(masked_lm.model, len(pairs))
        freeze(masked_lm.model, frozen_layers)
        if not SHORTEST_INPUT <= max_length <= longest_input(masked_lm.model):
            raise UserError(
                f"max_length must be from {SHORTEST_INPUT} to {longest_input(masked_lm.model)} for "
                f"this model, not {max_length}."
            )
        if not any(each.any() for each in probabilities):
            raise UserError("No word can be masked. Raise mask_rate, or lower tfidf_threshold.")
        tokenizer = masked_lm.tokenizer
        self._pairs, self._probabilities = pairs, probabilities
        self._parts = _tokenize(tokenizer, list(dict.fromkeys(t for pair in pairs for t in pair)))
        self._frame = _Frame(tokenizer, max_length)
        self._mask = tokenizer.mask_token_id
        self._any_token = np.setdiff1d(np.arange(len(tokenizer)), tokenizer.all_special_ids)
        asked = next_sentence and masked_lm.has_next_sentence_head
        self._negatives = NegativeSampler(pairs) if asked else None
        lengths = (sum(len(self._parts[text].ids) for text in pair) for pair in pairs)
        if cut := sum(length > self._frame.room for length in lengths):
            logger.warning("%d pairs have over %d tokens, and are cut.", cut, max_length)

    def mask(self, index: int, random: np.random.Generator) -> Masked:
        """A pair with new masks at every call."""
        source, relation = index, None
        if self._negatives and self._negatives.exist_for(index):
            relation = NOT_NEXT if random.random() < 0.5 else IS_NEXT
            source = self._negatives.draw(index, random) if relation == NOT_NEXT else index
        first = self._parts[self._pairs[index].first]
        second = self._parts[self._pairs[source].second]
        theirs = self._probabilities[source]  # a negative's words keep their own probabilities
        tokens, segments = self._frame.around(
            self._hide(first, self._probabilities[index][: first.words], random),
            self._hide(second, theirs[len(theirs) - second.words :], random),
        )
        read = [position for position, (_, target) in enumerate(tokens) if target >= 0]
        shown = Tokens([token for token, _ in tokens], segments, [0, *read])
        return Masked(shown, [Target([tokens[position][1]]) for position in read], relation)

    def _hide(
        self, part: _Part, probabilities: np.ndarray, random: np.random.Generator
    ) -> list[tuple[int, int]]:
        """Each token as it is shown, and its target or -1. A word's pieces are treated alike."""
        # The appended entry is what _NO_WORD picks.
        chosen = np.append(draw(probabilities, random), False)[part.owners]
        draws = random.random(part.words + 1)[part.owners]
        # BERT's rule: 80% the mask, 10% any token, 10% unchanged.
        shown = np.where(chosen & (draws < 0.8), self._mask, part.ids)
        swapped = chosen & (draws >= 0.9)
        shown[swapped] = self._any_token[random.integers(len(self._any_token), size=swapped.sum())]
        return list(zip(shown.tolist(), np.where(chosen, part.ids, -1).tolist(), strict=True))


class _Frame:
    """The special tokens that a tokenizer puts around two texts, learnt from an example."""

    def __init__(self, tokenizer: Any, max_length: int) -> None:
        probe = tokenizer("a", "a")
        ids, sides = probe["input_ids"], probe.sequence_ids()
        first, second = sides.index(0), sides.index(1)
        self._opening, self._middle, self._closing = (
            [(token, -1) for token in specials]
            for specials in (
                ids[:first],
                ids[first + sides.count(0) : second],
                ids[second + sides.count(1) :],
            )
        )
        self._second_segment = probe.get("token_type_ids", [0])[-1]
        self.room = max_length - sides.count(None)

    def around(self, first: list, second: list) -> tuple[list[tuple[int, int]], list[int]]:
        """The tokens and their segments. The longer part is cut first, at its outer end."""
        second = second[: max(self.room // 2, self.room - len(first))]
        first = first[max(0, len(first) + len(second) - self.room) :]
        if not second:
            tokens = self._opening + first + self._closing
            return tokens, [0] * len(tokens)
        front, back = self._opening + first + self._middle, second + self._closing
        return front + back, [0] * len(front) + [self._second_segment] * len(back)


def _tokenize(tokenizer: Any, texts: list[str]) -> dict[str, _Part]:
    parts = {}
    for start in range(0, len(texts), _TEXTS_AT_A_TIME):
        some = texts[start : start + _TEXTS_AT_A_TIME]
        encoded = tokenizer(
            some,
            add_special_tokens=False,
            return_offsets_mapping=True,
            split_special_tokens=True,  # "[SEP]" in a user's text is text
            verbose=False,
        )
        for text, ids, spans in zip(
            some, encoded["input_ids"], encoded["offset_mapping"], strict=True
        ):
            word_at = [_NO_WORD] * len(text)
            words = list(WORD.finditer(text))
            for number, word in enumerate(words):
                word_at[word.start() : word.end()] = [number] * len(word[0])
            owners = [max(word_at[begin:end], default=_NO_WORD) for begin, end in spans]
            parts[text] = _Part(np.array(ids, np.int32), np.array(owners, np.int32), len(words))
    return parts
