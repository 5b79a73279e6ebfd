"""Adversarial noise, held against the same loss written out on a stock, padded model."""

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional

from tcsnb.errors import UserError
from tcsnb.finetuning.objective import Adversarial, rescale_to
from tcsnb.models.backbones import freeze
from tcsnb.models.batch import Tokens, pack, to_device

SHAPE = {"vocab_size": 20, "hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
ROWS, LABELS = [[1, 5, 7, 9], [1, 4], [1, 8, 8, 3, 2, 6]], [0, 1, 1]
SEQUENCES = [Tokens(row, [0] * len(row)) for row in ROWS]


def make_model(family="bert"):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SHAPE, initializer_range=0.2)
    return transformers.AutoModelForSequenceClassification.from_config(config).eval()


def stock_loss(model, row, label, noise, frozen_layers):
    def judge(shift):
        layer = model.bert.encoder.layer[frozen_layers]
        seen = []

        def add(_, given):
            seen.append(given[0].detach())
            return (given[0] + shift, *given[1:])

        with layer.register_forward_pre_hook(add):
            return model(torch.tensor([row])).logits.log_softmax(1), seen[0]

    nothing = torch.zeros(1, len(row), SHAPE["hidden_size"], requires_grad=True)
    clean, states = judge(nothing)
    (uphill,) = torch.autograd.grad(-clean[0, label], nothing, retain_graph=True)
    noisy, _ = judge(noise * states.norm() * uphill / uphill.norm())
    assert noisy[0, label] < clean[0, label]
    apart = sum(
        functional.kl_div(*pair, reduction="sum", log_target=True)
        for pair in ((clean, noisy), (noisy, clean))
    )
    return -(clean[0, label] + noisy[0, label]) / 2 + apart


@pytest.mark.parametrize("frozen_layers", [0, 2])
def test_the_loss_and_its_gradients_equal_the_written_out_ones(frozen_layers, device):
    model = make_model()
    freeze(model, frozen_layers)
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    losses = [
        stock_loss(model, *each, 0.05, frozen_layers) for each in zip(ROWS, LABELS, strict=True)
    ]
    expected = sum(losses) / len(losses)
    theirs = torch.autograd.grad(expected, trained)

    objective = Adversarial(model, SEQUENCES, LABELS, 0.05, frozen_layers).to(device)
    found = objective(to_device(objective.collate([0, 1, 2], [0, 1, 2]), model.device))
    ours = torch.autograd.grad(found, trained)
    torch.testing.assert_close(
        (found, ours), (expected, theirs), atol=1e-4, rtol=0, check_device=False
    )


@settings(max_examples=20)
@given(lengths=st.lists(st.integers(1, 9), min_size=1, max_size=5))
def test_each_sequence_gets_noise_of_its_own_length(lengths):
    grid = pack([Tokens([0] * n, [0] * n) for n in lengths]).grid
    direction, states = torch.randn(2, sum(lengths), 4, generator=torch.manual_seed(0))
    noise = rescale_to(direction, states, grid)
    for found, own in zip(noise.split(lengths), states.split(lengths), strict=True):
        torch.testing.assert_close(found.norm(), own.norm())
    assert not rescale_to(0 * direction, states, grid).any()


def test_an_encoder_off_the_tuned_path_is_refused():
    with pytest.raises(UserError, match="this model is a distilbert"):
        Adversarial(make_model("distilbert"), SEQUENCES, LABELS, 0.05, 0)
