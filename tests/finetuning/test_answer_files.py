"""Answering long files, and rows that are too long for the model."""

import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tcsnb
from tcsnb.data.marked_events import parse_event
from tcsnb.data.mctaco import Candidate
from tcsnb.finetuning import answer_files
from tcsnb.finetuning.answerer import Answerer
from tcsnb.finetuning.classifiers import start_classifier
from tcsnb.finetuning.model import tokenize_pairs
from tcsnb.tasks.definitions import CHOICE, MCTACO, TIMEBANK, ChoiceRow, EventRow, Examples

ROW = "It ran.\tHow long?\tan hour\n"


@pytest.fixture(scope="module")
def model(tiny_bert, tmp_path_factory):
    Answerer.start(tiny_bert, 32, seed=0).save(folder := tmp_path_factory.mktemp("run") / "model")
    return folder


@pytest.fixture(scope="module")
def tokenizer(model):
    return Answerer.load(model).tokenizer


def test_parts_give_the_answers_of_the_whole(model, monkeypatch):
    whole = tcsnb.answer("sample/test", model)
    monkeypatch.setattr(answer_files, "PART_ROWS", 30)
    parts = tcsnb.answer("sample/test", model)
    assert [each.answer for each in parts] == [each.answer for each in whole]
    assert [a.probability for a in parts] == pytest.approx([a.probability for a in whole], abs=2e-3)


def test_a_mistake_in_the_last_row_comes_before_any_answer(model, tmp_path, monkeypatch):
    monkeypatch.setattr(answer_files, "PART_ROWS", 30)
    (path := tmp_path / "long.tsv").write_text(ROW * 500 + "It ran.\tHow long?\n")
    with pytest.raises(tcsnb.UserError, match="line 501: no answer"):
        next(tcsnb.iter_answers(path, model))


def test_memory_is_flat_at_ten_times_the_size(model, tmp_path, monkeypatch):
    answerer, peaks = Answerer.load(model), []
    monkeypatch.setattr("tcsnb.finetuning.ensemble.load_answerer", lambda _: answerer)
    monkeypatch.setattr(answer_files, "PART_CHARACTERS", 100_000)
    for rows in (1, 200, 2000):  # the first pays for what is done once
        (path := tmp_path / "long.tsv").write_text(("x" * 2000 + ROW) * rows)
        tracemalloc.start()
        assert sum(1 for _ in tcsnb.iter_answers(path, model)) == rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 1_000_000  # the file grew by 3.6 MB


def test_cut_rows_are_marked_and_counted(model, tmp_path, caplog):
    fits = "so " * 24 + "\tHow long?\tan hour\n"  # all 32 tokens
    (path := tmp_path / "rows.tsv").write_text(f"{ROW}{fits}so {fits}so so {fits}")
    assert [each.cut for each in tcsnb.answer(path, model)] == [False, False, True, True]
    assert "2 of 4 rows were too long" in caplog.text and "first is row 3" in caplog.text


@settings(max_examples=50)
@given(st.integers(1, 30), st.integers(1, 30), st.integers(8, 40))
def test_a_pair_keeps_the_questions_end_and_the_answers_start(tokenizer, asked, answered, limit):
    first, second = (" ".join(map(str, range(count))) for count in (asked, answered))
    (found,) = tokenize_pairs(tokenizer, [first], [second], limit)
    kept = []
    for side in ("left", "right"):
        tokenizer.truncation_side = side
        kept.append(tokenizer(first, second, truncation=True, max_length=limit))
    start = kept[0]["token_type_ids"].index(1)
    assert found.ids == kept[0]["input_ids"][:start] + kept[1]["input_ids"][start:]
    assert found.segments == kept[0]["token_type_ids"]
    assert found.cut == (asked + answered + 3 > limit)


@pytest.mark.parametrize(
    ("task", "row"),
    [
        (MCTACO, lambda text: Candidate(text, "Why?", "so")),
        (CHOICE, lambda text: ChoiceRow("It ran.", "Why?", ("a", text, text, "d"), 0)),
        (TIMEBANK, lambda text: EventRow((parse_event(f"{text} *ran*"),), 0, "")),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_result_says_how_many_rows_were_cut(tiny_bert, task, row):
    classifier = start_classifier(task, tiny_bert, 16, seed=0)
    examples = Examples(task, [row("so"), row("so " * 20), row("so")])
    assert classifier.cut_caveats(examples, "test") == [
        f"Cut to 16 tokens: 1 of the 3 test rows ({task.name})."
    ]
    assert classifier.cut_caveats(examples.take([0]), "test") == []
