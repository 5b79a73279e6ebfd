"""A finished ensemble, asked new questions."""

import numpy as np
import pytest

import tcsnb
from tcsnb.errors import UserError
from tcsnb.finetuning.answerer import Answerer
from tcsnb.store.manifest import write_manifest

ROWS = "sample/test"


@pytest.fixture
def make_ensemble(tiny_bert, tmp_path):
    for name, lean in (("sure", 2.0), ("doubtful", -0.5)):
        answerer = Answerer.start(tiny_bert, 128, seed=0)
        answerer.model.classifier.bias.data[1] = lean
        answerer.save(tmp_path / name / "model")

    def make(*members, method="majority", ties="no", name="ensemble"):
        (tmp_path / name).mkdir(exist_ok=True)
        given = [{"run": each} if isinstance(each, str) else str(each) for each in members]
        parameters = {"members": given, "method": method, "ties": ties}
        write_manifest(tmp_path / name, {"parameters": parameters})
        return tmp_path / name

    return make


def probabilities(model):
    return np.array([each.probability for each in tcsnb.answer(ROWS, model)])


def test_a_mean_is_that_of_its_members_and_the_explorer_shows_it(
    make_ensemble, tiny_bert, tmp_path
):
    ensemble = make_ensemble("sure", tmp_path / "doubtful", method="mean_probability")
    expected = (probabilities(tmp_path / "sure") + probabilities(tmp_path / "doubtful")) / 2
    answers = tcsnb.answer(ROWS, ensemble)
    assert [each.probability for each in answers] == pytest.approx(expected)
    assert {each.label for each in answers} == {"yes"}

    view = tcsnb.explore("I *took* a nap", models=tiny_bert, answerer=ensemble).questions
    view.question.value = "How long was it?"
    view.button.click()
    assert "Answerer ensemble" in view.figure.numbers


@pytest.mark.parametrize(("ties", "label"), [("no", "no"), ("yes", "yes"), ("first", "yes")])
def test_a_vote_keeps_its_rule_for_ties_and_gives_the_share_of_yes(make_ensemble, ties, label):
    answers = tcsnb.answer(ROWS, make_ensemble("sure", "doubtful", ties=ties))
    assert {(each.label, each.probability) for each in answers} == {(label, 0.5)}


def test_a_member_may_be_an_ensemble(make_ensemble):
    make_ensemble("sure", "doubtful", name="inner")
    assert probabilities(make_ensemble("inner", "sure", "sure")) == pytest.approx(2 / 3)


def test_a_member_without_a_model_is_named(make_ensemble, tmp_path):
    (tmp_path / "theirs.txt").write_text("yes\n")
    with pytest.raises(UserError, match=r"theirs\.txt is not the folder of a run"):
        tcsnb.answer(ROWS, make_ensemble("sure", tmp_path / "theirs.txt"))
    (tmp_path / "light").mkdir()
    write_manifest(tmp_path / "light", {"parameters": {}})
    with pytest.raises(UserError, match="light kept no weights"):
        tcsnb.answer(ROWS, make_ensemble("sure", "light"))
