import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import log_loss

from tcsnb.errors import UserError
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.finetuning.folds import CrossValidation
from tcsnb.store.run import Run
from tcsnb.tasks.sets import read_examples
from tcsnb.training.checkpoint import TrainingLog

EXAMPLES = read_examples("sample/dev")


def by_length(examples):
    """Probabilities that tell which row they were made for."""
    yes = np.array([len(row.question + row.answer) / 200 for row in examples.rows])
    return np.stack([1 - yes, yes], axis=1)


@settings(max_examples=10)
@given(st.integers(2, 11))
def test_each_row_is_held_out_once_with_its_whole_sentence(tmp_path_factory, folds):
    validation = CrossValidation(EXAMPLES, folds, Run(tmp_path_factory.mktemp("run")))
    for fold in validation.remaining():
        assert not set(fold.training.contexts) & set(fold.held_out.contexts)
        validation.keep(fold, by_length(fold.held_out), TrainingLog([], len(fold.training.rows)))
    held_out, probabilities, log = validation.results()
    assert (held_out, validation.caveats) == (EXAMPLES, [])
    assert np.array_equal(probabilities, by_length(EXAMPLES))
    assert log.examples == (folds - 1) * len(EXAMPLES.rows)
    found = TaskPredictions(EXAMPLES, probabilities).metrics["log_loss"]
    assert found == pytest.approx(log_loss(EXAMPLES.labels, probabilities))


def test_the_first_folds_alone_are_the_same_folds_and_say_so(tmp_path):
    whole = [*CrossValidation(EXAMPLES, 5, Run(tmp_path / "whole")).remaining()]
    validation = CrossValidation(EXAMPLES, 5, Run(tmp_path / "part"), max_folds=2)
    assert [*validation.remaining()] == whole[:2]
    for fold in whole[:2]:
        validation.keep(fold, by_length(fold.held_out), TrainingLog())
    held_out, probabilities, _ = validation.results()
    assert set(held_out.rows) == {*whole[0].held_out.rows, *whole[1].held_out.rows}
    assert np.array_equal(probabilities, by_length(held_out))
    assert validation.caveats == ["Cross-validated on 2 of 5 folds."]


def test_a_finished_fold_is_not_done_again_and_leaves_no_checkpoint(tmp_path):
    run = Run(tmp_path)
    validation = CrossValidation(EXAMPLES, 3, run)
    first = next(validation.remaining())
    run.checkpoint.write_bytes(b"the first fold's weights")
    validation.keep(first, by_length(first.held_out), TrainingLog())
    assert not run.checkpoint.exists()
    assert [fold.number for fold in CrossValidation(EXAMPLES, 3, run).remaining()] == [2, 3]


@pytest.mark.parametrize("folds", [1, 12])
def test_an_impossible_number_of_folds(tmp_path, folds):
    with pytest.raises(UserError, match="folds must be from 2 to 11"):
        CrossValidation(EXAMPLES, folds, Run(tmp_path))
