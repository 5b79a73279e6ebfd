import csv
from pathlib import Path

import pytest

from benchmarks.agreement import measure_agreement
from benchmarks.propbank import read_propbank
from tcsnb.data.srl import Sentence
from tcsnb.errors import UserError
from tcsnb.mining import parsing
from tcsnb.mining.events import make_tuples
from tcsnb.mining.parsing import find_arguments

CASES = Path(__file__).with_name("extraction.tsv").read_text(encoding="utf-8").splitlines()
PHRASES = Path(__file__).with_name("phrases.tsv").read_text(encoding="utf-8").splitlines()


def tuples_of(text):
    return make_tuples(Sentence("test", text, arguments=tuple(find_arguments(text))))


@pytest.mark.parametrize("case", list(csv.DictReader(CASES, delimiter="\t")), ids=CASES[1:])
def test_kinds_of_phrase(spacy_model, case):
    rows = [row for row in tuples_of(case["sentence"]) if row.dimension == case["dimension"]]
    expected = [] if case["value"] == "-" else [(case["verb"], case["value"])]
    assert [(row.verb, row.value) for row in rows] == expected


@pytest.mark.parametrize("case", list(csv.DictReader(PHRASES, delimiter="\t")), ids=PHRASES[1:])
def test_kinds_of_amount(spacy_model, case):
    mined = [row.value for row in tuples_of(case["sentence"]) if row.dimension == case["dimension"]]
    assert mined == ([] if case["value"] == "-" else [case["value"]])


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("Jack rested for 2 hours before the speech.", ["for 2 hours", "before the speech"]),
        ("We set out on a cold winter morning.", ["on a cold winter morning"]),
        ("It rained on the morning of the wedding.", ["on the morning of the wedding"]),
        ('She smiled when he shouted "hello".', ['when he shouted "hello"']),
        ("He reads a daily paper.", []),
        ("She looks after the children.", []),
        ("They named the ship after the queen.", []),
        ("I know when the train leaves.", []),
        ("Cats like fish, while dogs prefer meat.", []),
        ("The bank made an announcement on Monday.", []),
        ("She waited an hour before she left.", ["an hour", "before she left"]),
        ("It took the crew three days to mend the road.", ["three days"]),
        ("We spent a week painting the house.", ["a week"]),
        ("They danced all night long.", ["all night long"]),
        ("He has been paying for years.", ["for years"]),
        ("Millions of us use cards every day.", ["every day"]),
        ("Allison was driving home from work one night.", ["one night"]),
        ("One morning when I woke up, I heard a noise.", ["One morning", "when I woke up"]),
        ("The town was shelled by rebels on Tuesday.", ["on Tuesday"]),
        ("He sleeps eight hours a night.", ["eight hours a night"]),
        ("They bought food for three days.", []),
        ("She took two days off.", []),
        ("They live ten minutes from the beach.", []),
        ("He took a second look.", []),
        ("We enjoyed the whole day.", []),
        ("He reads the local weekly.", []),
        ("She wears everyday clothes.", []),
        ("The letter is dated August 1, 2000.", []),
        ("After the announcement yesterday, I resigned.", ["After the announcement"]),
    ],
)
def test_the_parse_widens_or_rejects_a_phrase(spacy_model, text, arguments):
    assert [text[slice(*argument.span)] for argument in find_arguments(text)] == arguments


def test_most_arguments_agree_with_propbank(spacy_model, public_data):
    path = public_data("propbank/en_ewt-up-dev.conllu")
    total = measure_agreement(read_propbank(path))["all"]
    assert total.correct / total.mined >= 0.91
    assert total.found / total.gold >= 119 / 187


def test_a_missing_model_gives_the_install_commands(monkeypatch):
    monkeypatch.setattr(parsing, "MODEL", "en_core_web_absent")
    with pytest.raises(UserError, match=r"python -m spacy download .* conda-forge spacy-model-"):
        parsing.load_parser.__wrapped__()
