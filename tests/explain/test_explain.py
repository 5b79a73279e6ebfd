import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from transformers import AutoModel

from tcsnb.data.marked_events import Event, parse_event
from tcsnb.data.mctaco import Candidate
from tcsnb.errors import UserError
from tcsnb.evaluation.clusters import project, separation
from tcsnb.explain.attention_weights import attention
from tcsnb.explain.attribution import deletion_test, saliency
from tcsnb.explain.attribution_targets import answer_target, event_target
from tcsnb.explain.embeddings import verb_vectors
from tcsnb.finetuning.answerer import Answerer
from tcsnb.models.hardware import choose_hardware
from tcsnb.tacolm.model import TemporalModel, add_value_tokens

CPU = choose_hardware("cpu", "fp32")
JACK = parse_event("Jack *rested* unhurriedly before the well-known speech.")
ROW = Candidate("Kofi ran a marathon.", "How long did he run?", "four hours")


@pytest.fixture(scope="module", params=["tacolm", "prompts"])
def system(request, tiny_bert):
    loaded = TemporalModel.load(tiny_bert)
    if request.param == "tacolm":
        add_value_tokens(loaded, from_words=True)
    return loaded


@pytest.fixture(scope="module")
def answerer(tiny_bert):
    return Answerer.start(tiny_bert, 128, seed=0)


def score_of(probe, ids):
    with torch.no_grad():
        return probe.score(probe.inputs(torch.tensor([ids], device=probe.model.device))).item()


def test_the_explained_score_is_that_of_the_prediction(system, answerer):
    probe = event_target(system, JACK, "month", CPU)
    predicted = system.predict([JACK], CPU)[0]["month"]
    assert np.exp(score_of(probe, probe.tokens.ids)) == pytest.approx(
        predicted.probabilities.max(), abs=1e-4
    )
    probe = answer_target(answerer, ROW, CPU)
    chance = 1 / (1 + np.exp(-score_of(probe, probe.tokens.ids)))
    assert chance == pytest.approx(answerer.answer([ROW], CPU)[0].probability, abs=1e-4)
    assert probe.words[-3:] == ["?", "four", "hours"]


def test_saliency_adds_up_to_the_change_in_the_score(system, device):
    hardware = choose_hardware(device, "fp32")
    probe = event_target(system, JACK, "duration", hardware)
    masked = np.where(probe.owners >= 0, probe.mask, probe.tokens.ids).tolist()
    change = score_of(probe, probe.tokens.ids) - score_of(probe, masked)
    weights = saliency(probe, hardware, steps=200)
    assert len(weights) == len(probe.words) == 8
    assert weights.sum() == pytest.approx(change, abs=0.01)


words = st.lists(st.sampled_from(["Ann", "unhurriedly", "don't", "🐶", "$5", "[SEP]", "café"]))


@given(before=words, after=words)
def test_each_word_owns_its_own_pieces(system, before, after):
    event = parse_event(" ".join([*before, "*rested*", *after]))
    probe = event_target(system, event, "duration", CPU)
    for place, word in enumerate(probe.words):
        assert np.array(probe.tokens.ids)[probe.owners == place].tolist() == (
            system.vocabulary.encode(word)
        )
    assert "".join(probe.words) == event.closed.text.replace(" ", "")


def test_a_long_text_shows_the_window_that_was_read(system):
    probe = event_target(
        system, parse_event("a b " * 500 + "*rested* " + "c d " * 500), "season", CPU
    )
    assert 115 < len(probe.words) < 128
    assert abs(probe.words.index("rested") - len(probe.words) / 2) < 4


def test_attention_is_stock_berts_summed_by_word(answerer, tiny_bert):
    probe = answer_target(answerer, ROW, CPU)
    stock = AutoModel.from_pretrained(tiny_bert, attn_implementation="eager")
    encoded = answerer.tokenizer(f"{ROW.sentence} {ROW.question}", ROW.answer, return_tensors="pt")
    expected = stock(**encoded, output_attentions=True).attentions[1][0, :, 0].mean(0)
    looks = attention(probe, CPU)
    assert looks.shape == (2, len(probe.words))
    assert looks[1, 0] == pytest.approx(expected[1:3].sum().item(), abs=1e-5)  # ko ##fi
    assert looks[1, -1] == pytest.approx(expected[-2].item(), abs=1e-5)


def test_the_verbs_vector_is_stock_berts_state_there(system):
    (vector,) = verb_vectors(system, [JACK], "duration", CPU)
    if system.layout == "tacolm":
        tokens = system.query(JACK, "duration")
        ids, segments = torch.tensor([tokens.ids]), torch.tensor([tokens.segments])
    else:
        ids, segments = system.vocabulary.tokenizer(JACK.text, return_tensors="pt").input_ids, None
    states = system.model.bert(ids, token_type_ids=segments).last_hidden_state[0].detach()
    place = ids[0].tolist().index(system.vocabulary.encode("rested")[0])
    assert np.allclose(vector, states[place], atol=1e-4)


def test_deleting_words_never_takes_the_event(system):
    assert deletion_test(system, Event("Rested.", 0, 6), "duration", CPU, seed=0) == (0, 0)


def test_separation_tells_clusters_from_noise():
    vectors, labels = make_blobs(90, 64, centers=3, random_state=0)
    labels = labels.astype(str).tolist()
    apart = separation(vectors, labels)
    assert apart.silhouette > 0.9 and apart.neighbour_accuracy == 1
    shuffled = separation(vectors, np.random.default_rng(0).permutation(labels).tolist())
    assert shuffled.silhouette < 0 and shuffled.neighbour_accuracy < 0.5  # so none votes for itself
    with pytest.raises(UserError, match="two labels"):
        separation(vectors, ["one"] * 90)


@pytest.mark.parametrize("method", ["t-SNE", "PCA", pytest.param("UMAP", marks=pytest.mark.slow)])
def test_a_projection_keeps_clusters_and_follows_its_seed(method):
    vectors, labels = make_blobs(45, 64, centers=3, random_state=0)
    flat = project(vectors, method, seed=1)
    nearest = np.linalg.norm(flat[:, None] - flat, axis=-1).argsort()[:, 1]
    assert (labels[nearest] == labels).all()
    assert np.allclose(flat, project(vectors, method, seed=1))
