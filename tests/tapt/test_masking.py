"""Each masking strategy, held to its rates and its candidates."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.sources import find
from tcsnb.errors import UserError
from tcsnb.tapt.inputs import Pair, question_pairs
from tcsnb.tapt.masking import MASKINGS, Strategy, masked_share, tfidf_scores
from tcsnb.tapt.words import NLTK_FILE, read_stop_words, read_time_words
from tcsnb.viz.widgets.masking_view import MaskingView

STOP, TIME = frozenset({"the", "of", "before"}), frozenset({"before", "hours"})
WORDS = [*sorted(STOP | TIME), "3", "1990s", "egg", "walk", "judge", "farm", "café", "b52"]
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=14), min_size=1, max_size=8)
rates = st.floats(0.01, 1)
DOCS = Path(__file__).parents[2] / "docs" / "results.md"


def textbook_tfidf(examples):
    """The formula in scikit-learn's guide, without scikit-learn."""
    counts = [Counter(word for word in words if word not in STOP) for words in examples]
    spread = Counter(word for count in counts for word in count)
    for count in counts:
        raw = {w: n * (math.log((1 + len(counts)) / (1 + spread[w])) + 1) for w, n in count.items()}
        yield {word: score / math.hypot(*raw.values()) for word, score in raw.items()}


def chances_by_word(strategy, examples):
    for words, probabilities in zip(examples, strategy.probabilities(examples), strict=True):
        by_word = set(zip(words, probabilities.tolist(), strict=True))
        assert len(by_word) == len(set(words))  # a repeated word has one chance
        yield dict(by_word)


@given(texts)
def test_scores_are_tfidf_with_a_norm_of_one(examples):
    for ours, theirs in zip(tfidf_scores(examples, STOP), textbook_tfidf(examples), strict=True):
        assert ours == pytest.approx(theirs)


@given(texts, rates)
def test_random_masking_treats_all_words_alike(examples, rate):
    for probabilities in chances_by_word(Strategy("random", rate, stop_words=STOP), examples):
        assert set(probabilities.values()) <= {rate}


@given(texts, rates)
def test_the_top_half_is_half_of_the_scored_words_and_the_best(examples, rate):
    found = chances_by_word(Strategy("tfidf_top_half", rate, stop_words=STOP), examples)
    for probabilities, scores in zip(found, textbook_tfidf(examples), strict=True):
        chosen = {word for word, chance in probabilities.items() if chance}
        assert set(probabilities.values()) <= {0, rate} and not chosen & STOP
        assert len(chosen) == (len(scores) + 1) // 2
        assert all(scores[a] > scores[b] - 1e-9 for a in chosen for b in scores.keys() - chosen)


@given(texts, rates, st.sampled_from([0.251, 0.301, 0.351, 0.601]))
def test_a_threshold_admits_just_the_words_above_it(examples, rate, threshold):
    strategy = Strategy("tfidf_threshold", rate, threshold=threshold, stop_words=STOP)
    found = chances_by_word(strategy, examples)
    for probabilities, scores in zip(found, textbook_tfidf(examples), strict=True):
        assert probabilities == {
            word: rate * (scores.get(word, 0) > threshold) for word in probabilities
        }


@given(texts, st.floats(0, 1), st.floats(0, 1))
def test_temporal_masking_has_one_rate_for_time_and_one_for_the_rest(examples, time_rate, rate):
    strategy = Strategy("temporal", rate, time_rate, stop_words=STOP, time_words=TIME)
    timed = {"before", "hours", "3", "1990s"}
    for probabilities in chances_by_word(strategy, examples):
        assert probabilities == {
            word: time_rate if word in timed else rate for word in probabilities
        }


def test_the_share_counts_words_and_not_examples():
    examples, probabilities = (
        [["the", "egg", "farm"], ["walk"]],
        [np.array([0, 0, 0.5]), np.ones(1)],
    )
    assert masked_share(examples, probabilities) == 1.5 / 4
    assert masked_share(examples, probabilities, leaving_out=STOP) == 1.5 / 3


@pytest.mark.parametrize(
    ("settings", "message"), [({"kind": "temporl"}, "'temporal'"), ({"rate": 15}, "0.15 is 15%")]
)
def test_wrong_settings_are_explained(settings, message):
    with pytest.raises(UserError, match=message):
        Strategy(**settings)


@pytest.mark.parametrize(
    ("stop_list", "published"),
    [("nltk", [19.3, 28.5, 45.6]), ("sklearn_less_time", [22.6, 31.2, 43.2])],
)
def test_the_shares_on_mctaco_are_near_table_8_and_as_documented(public_data, stop_list, published):
    public_data("mctaco/dev_3783.tsv")
    if stop_list == "nltk" and not find(NLTK_FILE):
        pytest.skip("NLTK's stop words are not at hand")
    examples = [pair.words() for pair in question_pairs("mctaco/dev")[0]]
    stop_words = read_stop_words(stop_list, read_time_words())
    for threshold, theirs in zip((0.35, 0.3, 0.25), published, strict=True):
        strategy = Strategy("tfidf_threshold", 1, threshold=threshold, stop_words=stop_words)
        probabilities = strategy.probabilities(examples)
        content = 100 * masked_share(examples, probabilities, stop_words)
        overall = 100 * masked_share(examples, probabilities)
        assert content == pytest.approx(theirs, abs=6)
        row = f"| `{stop_list}` | {threshold} | {theirs} | {content:.1f} | {overall:.1f} |"
        assert row in DOCS.read_text(encoding="utf-8")


def make_view(pairs):
    strategies = {kind: Strategy(kind, 0.5, stop_words=STOP, time_words=TIME) for kind in MASKINGS}
    return MaskingView(
        pairs, strategies | {"time": Strategy("temporal", 0, 1, 0, STOP, TIME)}, TIME
    )


def test_the_widget_marks_what_it_counts_and_follows_its_controls():
    view = make_view([Pair("The egg boiled on the farm.", "3 hours"), Pair("A walk.", "")])
    first = view.body.value
    last_row = first.rpartition("<tr>")[2]
    assert [
        part.split("</mark>")[0].rpartition(">")[2] for part in last_row.split("<mark")[1:]
    ] == [
        "3",
        "hours",
    ]
    assert "2&nbsp;of&nbsp;8" in last_row and first.count("<tr>") == 6
    view.again.click()
    assert view.body.value != first and "boiled" in view.body.value
    view.example.value = 2
    assert "walk" in view.body.value and "boiled" not in view.body.value
    assert "<table" in view._repr_mimebundle_()["text/html"]


def test_the_widget_shows_markup_as_text():
    text = "<script>alert(1)</script> $x$ & <b>"
    page = make_view([Pair(text, "<img src=x>")]).body.value
    assert "<script" not in page and "<b>" not in page and page.count("<img") == 1
    assert "&lt;" in page and "<span>$</span>" in page
