"""Tables as people save them give the clean file's rows, or a message with the line and cause."""

import csv
import datetime
import io
import os

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.corpus import open_corpus
from tcsnb.data.marked_events import read_sentences
from tcsnb.data.mctaco import Candidate, read_candidates, read_predictions
from tcsnb.errors import UserError
from tcsnb.evaluation.members import read_member
from tcsnb.store import text
from tcsnb.store.text import read_text

ROWS = [
    Candidate("After lunch, Zoë slept.", "How long?", "1,440 minutes", False),
    Candidate("Bob’s dog ran.", "How often?", "daily", True),
]
UNLABELLED = [Candidate(row.sentence, row.question, row.answer) for row in ROWS]
HEADER = "sentence,question,answer"
BODY = '"After lunch, Zoë slept.",How long?,"1,440 minutes"{}\nBob’s dog ran.,How often?,daily{}\n'
BARE, LABELS = BODY.format("", ""), BODY.format(",no", ",yes")
FIRST, SECOND = BARE.splitlines(keepends=True)


@pytest.fixture
def file_of(tmp_path):
    def write(content, name="mine.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        BARE,
        f"sentence,question,candidate,answer\n{LABELS}",
        f"sentence,question,answer,choice\n{LABELS}",
        f"ID,Sentence text,Question text,Answer text\n1,{FIRST}2,{SECOND}",
        f"{HEADER}\n{FIRST}\ufeff{HEADER.upper()}\n{SECOND}",
        f"Week 3, by Ann, May 2024\n{HEADER}\n{BARE}",
        f"Question, answer, and so on\n{HEADER}\n{BARE}",
        f"{HEADER},,\n{BODY.format(',,my note', ',,')}",
        f"{HEADER}\n{BODY.format(',', ',')}",
        f"{HEADER},note\n{BODY.format('', ',mine')}",
        BARE.replace("ë", "e\u0308"),
        *(BARE.replace("\n", "\r\n").encode(name) for name in ("cp1252", "utf-16", "utf-8-sig")),
        ("\ufeff" + BARE).encode("utf-16-be"),
    ],
    ids=range(15),
)
def test_questions_to_answer(file_of, content):
    assert read_candidates(file_of(content), labelled=False) == UNLABELLED


@pytest.mark.parametrize("heading", ["answer,label", "candidate,answer"])
@pytest.mark.parametrize(
    "labels", [("N", "y"), ("No.", "ｙｅｓ"), ("0.0", "1.0"), ('"0,0"', '"1,0"')], ids=str
)
def test_labels(file_of, heading, labels):
    body = BODY.format(*(f",{label}" for label in labels))
    assert read_candidates(file_of(f"sentence,question,{heading}\n{body}")) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"Story,Ask,Reply\n{BARE}", "line 1: neither a known header"),
        (f"The whole story,What was asked,The reply\n{BARE}", "line 1: neither a known header"),
        ("1 hour,How long?,Zoe slept.\n", "line 1: the sentence seems to be the third"),
        (f"0,1,2\n{BARE}", "line 1: neither a known header"),
        (f"Week 3, by Ann, May 2024\n{BARE}", "line 1: neither a known header"),
        (f"1,{FIRST}2,{SECOND}", "line 1: neither a known header"),
        ("After lunch, Zoe slept.,How long?,1 hour\n", "line 1: neither a known header"),
        (f"Story,Question,Answer\n{BARE}", "line 1: the header has no column 'sentence'"),
        (f"{HEADER}\nAfter lunch, Zoe slept.,How long?,1 hour\n", "line 2: 4 columns.* has 3"),
        (f"{HEADER},note\nAfter lunch, Zoe slept.,How long?,1 hour\n", "line 2: .*comes later"),
        (f"{HEADER}\n{SECOND}It ran.\tHow long?\t1\thour\n".replace(",", "\t"), "line 3: 4 col"),
        (f"{HEADER},label\nIt ran.,How long?,1,440 minutes\n", "line 2: '1,440 minutes' is cut"),
        (f"{SECOND}It ran.,How long?,an hour, or so\n", "line 2: 4 columns"),
        (f"{HEADER},candidate\n{BODY.format(',a day', ',never')}", "line 1: .* could each be"),
        (f"sentence,question,reply,answer\n{LABELS}", "line 2: the answers are all yes or no"),
        (f"{HEADER}\n{FIRST}question,sentence,answer\nWhy?,It ran.,so\n", "line 3: a header that"),
        (f"{HEADER}\n{FIRST}Week 4, by Ann, May\n{HEADER}\n{SECOND}", "line 3: a title between"),
    ],
    ids=range(17),
)
def test_what_would_be_misread_is_refused(file_of, content, message):
    with pytest.raises(UserError, match=f"mine.csv, {message}"):
        read_candidates(file_of(content), labelled=False)


def test_yes_and_no_may_answer_a_closed_question(file_of):
    rows = read_candidates(
        file_of("It ran.,Is it tired?,yes\nIt ran.,Is it tired?,no\n"), labelled=False
    )
    assert [row.answer for row in rows] == ["yes", "no"]


@pytest.mark.parametrize(
    ("content", "sentences"),
    [
        ('"It\tran."\tWhy?\tso\n', ["It\tran."]),
        ("It\tran.,Why?,so\nWe sat.,Why?,so\n", ["It\tran.", "We sat."]),
        ('"Go, he said.\tWhy?\tso\nGo home."\tWhy?\tso\n', ['"Go, he said.', 'Go home."']),
        (
            "It ran.\tWhy?\tso\n" * 20_000 + '"Go," I said.\tWhy?\tso\n',
            ["It ran.", '"Go," I said.'],
        ),
    ],
    ids=range(4),
)
def test_tabs_and_quotes(file_of, content, sentences):
    rows = read_candidates(file_of(content), labelled=False)
    assert [*dict.fromkeys(row.sentence for row in rows)] == sentences


CELL = st.text('ab é’,;|"\t\n', max_size=8).map(lambda text: f"x{text}")


@given(
    st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=4),
    st.sampled_from("\t,;"),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
    st.booleans(),
)
def test_whatever_is_saved_comes_back(tmp_path_factory, cells, separator, encoding, headed):
    rows = [(f"{sentence}.", f"{question}?", f"{answer}!") for sentence, question, answer in cells]
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([HEADER.split(",")] * headed + rows)
    try:
        assert read_candidates(path, labelled=False) == [Candidate(*row) for row in rows]
    except UserError as error:
        assert not headed and "could separate the cells" in str(error)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=40))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, written):
    (path := tmp_path_factory.getbasetemp() / "any.txt").write_bytes(written.encode())
    assert read_text(path, 1000) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_may_come_late_and_across_blocks(file_of, monkeypatch, encoding):
    monkeypatch.setattr(text, "_BLOCK_BYTES", 16)
    for plain in range(40):
        written = "a " * (plain // 2) + "a" * (plain % 2) + " Zoë’s\r\n" * 9
        assert read_text(file_of(written.encode(encoding)), 1000) == written.replace("\r", "")


@pytest.mark.parametrize("block", [16, 1000])
@pytest.mark.parametrize(
    "encodings", [("utf-8", "cp1252"), ("utf-8-sig", "cp1252"), ("cp1252", "utf-8")], ids=str
)
def test_joined_files_in_two_encodings_are_refused(file_of, monkeypatch, block, encodings):
    monkeypatch.setattr(text, "_BLOCK_BYTES", block)
    first, second = (("Zoë’s café shut.\n" * 5).encode(name) for name in encodings)
    line = 1 if encodings[0] == "cp1252" and block == 1000 else 6
    with pytest.raises(UserError, match=f"line {line}: not text in one encoding"):
        read_text(file_of(first + second), 1000)


def test_a_workbook(file_of):
    rows = [["Mine"], [], ["Sentence", "Question", "Answer", "Label", "Made"]]
    rows += [
        ["None", "How many days?", 3, True, datetime.date(2024, 5, 1)],
        ["NA", "Why?", "so", 0],
    ]
    path = file_of(workbook(notes=[["Made by Ann"]], rows=rows), "mine.xlsx")
    expected = [
        Candidate("None", "How many days?", "3", True),
        Candidate("NA", "Why?", "so", False),
    ]
    assert read_candidates(path) == expected
    assert [document.text for document in open_corpus([str(path)])] == ["None", "NA"]
    for content, message in (
        (workbook(a=[*rows, ["It ran.", "When?", datetime.time(8), 1]]), "line 6: Excel has made"),
        (workbook(dev=rows, test=rows), "the sheets dev, test"),
        (b"It ran.", "cannot be read as an Excel workbook"),
    ):
        with pytest.raises(UserError, match=f"mine.xlsx.*{message}"):
            read_candidates(file_of(content, "mine.xlsx"))


@pytest.mark.parametrize(
    "content",
    [
        "News export, text, 2024\nid,text,date\n1,We ran.,May 2024\n2,We sat.,May 2024\n",
        "News export, text, 2024\ntext,Date made,by\nWe ran.,May 2024,A\nWe sat.,May 2024,A\n",
        "News export, text, 2024\ndate,text,by\nMay,We ran.,A\nMay,We sat.,A\n",
        "News export, text, 2024\ntext;date\nWe ran.;May\nWe sat.;May\n",
        "kind,text\narticle,We ran.\nkind,text\nblog post,We sat.\n",
    ],
    ids=range(5),
)
def test_a_corpus_finds_its_header(file_of, content):
    assert [each.text for each in open_corpus([str(file_of(content))])] == ["We ran.", "We sat."]


SENTENCES = ["After lunch, Zoë *slept*.", '"Go," he *said*, for 1,440 {days|weeks}']
QUOTED = ['"{}"'.format(sentence.replace('"', '""')) for sentence in SENTENCES]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "{}\n{}\n".format(*SENTENCES)),
        ("a.csv", "{}\n{}\n".format(*SENTENCES)),
        ("a.csv", "{}\n{}\n".format(*QUOTED)),
        ("a.csv", "{},\n{},\n".format(*QUOTED)),
        ("a.csv", "My sentences\nid,Sentence\n1,{}\n2,{}\n".format(*QUOTED)),
        ("a.txt", "text\tid\n{}\t1\n{}\t2\n".format(*QUOTED).encode("utf-16")),
    ],
    ids=range(6),
)
def test_sentences(file_of, name, content):
    assert [*read_sentences(file_of(content, name)).values()] == SENTENCES


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "1,I *ran*.\n"),
        ("a.csv", "id,utterance\n1,I *ran*.\n"),
        ("a.csv", "Examples\nI *ran*.\n"),
        ("a.csv", "1, I *ran*., hours\n2, We *sat*., days\n"),
        ("a.txt", "I *ran*.\tduration\thours\nWe *sat*.\tduration\thours\n"),
    ],
)
def test_columns_are_not_taken_for_a_sentence(file_of, name, content):
    with pytest.raises(UserError, match=f"{name}, line 1: .*Put a header above"):
        read_sentences(file_of(content, name))


@pytest.mark.parametrize(
    "content",
    ["0,25\n1\n", "Probability\n0,25\n1,0\n", "id;label;score\n7;no;2,5E-01\n8;yes;1\n"],
)
def test_decimal_commas(file_of, content):
    assert read_member(file_of(content), ROWS).probabilities.tolist() == [0.25, 1]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("above", ["Jack ran home\nWe sat down", "Text\nrunning"])
def test_sentences_above_a_lone_heading_are_not_dropped(file_of, name, above):
    with pytest.raises(UserError, match=r"line 3: 'Events' could be a heading"):
        read_sentences(file_of(f"{above}\nEvents\nI *ran*.\n", name))
    assert read_sentences(file_of("\nEvents\nJack ran home\n", name)) == {3: "Jack ran home"}


def test_rows_wider_than_a_header_of_one_column(file_of):
    with pytest.raises(UserError, match="line 2: several columns"):
        read_sentences(file_of("sentence\n1,I *ran*.\n2,We *sat*.\n"))


def test_predictions_beside_an_index(file_of):
    assert read_predictions(file_of(",prediction\n0,1.0\n1,0.0\n"), 2) == [True, False]


@pytest.mark.skipif(os.name == "nt", reason="a pipe has no path there")
def test_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, BARE.encode())
    os.close(writing)
    assert read_candidates(f"/dev/fd/{reading}", labelled=False) == UNLABELLED
    os.close(reading)
