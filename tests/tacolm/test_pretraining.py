from collections import Counter

import numpy as np
import pandas as pd
import peft
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from tcsnb.data.marked_events import parse_event
from tcsnb.data.tuples import open_tuples, save_tuples
from tcsnb.finetuning.answerer import Answerer
from tcsnb.mining.pipeline import mine
from tcsnb.models.batch import to_device
from tcsnb.models.encoder import padded_inputs
from tcsnb.models.hardware import choose_hardware
from tcsnb.tacolm.dataset import TupleDataset, index_tuples, take_tuples
from tcsnb.tacolm.model import TemporalModel, add_value_tokens, set_trainable
from tcsnb.tacolm.objective import Masking, NaiveObjective, TacoObjective
from tcsnb.tacolm.smoothing import soft_targets
from tcsnb.tacolm.splits import down_sample, hold_out, label_weights
from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.training.loop import Hyperparameters, train


@pytest.fixture(scope="module")
def tuples(tmp_path_factory):
    path = tmp_path_factory.mktemp("mined") / "tuples.parquet"
    mine(["sample"], path, workers=1)
    return open_tuples(path)


@pytest.fixture
def dataset(tmp_path):
    def on_disk(tuples):
        save_tuples(tuples, path := tmp_path / "chosen.parquet")
        return TupleDataset(path, index_tuples(path), tmp_path)

    return on_disk


@pytest.fixture
def system(tiny_bert):
    system = TemporalModel.load(tiny_bert)
    add_value_tokens(system, from_words=True)
    return system


def test_the_three_modes_keep_their_shares_and_rules(system, tuples, dataset):
    row = tuples[(tuples.dimension == "duration") & (tuples.previous != "")][:1]
    row = row.assign(event=row.event + " word" * 30)
    objective = TacoObjective(system, dataset(row), Masking(event_rate=0.6, neighbours=True))
    vocabulary, random, seen, rates = system.vocabulary, np.random.default_rng(0), Counter(), []
    for _ in range(1500):
        masked = objective.mask(0, random)
        ids, read = masked.tokens.ids, masked.tokens.read
        value, dimension = len(ids) - 2, len(ids) - 3
        mode = {value: "value", dimension: "dimension"}.get(read[0], "event")
        seen[mode] += 1
        seen["value masked"] += mode == "value" and ids[value] == vocabulary.mask
        assert ids.count(vocabulary.verb) == 2
        assert ids[value] in [vocabulary.mask, *vocabulary.values["duration"]]
        assert (ids[dimension] == vocabulary.mask) == (mode == "dimension")
        assert (ids[1] == vocabulary.mask) == (mode == "event")  # the previous sentence
        if mode == "event":
            rates.append(len(read) / len(vocabulary.encode(row.event.item())))
    shares = [seen[name] / 1500 for name in ("value", "dimension", "event", "value masked")]
    assert shares == pytest.approx([0.6, 0.1, 0.3, 0.48], abs=0.04)
    assert np.mean(rates) == pytest.approx(0.6, abs=0.02)


def test_the_loss_is_the_releases_on_the_stock_model(system, tuples, dataset, device):
    objective, indices = (
        TacoObjective(system, dataset(tuples), Masking()).eval(),
        np.arange(0, 300, 10),
    )
    batch = objective.batch(indices, np.random.default_rng(1))
    logits = system.model(**padded_inputs(system.model.config, batch.inputs)).logits
    random, weights, value_loss, word_losses = (
        np.random.default_rng(1),
        label_weights(tuples),
        0,
        [],
    )
    for example, index in zip(logits, indices, strict=True):
        masked, row = objective.mask(index, random), tuples.iloc[index]
        weight, dimension = weights[row.dimension, row.value], DIMENSIONS[row.dimension]
        for position, target in zip(masked.tokens.read, masked.targets, strict=True):
            if target.is_value:
                soft = torch.zeros(len(example[position]))
                gold = soft_targets(dimension)[dimension.labels.index(row.value)]
                soft[system.vocabulary.values[row.dimension]] = torch.tensor(gold).float()
                value_loss += weight * functional.cross_entropy(example[position], soft)
            else:
                word = torch.tensor(target.ids[0])
                word_losses.append(weight * functional.cross_entropy(example[position], word))
    expected = value_loss / len(indices) + torch.stack(word_losses).mean()
    found = objective.to(device)(to_device(batch, torch.device(device)))
    assert found.item() == pytest.approx(expected.item(), abs=1e-4)


def test_a_new_adapter_leaves_the_loss_as_it_was_and_its_tokens_learn(
    system, tuples, dataset, tiny_bert
):
    objective = TacoObjective(system, dataset(tuples), Masking(), frozen_layers=1).eval()
    batch = objective.batch(np.arange(30), np.random.default_rng(1))
    before = objective(batch).item()
    set_trainable(system, tiny_bert, adapter_rank=4, frozen_layers=1, seed=0)
    loss = objective.eval()(batch)
    loss.backward()
    assert loss.item() == pytest.approx(before, abs=1e-5)
    (tokens,) = [w for name, w in objective.named_parameters() if "tokens_delta" in name]
    assert tokens.grad.abs().sum() > 0


def test_the_naive_baseline_hides_the_time_word_itself(system, tuples, dataset):
    row = tuples[tuples.argument == "for ten minutes"][:1]
    masked = NaiveObjective(system, dataset(row), Masking(1, 0)).mask(0, np.random.default_rng(0))
    spell = system.vocabulary.tokenizer.convert_ids_to_tokens
    assert "for ten [MASK]" in " ".join(spell(masked.tokens.ids))
    (target,) = masked.targets
    assert spell(target.ids[np.argmax(target.weights)]) == "minutes"


@pytest.mark.parametrize("rank", [None, 4])
def test_what_is_trained_and_saved_loads_here_and_in_stock_libraries(
    system, tuples, dataset, tiny_bert, tmp_path, rank, device
):
    hardware, folder = choose_hardware(device, "fp32"), tmp_path / "model"
    frozen = system.model.bert.encoder.layer[0].output.dense.weight.clone()
    objective = TacoObjective(system, dataset(tuples), Masking(), frozen_layers=1)
    save = set_trainable(system, tiny_bert, rank, frozen_layers=1, seed=0)
    log = train(objective, Hyperparameters(2, 32, 2e-3), hardware)
    save(folder)
    assert np.mean(log.losses[-3:]) < np.mean(log.losses[:3]) - 1
    assert torch.equal(system.model.bert.encoder.layer[0].output.dense.weight.cpu(), frozen)

    event, loaded = parse_event("I *took* a walk."), TemporalModel.load(folder)
    expected = system.predict([event], hardware)[0]["duration"].probabilities
    assert loaded.predict([event], hardware)[0]["duration"].probabilities == pytest.approx(
        expected, abs=1e-4
    )
    stock = transformers.BertForMaskedLM.from_pretrained(tiny_bert if rank else folder)
    stock = peft.PeftModel.from_pretrained(stock, folder).merge_and_unload() if rank else stock
    query = loaded.query(event, "duration")
    inputs = {
        "input_ids": torch.tensor([query.ids]),
        "token_type_ids": torch.tensor([query.segments]),
    }
    logits = stock.cpu()(**inputs).logits[0, query.read[0], 1:10]
    assert logits.softmax(-1).detach().numpy() == pytest.approx(expected, abs=1e-4)

    start = Answerer.start(folder, 64, seed=0).model.bert.encoder.layer[1].output.dense.weight
    assert torch.equal(start, loaded.model.bert.encoder.layer[1].output.dense.weight.cpu())


def made_up(counts, documents):
    values = [value for value, count in counts.items() for _ in range(count)]
    table = pd.DataFrame({"dimension": "duration", "value": values})
    return table.assign(
        sentence=table.index.astype(str), document=(table.index % documents).astype(str)
    )


@given(documents=st.integers(100, 3000))
def test_held_out_tuples_share_no_document_with_training(documents):
    training, held = hold_out(made_up({"seconds": 330, "weeks": 900, "years": 50}, documents), 60)
    assert held.value.value_counts().to_dict() == {"seconds": 60, "weeks": 60, "years": 10}
    assert not set(held.document) & set(training.document)
    assert len(training) > 0


def test_one_long_document_is_split_by_sentence():
    training, held = hold_out(made_up({"weeks": 500}, documents=1), 60)
    assert (len(training), len(held)) == (440, 60)


def test_down_sampling_and_weights(tuples):
    kept = down_sample(tuples, 0, per_label=4, per_dimension=20, per_auxiliary=5)
    assert kept.value_counts(["dimension", "value"]).max() == 4
    assert kept.dimension.value_counts()[["duration", "hierarchy"]].tolist() == [20, 5]
    weights = label_weights(made_up({"seconds": 10, "years": 90}, 5))
    assert weights == {("duration", "seconds"): 5, ("duration", "years"): pytest.approx(5 / 9)}


def test_choosing_by_the_index_gives_the_tuples_themselves(tuples, tmp_path, monkeypatch):
    monkeypatch.setattr("tcsnb.tacolm.dataset._BATCH", 37)
    save_tuples(tuples, path := tmp_path / "tuples.parquet")
    chosen, expected = (down_sample(each, 3, per_label=2) for each in (index_tuples(path), tuples))
    assert [*TupleDataset(path, chosen, tmp_path)] == [*expected.itertuples(index=False)]
    assert take_tuples(path, chosen).equals(expected.sort_index().reset_index(drop=True))
