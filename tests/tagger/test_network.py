"""The tagger's parts, on a tiny encoder."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from transformers import AutoModel

import tcsnb
from tcsnb import tagger
from tcsnb.data.catalog import LABELLED
from tcsnb.data.marked_events import parse_event
from tcsnb.errors import UserError
from tcsnb.finetuning import start_classifier
from tcsnb.mining.stated import find_stated_times
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.loading import load_model
from tcsnb.store.model_names import TAGGER_WEIGHTS
from tcsnb.tacolm.model import TemporalModel
from tcsnb.tagger.decoding import as_distributions
from tcsnb.tagger.examples import read_labelled
from tcsnb.tagger.inputs import MAX_PIECES
from tcsnb.tagger.network import SIZES
from tcsnb.tagger.scores import rank_correlation
from tcsnb.tasks.definitions import TIMEBANK
from tcsnb.temporal.dimensions import SEASON_MONTHS
from tcsnb.temporal.distributions import Distribution
from tcsnb.training.loop import Hyperparameters, train

CPU = choose_hardware("cpu", "fp32")


@pytest.fixture(scope="module")
def sentences():
    return read_labelled(LABELLED / "stated.tsv")[:16]


@pytest.fixture(scope="module")
def trained(tiny_bert, sentences):
    torch.manual_seed(0)
    network = tagger.Network(tiny_bert)
    network.add_adapter(8, frozen_layers=1)
    objective = tagger.TaggerObjective(network, sentences, tagger.LossWeights())
    train(objective, Hyperparameters(100, 16, 5e-3, bias_correction=True), CPU)
    return objective


def test_it_learns_its_examples_events_and_durations(trained, sentences):
    found = tagger.Tagger(trained.network).find([s.text for s in sentences], CPU)
    for events, sentence in zip(found, sentences, strict=True):
        assert [event.start for event in events] == [known.start for known in sentence.events]
        for event, known in zip(events, sentence.events, strict=True):
            said, gold = event.distributions["duration"], known.gold["duration"]
            if said.stated:
                assert find_stated_times(said.stated)[0].seconds == pytest.approx(gold.seconds, 0.5)
            else:
                assert said.best() == gold.labels[0]


def test_the_parts_of_a_batch_add_up_to_its_loss(trained):
    indices, random = np.arange(7), np.random.default_rng(0)
    parts = sum(trained(part).item() for part in trained.parts(indices, random, 3))
    assert parts == pytest.approx(trained(trained.batch(indices, random)).item(), rel=1e-4)


def test_a_saved_tagger_answers_as_peft_did_and_a_broken_one_is_refused(trained, tmp_path):
    trained.network.save(tmp_path / "mine")
    (before,) = tagger.Tagger(trained.network).predict([parse_event("We *swam*.")], CPU)
    (after,) = tagger.Tagger.load(tmp_path / "mine").predict([parse_event("We *swam*.")], CPU)
    for name, distribution in before.items():
        assert after[name].probabilities == pytest.approx(distribution.probabilities, abs=0.01)
    encoder = start_classifier(TIMEBANK, tmp_path / "mine", 32, seed=0).model.base_model
    merged = tagger.Tagger.load(tmp_path / "mine").network.encoder.state_dict()
    assert all(w.equal(merged[k]) for k, w in encoder.state_dict().items() if "pooler" not in k)
    with pytest.raises(UserError, match="is a tagger"):
        load_model(AutoModel, tmp_path / "mine")
    with pytest.raises(UserError, match="has no upper bound"):
        tcsnb.predict("We *swam*.", model=tmp_path / "mine", auxiliary=True)
    (tmp_path / "mine" / TAGGER_WEIGHTS).write_bytes(b"cut")
    with pytest.raises(UserError, match="could not be loaded"):
        tagger.Tagger.load(tmp_path / "mine")


def test_more_layers_than_the_encoder_has_are_refused(tiny_bert):
    with pytest.raises(UserError, match="lacks 16 of its weights"):
        tagger.Network(tiny_bert, layers=3)


def test_a_teacher_fills_in_only_what_the_labeller_left_open(tiny_bert, trained):
    (sentence,) = [
        s
        for s in read_labelled(LABELLED / "times.tsv")
        if "*heatwave* arrived" in s.event(s.events[0]).marked
    ]
    tagger.add_teacher([sentence], TemporalModel.load(tiny_bert), 5, 0, CPU)
    objective = tagger.TaggerObjective(
        trained.network, [sentence], tagger.LossWeights(teacher=0.25)
    )
    batch = objective.collate([0], [0])
    *_, time_of_day, _, month = batch.values[0].split(SIZES)
    assert time_of_day.sum() == pytest.approx(0.25) and time_of_day.min() > 0
    assert month[3] == 1 and not batch.seasons.any()


@given(
    words=st.lists(
        st.sampled_from(["we", "unzigzaggable", "ran,", "[SEP]", "x" * 90]), max_size=200
    )
)
def test_the_parts_of_a_long_sentence_hold_each_piece_once(trained, words):
    encoded = tagger.Tagger(trained.network).encode(" ".join(words))
    parts = list(encoded.parts())
    assert [piece for part in parts for piece in part.ids[1:-1]] == encoded.ids[1:-1]
    assert all(len(part.ids) <= MAX_PIECES + 2 for part in parts)
    assert [span for part in parts for span in part.words.values()] == [*encoded.words.values()]


@given(
    values=arrays(float, sum(SIZES), elements=st.floats(-6, 6, width=32), unique=True),
    none=arrays(float, 4, elements=st.floats(-9, 9)),
)
def test_any_logits_give_distributions_whose_month_and_season_agree(values, none):
    found = as_distributions(values, none, {}, "")
    month, season = found["month"], found["season"]
    assert all(each.probabilities.sum() == pytest.approx(1) for each in found.values())
    plain = Distribution.from_logits("duration", values[: SIZES[0]])
    assert found["duration"].mean_rank == pytest.approx(plain.mean_rank, abs=1e-6)
    assert month.is_flat == season.is_flat
    assert month.is_flat or month.best() in SEASON_MONTHS[season.best()]
    assert none[0] < 1 or found["frequency"].wording()[0] == "does not recur"


def test_a_stated_time_overrules_the_logits():
    text = "It slept for nine\nmonths, in winter."
    stated = {time.dimension: time for time in find_stated_times(text)}
    found = as_distributions(np.arange(sum(SIZES))[::-1] * 3.0, np.full(4, 9.0), stated, text)
    assert found["duration"].reading() == "lasts months; stated as “nine months”"
    assert found["season"].reading() == "in winter; stated as “winter”"
    assert found["month"].wording()[0] == "December to February"
    assert found["day_of_week"].reading() == "no typical day (over 99%)"


def test_readings_of_other_models():
    assert Distribution("season", np.array([0.3, 0.2, 0.2, 0.3])).answer() is None
    assert Distribution("season", np.full(4, 0.25)).reading() == "no clear answer"


def test_rank_correlation_is_spearmans():
    score = rank_correlation(zip(range(10), [0, 1, 2, 3, 4, 5, 6, 7, 900, 80], strict=True))
    assert score.value == pytest.approx(1 - 6 * 2 / (10 * 99))
    assert score.interval[0] < score.value <= score.interval[1]
