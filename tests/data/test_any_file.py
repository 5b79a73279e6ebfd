"""Whatever is done to a file, its reader gives a result or a message that names the file."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tcsnb
from tcsnb.data.corpus import open_corpus
from tcsnb.data.events import read_sentences
from tcsnb.data.intrinsic import read_labelled_events
from tcsnb.data.mctaco import read_candidates
from tcsnb.data.srl import Sentence
from tcsnb.data.tuples import COLUMNS, read_tuples
from tcsnb.data.words import read_time_words
from tcsnb.evaluation.members import read_member
from tcsnb.mining.events import make_tuples
from tcsnb.mining.rules import possible_labels
from tcsnb.runs.schema import read_site_file
from tcsnb.tasks.sets import read_file


def corpus(path):
    passages = open_corpus([str(path)])
    return [
        make_tuples(p) if isinstance(p, Sentence) else possible_labels(p.text) for p in passages
    ]


def plan(path):
    try:
        return tcsnb.run(path, out=path.parent, dry_run=True)
    except tcsnb.UserError as error:  # some name the notebook's default, or the plan by its stem
        raise tcsnb.UserError(f"{path.name}: {error}") from None


SRL = {"words": ["We", "ran", "daily"], "verbs": [{"tags": ["O", "B-V", "B-ARGM-TMP"]}], "id": 1}
TUPLE = ["d", "I ran daily", "", "", "I ran", "ran", 2, "daily", "", "frequency", "days"]
READERS = {
    "questions.csv": (read_file, 'sentence,question,answer,label\n"A, b",Why?,so,yes\nC,D?,e,no\n'),
    "questions.tsv": (read_file, 'A "b"\tWhy?\tso\tyes\tFrequency\nC\tD?\te\tno\tFrequency\n'),
    "choices.csv": (
        read_file,
        "sent1;sent2;ending0;ending1;ending2;ending3;label\na;b;c;d;e;f;2\n",
    ),
    "member.txt": (
        lambda path: read_member(path, read_candidates("sample/test")[:2]),
        "0.2\n0.9\n",
    ),
    "events.csv": (read_labelled_events, "sentence,dimension,value\nI *ran*.,duration,hours\n"),
    "sentences.txt": (read_sentences, "I *ran*.\nWe *sat*.\n"),
    "words.txt": (read_time_words, "# mine\nhour\nsoon\n"),
    "text.txt": (corpus, "We ran for 1 1/2 hours, twice a week. In May 2004 it took 3-4 days.\n"),
    "text.csv": (corpus, 'id,text\n1,"We ran, for an hour."\n'),
    "text.jsonl": (corpus, '{"id": 1, "text": "We ran for an hour."}\n'),
    "text.sgml": (corpus, '<DOC id="a">\n<TEXT>\n<P>We ran &amp; sat.</P>\n</TEXT>\n</DOC>\n'),
    "text.marked": (corpus, "# one\nWe *ran* [for an hour].\n"),
    "srl.jsonl": (corpus, json.dumps(SRL)),
    "tmparg.txt": (corpus, "We ran for an hour .\tHi .\tBye .\t1\t2\t5\n"),
    "tuples.jsonl": (read_tuples, json.dumps(dict(zip(COLUMNS, TUPLE, strict=True)))),
    "site.yaml": (read_site_file, "partition: a\ntime: 1:00:00\noptions: {qos: b}\n"),
    "plan.yaml": (
        plan,
        "steps:\n  a: &a {notebook: 04_finetuning, sweep: {seed: [1, 2]}}\n"
        "  b: {<<: *a, parameters: {model: {run: a}, learning_rate: 2e-5}}\n",
    ),
}
PIECES = [
    *"\t\n\r,;|\"'*[]{}<>&#:~/\\-.0 \0é²٣\u2028\ufeff",
    "null",
    "1e999",
    "9" * 5000,
    "\\ud800",
]
PIECES = [piece.encode() for piece in [*PIECES, "[" * 2000, "true", "sep=", ""]] + [b"\xff"]


def check(folder, name, edits):
    read, text = READERS[name]
    content = text.encode()
    for place, removed, piece in edits:
        at = place % (len(content) + 1)
        content = content[:at] + piece + content[at + removed :]
    (folder / name).write_bytes(content)
    try:
        read(folder / name)
    except tcsnb.UserError as error:
        assert edits and name in str(error)


@pytest.mark.parametrize("name", READERS)
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 8), st.sampled_from(PIECES))))
def test_an_edited_file(tmp_path_factory, name, edits):
    check(tmp_path_factory.getbasetemp(), name, edits)


def test_a_tab_in_one_cell_does_not_make_the_file_tab_separated(tmp_path):
    (path := tmp_path / "questions.csv").write_text("A\tb,Why?,so,yes\nC,D?,e,no\n")
    assert [row.sentence for row in read_candidates(path)] == ["A\tb", "C"]
