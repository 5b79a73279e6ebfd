"""GPUs, by stand-ins for the calls whose behaviour their libraries' sources give."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers

from tcsnb.errors import UserError
from tcsnb.finetuning.objective import Classification
from tcsnb.models.attention import allow_dropout, attend
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import Hardware, choose_hardware
from tcsnb.models.heads import class_logits
from tcsnb.models.inference import infer
from tcsnb.models.memory import expect_new_shape
from tcsnb.training.loop import Hyperparameters, train

SHAPE = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 10}


@pytest.fixture
def apples_kernel(monkeypatch):
    usual = torch.nn.functional.scaled_dot_product_attention

    def attention(query, key, value, attn_mask=None, dropout_p=0.0, **options):
        if dropout_p and not query.requires_grad:
            raise NotImplementedError("for MPS does not support dropout")
        return usual(query, key, value, attn_mask, dropout_p, **options)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", attention)


def test_a_card_whose_driver_is_too_old_is_no_device(monkeypatch):
    """NVML counts it, but the CUDA runtime cannot start."""
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_hardware().device.type != "cuda"
    with pytest.raises(UserError, match="driver may be too old"):
        choose_hardware("cuda")


def test_frozen_layers_keep_their_dropout_off_apples_kernel(apples_kernel):
    query, filled = torch.empty(2, 4, 6, 8, device="meta"), torch.ones(2, 6, device="meta").bool()
    assert attend(query, query, query, filled, torch.nn.Dropout(0.1)).shape == query.shape


def test_so_do_those_of_an_encoder_on_its_stock_path(apples_kernel):
    model = transformers.ElectraModel(transformers.ElectraConfig(**SHAPE)).requires_grad_(False)
    with pytest.raises(NotImplementedError):
        model(ids := torch.ones(1, 5).long())
    allow_dropout(torch.nn.Sequential(model), torch.device("mps"))
    assert model(ids).last_hidden_state.shape == (1, 5, 8)


def test_what_a_gpu_compiles_for_each_shape_is_bounded(monkeypatch):
    emptied = []
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: emptied.append(True))
    torch.backends.cuda.enable_cudnn_sdp(True)
    for _ in range(64):
        expect_new_shape(torch.device("mps"))
    assert len(emptied) == 4 and torch.backends.cuda.cudnn_sdp_enabled()
    expect_new_shape(torch.device("cuda"))
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_training_and_prediction_announce_every_batch(monkeypatch):
    seen, cpu = [], choose_hardware("cpu", "fp32")
    for module in ("training.loop", "models.inference"):
        monkeypatch.setattr(f"tcsnb.{module}.expect_new_shape", seen.append)
    model = transformers.BertForSequenceClassification(transformers.BertConfig(**SHAPE))
    examples = [Tokens([1, 2], [0, 0])] * 6
    train(Classification(model, examples, [0, 1] * 3), Hyperparameters(epochs=1, batch_size=2), cpu)
    infer(model, class_logits, examples, cpu)
    assert seen == [cpu.device] * 4


@pytest.mark.parametrize(("gibibytes", "parts"), [(8, 4), (15.7, 4), (39.5, 2), (79.2, 1)])
def test_a_larger_card_cuts_a_batch_of_choices_less(monkeypatch, gibibytes, parts):
    card = SimpleNamespace(total_memory=gibibytes * 2**30)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
    capacity = Hardware(torch.device("cuda"), "bf16").capacity
    objective = Classification(None, [Tokens([1] * 128, [0] * 128)] * 128, [0] * 32)
    assert len(objective.parts(np.arange(32), None, capacity=capacity)) == parts
