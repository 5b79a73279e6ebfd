"""Language models asked by prompts, against the same scores worked out with stock transformers."""

import numpy as np
import pytest
import torch
import transformers

import tcsnb
from tcsnb.data.marked_events import parse_event
from tcsnb.errors import UserError
from tcsnb.models.hardware import choose_hardware
from tcsnb.prompting.model import PromptedModel
from tcsnb.prompting.predictors import load_predictor
from tcsnb.prompting.prompts import fill
from tcsnb.temporal.dimensions import DIMENSIONS, Dimension

ROBERTA, GPT2, T5 = "FacebookAI/roberta-base", "distilbert/distilgpt2", "google/flan-t5-small"
CPU = choose_hardware("cpu", "fp32")
RAN, SLEPT = parse_event("Jack *ran* home."), parse_event("After the long party, Zoe *slept*.")
# Of one, two and more word pieces
LABELS = ("hours", "fortnights", "nanoseconds")


@pytest.fixture(scope="module", params=[ROBERTA, GPT2, T5])
def model(request):
    return load_predictor(request.param)


def log_probability(model, left, word, right):
    """One label of one sentence, with no batch, no padding and the whole output layer."""
    stock, tokenizer = model.model.eval(), model.tokenizer
    if model.kind == "encoder-decoder":
        gap = "<extra_id_0>" if right else ""
        inputs = tokenizer(f"{left.rstrip()}{gap}{right}", return_tensors="pt")
        said = tokenizer(f"{gap}{word}", add_special_tokens=False, return_tensors="pt").input_ids
        scores = stock(**inputs, labels=said).logits[0].log_softmax(-1).gather(1, said.T)
        return scores[bool(gap) :].sum().item()
    if model.kind == "causal":
        ids = tokenizer(tokenizer.bos_token + left + word + right, return_tensors="pt").input_ids
        return -stock(ids, labels=ids).loss.item() * (ids.shape[1] - 1)
    pieces, total = tokenizer(f" {word}", add_special_tokens=False).input_ids, 0
    ids = tokenizer(left + "<mask>" * len(pieces) + right).input_ids
    ids = [i for i in ids if tokenizer.decode([i]) != " "]
    for piece in pieces:
        at = ids.index(tokenizer.mask_token_id)
        total += stock(torch.tensor([ids])).logits[0, at].log_softmax(-1)[piece].item()
        ids[at] = piece
    return total


@pytest.mark.parametrize(
    "prompt", ["{sentence} It took {label}", "{before}{event} for {label}{after}"]
)
@torch.no_grad()
def test_a_label_scores_the_probability_of_all_its_pieces(model, prompt, monkeypatch):
    monkeypatch.setitem(DIMENSIONS, "duration", Dimension("duration", LABELS, "ordered"))
    monkeypatch.setattr(model, "prompts", {"duration": prompt})
    assert len({len(model.tokenizer.tokenize(f" {label}")) for label in LABELS}) > 1
    found = model.predict([RAN, SLEPT], CPU, ["duration"])
    for event, predicted in zip([RAN, SLEPT], found, strict=True):
        left, right = fill(prompt, event)
        scores = torch.tensor([log_probability(model, left, label, right) for label in LABELS])
        expected = scores.log_softmax(0).numpy()
        assert np.log(predicted["duration"].probabilities) == pytest.approx(expected, abs=2e-3)


def test_every_kind_answers_with_its_default_prompts(model, monkeypatch):
    monkeypatch.setattr(PromptedModel, "load", lambda name, prompts: model)
    skiing, swim = tcsnb.predict(
        "We went *skiing*", "We *swam* on the beach in the sun", model=GPT2
    )
    assert skiing["season"]["winter"] > swim["season"]["winter"]
    with pytest.raises(UserError, match="no prompt for hierarchy or upper_bound"):
        tcsnb.predict("We *ran*", model=GPT2, auxiliary=True)


def test_a_users_prompt_replaces_the_papers_for_bert(tiny_bert):
    prompts = {"duration": "{sentence} It went on for {label}."}
    (papers,), (ours,) = (
        tcsnb.predict(RAN.marked, model=tiny_bert, prompts=p) for p in (None, prompts)
    )
    assert ours["duration"] != pytest.approx(papers["duration"], abs=1e-3)


def test_a_sentence_stays_text():
    event = parse_event("{label} *ran* {after} <mask>")
    assert fill("{sentence}: {label}!", event) == ("{label} ran {after} <mask>: ", "!")


@pytest.mark.parametrize(
    ("prompts", "message"),
    [
        ({"duration": "{sentence} It took hours"}, r"needs one slot \{label\}, and has 0"),
        ({"duration": "{label} {sentence} {label}"}, "has 2"),
        ({"duration": "It took {label}"}, "leaves out the event"),
        ({"duration": "{sentense} {label}"}, "Did you mean 'sentence'"),
        ({"durations": "{sentence} {label}"}, "Did you mean 'duration'"),
        ("{sentence} {label}", "by dimension"),
    ],
)
def test_a_bad_prompt_is_refused(prompts, message):
    with pytest.raises(UserError, match=message):
        tcsnb.predict("We *ran*", model=GPT2, prompts=prompts)


def test_a_model_that_cannot_score_labels_is_refused(tmp_path):
    transformers.ViTConfig().save_pretrained(tmp_path)
    for model in (tmp_path, "sentence-transformers/all-mpnet-base-v2"):
        with pytest.raises(UserError, match="no head that predicts words"):
            tcsnb.predict("We *ran*", model=model)


def test_a_function_is_given_the_marked_sentences():
    def mine(sentences):
        assert sentences == ["We *ran*", r"I *slept* \* 2"]
        return [
            {"duration": {"Minutes": 0.75, "hours": 0.25}, "frequency": None},
            {"duration": "hours", "season": np.array([0, 0, 0.1, 0.9])},
        ]

    ran, slept = tcsnb.predict("We *ran*", r"I *slept* \* 2", model=mine)
    assert ran["duration"]["minutes"] == 0.75 and ran.answer["month"] is None
    assert ran.distributions["frequency"].reading() == "does not recur (100%)"
    assert (slept.answer["duration"], slept.answer["season"]) == ("hours", "winter")


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ([], "0 results for 1 sentences"),
        ({"duration": "hours"}, "a dict, and not a list"),
        ([[0.5, 0.5]], "expected a dictionary"),
        ([{"duration": [0.5, 0.5]}], r"9 labels, not the shape \(2,\)"),
        ([{"duration": {"hour": 1}}], "Did you mean 'hours'"),
        ([{"length": "hours"}], "no dimension 'length'"),
        ([{"season": [2, -1, 0, 0]}], "add up to 1"),
        ([{"season": [float("nan")] * 4}], "add up to 1"),
        ([{"season": ["a"] * 4}], "should hold probabilities"),
    ],
)
def test_a_function_that_returns_the_wrong_shape(returned, message):
    with pytest.raises(UserError, match=f"The function <lambda>: .*{message}"):
        tcsnb.predict("We *ran*", model=lambda _: returned)
