"""The text that TAPT sees: pairs whose second part follows the first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tcsnb.data.catalog import PUBLIC_NAMES, SAMPLE_NAMES
from tcsnb.data.corpus import open_corpus
from tcsnb.data.corpus.running_text import Document
from tcsnb.data.mctaco import Candidate, group_by_question, read_candidates, take_questions
from tcsnb.data.sources import sample_caveats
from tcsnb.errors import UserError
from tcsnb.mining.sentences import split_sentences
from tcsnb.tapt.words import find_words
from tcsnb.tasks.definitions import MCTACO, Examples

TEST_TEXT_CAVEAT = "Adapted on the test split's text, without its labels."


class Pair(NamedTuple):
    first: str
    second: str  # empty for a sentence that has none after it

    def words(self) -> list[str]:
        return find_words(self.first) + find_words(self.second)


def question_pairs(
    source: str,
    max_questions: int | None = None,
    plausible_only: bool = False,
    less_first_of_folds: int | None = None,
) -> tuple[list[Pair], list[str]]:
    """A pair for each candidate, and what a result on them must say."""
    whole = read_candidates(source, labelled=plausible_only)
    kept = take_questions(whole, max_questions)
    caveats = sample_caveats(source)
    if len(kept) < len(whole):
        caveats.append(
            f"Adapted on a subset: {max_questions:,} of the {len(group_by_question(whole)):,} "
            f"questions of {Path(source).name if Path(source).is_absolute() else source}."
        )
    if source.endswith("/test") and source in PUBLIC_NAMES | SAMPLE_NAMES:
        if plausible_only:
            raise UserError("plausible_only reads the labels, so it cannot take a test split.")
        caveats.append(TEST_TEXT_CAVEAT)
    if less_first_of_folds:
        training, _ = Examples(MCTACO, kept).folds(less_first_of_folds)[0]
        kept = [kept[row] for row in training]
    if plausible_only:
        if not (kept := [row for row in kept if row.label]):
            raise UserError(f"{source} has no plausible answer to train on.")
        unread = (
            f"only the first of {less_first_of_folds} folds" if less_first_of_folds else "no fold"
        )
        caveats.append(f"Adapted on the answers labelled plausible, so {unread} is unseen.")
    return [*map(_as_pair, kept)], caveats


def corpus_pairs(
    sources: Sequence[str], max_documents: int | None = None
) -> tuple[list[Pair], list[str]]:
    """Each document's sentences two by two, and what a result on them must say."""
    documents = _documents(sources)
    pairs = [
        Pair(*two)
        for sentences in islice(documents, max_documents)
        for two in zip_longest(sentences[::2], sentences[1::2], fillvalue="")
    ]
    if not pairs:
        raise UserError(f"{', '.join(sources)}: no text to train on.")
    caveats = sample_caveats(*sources)
    if next(documents, None) is not None:
        caveats.append(f"Adapted on a subset: the first {max_documents:,} documents.")
    return pairs, caveats


class NegativeSampler:
    """Finds wrong second parts for the next-sentence task."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = pairs
        self._candidates = [index for index, pair in enumerate(pairs) if pair.second]
        self._seconds = len({pairs[index].second for index in self._candidates})
        self._followers: dict[str, set[str]] = defaultdict(set)
        for index in self._candidates:
            self._followers[pairs[index].first].add(pairs[index].second)

    def exist_for(self, index: int) -> bool:
        first, second = self._pairs[index]
        return bool(second) and len(self._followers[first]) < self._seconds

    def draw(self, index: int, random: np.random.Generator) -> int:
        """Another pair, whose second part never follows this one's first.

        Many questions share an answer such as "2 hours", and there it would be no negative.
        """
        followers = self._followers[self._pairs[index].first]
        while True:
            other = self._candidates[random.integers(len(self._candidates))]
            if self._pairs[other].second not in followers:
                return other


def _as_pair(candidate: Candidate) -> Pair:
    return Pair(f"{candidate.sentence} {candidate.question}", candidate.answer)


def _documents(sources: Sequence[str]) -> Iterator[list[str]]:
    passages: Iterable[tuple[str, list[str]]] = (
        (each.id, split_sentences(each.text))
        if isinstance(each, Document)
        else (each.document, [each.text])
        for each in open_corpus(sources)
    )
    for _, document in groupby(passages, key=lambda passage: passage[0]):
        yield [sentence for _, sentences in document for sentence in sentences]
