"""TAPT's objective: recover the masked words, and tell whether the second part belongs."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tcsnb.data.words import WORD
from tcsnb.errors import UserError
from tcsnb.models.batch import Tokens
from tcsnb.models.loading import longest_input
from tcsnb.models.masked_lm import MaskedLM
from tcsnb.training.tapt.loss import FOLLOWS, STRANGER, Masked, PretrainingLoss
from tcsnb.training.tapt.masking import draw
from tcsnb.training.tapt.pairs import Pair, Strangers

SHORTEST_INPUT = 8
_NO_WORD = -1
_TEXTS_AT_A_TIME = 4096  # the tokenizer's own records of a text take kilobytes
logger = logging.getLogger(__name__)


class _Part(NamedTuple):
    """One side of a pair."""

    ids: np.ndarray  # (tokens,)
    owners: np.ndarray  # (tokens,): the word that each is a piece of; punctuation has _NO_WORD
    words: int


class TaptObjective(PretrainingLoss):
    """`chances` holds, for each pair, the chance that each of its words is masked."""

    def __init__(
        self,
        learner: MaskedLM,
        pairs: Sequence[Pair],
        chances: Sequence[np.ndarray],
        max_length: int = 128,
        next_sentence: bool = True,
    ) -> None:
        super().__init__(learner.model)
        if not SHORTEST_INPUT <= max_length <= longest_input(learner.model):
            raise UserError(
                f"max_length must be from {SHORTEST_INPUT} to {longest_input(learner.model)} for "
                f"this model, not {max_length}."
            )
        if not any(each.any() for each in chances):
            raise UserError("No word can be masked. Raise mask_rate, or lower tfidf_threshold.")
        tokenizer = learner.tokenizer
        self.size, self._pairs, self._chances = len(pairs), pairs, chances
        self._parts = _tokenize(tokenizer, list(dict.fromkeys(t for pair in pairs for t in pair)))
        self._frame = _Frame(tokenizer, max_length)
        self._mask = tokenizer.mask_token_id
        self._any_token = np.setdiff1d(np.arange(len(tokenizer)), tokenizer.all_special_ids)
        asked = next_sentence and learner.has_next_sentence_head
        self._strangers = Strangers(pairs) if asked else None
        lengths = (sum(len(self._parts[text].ids) for text in pair) for pair in pairs)
        if cut := sum(length > self._frame.room for length in lengths):
            logger.warning("%d pairs have over %d tokens, and are cut.", cut, max_length)

    def mask(self, index: int, random: np.random.Generator) -> Masked:
        """One showing of a pair. Every call draws anew."""
        donor, relation = index, None
        if self._strangers and self._strangers.exist_for(index):
            relation = STRANGER if random.random() < 0.5 else FOLLOWS
            donor = self._strangers.draw(index, random) if relation == STRANGER else index
        first = self._parts[self._pairs[index].first]
        second = self._parts[self._pairs[donor].second]
        theirs = self._chances[donor]  # a stranger's words keep the chances that they have at home
        tokens, segments = self._frame.around(
            self._hide(first, self._chances[index][: first.words], random),
            self._hide(second, theirs[len(theirs) - second.words :], random),
        )
        read = [position for position, (_, target) in enumerate(tokens) if target >= 0]
        shown = Tokens([token for token, _ in tokens], segments, [0, *read])
        return Masked(shown, [tokens[position][1] for position in read], relation)

    def draw(self, indices: np.ndarray, random: np.random.Generator) -> list[Masked]:
        return [self.mask(index, random) for index in indices]

    def _hide(
        self, part: _Part, chances: np.ndarray, random: np.random.Generator
    ) -> list[tuple[int, int]]:
        """Each token as it is shown, and its target or -1. A word's pieces share one fate."""
        # The appended entry is what _NO_WORD picks.
        chosen = np.append(draw(chances, random), False)[part.owners]
        fate = random.random(part.words + 1)[part.owners]
        # BERT's rule: 80% the mask, 10% any token, 10% unchanged.
        shown = np.where(chosen & (fate < 0.8), self._mask, part.ids)
        swapped = chosen & (fate >= 0.9)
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
