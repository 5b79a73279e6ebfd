"""The masking strategies of Kimura et al. (2021). Each gives every word a probability."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tcsnb.errors import UserError, suggest
from tcsnb.store.functions import is_function, load_function
from tcsnb.tapt.words import is_about_time

Words = Sequence[str]  # of one example, as `find_words` gives them


@dataclass(frozen=True)
class Strategy:
    """Candidates are masked at `rate`. Under `temporal`, time words have a rate of their own."""

    kind: str | Callable = "random"  # or a function from words to their probabilities
    rate: float = 0.15
    time_rate: float = 0.8
    threshold: float = 0.3
    stop_words: frozenset[str] = frozenset()
    time_words: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if isinstance(self.kind, str) and not is_function(self.kind):
            check_masking(self.kind)
        if not (0 <= self.rate <= 1 and 0 <= self.time_rate <= 1):
            raise UserError("mask_rate and time_rate must be from 0 to 1: 0.15 is 15%.")

    def probabilities(self, examples: Sequence[Words]) -> list[np.ndarray]:
        """For each example, the probability that each of its words is masked."""
        if isinstance(self.kind, str) and self.kind in MASKINGS:
            return MASKINGS[self.kind](self, examples)
        function = load_function(self.kind)
        return [_users_probabilities(function, words) for words in examples]


def check_masking(name: str) -> None:
    if name not in MASKINGS:
        raise UserError(f"There is no masking {name!r}.{suggest(name, MASKINGS)}")


def _users_probabilities(function: Callable, words: Words) -> np.ndarray:
    returned = function([*words])
    with suppress(TypeError, ValueError):
        found = np.fromiter(returned, float)
        if len(found) == len(words) and ((found >= 0) & (found <= 1)).all():
            return found
    raise UserError(
        f"The masking {getattr(function, '__name__', function)} must return a probability from 0 "
        f"to 1 for each word. For {len(words)} words it returned {returned!r:.80}."
    )


def _random(strategy: Strategy, examples: Sequence[Words]) -> list[np.ndarray]:
    return [np.full(len(words), strategy.rate) for words in examples]


def _temporal(strategy: Strategy, examples: Sequence[Words]) -> list[np.ndarray]:
    flags = ([is_about_time(word, strategy.time_words) for word in words] for words in examples)
    return [np.where(each, strategy.time_rate, strategy.rate) for each in flags]


def _tfidf_top_half(strategy: Strategy, examples: Sequence[Words]) -> list[np.ndarray]:
    found = []
    for words, scores in zip(examples, tfidf_scores(examples, strategy.stop_words), strict=True):
        # Ties are common. The alphabet settles them, so that no end of a sentence is favoured.
        ranked = sorted((-score, word) for word, score in scores.items())
        top = {word for _, word in ranked[: math.ceil(len(ranked) / 2)]}
        found.append(np.where([word in top for word in words], strategy.rate, 0.0))
    return found


def _tfidf_threshold(strategy: Strategy, examples: Sequence[Words]) -> list[np.ndarray]:
    return [
        np.where([scores.get(word, 0) > strategy.threshold for word in words], strategy.rate, 0.0)
        for words, scores in zip(examples, tfidf_scores(examples, strategy.stop_words), strict=True)
    ]


MASKINGS = {
    "random": _random,
    "tfidf_top_half": _tfidf_top_half,
    "tfidf_threshold": _tfidf_threshold,
    "temporal": _temporal,
}


def tfidf_scores(examples: Sequence[Words], stop_words: frozenset[str]) -> list[dict[str, float]]:
    """Each example is a document. Its scores have a norm of 1, and its stop words have none."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow, and a dry run has no need

    documents = [[word for word in words if word not in stop_words] for words in examples]
    if not any(documents):
        return [{} for _ in documents]
    vectorizer = TfidfVectorizer(analyzer=list)
    matrix = vectorizer.fit_transform(documents)
    words = np.split(vectorizer.get_feature_names_out()[matrix.indices], matrix.indptr[1:-1])
    scores = np.split(matrix.data, matrix.indptr[1:-1])
    return [dict(zip(*row, strict=True)) for row in zip(words, scores, strict=True)]


def draw(probabilities: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Which words are masked this time."""
    return random.random(len(probabilities)) < probabilities


def masked_share(
    examples: Sequence[Words],
    probabilities: Sequence[np.ndarray],
    leaving_out: frozenset = frozenset(),
) -> float:
    """The share of the words that an epoch masks on average."""
    counted = [word not in leaving_out for words in examples for word in words]
    return float(np.concatenate(probabilities)[counted].mean()) if any(counted) else 0.0
