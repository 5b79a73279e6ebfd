"""Words, and the lists of them."""

import nltk
import pytest

from tcsnb.data import sources
from tcsnb.errors import UserError
from tcsnb.tapt.words import NLTK_FILE, find_words, read_stop_words, read_time_words


def test_clock_times_and_numbers_are_single_words():
    text = "At 5:30 P.M., or six O’clock, Zoë's 1,440 half-hours took 2.5 days. 3, 4."
    expected = "at 5:30 p.m or six o'clock zoë s 1,440 half hours took 2.5 days 3 4"
    assert find_words(text) == expected.split()


def test_our_list_has_the_papers_examples_and_they_stop_being_stop_words():
    time_words = read_time_words()
    assert {"before", "after", "every", "often", "hours", "years", "two", "p.m"} <= time_words
    whole, less = (read_stop_words(name, time_words) for name in ("sklearn", "sklearn_less_time"))
    assert {"before", "every", "two"} <= whole - less <= time_words
    assert "the" in less and not less & time_words


@pytest.mark.parametrize(
    "content",
    [
        "tide\nneap\na.m.",
        "\ufeffTide\r\n\r\n NEAP \r\nA.M.\r\n",
        '# Mine, from "the book"; short\n"tide"\n"neap"\n"a.m."\n',
        "Word;\ntide;\n;\nneap;\na.m.;\n",
    ],
)
def test_a_users_list_as_it_may_be_saved(tmp_path, content):
    (tmp_path / "mine.txt").write_bytes(content.encode())
    assert read_time_words(tmp_path / "mine.txt") == {"tide", "neap", "a.m"}


@pytest.mark.parametrize(
    "content", ["Term\ntide\n", "word\nterm\ntide\n", "term;\ntide;\n", "tide\nterm\n"]
)
def test_term_is_a_word_of_time(tmp_path, content):
    (tmp_path / "mine.txt").write_text(content)
    assert read_time_words(tmp_path / "mine.txt") == {"term", "tide"}
    (tmp_path / "mine.csv").write_text("term,kind\ntide,noun\n")
    assert read_time_words(tmp_path / "mine.csv") == {"tide"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("tide\nnext week\n", "line 2: expected one word"),
        ("tide,noun\nneap,adjective\n", "line 1: expected one word"),
        ("tide\nhour*\n", "line 2: expected one word"),
        ("# nothing\n", "has no words"),
    ],
)
def test_a_list_that_could_not_match_is_refused(tmp_path, content, message):
    (tmp_path / "mine.txt").write_text(content)
    with pytest.raises(UserError, match=rf"mine\.txt.*{message}"):
        read_time_words(tmp_path / "mine.txt")


def test_nltks_list_is_looked_for_and_only_then_downloaded(tmp_path, monkeypatch):
    def put(root, text):
        (root / NLTK_FILE).parent.mkdir(parents=True)
        (root / NLTK_FILE).write_text(text)

    asked = []
    monkeypatch.setenv("TCSNB_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(sources, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(nltk, "download", lambda *args, **options: asked.append((args, options)))
    assert read_stop_words("sklearn", frozenset()) and not asked
    with pytest.raises(UserError, match="could not be downloaded"):
        read_stop_words("nltk", frozenset())
    [(packages, options)] = asked
    assert packages == ("stopwords",)
    assert options["download_dir"] == str(tmp_path / "cache" / "nltk_data")

    put(tmp_path / "cache", "i\nme\n")
    assert read_stop_words("nltk", frozenset()) == {"i", "me"}
    put(tmp_path / "data", "we\n")
    assert read_stop_words("nltk", frozenset()) == {"we"} and len(asked) == 1
