import os
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from tcsnb.errors import UserError
from tcsnb.finetuning.objective import Classification
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.loading import load_model
from tcsnb.training.loop import Hyperparameters, OptimizerStep, train

HYPERPARAMETERS = Hyperparameters(epochs=3, batch_size=8, learning_rate=1e-3, seed=1)


def make_objective(dropout=0.1):
    """The label is whether token 7 occurs."""
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=10,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    random = np.random.default_rng(0)
    rows = [[1, *random.integers(2, 10, random.integers(2, 9)).tolist()] for _ in range(60)]
    examples = [Tokens(row, [0] * len(row)) for row in rows]
    model = transformers.BertForSequenceClassification(config)
    return Classification(model, examples, [7 in row for row in rows])


def stop_at(step):
    def progress(activity, done, total):
        if done == step:
            raise KeyboardInterrupt

    return progress


def test_the_loss_falls(device):
    log = train(make_objective(), Hyperparameters(20, 8, 1e-3), choose_hardware(device))
    assert np.mean(log.losses[-8:]) < np.mean(log.losses[:8]) / 2
    assert log.examples == 20 * 60


class BertAdam(torch.optim.Optimizer):
    """Adam with decoupled decay and no bias correction, written out."""

    @torch.no_grad()
    def step(self):
        for group in self.param_groups:
            for weight in group["params"]:
                first, second = self.state[weight].get("moments", (0, 0))
                first, second = (
                    0.9 * first + 0.1 * weight.grad,
                    0.999 * second + 0.001 * weight.grad**2,
                )
                self.state[weight]["moments"] = first, second
                weight -= group["lr"] * (
                    first / (second.sqrt() + 1e-6) + group["weight_decay"] * weight
                )


@pytest.mark.parametrize("corrected", [False, True])
def test_steps_equal_a_plain_loop_on_the_stock_model(corrected):
    tuned, stock = make_objective(dropout=0), make_objective(dropout=0)
    log = train(
        tuned, replace(HYPERPARAMETERS, bias_correction=corrected), choose_hardware("cpu", "fp32")
    )

    weights = dict(stock.model.named_parameters())
    plain = {name for name in weights if "bias" in name or "LayerNorm" in name}
    groups = [
        {"params": [weights[name] for name in weights.keys() - plain], "weight_decay": 0.01},
        {"params": [weights[name] for name in plain], "weight_decay": 0.0},
    ]
    settings = {"lr": HYPERPARAMETERS.learning_rate, "eps": 1e-6}
    optimizer = torch.optim.AdamW(groups, **settings) if corrected else BertAdam(groups, settings)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, 2, 24)
    losses = []
    for epoch in range(3):
        order = np.random.default_rng([HYPERPARAMETERS.seed, 0, epoch]).permutation(60)
        for start in range(0, 60, 8):
            inputs, labels, _ = stock.batch(order[start : start + 8], None)
            rows, filled, _ = inputs.grid
            loss = stock.model(inputs.ids[rows] * filled, filled.long(), labels=labels).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(loss.item())
    assert log.losses == pytest.approx(losses, abs=1e-4)


@pytest.mark.parametrize("step", [2, 9, 13, 24])
def test_an_interrupted_training_ends_with_the_same_weights(tmp_path, device, step):
    hardware, whole, resumed = choose_hardware(device), make_objective(), make_objective()
    expected = train(whole, HYPERPARAMETERS, hardware)
    options = {"checkpoint": tmp_path / "checkpoint.pt", "checkpoint_minutes": 0}
    with pytest.raises(KeyboardInterrupt):
        train(make_objective(), HYPERPARAMETERS, hardware, **options, progress=stop_at(step))
    steps = []
    log = train(
        resumed, HYPERPARAMETERS, hardware, **options, progress=lambda _, n, __: steps.append(n)
    )

    tolerance = 0 if device == "cpu" else 1e-2  # CUDA adds in no fixed order
    assert steps[0] == step
    assert log.examples == expected.examples
    assert log.losses == pytest.approx(expected.losses, abs=tolerance)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), atol=tolerance, rtol=0)


def test_a_cut_off_checkpoint_starts_again(tmp_path, caplog):
    hardware, path = choose_hardware("cpu"), tmp_path / "checkpoint.pt"
    first = train(
        make_objective(), HYPERPARAMETERS, hardware, checkpoint=path, checkpoint_minutes=0
    )
    path.write_bytes(path.read_bytes()[:5000])
    assert (
        train(make_objective(), HYPERPARAMETERS, hardware, checkpoint=path).losses == first.losses
    )
    assert "damaged" in caplog.text


def test_no_code_is_run_from_a_checkpoint_or_a_model(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save({"settings": Trap()}, path := tmp_path / "pytorch_model.bin")
    assert train(make_objective(), HYPERPARAMETERS, choose_hardware("cpu"), checkpoint=path).losses
    for config in ("bert_config.json", "config.json"):  # the authors' layout, and the usual one
        make_objective().model.config.to_json_file(tmp_path / config)
        with pytest.raises(UserError, match="could not be loaded"):
            load_model(transformers.AutoModelForMaskedLM, tmp_path)
    assert not (tmp_path / "sprung").exists()


def test_a_loss_that_is_not_finite_stops_the_training():
    with pytest.raises(UserError, match="learning_rate"):
        train(make_objective(), Hyperparameters(2, 8, 1e30), choose_hardware("cpu"))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
@pytest.mark.parametrize("precision", ["auto", "fp16", "fp32"])
def test_a_cuda_step_never_waits_on_the_host(precision):
    objective = make_objective()
    optimizer_step = OptimizerStep(
        objective, HYPERPARAMETERS, choose_hardware("cuda", precision), 10
    )
    optimizer_step(objective.parts(np.arange(8), None))  # the first builds the optimiser's state
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = optimizer_step(objective.parts(np.arange(8, 16), None))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.isfinite()
