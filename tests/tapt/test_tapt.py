"""TAPT's examples and loss, held against stock transformers, and its notebook under a plan."""

import json
from collections import Counter
from functools import cache

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.utils.rnn import pad_sequence

import tcsnb
from tcsnb.errors import UserError
from tcsnb.finetuning.folds import CrossValidation
from tcsnb.models.backbones import freeze
from tcsnb.models.batch import to_device
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.loading import load_tokenizer, save_model
from tcsnb.store.run import Run
from tcsnb.tapt.inputs import TEST_TEXT_CAVEAT, Pair, corpus_pairs, question_pairs
from tcsnb.tapt.masking import MASKINGS, Strategy, masked_share
from tcsnb.tapt.model import MaskedLM
from tcsnb.tapt.objective import TaptObjective
from tcsnb.tapt.words import WORD, read_stop_words, read_time_words
from tcsnb.tasks.sets import read_examples
from tcsnb.training.loop import Hyperparameters, train
from tcsnb.training.masked_lm import IS_NEXT, NOT_NEXT, MaskedLMObjective

PAIRS = question_pairs("sample/dev")[0]
SHAPE = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 3}
FAMILIES = ["bert", "roberta", "modernbert", "distilbert"]
tokenizer_of = cache(load_tokenizer)


def make_learner(family):
    torch.manual_seed(0)
    by_bytes = family in ("roberta", "modernbert")
    name = "FacebookAI/roberta-base" if by_bytes else "google/bert_uncased_L-2_H-128_A-2"
    tokenizer = tokenizer_of(name)
    config = transformers.AutoConfig.for_model(
        family,
        **SHAPE,
        num_attention_heads=2,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        initializer_range=0.2,  # wide, so that a wrong position shows
    )
    auto = transformers.AutoModelForPreTraining if family == "bert" else None
    model = (auto or transformers.AutoModelForMaskedLM).from_config(config)
    return MaskedLM(model.eval(), tokenizer)


shared_learner = cache(make_learner)


def make_objective(system, pairs=PAIRS, strategy=None, **options):
    probabilities = (strategy or Strategy()).probabilities([pair.words() for pair in pairs])
    return TaptObjective(system, pairs, probabilities, **options)


def hidden(example):
    return [target.ids[0] for target in example.targets]


def restored(example):
    ids = list(example.tokens.ids)
    for position, target in zip(example.tokens.read[1:], hidden(example), strict=True):
        ids[position] = target
    return ids


@pytest.mark.parametrize("family", FAMILIES)
def test_loss_and_gradients_equal_stock(family, device):
    system, random = make_learner(family), np.random.default_rng(0)
    model = system.model.to(device)
    objective = make_objective(system, strategy=Strategy(rate=0.3))
    examples = [objective.mask(index, random) for index in range(0, len(PAIRS), 26)]

    def table(rows, filler=0):
        return pad_sequence([torch.tensor(row) for row in rows], True, filler).to(device)

    labels = [
        [token if at in each.tokens.read[1:] else -100 for at, token in enumerate(restored(each))]
        for each in examples
    ]
    inputs = {
        "input_ids": table([each.tokens.ids for each in examples], model.config.pad_token_id),
        "attention_mask": table([[1] * len(row) for row in labels]),
        "labels": table(labels, -100),
    }
    if family == "bert":
        assert {each.relation for each in examples} == {IS_NEXT, NOT_NEXT}
        inputs["token_type_ids"] = table([each.tokens.segments for each in examples])
        inputs["next_sentence_label"] = table([[each.relation] for each in examples])
    else:
        assert {each.relation for each in examples} == {None}
    tuned, stock = (
        objective(to_device(objective.collate(examples, examples), model.device)),
        model(**inputs).loss,
    )
    torch.testing.assert_close(tuned, stock, atol=1e-4, rtol=0)
    ours, theirs = (torch.autograd.grad(loss, list(model.parameters())) for loss in (tuned, stock))
    assert max(gradient.abs().max() for gradient in theirs) > 0.01
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


def test_a_step_reads_no_value_from_the_device():
    objective = make_objective(make_learner("bert")).train().to("meta")
    batch = objective.batch(np.arange(8), np.random.default_rng(0))
    objective(to_device(batch, torch.device("meta"))).backward()
    assert all(weight.grad is not None for weight in objective.model.bert.parameters())


PIECES = ["unaffable", "Zoë's", "5:30", "p.m.", "(a", "1,440", "[SEP]", "<mask>", "東京", "…", "😀"]
phrases = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map(" ".join)


@pytest.mark.parametrize("family", ["bert", "roberta"])
@settings(max_examples=25)
@given(first=phrases, second=phrases, seed=st.integers(0, 99))
def test_whole_words_are_masked_in_the_tokenizers_own_layout(family, first, second, seed):
    system, pair = shared_learner(family), Pair(f"So {first}", second)
    random = np.random.default_rng(seed)
    probabilities = np.append(1.0, random.integers(2, size=len(pair.words()) - 1))
    example = TaptObjective(system, [pair], [probabilities]).mask(0, random)
    stock = system.tokenizer(*pair, split_special_tokens=True)
    assert restored(example) == stock["input_ids"]
    assert example.tokens.segments == stock.get("token_type_ids", [0] * len(stock["input_ids"]))
    words = [(side, word) for side, text in enumerate(pair) for word in WORD.finditer(text)]
    expected = {
        stock.char_to_token(character, sequence_index=side)
        for (side, word), chosen in zip(words, probabilities, strict=True)
        for character in range(*word.span())
        if chosen
    }
    # A character of several bytes has several tokens, of which the stock look-up gives the first.
    spans = {(stock.token_to_sequence(at), stock.token_to_chars(at)) for at in expected}
    read = example.tokens.read[1:]
    assert expected <= set(read)
    assert {(stock.token_to_sequence(at), stock.token_to_chars(at)) for at in read} == spans


@pytest.mark.parametrize("kind", MASKINGS)
def test_the_words_really_masked_are_the_candidates_at_their_rate(kind):
    system, time_words = shared_learner("bert"), read_time_words()
    vocabulary = system.tokenizer.get_vocab()
    # Words of one piece and no punctuation, so that a position tells its word.
    pairs = [
        Pair(
            *(
                " ".join(w for w in text.lower().split() if w.isalnum() and w in vocabulary)
                for text in pair
            )
        )
        for pair in PAIRS
    ]
    words = [pair.words() for pair in pairs]
    stop_words = read_stop_words("sklearn", time_words)
    probabilities = Strategy(kind, 0.3, 0.8, 0.3, stop_words, time_words).probabilities(words)
    objective = TaptObjective(system, pairs, probabilities, next_sentence=False)
    random, shown, masked = np.random.default_rng(0), Counter(), Counter()
    for index in list(range(len(pairs))) * 10:
        example = objective.mask(index, random)
        specials = system.tokenizer.cls_token_id, system.tokenizer.sep_token_id
        places = [at for at, token in enumerate(restored(example)) if token not in specials]
        for place, chance in zip(places, probabilities[index], strict=True):
            shown[chance] += 1
            masked[chance] += place in example.tokens.read
    for chance, count in shown.items():
        assert masked[chance] / count == pytest.approx(chance, abs=0.025 if chance else 0)
    assert masked.total() / shown.total() == pytest.approx(
        masked_share(words, probabilities), abs=0.01
    )


def test_a_words_pieces_share_berts_80_10_10_fate():
    system, random = shared_learner("bert"), np.random.default_rng(0)
    objective = make_objective(system, [Pair("unaffable", "")], Strategy(rate=1))
    fates = Counter()
    for _ in range(3000):
        example = objective.mask(0, random)
        pieces = example.tokens.ids[1:-1]
        assert len(pieces) == len(hidden(example)) > 1
        if pieces == hidden(example):
            fates["kept"] += 1
        elif set(pieces) == {system.tokenizer.mask_token_id}:
            fates["masked"] += 1
        elif not set(pieces) & set(system.tokenizer.all_special_ids):
            fates["swapped"] += 1
    assert fates.total() == 3000
    assert fates == pytest.approx({"masked": 2400, "swapped": 300, "kept": 300}, abs=60)


def test_half_of_the_pairs_get_an_answer_that_is_never_their_questions():
    system, random = shared_learner("bert"), np.random.default_rng(0)
    temporal = Strategy("temporal", 0, 1, time_words=frozenset({"hours"}))
    objective = make_objective(system, strategy=temporal)
    true = {tuple(system.tokenizer(*pair)["input_ids"]) for pair in PAIRS}
    hours = system.tokenizer.convert_tokens_to_ids("hours")
    examples = [objective.mask(index, random) for index in list(range(len(PAIRS))) * 10]
    for example in examples:
        assert (tuple(restored(example)) in true) == (example.relation == IS_NEXT)
        assert restored(example).count(hours) == hidden(example).count(hours)  # negatives too
    assert np.mean([each.relation for each in examples]) == pytest.approx(0.5, abs=0.04)


def test_pretrained_bert_reads_the_relation_as_we_label_it(tiny_bert):
    model, tokenizer = (system := MaskedLM.load(tiny_bert)).model, system.tokenizer
    first = "The team won the football match on Saturday."
    seconds = ["The team will play the final match next week.", "Stir the flour into the butter."]
    inputs = tokenizer([first] * 2, seconds, padding=True, return_tensors="pt")
    assert model(**inputs).seq_relationship_logits.argmax(1).tolist() == [IS_NEXT, NOT_NEXT]


@settings(max_examples=25)
@given(st.integers(1, 30), st.integers(0, 30), st.integers(8, 40))
def test_a_long_pair_loses_its_outer_ends(first, second, max_length):
    system = shared_learner("bert")
    pair = Pair("a " * first + "question", "answer " * bool(second) + "b " * second)
    objective = make_objective(system, [pair], max_length=max_length)
    ids = restored(objective.mask(0, np.random.default_rng(0)))
    assert len(ids) == (
        min(max_length, first + second + 5) if second else min(max_length - 1, first + 3)
    )
    assert ("question [SEP] answer" if second else "question [SEP]") in system.tokenizer.decode(ids)


@pytest.mark.parametrize("family", ["bert", "roberta", "modernbert"])
def test_a_batch_with_nothing_to_predict_costs_nothing(family):
    pairs = [Pair("An egg.", ""), Pair("3 eggs.", "")]
    objective = make_objective(make_learner(family), pairs, Strategy("temporal", 0, 1))
    loss = objective(objective.batch(np.array([0]), np.random.default_rng(0)))
    loss.backward()
    assert loss == 0


def test_masks_are_new_each_epoch_and_follow_the_seed():
    def shown(seed):
        objective, seen = make_objective(make_learner("bert"), PAIRS[:1], Strategy(rate=0.5)), []
        objective.register_forward_pre_hook(lambda _, given: seen.append(given[0].inputs.read))
        train(objective, Hyperparameters(epochs=3, seed=seed), choose_hardware("cpu", "fp32"))
        return [tuple(read.tolist()) for read in seen]

    assert shown(1) == shown(1) and len({*shown(1), *shown(2)}) == 6


@pytest.mark.parametrize("family", FAMILIES)
def test_training_lowers_the_loss_and_leaves_frozen_layers(family, device, tmp_path):
    save_model((made := make_learner(family)).model, made.tokenizer, tmp_path / "model")
    system = MaskedLM.load(tmp_path / "model")
    freeze(system.model, 2)
    before = {name: weight.clone() for name, weight in system.model.base_model.named_parameters()}
    objective = make_objective(system, PAIRS[:4], Strategy(rate=0.5))
    log = train(objective, Hyperparameters(12, 4, 1e-2), choose_hardware(device, "fp32"))
    assert np.mean(log.losses[-3:]) < log.losses[0] - 0.5
    for name, weight in system.model.cpu().base_model.named_parameters():
        if name.startswith("embeddings") or any(f".{n}." in name for n in "01"):
            assert torch.equal(weight, before[name]), name
        elif ".2." in name and weight.ndim == 2:
            assert not torch.equal(weight, before[name]), name


def test_the_saved_model_is_the_trained_one_to_stock_transformers(tiny_bert, tmp_path):
    system = MaskedLM.load(tiny_bert)
    objective = make_objective(system, PAIRS[:32])
    batch = objective.batch(np.arange(32), np.random.default_rng(0))
    before = objective(batch)
    train(objective, Hyperparameters(4, 32, 1e-4), choose_hardware("cpu", "fp32"))
    system.save(tmp_path / "model")
    stock = transformers.BertForPreTraining.from_pretrained(tmp_path / "model")
    assert objective(batch) < before
    torch.testing.assert_close(MaskedLMObjective(stock)(batch), objective(batch))
    assert torch.equal(stock.cls.predictions.decoder.bias, system.model.cls.predictions.bias)


def test_mistakes_are_explained(tmp_path):
    system = make_learner("bert")
    with pytest.raises(UserError, match="No word can be masked"):
        make_objective(system, strategy=Strategy("tfidf_threshold", threshold=1))
    with pytest.raises(UserError, match="from 8 to 512"):
        make_objective(system, max_length=513)
    with pytest.raises(UserError, match="below 3"):
        freeze(system.model, 3)
    classifier = transformers.BertForSequenceClassification(system.model.config)
    save_model(classifier, system.tokenizer, tmp_path / "model")
    with pytest.raises(UserError, match="no masked-word head"):
        MaskedLM.load(tmp_path / "model")


def test_a_corpus_gives_every_sentence_once_and_no_pair_spans_documents(tmp_path):
    documents = ["One came. Two came. Three came.", "Four came.", "Five came. Six came."]
    corpus = tmp_path / "text.jsonl"
    corpus.write_text("\n".join(json.dumps({"text": text}) for text in documents))
    whole = [("One came.", "Two came."), ("Three came.", ""), ("Four came.", "")]
    assert corpus_pairs([str(corpus)], 3) == ([*whole, ("Five came.", "Six came.")], [])
    pairs, [caveat] = corpus_pairs([str(corpus)], 2)
    assert pairs == whole and "subset" in caveat
    (tmp_path / "empty.txt").write_text("\n")
    with pytest.raises(UserError, match=r"empty\.txt"):
        corpus_pairs([str(tmp_path / "empty.txt")])


def test_questions_need_no_labels_and_a_test_split_or_subset_is_declared(tmp_path):
    (tmp_path / "mine.csv").write_text("sentence,question,answer\nI ran.,How long?,an hour\n")
    assert question_pairs(str(tmp_path / "mine.csv")) == ([("I ran. How long?", "an hour")], [])
    assert TEST_TEXT_CAVEAT in question_pairs("sample/test")[1]
    pairs, caveats = question_pairs("sample/dev", 3)
    assert len({pair.first for pair in pairs}) == 3
    assert "subset: 3 of" in caveats[-1] and TEST_TEXT_CAVEAT not in caveats


def test_plausible_pairs_spare_the_fold_that_fine_tuning_holds_out(tmp_path):
    examples = read_examples("sample/dev", None)
    fold = next(CrossValidation(examples, 3, Run(tmp_path)).remaining())
    pairs, caveats = question_pairs("sample/dev", None, True, 3)
    assert [pair.second for pair in pairs] == [r.answer for r in fold.training.rows if r.label]
    assert not any(p.first.startswith(r.sentence) for p in pairs for r in fold.held_out.rows)
    assert "only the first of 3 folds is unseen" in caveats[-1]
    assert len(question_pairs("sample/dev", None, False, 3)[0]) == len(fold.training.rows)
    assert "no fold is unseen" in question_pairs("sample/dev", None, True)[1][-1]
    with pytest.raises(UserError, match="cannot take a test split"):
        question_pairs("sample/test", None, True)


PLAN = """
parameters: {epochs: 1}
steps:
  tacolm: {notebook: 03_tacolm_pretraining, parameters: {adapter_rank: 2}}
  tapt:
    notebook: 02_tapt
    parameters:
      {model: {run: tacolm}, test_text: sample/test, masking: temporal, mask_rate: 0,
       time_rate: 1, time_words: mine.txt, frozen_layers: 1}
  finetune: {notebook: 04_finetuning, parameters: {model: {run: tapt}, learning_rate: 1e-12}}
"""


@pytest.mark.slow
def test_a_chain_from_tacolm_through_tapt_to_finetuning(tmp_path):
    (tmp_path / "plan.yaml").write_text(PLAN)
    (tmp_path / "mine.txt").write_text("the\n")
    result = tcsnb.run(tmp_path / "plan.yaml", out=tmp_path / "out")
    assert result.ok, result.runs
    folders = {outcome.name: outcome.folder for outcome in result.runs}
    tapt, finetune = (
        json.loads((folders[name] / "metrics.json").read_text()) for name in ("tapt", "finetune")
    )
    pairs = PAIRS + question_pairs("sample/test")[0]
    listed = [word == "the" or word[0].isdigit() for pair in pairs for word in pair.words()]
    assert tapt["train_examples"] == len(pairs)
    assert tapt["masked_share"] == pytest.approx(np.mean(listed))
    assert TEST_TEXT_CAVEAT in tapt["caveats"] and TEST_TEXT_CAVEAT in finetune["caveats"]

    tacolm = MaskedLM.load(folders["tacolm"]).model
    assert tacolm.cls.predictions.decoder.weight is tacolm.get_input_embeddings().weight
    assert tacolm.cls.predictions.decoder.bias is tacolm.cls.predictions.bias
    start = tacolm.bert.encoder.layer
    adapted, tuned = (
        transformers.AutoModel.from_pretrained(folders[name] / "model").encoder.layer
        for name in ("tapt", "finetune")
    )
    assert torch.equal(start[0].output.dense.weight, adapted[0].output.dense.weight)
    assert not torch.allclose(start[1].output.dense.weight, adapted[1].output.dense.weight)
    torch.testing.assert_close(tuned.state_dict(), adapted.state_dict())
