import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.mctaco import (
    COLUMNS,
    Candidate,
    group_by_question,
    read_candidates,
    read_predictions,
    read_split,
)
from tcsnb.errors import UserError

ROWS = [
    [
        '"Go home," she said; he left.',
        "How long did it take?",
        "1,440 minutes",
        "no",
        "Event Duration",
    ],
    ["Zoë naps.", "How often?", "yes", "yes", "Frequency"],
    ["Zoë naps.", "How often?", "never", "no", "Frequency"],
]
CLEAN = "".join("\t".join(row) + "\n" for row in ROWS)


def saved(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_candidates(rows):
    return [Candidate(*row[:3], row[3] == "yes", row[4]) for row in rows]


@pytest.fixture
def file_of(tmp_path):
    def write(content):
        path = tmp_path / "my file.tsv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n\t\t\t\t\n"),
        CLEAN.replace("\tno\t", "\tNO \t").replace("Frequency", "FREQUENCY"),
        *(saved(ROWS, separator) for separator in "\t,;|"),
        "sep=;\n" + saved(ROWS, ";"),
        saved([["My questions", "", "", "", ""], [], [c.title() for c in COLUMNS], *ROWS], ","),
        saved([row[::-1] for row in [COLUMNS, *ROWS]], ";"),
    ],
)
def test_files_as_people_save_them(file_of, text):
    assert read_candidates(file_of(text)) == as_candidates(ROWS)


cell = st.text('ab é,;|"', min_size=1, max_size=9).map(lambda text: f"x{text}.")
row = st.tuples(cell, cell, cell, st.sampled_from(["yes", "no"]), st.just("Frequency"))


@given(rows=st.lists(row, min_size=1, max_size=5), separator=st.sampled_from("\t,;"))
def test_whatever_a_spreadsheet_saves_comes_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(saved([COLUMNS, *rows], separator).encode())
    assert read_candidates(path) == as_candidates(rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "S.\tQ?\tA\n", "line 4: no label"),
        (CLEAN + "S.\tQ?\tA\tyes\n", "line 4: no category"),
        (CLEAN + "S.\t\tA\tyes\tFrequency\n", "line 4: no question"),
        (CLEAN + "S.\tQ?\tA\tmaybe\tFrequency\n", "line 4: expected yes or no"),
        ("A title\n" + CLEAN, "line 1: neither a known header nor"),
        ("sentence,question,answer\nS.,Q?,A\n", "line 1: the header has no column 'label'"),
        (CLEAN.encode().replace(b"naps", b"\x81"), "line 2: not text"),
        (CLEAN + "x" * 200_000, "line 4: longer than"),
        ("\n", "has no rows"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_line(file_of, content, message):
    with pytest.raises(UserError, match=f"my file.tsv.*{message}"):
        read_candidates(file_of(content))


def test_unlabelled_rows_ignore_further_columns_but_not_lost_ones(file_of):
    rows = read_candidates(file_of("S.\tQ?\tA\tmy note\nS.\tQ?\tno\tanother\n"), labelled=False)
    assert rows == [Candidate("S.", "Q?", "A"), Candidate("S.", "Q?", "no")]
    for text in (CLEAN + "S.\tA\tyes\tFrequency\n", "S.,Q?,A\n" * 3 + "Well, S.,Q?,A\n"):
        with pytest.raises(UserError, match=r"line 4: (4 columns|a cell is missing)"):
            read_candidates(file_of(text), labelled=False)


def test_predictions(file_of):
    assert read_predictions(file_of("\ufeffPrediction\r\nYES\r\n\r\nno \r\n"), 2) == [True, False]
    for text, message in (
        ("yes\n", "line 1: 1 predictions for 2"),
        ("yes\nno\nno\nno\n", "line 3: 4 predictions for 2"),
        ("yes\n0.7\n", "line 2: expected yes or no"),
    ):
        with pytest.raises(UserError, match=f"my file.tsv, {message}"):
            read_predictions(file_of(text), 2)


@pytest.mark.parametrize(("file", "questions"), [("dev_3783", 561), ("test_9442", 1332)])
def test_the_real_splits_are_read_to_the_letter(public_data, file, questions):
    path = public_data(f"mctaco/{file}.tsv")
    lines = path.read_text(encoding="utf-8").strip("\n").split("\n")
    candidates = read_candidates(path)
    assert candidates == as_candidates([[c.strip() for c in line.split("\t")] for line in lines])
    assert len(group_by_question(candidates)) == questions


def test_a_subset_keeps_whole_questions_and_says_so():
    whole = read_candidates("sample/dev")
    kept, caveats = read_split("sample/dev", 7)
    questions = {(row.sentence, row.question) for row in kept}
    assert len(questions) == 7
    assert kept == [row for row in whole if (row.sentence, row.question) in questions]
    assert "model-written" in caveats[0] and "7 of the 44" in caveats[1]
    assert len({row.category for row in whole}) == 5
