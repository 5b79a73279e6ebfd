"""The readers, held against the counts and the words of the published files."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.mctaco import read_split
from tcsnb.errors import UserError
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.models.loading import load_tokenizer
from tcsnb.tasks.definitions import CHOICE, MCTACO, ChoiceRow
from tcsnb.tasks.event_sets import UNRELATED_KEPT, place_events, read_hieve_pieces
from tcsnb.tasks.sets import NAMED_SETS, read_examples, read_test, read_training

HEADER = "context,question,answer0,answer1,answer2,answer3,label"


@pytest.fixture
def published(public_data):
    def read(name):
        for file in NAMED_SETS[name].files:
            public_data(file)
        return read_examples(name)

    return read


def cells(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def counts(examples):
    return Counter(examples.task.classes[label] for label in examples.labels)


def test_every_matres_pair_is_found_with_its_own_verbs(published, public_data):
    training, test = published("matres/train"), published("matres/test")
    assert (len(training.rows), len(test.rows)) == (12_740, 13_577 - 12_740)
    listed = [
        [row[0], row[1], row[2], row[5].lower()]
        for name in ("timebank", "aquaint", "platinum")
        for row in cells(public_data(f"matres/{name}.txt"))
    ]
    found = [
        [row.context, *(event.word for event in row.events), test.task.classes[row.label]]
        for row in [*training.rows, *test.rows]
    ]
    assert found == listed
    assert not set(training.contexts) & set(test.contexts)


def test_timebank_has_the_releases_counts_alone_and_with_matres(published):
    assert counts(published("timebank/train")) == {"shorter": 459, "longer": 789}
    assert counts(published("timebank/test")) == {"shorter": 393, "longer": 610}
    apart = counts(published("timebank/test")) + counts(published("matres/test"))
    assert counts(published("timebank+matres/test")) == apart


def test_hieve_trains_on_the_other_documents_in_both_orders(published, public_data):
    training, test = published("hieve/train"), published("hieve/test")
    assert (len(set(training.contexts)), len({*training.contexts, *test.contexts})) == (80, 100)
    relations = [
        row
        for name in set(training.contexts)
        for row in cells(public_data(f"hieve/{name}"))
        if row[0] == "Relation"
    ]
    listed, found = Counter(row[3] for row in relations), counts(training)
    assert found["coreference"] == 2 * listed["Coref"]
    assert found["parent_child"] == found["child_parent"] == listed["SuperSub"] + listed["SubSuper"]
    assert found["unrelated"] / (2 * listed["NoRel"]) == pytest.approx(UNRELATED_KEPT, abs=0.01)
    parents = {tuple(e.word for e in row.events) for row in training.rows if row.label == 2}
    assert parents >= {(row[5], row[6]) for row in relations if row[3] == "SuperSub"}


def test_hieves_released_pairs_are_tokenized_as_the_training_pairs(
    published, public_data, tiny_bert
):
    released = read_hieve_pieces(public_data("tacolm/hieve/test.formatted.txt"))
    test, split = published("hieve/test"), load_tokenizer(tiny_bert).tokenize
    assert not any(row.pieces for row in test.rows)
    rows = zip(test.rows, released, strict=True)
    events = {pair for a, b in rows for pair in zip(a.events, b.events, strict=True)}
    same_word = [split(ours.word)[0] == split(theirs.word)[0] for ours, theirs in events]
    same_text = [split(ours.text) == split(theirs.text) for ours, theirs in events]
    assert sum(same_word) / len(events) > 0.98 and sum(same_text) / len(events) > 0.75


def test_the_released_hieve_labels_mean_what_the_rebuilt_ones_do(published, public_data):
    rows = cells(public_data("tacolm/hieve/test.formatted.txt"))
    relations = {
        (name, row[1], row[2]): row[3]
        for name in {row[5] for row in rows}
        for row in cells(public_data(f"hieve/{name}"))
        if row[0] == "Relation"
    }
    test = published("hieve/test")
    meanings = {
        (test.task.classes[label], relations[key])
        for label, row in zip(test.labels, rows, strict=True)
        if label and (key := tuple(row[5:])) in relations
    }
    assert meanings == {
        ("coreference", "Coref"),
        ("parent_child", "SuperSub"),
        ("child_parent", "SubSuper"),
    }


@pytest.mark.parametrize(
    ("answer", "rows"),
    [("unrelated", 8101), ("coreference", 176), ("parent_child", 857), ("child_parent", 857)],
)
def test_a_constant_answer_on_hieve_scores_what_the_counts_imply(published, answer, rows):
    metrics = TaskPredictions.constant(published("hieve/test"), answer).metrics
    expected = {"precision": rows / 9991, "recall": 1, "f1": 2 * rows / (9991 + rows), "rows": rows}
    assert metrics["by_class"][answer] == pytest.approx(expected)
    assert metrics["macro_f1"] == pytest.approx(expected["f1"] / 4)
    low, high = metrics["intervals"]["accuracy"]
    assert low < metrics["accuracy"] == rows / 9991 < high


@pytest.mark.slow  # `tcsnb data cosmosqa` also fetches the training split, which no test needs
def test_cosmosqas_validation_split_says_that_it_stands_in(public_data):
    public_data("cosmosqa/valid.csv")
    examples = read_training("cosmosqa/valid")
    assert len(examples.rows) == 2985 and examples.caveats[0].startswith("On a subset")
    assert read_test("cosmosqa/valid", None, CHOICE).caveats == []


@given(st.lists(st.sampled_from(["Mr.", "ran.", "It", "so", '"No!"', "\n\n", "\n", " \t", "é"])))
def test_an_event_keeps_its_word_however_the_text_is_spaced(words):
    text, spans = "", []
    for word in words:
        spans += [(len(text), len(text + word))] if word.strip() else []
        text += f"{word} "
    assert [event.word for event in place_events(text, spans)] == text.split()


@pytest.mark.parametrize(
    "train", [n for n in NAMED_SETS if n.startswith("sample") and "train" in n]
)
def test_a_sample_has_every_class_and_a_separate_test(train):
    training = read_training(train)
    test = read_test(train.replace("train", "test"), None, training.task)
    assert set(counts(training)) == set(training.task.classes)
    assert test.rows and not set(training.contexts) & set(test.contexts)
    assert "model-written" in training.caveats[0] and len(training.show(0).splitlines()) > 1


@given(st.integers(1, 50))
def test_a_subset_is_the_one_that_other_notebooks_take(count):
    examples = read_examples("sample/dev", count)
    assert (examples.rows, examples.caveats) == read_split("sample/dev", count)


def test_a_test_set_of_another_task_is_refused():
    with pytest.raises(UserError, match=r"task matres, but train_data is for mctaco.*null"):
        read_test("sample/matres/test", None, MCTACO)
    with pytest.raises(UserError, match="Did you mean 'matres/train'"):
        read_examples("matres/trian")


@pytest.mark.parametrize(
    "text",
    [
        f'{HEADER}\n"Late, again.",Why?,a,b,c,d,2\n',
        "\ufeffMy quiz\r\n\r\nLabel;Context;Question;Answer 0;Answer 1;Answer 2;Answer 3\r\n"
        "2.0;Late, again.;Why?;a;b;c;d\r\n;;;;;;\r\n",
    ],
)
def test_a_users_multiple_choice_file(tmp_path, text):
    (tmp_path / "quiz.csv").write_bytes(text.encode())
    examples = read_examples(str(tmp_path / "quiz.csv"))
    assert (examples.task, examples.rows) == (
        CHOICE,
        [ChoiceRow("Late, again.", "Why?", ("a", "b", "c", "d"), 2)],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{HEADER}\nS,Q,a,b,c,d,0\nS,Q,a,b,c,d,4", "line 3: expected a label from 0 to 3"),
        (f"{HEADER}\nS,Q,a,b,c,d,0\nS,Q,a,b,c,1", "line 3: expected a label"),
        (f"{HEADER}\nS,Q,a,,c,d,1", "line 2: the right option, 1, is empty"),
        (f"{HEADER},answer4\nS,Q,a,b,c,d,1,e", "line 1: a column 'answer4'"),
        (HEADER.replace("answer0", "answer4"), "line 1: the header has no column 'answer0'"),
        (f"{HEADER}\nS,Q,a,b,c,d,0\n,Q,a,b,c,d,1", "line 3: no context"),
        (HEADER, "no rows"),
    ],
)
def test_a_broken_multiple_choice_file_is_refused(tmp_path, text, cause):
    (tmp_path / "quiz.csv").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_examples(str(tmp_path / "quiz.csv"))
