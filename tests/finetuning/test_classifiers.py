"""Heads and layouts of the tasks, held against stock transformers."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from tcsnb.data.marked_events import parse_event
from tcsnb.data.mctaco import Candidate
from tcsnb.errors import UserError
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.finetuning import objective as classification
from tcsnb.finetuning.answerer import Answerer
from tcsnb.finetuning.classifiers import start_classifier
from tcsnb.finetuning.event_classifier import EventClassifier
from tcsnb.finetuning.objective import make_objective
from tcsnb.models.batch import to_device
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.loading import load_tokenizer, model_at_epoch
from tcsnb.tasks.definitions import CHOICE, HIEVE, MATRES, MCTACO, TIMEBANK, EventRow, Task
from tcsnb.tasks.sets import read_examples
from tcsnb.training.loop import Hyperparameters, train

CPU = choose_hardware("cpu", "fp32")


def text_of(classifier, row):
    (tokens,) = classifier.tokenize([row])
    assert len(tokens.ids) == len(tokens.segments)
    return " ".join(classifier.tokenizer.convert_ids_to_tokens(tokens.ids))


@pytest.fixture(scope="module")
def pairs(tiny_bert):
    return start_classifier(HIEVE, tiny_bert, 128, seed=0)


@pytest.fixture(scope="module")
def roberta():
    tokenizer = load_tokenizer("FacebookAI/roberta-base")
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    return transformers.RobertaForSequenceClassification(
        transformers.RobertaConfig(**shape)
    ), tokenizer


@pytest.mark.parametrize("part_tokens", [4096, 300], ids=["whole", "in parts"])
def test_multiple_choice_equals_stock(tiny_bert, tmp_path, monkeypatch, device, part_tokens):
    monkeypatch.setattr(classification, "_PART_TOKENS", part_tokens)
    examples, chooser = (
        read_examples("sample/cosmosqa/train"),
        start_classifier(CHOICE, tiny_bert, 128, 0),
    )
    chooser.model.classifier.weight.data *= 20  # so that the options differ by far more than 1e-4
    chooser.save(tmp_path / "model")
    stock = transformers.AutoModelForMultipleChoice.from_pretrained(tmp_path / "model").to(device)
    inputs = chooser.tokenizer(
        [f"{row.context} {row.question}" for row in examples.rows for _ in range(4)],
        [option for row in examples.rows for option in row.options],
        padding=True,
        return_tensors="pt",
    ).to(device)
    expected = stock(
        **{name: ids.view(len(examples.rows), 4, -1) for name, ids in inputs.items()},
        labels=torch.tensor(examples.labels, device=device),
    )
    expected.loss.backward()

    objective = make_objective(chooser, examples).to(device).eval()
    parts = objective.parts(np.arange(objective.size), np.random.default_rng(0))
    assert (len(parts) > 1) == (part_tokens == 300)
    loss = sum(objective(to_device(part, stock.device)) for part in parts)
    loss.backward()
    ours, theirs = ([w.grad for w in model.parameters()] for model in (chooser.model, stock))
    torch.testing.assert_close([loss, *ours], [expected.loss, *theirs], atol=1e-4, rtol=0)
    found = chooser.probabilities(examples.rows, choose_hardware(device, "fp32"))
    assert found == pytest.approx(expected.logits.softmax(-1).detach().cpu().numpy(), abs=1e-4)
    assert np.ptp(found) > 0.05


def test_a_step_in_parts_is_the_step_on_the_whole_batch(tiny_bert, monkeypatch):
    results = []
    for part_tokens in (4096, 300):
        monkeypatch.setattr(classification, "_PART_TOKENS", part_tokens)
        chooser = start_classifier(CHOICE, tiny_bert, 128, 0)
        for module in chooser.model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0
        objective = make_objective(chooser, read_examples("sample/swag/train"))
        results.append(train(objective, Hyperparameters(epochs=4, learning_rate=1e-4), CPU).losses)
    assert results[0] == pytest.approx(results[1], abs=1e-4)
    assert results[0][-1] < results[0][0] - 0.005


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        (TIMEBANK, MCTACO, False),
        (MATRES, HIEVE, False),
        (CHOICE, MCTACO, False),
        (MCTACO, MCTACO, True),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_later_stage_keeps_the_encoder_and_only_its_own_tasks_head(
    tiny_bert, tmp_path, first, second, kept
):
    earlier = start_classifier(first, tiny_bert, 128, seed=0)
    earlier.model.classifier.weight.data.fill_(1)
    earlier.model.bert.pooler.dense.weight.data.fill_(2)
    earlier.save(tmp_path / "model")
    later = start_classifier(second, tmp_path / "model", 64, seed=0).model
    assert tuple(later.config.id2label.values()) == second.classes
    assert (later.classifier.weight.mean().item() > 0.5) == kept
    torch.testing.assert_close(later.bert.state_dict(), earlier.model.bert.state_dict())
    if first != MCTACO:
        with pytest.raises(UserError, match="not been fine-tuned to answer yes or no"):
            Answerer.load(tmp_path / "model")


def largest_cosine(one, other):
    return torch.cosine_similarity(one[:, None], other[None], dim=-1).abs().max().item()


@pytest.mark.parametrize(
    "chain",
    [(CHOICE, MCTACO), (MCTACO, TIMEBANK, MCTACO), (MATRES, HIEVE, CHOICE)],
    ids=lambda chain: "-".join(task.name for task in chain),
)
def test_a_new_head_is_unlike_that_of_every_earlier_stage(tiny_bert, tmp_path, chain):
    """Two random directions among 128 have a cosine of 0, with a deviation of 0.09."""
    source, heads = tiny_bert, []
    for stage, task in enumerate(chain):
        classifier = start_classifier(task, source, 128, seed=42)
        head = classifier.model.classifier.weight
        assert all(largest_cosine(head, earlier) < 0.4 for earlier in heads)
        assert torch.equal(head, start_classifier(task, source, 128, 42).model.classifier.weight)
        heads.append(head)
        classifier.save(source := tmp_path / str(stage))


def test_a_first_stage_with_no_count_of_its_stages_gets_a_new_head_too(tiny_bert, tmp_path):
    first = start_classifier(CHOICE, tiny_bert, 128, seed=42)
    del first.model.config.temporal_stages
    first.save(tmp_path / "model")
    second = start_classifier(MCTACO, tmp_path / "model", 128, seed=42)
    assert largest_cosine(first.model.classifier.weight, second.model.classifier.weight) < 0.4


def test_a_single_stage_starts_from_the_seed_itself(tiny_bert):
    """The stored results were measured with these draws."""
    torch.manual_seed(42)
    stock = transformers.BertForSequenceClassification.from_pretrained(tiny_bert).classifier.weight
    drawn = torch.empty(2, 128).normal_(std=0.02, generator=torch.Generator().manual_seed(42))
    for task, expected in ((MCTACO, stock), (TIMEBANK, drawn)):
        head = start_classifier(task, tiny_bert, 128, seed=42).model.classifier.weight
        assert torch.equal(head, expected)


def test_a_strangers_two_classes_are_not_taken_for_no_and_yes(tiny_bert, tmp_path):
    sentiment = transformers.BertForSequenceClassification.from_pretrained(tiny_bert)
    sentiment.classifier.weight.data.fill_(1)
    sentiment.save_pretrained(tmp_path)
    load_tokenizer(tiny_bert).save_pretrained(tmp_path)
    assert start_classifier(MCTACO, tmp_path, 128, 0).model.classifier.weight.abs().max() < 0.2


def test_with_new_poolers_bert_and_a_tacolm_start_from_the_same_head(tiny_bert, tmp_path):
    transformers.BertForMaskedLM.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    load_tokenizer(tiny_bert).save_pretrained(tmp_path)
    bert, without_pooler = (
        start_classifier(TIMEBANK, name, 128, seed=3, new_pooler=True).model.state_dict()
        for name in (tiny_bert, tmp_path)
    )
    torch.testing.assert_close(bert, without_pooler)


@pytest.mark.parametrize(
    ("labels", "kept"),
    [
        (["CONTRADICTION", "NEUTRAL", "ENTAILMENT"], [0, 2]),
        (["entailment", "neutral", "contradiction"], [2, 0]),
        (["entailment", "not_entailment"], [1, 0]),
        (["no", "yes"], [0, 1]),
    ],
)
def test_an_entailment_head_gives_no_and_yes_their_logits(tiny_bert, tmp_path, labels, kept):
    stock = transformers.BertForSequenceClassification.from_pretrained(
        tiny_bert, id2label=dict(enumerate(labels))
    )
    stock.classifier.bias.data.normal_()
    stock.save_pretrained(tmp_path)
    load_tokenizer(tiny_bert).save_pretrained(tmp_path)
    start_classifier(MCTACO, tmp_path, 128, 0, entailment_head=True).save(tmp_path / "started")
    ids = torch.tensor([[101, 2009, 102, 2154, 102]])
    found = Answerer.load(tmp_path / "started").model(ids).logits
    torch.testing.assert_close(found, stock(ids).logits[:, kept])


@pytest.mark.parametrize(("task", "cause"), [(MCTACO, "has no"), (TIMEBANK, "leave it off")])
def test_an_entailment_head_that_cannot_be_had_is_refused(tiny_bert, task, cause):
    with pytest.raises(UserError, match=cause):
        start_classifier(task, tiny_bert, 128, 0, entailment_head=True)


def test_the_shipped_adapter_is_merged_into_the_start():
    from tcsnb.tacolm.model import TemporalModel

    started = start_classifier(TIMEBANK, "shipped", 128, seed=0).model
    expected = TemporalModel.load("shipped").model.bert.state_dict()
    assert all(torch.equal(started.bert.state_dict()[name], w) for name, w in expected.items())
    assert all(weight.requires_grad for weight in started.parameters())


def test_an_epoch_of_a_pretraining_run(tmp_path):
    for folder in ("epochs/1", "epochs/2", "model"):
        (tmp_path / folder).mkdir(parents=True)
    run = str(tmp_path)
    assert [model_at_epoch(run, n) for n in (2, 3, None)] == [str(tmp_path / "epochs/2"), run, run]
    for name, epoch in ((run, 4), ("shipped", 1)):
        with pytest.raises(UserError, match=f"has no epoch {epoch}"):
            model_at_epoch(name, epoch)


def test_bert_reads_the_released_pieces_and_others_the_rebuilt_text(pairs, roberta, public_data):
    public_data("tacolm/timebank/train.formatted.txt")
    row = read_examples("timebank/train").rows[0]
    assert "it ' ##s [unused510] turning out" in text_of(pairs, row)
    assert "Ġit Ġ' s Ġ* Ġturning Ġout" in text_of(EventClassifier(*roberta), row)


def test_a_pair_is_framed_as_its_tokenizer_frames_two_sentences(pairs, roberta):
    row = EventRow((parse_event("We *ate*."), parse_event("It *rained* [SEP].")), 0, "")
    assert text_of(pairs, row) == (
        "[CLS] we [unused510] ate . [SEP] it [unused510] rained [ sep ] . [SEP]"
    )
    assert pairs.tokenize([row])[0].segments == [0] * 6 + [1] * 8
    stock = roberta[1]("We * ate.", "It * rained [SEP].")["input_ids"]
    assert EventClassifier(*roberta).tokenize([row])[0].ids == stock


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200)), min_size=1, max_size=2))
def test_long_sentences_are_cut_around_their_events(pairs, sides):
    events = tuple(parse_event("so " * left + "*ran*" + " on" * right) for left, right in sides)
    text = text_of(pairs, EventRow(events, 0, ""))
    assert text.count("[unused510] ran") == len(events)
    assert len(text.split()) in (1 + sum(left + right + 3 for left, right in sides), 127, 128)
    assert len(text.split()) <= 128


def test_a_hieve_pair_is_judged_in_both_orders(pairs):
    rows = read_examples("sample/hieve/test").rows
    turned = [row.mirrored() for row in rows]
    there, back = (EventClassifier.probabilities(pairs, each, CPU) for each in (rows, turned))
    expected = (there + back[:, [0, 1, 3, 2]]) / 2
    assert pairs.probabilities(rows, CPU) == pytest.approx(expected, abs=1e-6)
    assert np.abs(there - expected).max() > 1e-3


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        ("written", "24 hours"),
        ("normalized", "1 day"),
        ("augmented", "[unused500] [unused501] [unused3] 24 hours"),
    ],
)
def test_a_saved_model_remembers_its_answer_form(tiny_bert, tmp_path, form, answer):
    Answerer.start(tiny_bert, 128, 0, form).save(tmp_path / "model")
    loaded, row = (
        Answerer.load(tmp_path / "model"),
        Candidate("It ran.", "How long?", "24 hours"),
    )
    assert text_of(loaded, row) == f"[CLS] it ran . how long ? [SEP] {answer} [SEP]"
    assert loaded.tokenize([row])[0].segments == [0] * 8 + [1] * (len(answer.split()) + 1)
    assert loaded.answer([row], CPU)[0].answer == "24 hours"
    assert len(loaded.tokenize([Candidate("so " * 200, "How long?", "a day")])[0].ids) == 128


def test_another_vocabulary_gets_the_value_in_words(roberta):
    roberta[0].config.answer_form = "augmented"
    text = text_of(Answerer(*roberta), Candidate("It ran.", "When?", "at dawn"))
    assert text.endswith("time Ġof Ġday Ġdawn : Ġat Ġdawn </s>")


def test_a_new_yes_or_no_task_is_read_and_scored_as_mctaco_is(tiny_bert):
    known = read_examples("sample/test")
    new = replace(known, task=Task("mine", "Is this the usual time?", ("no", "yes"), "candidates"))
    classifier = start_classifier(new.task, tiny_bert, 128, 0, "normalized")
    assert classifier.model.config.temporal_task == "mine"
    probabilities = classifier.probabilities(new.rows, CPU)
    assert (
        TaskPredictions(new, probabilities).metrics == TaskPredictions(known, probabilities).metrics
    )


def test_a_mistyped_answer_form_is_refused(tiny_bert):
    with pytest.raises(UserError, match="Did you mean 'normalized'"):
        Answerer.start(tiny_bert, 128, 0, "normalised")
