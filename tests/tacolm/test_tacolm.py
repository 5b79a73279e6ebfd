import json

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.marked_events import Event, parse_event
from tcsnb.errors import UserError
from tcsnb.evaluation.intrinsic import best_constant, measure
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.loading import load_tokenizer
from tcsnb.tacolm.inputs import MAX_LENGTH, Vocabulary
from tcsnb.tacolm.model import TemporalModel
from tcsnb.tasks.labelled_sets import read_labelled_events
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS

JACK = parse_event("Jack *rested* early.")


@pytest.fixture(scope="module")
def vocabulary(tiny_bert):
    return Vocabulary(load_tokenizer(tiny_bert))


def spell(vocabulary, ids):
    return " ".join(vocabulary.tokenizer.convert_ids_to_tokens(ids))


def test_the_token_map_is_the_releases(vocabulary, public_data):
    rows = (
        public_data("tacolm/intrinsic/model.realnews.txt").read_text(encoding="utf-8").splitlines()
    )
    prompted = (
        public_data("tacolm/intrinsic/bert.realnews.txt").read_text(encoding="utf-8").splitlines()
    )
    for lines, ids in ((rows, vocabulary.values), (prompted, vocabulary.words)):
        for pieces, position, _, candidates, code in (line.split("\t") for line in lines):
            assert ids[MAIN_DIMENSIONS[int(code)]] == [*map(int, candidates.split())]
            assert vocabulary.from_pieces(pieces.split()).read == [int(position)]
    assert vocabulary.values["hierarchy"] == [41, 42, 61, 62]
    assert vocabulary.values["upper_bound"] == [*range(52, 61)]


def test_layouts(vocabulary):
    plain = vocabulary.sequence(JACK, "duration")
    text = "[CLS] jack [unused500] rested early . [SEP] [unused500] [unused501] [MASK] [SEP]"
    assert spell(vocabulary, plain.ids) == text
    assert plain.tokens([plain.value]) == vocabulary.from_pieces(text.split())
    assert plain.tokens([]).segments == [0] * 7 + [1, 1, 1, 0]

    full = vocabulary.sequence(JACK, "hierarchy", "before", "the speech", ("Hi", "Bye"))
    assert spell(vocabulary, full.ids) == (
        "[CLS] hi [SEP] jack [unused500] rested early . [SEP] bye [SEP] "
        "[unused500] [unused504] [unused41] the speech [SEP]"
    )
    assert spell(vocabulary, [full.ids[position] for position in full.neighbours]) == "hi bye"
    prompt = vocabulary.prompt(JACK, "duration")
    assert spell(vocabulary, prompt.ids) == "[CLS] jack rested for 1 [MASK] early . [SEP]"


@given(before=st.integers(0, 300), after=st.integers(0, 300), around=st.none() | st.integers(0, 99))
def test_a_long_sentence_keeps_the_window_around_its_event(vocabulary, before, after, around):
    event = parse_event("[MASK] " + "up " * before + "we *ran* home" + " down" * after)
    neighbours = None if around is None else ("left " * around, "right " * around)
    sequence = vocabulary.sequence(event, "month", neighbours=neighbours)
    prompt = vocabulary.prompt(event, "month")
    assert max(len(sequence.ids), len(prompt.ids)) <= MAX_LENGTH
    assert len(sequence.ids) == MAX_LENGTH or before + after < MAX_LENGTH
    assert "we [unused500] ran home" in spell(vocabulary, [sequence.ids[p] for p in sequence.event])
    assert "we ran in [MASK] home" in spell(vocabulary, prompt.ids)
    assert [i for i, t in enumerate(sequence.ids) if t == vocabulary.mask] == [sequence.value]
    assert [i for i, t in enumerate(prompt.ids) if t == vocabulary.mask] == prompt.read


def test_a_checkpoint_in_the_authors_layout(tmp_path, tiny_bert, device):
    stock = transformers.BertForPreTraining.from_pretrained(tiny_bert).eval()
    torch.manual_seed(0)
    with torch.no_grad():
        stock.cls.predictions.bias.normal_()
        stock.bert.embeddings.word_embeddings.weight[:63].normal_(std=0.05)
    absent = ("cls.seq_relationship", "cls.predictions.decoder.bias")
    weights = {name: w for name, w in stock.state_dict().items() if not name.startswith(absent)}
    torch.save(weights, tmp_path / "pytorch_model.bin")
    config = {
        k: v
        for k, v in stock.config.to_dict().items()
        if k.endswith(("_size", "_heads", "_layers"))
    }
    (tmp_path / "bert_config.json").write_text(json.dumps(config))

    model = TemporalModel.load(tmp_path)
    (found,) = model.predict([JACK], choose_hardware(device, "fp32"))
    query = model.query(JACK, "frequency")
    inputs = {
        "input_ids": torch.tensor([query.ids]),
        "token_type_ids": torch.tensor([query.segments]),
    }
    expected = stock(**inputs).prediction_logits[0, query.read[0], 43:52].softmax(-1)
    assert model.layout == "tacolm"
    assert found["frequency"].probabilities == pytest.approx(expected.detach().numpy(), abs=1e-4)


def test_bert_and_the_constant_guess_give_the_reference_figures(public_data, device):
    public_data("tacolm/intrinsic/bert.realnews.txt")
    bert, hardware = (
        TemporalModel.load("google-bert/bert-base-uncased"),
        choose_hardware(device, "fp32"),
    )
    news, udst = read_labelled_events("realnews"), read_labelled_events("udst")
    means = measure(news, bert.predict_labelled(news, hardware)).means
    assert np.round([*means.values()], 3).tolist() == [
        1.333,
        1.617,
        1.579,
        1.444,
        3.111,
        0.833,
        0.2,
    ]
    assert round(measure(udst, bert.predict_labelled(udst, hardware)).means["duration"], 3) == 1.775
    constant = [*measure(news, best_constant(news)).means.values()][:6]
    assert np.round(constant, 2).tolist() == [1.81, 1.98, 1.86, 1.47, 2.83, 0.81]
    assert round(measure(udst, best_constant(udst)).means["duration"], 2) == 1.91


def test_a_model_of_another_family_is_refused():
    with pytest.raises(UserError, match="TacoLM takes BERT"):
        TemporalModel.load("distilbert/distilgpt2")


def test_marking_events():
    assert parse_event(r"2 \* 3: we *gave up*.") == Event("2 * 3: we gave up.", 10, 17)
    assert parse_event("We ran", lambda _: (3, 6)).word == "ran"
    for text, message in {
        " ": "empty",
        "I *took a walk": "unclosed asterisk",
        "*I* *took*": "more than one",
        "I ** took": "no word",
        "A red door": "no verb",
    }.items():
        with pytest.raises(UserError, match=message):
            parse_event(text, lambda _: None)
