"""A user's masking strategy or extraction rule."""

import re

import pytest

import tcsnb
from tcsnb.errors import UserError
from tcsnb.mining.own_rules import apply_rules
from tcsnb.store.functions import as_source, load_function
from tcsnb.tapt import Strategy

ENDINGS = {"ed", "ing"}
SOURCE = "def mine(words):\n    return [0.5 for word in words]\n"
NAP = "She napped briefly."


def is_verb(word):
    return any(re.search(f"{ending}$", word) for ending in ENDINGS)


def verbs(words):
    return [float(is_verb(word)) for word in words]


def test_a_function_travels_with_what_it_uses():
    assert load_function(as_source(verbs))(["we", "walked"]) == [0, 1]
    with pytest.raises(UserError, match="not a function made with def"):
        as_source(lambda words: words)


def test_a_runs_identity_follows_the_functions_code_and_not_its_comments(tmp_path):
    def identity(source):
        (tmp_path / "ideas.py").write_text(source)
        given = {"tapt.masking": f"{tmp_path / 'ideas.py'}:mine"}
        (run,) = tcsnb.run("demo", set=given, only=["tapt"], out=tmp_path, dry_run=True).runs
        return run.folder

    assert identity(SOURCE) == identity(f"# Half.\n{SOURCE}") != identity(SOURCE.replace("5", "6"))
    with pytest.raises(UserError, match="no function 'mine'"):
        identity(SOURCE.replace("mine", "other"))


@pytest.mark.parametrize("returned", [None, 0.5, [0.5], [0.5, 80], ["a", "b"], [[0.5], [0.5, 1]]])
def test_a_strategy_of_the_wrong_shape_is_refused(returned):
    with pytest.raises(UserError, match="from 0 to 1 for each word"):
        Strategy(lambda words: returned).probabilities([["we", "ran"]])


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("briefly", "expected a list"),
        (("briefly", "duration", "minutes"), r"expected \(phrase"),
        ([("briefly", "length", "minutes")], "no dimension 'length'"),
        ([("briefly", "duration", "minute")], "Did you mean 'minutes'"),
        ([("shortly", "duration", "minutes")], "not in the sentence"),
    ],
)
def test_a_rule_of_the_wrong_shape_is_refused(returned, message):
    with pytest.raises(UserError, match=message):
        [*apply_rules([lambda sentence: returned], NAP)]
