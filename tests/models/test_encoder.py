"""The tuned path, held against stock transformers."""

import random

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional

from tcsnb.errors import UserError
from tcsnb.models.attention import attend
from tcsnb.models.backbones import backbone_of, freeze
from tcsnb.models.batch import Tokens, pack, to_device
from tcsnb.models.dropout import dropout
from tcsnb.models.encoder import read_states
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.heads import class_logits
from tcsnb.models.inference import infer

SHAPE = {"vocab_size": 99, "hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4}
FAMILIES = ["bert", "roberta", "xlm-roberta", "camembert", "deberta-v3", "mpnet"]
FAMILIES += ["electra", "distilbert"]  # not packed
DEBERTA_V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    # So few that the examples reach the shared buckets, and go past the last one.
    "position_buckets": 8,
    "max_relative_positions": 20,
    "pooler_hidden_size": 32,
}
UNUSUAL = {
    "deberta-v3": ("deberta-v2", DEBERTA_V3),
    "modernbert": ("modernbert", {"pad_token_id": 0}),
}


def make_model(family, kind=transformers.AutoModelForSequenceClassification):
    torch.manual_seed(0)
    # Wide weights, so that a token that leaks from a neighbour shows.
    family, more = UNUSUAL.get(family, (family, {}))
    config = transformers.AutoConfig.for_model(family, **SHAPE, **more, initializer_range=0.2)
    return kind.from_config(config).eval()


def make_examples(lengths, seed=0):
    draw = random.Random(seed)
    return [
        Tokens(
            [draw.randrange(5, 99) for _ in range(n)],
            [int(position > n // 2) for position in range(n)],
        )
        for n in lengths
    ]


def stock_inputs(model, examples):
    def table(rows, filler=0):
        tensors = [torch.tensor(row) for row in rows]
        return torch.nn.utils.rnn.pad_sequence(tensors, True, filler).to(model.device)

    inputs = {
        "input_ids": table([example.ids for example in examples], model.config.pad_token_id),
        "attention_mask": table([[1] * len(example.ids) for example in examples]),
    }
    if model.config.model_type not in ("distilbert", "modernbert", "mpnet"):
        inputs["token_type_ids"] = table([example.segments for example in examples])
    return inputs


def assert_same_logits_and_gradients(model, tuned, stock):
    torch.testing.assert_close(tuned, stock, atol=1e-4, rtol=0)
    labels = torch.arange(len(stock), device=stock.device) % 2
    ours, theirs = (
        torch.autograd.grad(functional.cross_entropy(logits, labels), list(model.parameters()))
        for logits in (tuned, stock)
    )
    assert max(gradient.abs().max() for gradient in theirs) > 0.01
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


@pytest.mark.parametrize("family", FAMILIES)
def test_logits_and_gradients_equal_stock(family, device):
    model, examples = make_model(family).to(device), make_examples([7, 1, 30, 12, 30, 2])
    tuned = class_logits(model, to_device(pack(examples), model.device))
    assert_same_logits_and_gradients(model, tuned, model(**stock_inputs(model, examples)).logits)


def stock_logits_with_prefix(model, example):
    """The example alone, under a mask that keeps its prefix from looking at the rest."""
    inputs, prefix = stock_inputs(model, [example]), slice(1, 1 + example.shared)
    visible = torch.ones(1, len(example.ids), len(example.ids), device=model.device).bool()
    visible[:, prefix] = False
    visible[:, prefix, prefix] = True
    if model.config.model_type != "deberta-v2":
        return model(**inputs | {"attention_mask": visible[:, None]}).logits
    states = model.deberta.encoder(model.deberta.embeddings(inputs["input_ids"]), visible)
    return model.classifier(model.pooler(states.last_hidden_state))


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v3"])
def test_a_shared_prefix_is_computed_once_and_equals_stock_under_its_mask(family, device):
    model, (one, other, *ends) = make_model(family).to(device), make_examples([12, 5, 1, 4, 9, 2])
    examples = [
        Tokens([7, *start.ids, *end.ids], [0] * (1 + len(start.ids)) + [1] * len(end.ids), shared=n)
        for start, end in zip([one, other, one, one], ends, strict=True)
        for n in [len(start.ids)]
    ] + make_examples([6], seed=1)
    batch = pack(examples)
    assert len(batch.ids) == sum(len(each.ids) for each in examples) - 2 * 12
    stock = torch.cat([stock_logits_with_prefix(model, each) for each in examples])
    tuned = class_logits(model, to_device(batch, model.device))
    assert_same_logits_and_gradients(model, tuned, stock)
    inferred = infer(model, class_logits, examples * 70, choose_hardware(device, "fp32"))
    assert inferred == pytest.approx(stock.detach().cpu().repeat(70, 1).numpy(), abs=1e-4)


@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "FacebookAI/roberta-base"])
def test_pretrained_weights_equal_stock(name, device):
    from tcsnb.data.mctaco import read_candidates
    from tcsnb.finetuning.answerer import Answerer

    answerer, rows = Answerer.start(name, 128, seed=0), read_candidates("sample/dev")[::40]
    model = answerer.model.to(device).eval()
    inputs = answerer.tokenizer(
        [f"{row.sentence} {row.question}" for row in rows],
        [row.answer for row in rows],
        padding=True,
        return_tensors="pt",
    )
    tuned = class_logits(model, to_device(pack(answerer.tokenize(rows)), model.device))
    assert_same_logits_and_gradients(model, tuned, model(**inputs.to(device)).logits)


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v3", "mpnet", "electra"])
def test_any_positions_can_be_read(family, device):
    model, reads = make_model(family, transformers.AutoModel).to(device), [[8, 2], [0], [1, 2, 3]]
    examples = [
        Tokens(e.ids, e.segments, r) for e, r in zip(make_examples([9, 4, 6]), reads, strict=True)
    ]
    stock = model(**stock_inputs(model, examples)).last_hidden_state
    expected = torch.cat([stock[row, read] for row, read in enumerate(reads)])
    found = read_states(model, to_device(pack(examples), model.device))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v3"])
@settings(max_examples=15)
@given(lengths=st.lists(st.integers(1, 40), min_size=1, max_size=6), seed=st.integers(0, 99))
def test_no_example_depends_on_its_neighbours(family, lengths, seed):
    model, examples = make_model(family), make_examples(lengths, seed)
    alone = torch.cat([class_logits(model, pack([example])) for example in examples])
    torch.testing.assert_close(class_logits(model, pack(examples)), alone, atol=1e-4, rtol=0)


def test_deberta_v3_is_packed_and_v2_is_not():
    config = make_model("deberta-v3").config
    assert backbone_of(config)
    config.conv_kernel_size = 3
    assert not backbone_of(config)


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v3", "modernbert"])
def test_nothing_below_the_learning_layers_needs_a_gradient(family):
    model = make_model(family)
    freeze(model, 2)
    inputs = stock_inputs(model, make_examples([5, 9]))
    states = model(**inputs, output_hidden_states=True).hidden_states
    assert [each.requires_grad for each in states] == [False, False, False, True]


def test_linear_layers_see_no_padding_and_the_last_only_what_is_read():
    model, rows = make_model("bert"), []
    for layer in model.bert.encoder.layer:
        layer.intermediate.register_forward_hook(lambda _, given, __: rows.append(len(given[0])))
    class_logits(model, pack(make_examples([5, 20, 3])))
    assert rows == [28, 28, 3]


def test_frozen_layers_change_no_state_and_get_no_gradient():
    model, batch = make_model("bert").bert, pack(make_examples([5, 9]))
    states = read_states(model, batch, frozen_layers=2)
    torch.testing.assert_close(states, read_states(model, batch))
    states[:, 0].sum().backward()
    reached = [layer.output.dense.weight.grad is not None for layer in model.encoder.layer]
    assert reached == [False, False, True]


@pytest.mark.parametrize("family", ["bert", "deberta-v3"])
def test_forward_and_backward_read_no_value_from_the_device(family):
    # The meta device has shapes and no values: whatever would wait for a GPU fails on it.
    model = make_model(family).train().to("meta")
    class_logits(model, to_device(pack(make_examples([5, 9])), model.device)).sum().backward()
    assert all(weight.grad is not None for weight in model.parameters())


def test_attention_with_dropout_is_the_fused_kernel_when_nothing_drops():
    torch.manual_seed(0)
    query, key, value = torch.randn(3, 2, 4, 6, 8)
    filled = torch.arange(6) < torch.tensor([[6], [2]])
    rarely, never = torch.nn.Dropout(1e-9), torch.nn.Dropout(0.5).eval()
    torch.testing.assert_close(*(attend(query, key, value, filled, d) for d in (rarely, never)))


def test_dropout_keeps_its_rate_its_mean_and_the_seed():
    module, ones = torch.nn.Dropout(0.1), torch.ones(1001, 999)
    torch.manual_seed(3)
    first, second = dropout(module, ones), dropout(module, ones)
    assert (first == 0).float().mean() == pytest.approx(0.1, abs=0.002)
    assert first.mean() == pytest.approx(1, abs=0.002)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.01, abs=0.001)
    torch.manual_seed(3)
    assert torch.equal(dropout(module, ones), first)
    assert torch.equal(dropout(module.eval(), ones), ones)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("auto", 0.15)])
def test_inference_keeps_the_order_across_batches(device, precision, tolerance):
    model = make_model("bert")
    examples = make_examples(random.Random(1).choices(range(1, 90), k=150))
    expected = model(**stock_inputs(model, examples)).logits.detach().numpy()
    found = infer(model, class_logits, examples, choose_hardware(device, precision))
    assert found == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("name", ["cuda:99", "gpu", ""])
def test_a_missing_device_is_an_error(name):
    with pytest.raises(UserError, match="not available"):
        choose_hardware(name)


@pytest.mark.parametrize(("capability", "precision"), [((7, 5), "fp16"), ((8, 0), "bf16")])
def test_precision_follows_the_card(monkeypatch, capability, precision):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    assert choose_hardware().precision == precision


def test_a_cpu_without_bf16_stays_in_fp32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert choose_hardware("cpu").precision == "fp32"
