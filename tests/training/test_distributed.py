"""A batch that is done in parts, or by several processes, is still that batch."""

import psutil
import pytest
import torch
import transformers

from tcsnb.errors import UserError
from tcsnb.finetuning.objective import Classification
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import choose_hardware
from tcsnb.store.run import SAVE_NOW
from tcsnb.tacolm.dataset import TupleDataset, index_tuples
from tcsnb.tacolm.model import TemporalModel, add_value_tokens, set_trainable
from tcsnb.tacolm.objective import Masking, TacoObjective
from tcsnb.tacolm.tuple_sources import find_tuples
from tcsnb.tapt.inputs import question_pairs
from tcsnb.tapt.masking import Strategy
from tcsnb.tapt.model import MaskedLM
from tcsnb.tapt.objective import TaptObjective
from tcsnb.training.loop import Hyperparameters, train

HYPERPARAMETERS = Hyperparameters(epochs=2, batch_size=8, learning_rate=1e-4, bias_correction=True)
EXAMPLES = 17  # the last batch has one, which leaves a process without work


@pytest.fixture
def make(tiny_bert, tmp_path):
    def finetuning():
        model = transformers.BertForSequenceClassification.from_pretrained(tiny_bert)
        rows = [[101, *range(2000, 2002 + n), 102] for n in range(EXAMPLES)]
        examples = [Tokens(row, [0] * len(row)) for row in rows]
        return Classification(model, examples, [n % 2 for n in range(EXAMPLES)])

    def tapt():
        pairs = question_pairs("sample/dev")[0][:EXAMPLES]
        probabilities = Strategy().probabilities([pair.words() for pair in pairs])
        return TaptObjective(MaskedLM.load(tiny_bert, 0), pairs, probabilities)

    def tacolm(rank=None):
        system, file = TemporalModel.load(tiny_bert), find_tuples("sample", tmp_path)
        add_value_tokens(system, from_words=True)
        objective = TacoObjective(
            system, TupleDataset(file, index_tuples(file)[:EXAMPLES], tmp_path), Masking()
        )
        set_trainable(system, tiny_bert, rank, frozen_layers=0, seed=0)
        return objective

    def objective(kind, dropout=False, **options):
        torch.manual_seed(0)
        made = {"finetuning": finetuning, "tapt": tapt, "tacolm": tacolm}[kind](**options)
        for module in made.modules():
            if isinstance(module, torch.nn.Dropout) and not dropout:
                module.p = 0
        return made

    return objective


def assert_same_training(first, second, device, options, other_options):
    hardware, start = choose_hardware(device, "fp32"), torch.cat(weights(first))
    expected = train(first, HYPERPARAMETERS, hardware, **options).losses
    assert train(second, HYPERPARAMETERS, hardware, **other_options).losses == pytest.approx(
        expected, 1e-4
    )
    torch.testing.assert_close(weights(second), weights(first), atol=1e-5, rtol=0)
    assert (torch.cat(weights(first)) - start).abs().max() > 1e-4


def weights(objective):
    return [weight.detach().cpu().flatten() for weight in objective.parameters()]


@pytest.mark.parametrize("kind", ["finetuning", "tapt", "tacolm"])
def test_accumulation_trains_to_the_same_weights(make, kind, device):
    assert_same_training(make(kind), make(kind), device, {}, {"gradient_accumulation": 3})


def test_two_processes_train_to_the_same_weights_as_one(make, device):
    if device == "cuda" and torch.cuda.device_count() < 2:
        pytest.skip("only one CUDA device")
    assert_same_training(make("tacolm"), make("tacolm"), device, {}, {"processes": 2})


def test_with_dropout_an_adapter_and_a_restart_they_equal_one_process_in_two_parts(make, tmp_path):
    def stop(activity, done, total):
        if done == 3:
            raise KeyboardInterrupt

    before = set(psutil.Process().children())
    stopped, one, two = (make("tacolm", dropout=True, rank=4) for _ in range(3))
    shared = {"processes": 2, "checkpoint": tmp_path / "checkpoint.pt", "checkpoint_minutes": 0}
    with pytest.raises(KeyboardInterrupt):
        train(stopped, HYPERPARAMETERS, choose_hardware("cpu", "fp32"), **shared, progress=stop)
    assert_same_training(one, two, "cpu", {"gradient_accumulation": 2}, shared)
    assert set(psutil.Process().children()) <= before


def test_a_helper_that_dies_is_named(make):
    def kill_helpers(*_):
        for child in psutil.Process().children():
            if "tcsnb.training.distributed" in child.cmdline():
                child.kill()

    with pytest.raises(UserError, match="Process 1 of the training ended"):
        train(
            make("finetuning"),
            HYPERPARAMETERS,
            choose_hardware("cpu"),
            processes=2,
            progress=kill_helpers,
        )


def test_running_out_of_memory_names_the_setting(make, device):
    objective = make("finetuning")
    objective.forward = lambda batch: torch.empty(2**55, device=device)
    with pytest.raises(UserError, match="Double gradient_accumulation"):
        train(objective, HYPERPARAMETERS, choose_hardware(device))


def test_a_checkpoint_can_be_asked_for(make, tmp_path):
    def ask(activity, done, total):
        if done == 2:
            (tmp_path / SAVE_NOW).touch()

    path = tmp_path / "checkpoint.pt"
    train(
        make("finetuning"), HYPERPARAMETERS, choose_hardware("cpu"), checkpoint=path, progress=ask
    )
    assert len(torch.load(path)["log"]["losses"]) == 2 and not (tmp_path / SAVE_NOW).exists()
