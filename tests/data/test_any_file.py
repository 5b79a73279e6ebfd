"""Whatever is done to one row of a file, the others are read as they were, or the file is named."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tcsnb
from tcsnb.data.corpus import open_corpus
from tcsnb.data.marked_events import read_sentences
from tcsnb.data.mctaco import PREDICTED, Candidate, read_candidates
from tcsnb.data.srl import Sentence
from tcsnb.data.table import open_table
from tcsnb.data.tuples import COLUMNS, read_tuples
from tcsnb.evaluation.members import read_member
from tcsnb.mining.events import make_tuples
from tcsnb.mining.rules import possible_labels
from tcsnb.runs.schema import read_site_file
from tcsnb.tapt.words import read_time_words
from tcsnb.tasks.labelled_sets import read_labelled_events
from tcsnb.tasks.sets import read_file

WORDS = ("ran", "sat", "ate")  # one for each row


def questions(path):
    return [f"{row.sentence}|{row.question}|{row.answer}" for row in read_file(path).rows]


def unlabelled(path):
    rows = read_candidates(path, labelled=False)
    return [f"{row.sentence}|{row.question}|{row.answer}" for row in rows]


def choices(path):
    return [f"{row.context}|{row.options[row.label]}" for row in read_file(path).rows]


def member(path):
    gold = [Candidate("It ran.", "Why?", "so") for _ in open_table(path, PREDICTED)]
    return [*map(str, read_member(path, gold).probabilities)]


def events(path):
    return [f"{each.event.marked}|{each.value}" for each in read_labelled_events(path)]


def corpus(path):
    found = []
    for passage in open_corpus([str(path)]):
        if isinstance(passage, Sentence):
            found.append("|".join(f"{row.verb} {row.argument}" for row in make_tuples(passage)))
        else:
            possible_labels(passage.text)  # it must take any text
            found += filter(str.strip, passage.text.split("\n"))
    return found


def srl(word):
    tags = ["O", "B-V", "B-ARGM-TMP"]
    return json.dumps({"words": ["We", word, "daily"], "verbs": [{"tags": tags}], "id": 1})


def mined(word):
    cells = ["d", f"I {word} daily", "", "", f"I {word}", word, 2, "daily", "", "frequency", "days"]
    return json.dumps(dict(zip(COLUMNS, cells, strict=True)))


def each(row):
    return [row(word) if callable(row) else row.replace("WORD", word) for word in WORDS]


STORY = "We WORD for 1 1/2 hours, twice a week. In May 2004 it took 3-4 days."
# A reader, what stands above the rows, the three rows, and what each is read as.
FILES = {
    "questions.csv": (
        questions,
        "sentence,question,answer,label\n",
        each('"Then, I WORD.",Why?,so,yes'),
        each("Then, I WORD.|Why?|so"),
    ),
    "questions.tsv": (
        questions,
        "",
        each('I "WORD".\tWhy?\tso\tyes\tFrequency'),
        each('I "WORD".|Why?|so'),
    ),
    "unlabelled.csv": (unlabelled, "", each("I WORD.;Why?;so"), each("I WORD.|Why?|so")),
    "choices.csv": (
        choices,
        "sent1;sent2;ending0;ending1;ending2;ending3;label\n",
        each("It rained.;We;a;b;WORD;d;2"),
        each("It rained.|We WORD"),
    ),
    "member.txt": (member, "", ["0.2", "0.5", "0,9"], ["0.2", "0.5", "0.9"]),
    "events.csv": (
        events,
        "sentence,dimension,value\n",
        each("I *WORD*.,duration,hours"),
        each("I *WORD*.|hours"),
    ),
    "sentences.txt": (
        lambda path: [*read_sentences(path).values()],
        "",
        each("Then, I *WORD*."),
        each("Then, I *WORD*."),
    ),
    "words.txt": (
        lambda path: sorted(read_time_words(path), key=lambda w: (w != "ran") + (w == "ate")),
        "# mine\n",
        WORDS,
        WORDS,
    ),
    "text.txt": (corpus, "", each(f"\n{STORY}"), each(STORY)),
    "text.csv": (corpus, "id,text\n", each('1,"We WORD, daily."'), each("We WORD, daily.")),
    "text.jsonl": (corpus, "", each('{"id": 1, "text": "We WORD."}'), each("We WORD.")),
    "text.sgml": (
        corpus,
        "",
        each('<DOC id="a"><TEXT><P>We WORD &amp; left.</P></TEXT></DOC>'),
        each("We WORD & left."),
    ),
    "text.marked": (corpus, "# one\n", each("We *WORD* [for an hour]."), each("WORD for an hour")),
    "srl.jsonl": (corpus, "", each(srl), each("WORD daily")),
    "tmparg.txt": (
        corpus,
        "",
        each("We WORD for an hour .\tHi .\tBye .\t1\t2\t5"),
        each("WORD for an hour"),
    ),
    "tuples.jsonl": (lambda path: [*read_tuples(path).event], "", each(mined), each("I WORD")),
}
MARKUP = ("text.sgml", "text.marked", "words.txt")  # an edit can make a tag or a comment of a row
PIECES = [
    *"\t\n\r,;|\"'*[]{}<>&#:~/\\-.0 \0é²٣\u2028\ufeff",
    "null",
    "1e999",
    "9" * 5000,
    "\\ud800",
]
PIECES = [piece.encode() for piece in [*PIECES, "[" * 2000, "true", "sep=", ""]] + [b"\xff"]
EDITS = st.lists(
    st.tuples(st.integers(0, 300), st.integers(0, 8), st.sampled_from(PIECES)), max_size=4
)


def edited(text, edits):
    content = text.encode()
    for place, removed, piece in edits:
        at = place % (len(content) + 1)
        content = content[:at] + piece + content[at + removed :]
    return content


def read_or_named(read, path, content, edits):
    """None if the file was refused."""
    path.write_bytes(content)
    try:
        return read(path)
    except tcsnb.UserError as error:
        assert edits and str(path) in str(error)
        return None


@pytest.mark.parametrize("name", FILES)
@given(edits=EDITS)
def test_an_edited_row(tmp_path_factory, name, edits):
    read, top, (first, middle, last), expected = FILES[name]
    row = edited(middle, edits)
    content = f"{top}{first}\n".encode() + row + f"\n{last}\n".encode()
    found = read_or_named(read, tmp_path_factory.getbasetemp() / name, content, edits)
    if row == middle.encode():
        assert found == [*expected]
    elif found is not None:
        assert (found[0], found[-1]) == (expected[0], expected[-1])
        if re.search(rb"[a-z1-9]", row) and name not in MARKUP:
            assert len(found) >= 3, "a row was dropped"


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=40)
@given(edits=EDITS.filter(bool))
def test_an_edited_first_line(tmp_path_factory, name, edits):
    """It decides how the whole file is read: no row that is read may be lost."""
    read, top, rows, expected = FILES[name]
    first, _, rest = (top + "".join(f"{row}\n" for row in rows)).partition("\n")
    content = edited(first, edits) + f"\n{rest}".encode()
    found = read_or_named(read, tmp_path_factory.getbasetemp() / name, content, edits)
    # A file with no extension of its own is known by its first lines, and else is plain text.
    if found is not None and name not in ("tmparg.txt", "words.txt"):
        assert found[-2:] == [*expected[-2:]]


@given(edits=EDITS)
def test_an_edited_site_file(tmp_path_factory, edits):
    content = b"partition: a\n" + edited("time: 1:00:00\noptions: {qos: b}\n", edits)
    path = tmp_path_factory.getbasetemp() / "site.yaml"
    if found := read_or_named(read_site_file, path, content, edits):
        assert found.partition.startswith("a")
        assert edits or found.options == {"qos": "b"}


@given(edits=EDITS)
def test_an_edited_plan(tmp_path_factory, edits):
    path = tmp_path_factory.getbasetemp() / "plan.yaml"
    top = b"steps:\n  a: &a {notebook: 04_finetuning, sweep: {seed: [1, 2]}}\n"
    step = edited("  b: {<<: *a, parameters: {model: {run: a}, learning_rate: 2e-5}}\n", edits)

    def names(plan):
        return [run.name for run in tcsnb.run(plan, out=plan.parent, dry_run=True).runs]

    if (found := read_or_named(names, path, top + step, edits)) is not None:
        assert found[:2] == ["a.seed=1", "a.seed=2"]
        assert edits or found[2:] == ["b.seed=1", "b.seed=2"]
