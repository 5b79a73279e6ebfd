"""TacoLM on encoders that lack uncased BERT's unused tokens, or a masked-word head."""

import numpy as np
import pytest
import torch
import transformers

import tcsnb
from tcsnb.data.marked_events import parse_event
from tcsnb.errors import UserError
from tcsnb.finetuning.answerer import Answerer
from tcsnb.mining.pipeline import mine
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.loading import load_tokenizer, save_model
from tcsnb.tacolm.dataset import TupleDataset, index_tuples
from tcsnb.tacolm.model import TemporalModel, add_value_tokens, set_trainable
from tcsnb.tacolm.objective import Masking, TacoObjective
from tcsnb.training.loop import Hyperparameters, train

# Their configs and tokenizers, with tiny random weights. DeBERTa's files have no word head.
FAMILIES = {
    "FacebookAI/roberta-base": transformers.AutoModelForMaskedLM,
    "google-bert/bert-base-cased": transformers.AutoModelForMaskedLM,
    "cross-encoder/nli-deberta-v3-large": transformers.AutoModel,
}
TINY = {
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}
WALK = parse_event("Jack *took* a walk.")


@pytest.fixture(scope="module")
def tuples(tmp_path_factory):
    mine(["sample"], path := tmp_path_factory.mktemp("mined") / "tuples.parquet", workers=1)
    return TupleDataset(path, index_tuples(path)[:64], path.parent)


@pytest.fixture(scope="module", params=FAMILIES)
def base(request, tmp_path_factory):
    config = transformers.AutoConfig.from_pretrained(request.param, **TINY, pooler_hidden_size=16)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("base") / "model"
    save_model(FAMILIES[request.param].from_config(config), load_tokenizer(request.param), folder)
    return str(folder)


@pytest.mark.parametrize("rank", [None, 2])
def test_it_learns_and_what_is_saved_predicts_as_stock_transformers_does(
    base, tuples, rank, tmp_path, device
):
    hardware, folder = choose_hardware(device, "fp32"), tmp_path / "model"
    system = TemporalModel.load(base, to_train=True)
    add_value_tokens(system, from_words=True)
    objective = TacoObjective(system, tuples, Masking(0.9, 0), frozen_layers=1)
    save = set_trainable(system, base, rank, frozen_layers=1, seed=0)
    log = train(objective, Hyperparameters(3, 16, 2e-2), hardware)
    save(folder)
    assert np.mean(log.losses[-4:]) < np.mean(log.losses[:4])

    expected = system.predict([WALK], hardware)[0]["duration"].as_dict()
    assert max(expected.values()) > 1.1 * min(expected.values())
    (found,) = tcsnb.predict(WALK.marked, model=folder, device="cpu")
    assert found["duration"] == pytest.approx(expected, abs=0.01)  # its precision may differ

    loaded = TemporalModel.load(folder)
    query, spell = loaded.query(WALK, "duration"), loaded.vocabulary.tokenizer.decode
    assert spell(query.ids, skip_special_tokens=True).strip() == WALK.text
    inputs = torch.tensor([query.ids]), torch.tensor([query.segments])
    logits = loaded.model.eval()(inputs[0], token_type_ids=inputs[1]).logits[0, query.read[0]]
    stock = logits[loaded.label_tokens["duration"]].softmax(-1).tolist()
    assert stock == pytest.approx([*expected.values()], abs=1e-4)
    assert Answerer.start(folder, 64, seed=0).model.config.vocab_size == len(logits)


def test_only_training_may_start_without_a_word_head(base):
    if "deberta" in TemporalModel.load(base, to_train=True).model.config.model_type:
        with pytest.raises(UserError, match="no masked-word head"):
            TemporalModel.load(base)
    else:
        assert TemporalModel.load(base).layout == "prompts"
