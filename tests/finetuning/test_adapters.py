"""A classifier that is trained and saved as an adapter."""

import json

import numpy as np
import peft
import pytest
import torch
from transformers import AutoModelForSequenceClassification

from tcsnb.errors import UserError
from tcsnb.finetuning import Answerer, make_objective
from tcsnb.models import choose_hardware
from tcsnb.tasks import read_training
from tcsnb.training import Hyperparameters, train

CPU = choose_hardware("cpu", "fp32")
EXAMPLES = read_training("sample/dev", 8)


def trained(start, folder, rank=4, **options):
    answerer = Answerer.start(start, 48, 0, **options).with_adapter(start, rank, 1)
    before = answerer.probabilities(EXAMPLES.rows, CPU)
    objective = make_objective(answerer, EXAMPLES, 1)
    train(objective, Hyperparameters(epochs=3, batch_size=4, learning_rate=3e-3), CPU)
    answerer.save(folder)
    after = answerer.probabilities(EXAMPLES.rows, CPU)
    assert np.abs(after - before).max() > 0.02
    return before, after, objective


def test_it_loads_with_its_settings_and_answers_as_it_did(tiny_bert, tmp_path):
    options = {"answer_form": "canonical", "shared_prefix": True}
    _, after, objective = trained(tiny_bert, tmp_path / "model", **options)
    loaded = Answerer.load(tmp_path / "model")
    assert (loaded.form, loaded.shares_prefix, loaded.max_length) == ("canonical", True, 48)
    assert loaded.probabilities(EXAMPLES.rows, CPU) == pytest.approx(after, abs=1e-5)
    assert loaded.probabilities(EXAMPLES.rows[3:4], CPU) == pytest.approx(after[3:4], abs=1e-5)
    assert objective.size == 8  # questions
    assert sum(file.stat().st_size for file in (tmp_path / "model").iterdir()) < 200_000


def test_stock_peft_loads_it(tiny_bert, tmp_path):
    _, after, _ = trained(tiny_bert, tmp_path / "model")
    base = AutoModelForSequenceClassification.from_pretrained(tiny_bert)
    stock = peft.PeftModel.from_pretrained(base, tmp_path / "model").eval()
    (tokens,) = Answerer.load(tmp_path / "model").tokenize(EXAMPLES.rows[:1])
    ids, segments = torch.tensor([[tokens.ids], [tokens.segments]])
    logits = stock(input_ids=ids, token_type_ids=segments).logits
    assert logits.softmax(-1).detach().numpy() == pytest.approx(after[:1], abs=1e-5)


def test_a_second_stage_goes_on_with_the_same_adapter(tiny_bert, tmp_path):
    _, first, _ = trained(tiny_bert, tmp_path / "first")
    before, second, _ = trained(tmp_path / "first", tmp_path / "second")
    assert before == pytest.approx(first, abs=1e-5)
    config = json.loads((tmp_path / "second" / "adapter_config.json").read_text())
    assert (config["base_model_name_or_path"], len(config["revision"])) == (tiny_bert, 40)
    loaded = Answerer.load(tmp_path / "second")
    assert loaded.probabilities(EXAMPLES.rows, CPU) == pytest.approx(second, abs=1e-5)
    with pytest.raises(UserError, match="another adapter_rank"):
        trained(tmp_path / "first", tmp_path / "third", rank=8)
