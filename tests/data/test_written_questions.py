"""The model-written questions of the answerer's first stage."""

from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from tcsnb.data.mctaco import read_candidates
from tcsnb.tasks import read_training

WRITTEN = read_training("written/train")


def near_copies(ours, theirs, limit):
    """Those of ours that share so much of their words with one of theirs, by Jaccard's index."""
    ours, theirs = sorted({*ours}), sorted({*theirs})
    words = CountVectorizer(binary=True, token_pattern=r"\w+").fit(ours + theirs)
    one, other = words.transform(ours), words.transform(theirs)
    both = (one @ other.T).toarray()
    overlap = both / (np.asarray(one.sum(1) + other.sum(1).T) - both)
    return [text for text, most in zip(ours, overlap.max(1), strict=True) if most >= limit]


def test_they_cover_the_five_categories_and_say_who_wrote_them():
    firsts = [WRITTEN.rows[first] for first, *_ in WRITTEN.questions()]
    categories = Counter(row.category for row in firsts)
    assert len(categories) == 5 and min(categories.values()) > 300
    assert 0.35 < np.mean(WRITTEN.labels) < 0.45
    assert len({(row.sentence, row.question, row.answer) for row in WRITTEN.rows}) == len(
        WRITTEN.rows
    )
    assert "model-written" in WRITTEN.caveats[0]


@pytest.mark.parametrize("file", ["mctaco/dev_3783.tsv", "mctaco/test_9442.tsv"])
@pytest.mark.parametrize(("part", "limit"), [("sentence", 0.5), ("question", 0.8)])
def test_none_is_a_near_copy_of_mctacos(public_data, file, part, limit):
    theirs = [getattr(row, part) for row in read_candidates(public_data(file))]
    planted = f"Well, {theirs[0].upper()}"
    ours = [getattr(row, part) for row in WRITTEN.rows]
    assert near_copies([*ours, planted], theirs, limit) == [planted]
